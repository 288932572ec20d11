// Results that must be the same, bit for bit, with every compiler, C library and CPU. The hashes
// were taken on x86-64 Linux, and `./dev ports` holds Windows and ARM to them.

#include <ambit/spatial/history3.hpp>
#include <ambit/spatial/interest.hpp>
#include <ambit/spatial/walls.hpp>

#include "tests/support/dice.hpp"

#include <gtest/gtest.h>

#include <bit>

namespace ambit {
namespace {

struct Digest {
    void add(std::uint64_t word) { value = (value ^ word) * 0x100000001B3 + (value >> 29); }
    void add(float number) { add(std::uint64_t{std::bit_cast<std::uint32_t>(number)}); }

    std::uint64_t value = 0xCBF29CE484222325;
};

/// How far a float is from the truth, in units of the gap between floats there.
double error_in_gaps(float result, double truth) {
    const float size = std::abs(static_cast<float>(truth));
    return std::abs(result - truth) / (std::nextafter(size, HUGE_VALF) - size);
}

TEST(Angles, AreWithinRoundingOfTheTruthAndTheSameEverywhere) {
    test::Dice dice(1);
    Digest digest;
    for (const float reach : {1e-5F, 3.2F, 50.0F, 9e5F}) {
        for (int turn = 0; turn < 20'000; ++turn) {
            const float angle = dice.between(-reach, reach);
            const Vec2 direction = direction_of(angle);
            ASSERT_LT(error_in_gaps(direction.x, std::cos(double{angle})), 0.501) << angle;
            ASSERT_LT(error_in_gaps(direction.y, std::sin(double{angle})), 0.501) << angle;

            const Vec2 point{dice.between(-1, 1), dice.between(-reach, reach)};
            const double truth = std::atan2(double{point.y}, double{point.x});
            ASSERT_LT(error_in_gaps(angle_of(point), truth), 0.501) << point.x << ' ' << point.y;
            for (const float result : {direction.x, direction.y, angle_of(point)}) {
                digest.add(result);
            }
        }
    }
    EXPECT_EQ(digest.value, 12435938021634102042U);
}

TEST(Angles, AgreeWithTheStandardOnAxesZerosAndInfinities) {
    for (const float x : {0.0F, -0.0F, 2.0F, -2.0F, HUGE_VALF, -HUGE_VALF}) {
        for (const float y : {0.0F, -0.0F, 2.0F, -2.0F, HUGE_VALF, -HUGE_VALF}) {
            EXPECT_EQ(angle_of({x, y}), static_cast<float>(std::atan2(double{y}, double{x})));
        }
        EXPECT_TRUE(std::isnan(angle_of({x, NAN})) && std::isnan(angle_of({NAN, x})));
    }
    EXPECT_EQ(direction_of(0), (Vec2{1, 0}));
    EXPECT_EQ(direction_of(3.14159265F).x, -1);
    EXPECT_NEAR(length(direction_of(3e38F)), 1, 1e-6);
    EXPECT_TRUE(std::isnan(direction_of(HUGE_VALF).x) && std::isnan(direction_of(NAN).y));
}

TEST(Sameness, OfSetsWithEntitiesOnTheVeryEdgesOfCones) {
    test::Dice dice(2);
    Interest interest;
    for (EntityId id = 0; id < 2000; ++id) {
        const float angle = dice.between(0.1F, 3);
        const auto space = static_cast<SpaceId>(id);
        const View cone{.shape = ViewShape::cone, .enter_angle = angle, .leave_angle = angle};
        require(interest.add_observer(id, {.views = {cone}, .space = space}));
        require(interest.add_entity(id, direction_of(angle) * dice.between(1, 40), {space}));
    }
    Digest digest;
    for (const Change& change : interest.step()) {
        digest.add(change.entity);
    }
    // Rounding alone has decided each of them.
    EXPECT_GT(interest.changes().size(), 200U);
    EXPECT_LT(interest.changes().size(), 1950U);
    EXPECT_EQ(digest.value, 17430524061445266637U);
}

TEST(Sameness, OfChangesAndHitsUnderEveryKindOfView) {
    constexpr EntityId count = 200;
    test::Dice dice(3);
    Walls walls;
    for (WallId id = 0; id < 12; ++id) {
        const Vec2 centre = dice.point(40);
        Wall wall = Wall::ellipse(centre, {4, 1}, dice.between(0, 3));
        wall.top = dice.between(1, 9);
        require(walls.add(id, wall));
    }
    Interest interest({.walls = &walls});
    History3 history;
    ShapeId shape{};
    const Hitbox3 limb = Hitbox3::capsule("limb", {0, 0, 0}, {1, 1, 1}, 0.5F);
    require(history.add_shape({&limb, 1}, shape));
    for (EntityId id = 0; id < count; ++id) {
        ObserverRules rules = ObserverRules::around(id, {20, 22});
        rules.views[0].shape = static_cast<ViewShape>(id % 3);
        rules.views[0].measure = static_cast<ViewMeasure>(id / 3 % 3);
        rules.views[0].facing = dice.direction();
        rules.max_visible = id % 5 == 0 ? 8 : ObserverRules::no_limit;
        rules.sight_margin = id % 2 == 0 ? std::optional(0.25F) : std::nullopt;
        require(interest.add_entity(id, dice.point(40)));
        require(interest.add_observer(id, rules));
        require(history.add(id, {shape}, {}));
    }

    Digest digest;
    std::vector<Hit3> hits;
    for (int tick = 0; tick < 20; ++tick) {
        history.advance();
        for (EntityId id = 0; id < count; ++id) {
            const Vec3 place{*interest.position_of(id) + dice.direction(), dice.between(0, 4)};
            require(interest.move_entity(id, place.xy()));
            require(interest.set_height(id, place.z));
            require(
                history.move(id, {place, Quat::of({dice.between(-3, 3), dice.between(-1, 1)})}));
        }
        for (const Change& change : interest.step()) {
            digest.add(change.observer << 32 | change.entity << 8 | std::uint8_t(change.reason));
            digest.add(change.distance);
        }
        const Cone3 swing{{}, Vec3::towards(static_cast<float>(tick), 0), dice.between(0, 3), 30};
        require(history.arc(swing, {.moment = tick + 0.5}, hits));
        for (const Hit3& hit : hits) {
            digest.add(hit.entity);
            digest.add(hit.distance);
        }
    }
    EXPECT_EQ(digest.value, 2015205300946534123U);
}

}  // namespace
}  // namespace ambit
