#include "server/spatial/walls/vantage.hpp"
#include "tests/support/dice.hpp"

#include <ambit/spatial/walls.hpp>

#include <gtest/gtest.h>

namespace ambit {
namespace {

/// Shares walls in one index, and copies them in another, which must answer alike.
class SharedWalls : public testing::Test {
protected:
    static constexpr SpaceId source = 9;
    static constexpr SpaceId instance = 2;

    /// On a grid, so that walls of the two spaces touch, coincide and tie.
    Vec2 place() {
        const Vec2 point = dice.point(25);
        return dice.chance(0.7F) ? Vec2{std::round(point.x), std::round(point.y)} : point;
    }

    void toggle(WallId id) {
        if (shared.remove(id) == Status::ok) {
            require(copied.remove(id));
            return;
        }
        const Vec2 at = place();
        Wall wall = id % 7 == 0   ? Wall{{at, place()}, false}
                    : id % 7 == 1 ? Wall::ellipse(at, {2, 1}, 1)
                                  : Wall::box({at, at + Vec2{1, 4}});
        wall.space = instance;
        require(copied.add(id, wall));
        wall.space = dice.chance(own_share) ? instance : source;
        require(shared.add(id, wall));
    }

    void compare_queries() {
        const Vec2 from = place();
        const Vec2 to = place();
        const float radius = dice.chance(0.5F) ? 0 : dice.between(0, 1.5F);
        const auto answers = [&](const Walls& walls) {
            const auto hit = walls.cast({from, to - from, distance(from, to), radius}, instance);
            const WallHit first = hit.value_or(WallHit{});
            return std::tuple(hit.has_value(), first.wall, first.point, first.normal,
                              first.distance, walls.overlaps({from, radius}, instance),
                              walls.blocks(from, to, instance),
                              walls.slide({from, radius}, to - from, instance),
                              walls.hides(from, to, radius, instance));
        };
        EXPECT_EQ(answers(shared), answers(copied));
    }

    /// Gives how many targets were hidden.
    int compare_vantage() {
        const Vec2 from = place();
        const float margin = dice.between(0, 1.5F);
        std::vector<Vec2> targets(30);
        std::ranges::generate(targets, [&] { return place(); });
        vantage.forget();
        vantage.begin(shared, instance);
        const auto found = vantage.find_hidden(from, margin, targets);
        for (std::size_t at = 0; at < targets.size(); ++at) {
            EXPECT_EQ(found[at], copied.hides(from, targets[at], margin, instance));
        }
        return static_cast<int>(std::ranges::count(found, 1U));
    }

    test::Dice dice{1};
    float own_share = 0;
    Walls shared;
    Walls copied;
    spatial::Vantage vantage;
};

TEST_F(SharedWalls, AnswerAsCopiesWouldWhileBothSpacesChange) {
    int hidden = 0;
    for (const float share : {0.0F, 0.1F, 0.5F, 1.0F}) {
        own_share = share;
        shared = {};
        copied = {};
        require(shared.share(instance, source));
        // A neighbour's door is never seen.
        require(shared.share(3, source));
        require(shared.add(1000, {Wall::box({{-9, -9}, {9, 9}}).points, true, 3}));
        for (int round = 0; round < 300 && !HasFailure(); ++round) {
            toggle(dice.below(150));
            hidden += compare_vantage();
            for (int query = 0; query < 20; ++query) {
                compare_queries();
            }
        }
    }
    EXPECT_GT(hidden, 10'000);
}

TEST_F(SharedWalls, LastUntilUnsharedAndOutliveAnEmptySource) {
    const Wall wall{{{1, -1}, {1, 1}}, false, source};
    require(shared.add(1, wall));
    require(shared.add(2, {{{-1, -1}, {-1, 1}}, false, instance}));
    require(shared.share(instance, source));
    EXPECT_EQ(shared.cast({{}, {1, 0}, 5}, instance)->wall, 1U);
    EXPECT_EQ(shared.size(), 2U);
    EXPECT_FALSE(shared.blocks({}, {-2, 0}, source)) << "sharing goes one way";

    require(shared.remove(1));
    EXPECT_FALSE(shared.blocks({}, {2, 0}, instance));
    require(shared.add(1, wall));
    EXPECT_TRUE(shared.blocks({}, {2, 0}, instance));

    require(shared.unshare(instance));
    EXPECT_FALSE(shared.blocks({}, {2, 0}, instance));
    EXPECT_TRUE(shared.blocks({}, {-2, 0}, instance));
    EXPECT_TRUE(shared.blocks({}, {2, 0}, source));
}

TEST_F(SharedWalls, RefuseChainsAndSecondSources) {
    require(shared.share(5, source));
    require(shared.share(instance, source));
    EXPECT_EQ(shared.share(4, 4), Status::bad_parent);
    EXPECT_EQ(shared.share(4, instance), Status::bad_parent);
    EXPECT_EQ(shared.share(source, 4), Status::bad_parent);
    EXPECT_EQ(shared.share(instance, 4), Status::duplicate_id);
    EXPECT_EQ(shared.unshare(source), Status::unknown_id);
    EXPECT_EQ(shared.source_of(instance), source);
    EXPECT_EQ(shared.source_of(source), std::nullopt);
    std::vector<SpaceId> spaces;
    shared.sharing_spaces(spaces);
    EXPECT_EQ(spaces, (std::vector<SpaceId>{instance, 5}));

    require(shared.unshare(5));
    require(shared.unshare(instance));
    EXPECT_EQ(shared.share(source, instance), Status::ok);
}

}  // namespace
}  // namespace ambit
