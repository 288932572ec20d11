#include <ambit/spatial/interest.hpp>
#include <ambit/spatial/walls.hpp>

#include "tests/spatial/prisms.hpp"

#include <gtest/gtest.h>

namespace ambit {
namespace {

using test::block;
using test::endless;
using test::not_a_number;

TEST(WallsWithHeight, ARayPassesOverAndUnderAndHitsTopsAndUndersides) {
    const Walls walls = test::walls_of({block({{10, -5}, {20, 5}}, 3, 4)});
    EXPECT_FALSE(walls.cast3({{0, 0, 2.9F}, {1, 0, 0}, 30}));
    EXPECT_FALSE(walls.cast3({{0, 0, 4}, {1, 0, 0}, 30})) << "a top is not part of its wall";
    EXPECT_EQ(walls.cast3({{0, 0, 3}, {1, 0, 0}, 30})->normal, Vec3(-1, 0, 0));
    EXPECT_EQ(walls.cast3({{15, 0, 9}, {0, 0, -2}, 30})->point, Vec3(15, 0, 4));
    EXPECT_EQ(walls.cast3({{15, 0, 0}, {0, 0, 1}, 30})->normal, Vec3(0, 0, -1));
    EXPECT_EQ(walls.cast3({{15, 0, 9}, {0, 0, -1}, 30, 1})->distance, 4);
    EXPECT_EQ(walls.cast3({{15, 0, 3.5F}, {0, 0, 1}, 30})->distance, 0);
    EXPECT_FALSE(walls.cast3({{15, 0, 4}, {0, 1, 1}, 30}));
    EXPECT_NEAR(walls.cast3({{0, 0, 4.6F}, {1, 0, 0}, 30, 1})->distance, 9.2, 1e-4);

    EXPECT_TRUE(walls.blocks3({15, 0, 0}, {15, 0, 9}));
    EXPECT_FALSE(walls.blocks3({0, 0, 9}, {15, 0, 4})) << "feet on a roof can be seen from above";
}

TEST(WallsWithHeight, NoRaySlipsInAtARim) {
    const Wall tower{.points = {{3.1F, 0.7F}, {9.3F, 2.2F}, {5.9F, 8.3F}}, .top = 2.7F};
    const Walls walls = test::walls_of({tower});
    test::Dice dice(1);
    for (int i = 0; i < 20'000; ++i) {
        const Vec3 rim{lerp(tower.points[0], tower.points[1], dice.between(0.1F, 0.9F)), tower.top};
        const Vec3 from = rim + Vec3{dice.between(0, 3), dice.between(-20, -5), dice.between(1, 9)};
        ASSERT_TRUE(walls.cast3({from, rim - from, distance(from, rim) + 0.01F}));
    }
}

TEST(WallsWithHeight, FlatQueriesAreAskedAtHeightZero) {
    for (const auto& [base, top, counts] :
         {std::tuple{0.0F, 1.0F, true}, {-1, 0, false}, {2, 3, false}, {-endless, 0.1F, true}}) {
        Walls walls = test::walls_of({block({{4, -9}, {6, 9}}, base, top)});
        require(walls.share(1, 0));
        EXPECT_EQ(walls.cast({{}, {1, 0}, 10}, 1).has_value(), counts);
        EXPECT_EQ(walls.blocks({}, {10, 0}, 1), counts);
        EXPECT_EQ(walls.overlaps({{5, 0}, 0}, 1), counts);
        EXPECT_EQ(walls.hides({}, {10, 0}, 1, 1), counts);
        EXPECT_EQ(walls.slide({{}, 1}, {10, 0}, 1).x < 10, counts);
        EXPECT_TRUE(walls.overlaps3({{5, 0, top - 0.05F}}, 1));
        require(walls.remove(0));
        EXPECT_FALSE(walls.overlaps3({{5, 0, top - 0.05F}}, 1));
    }
}

TEST(WallsWithHeight, BadInputIsRefused) {
    const Box box{{-1, -1}, {1, 1}};
    Walls walls = test::walls_of({block(box, -5, 5)});
    EXPECT_EQ(walls.add(1, block(box, not_a_number, 1)), Status::bad_coordinate);
    EXPECT_EQ(walls.add(1, block(box, 0, not_a_number)), Status::bad_coordinate);
    EXPECT_EQ(walls.add(1, block(box, 0, 1e9F)), Status::bad_coordinate);
    EXPECT_EQ(walls.add(1, block(box, 1, 1)), Status::bad_size);
    EXPECT_EQ(walls.add(1, block(box, endless, endless)), Status::bad_size);
    EXPECT_FALSE(walls.cast3({{0, 0, not_a_number}, {1, 0, 0}, 1}));
    EXPECT_FALSE(walls.cast3({{}, {}, 1}));
    EXPECT_FALSE(walls.cast3({{}, {1, 0, 0}, 1, -1}));
    EXPECT_FALSE(walls.blocks3({}, {9, 0, not_a_number}));
    EXPECT_FALSE(walls.overlaps3({{}, 1, -1}));
    EXPECT_FALSE(walls.hides3({-9, 0, 0}, {9, 0, 0}, -1, 0));
    EXPECT_FALSE(walls.hides3({-9, 0, not_a_number}, {9, 0, 0}, 1, 0));
    EXPECT_EQ(Interest().add_observer(1, {.sight_stature = not_a_number}), Status::bad_size);
}

TEST(WallsWithHeight, RandomQueriesAgreeWithASlowModel) {
    constexpr double tolerance = 2e-3;
    int hits = 0;
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        test::Dice dice(seed);
        const std::vector<Wall> list = test::scattered_prisms(dice, 25);
        const Walls walls = test::walls_of(list);
        for (int i = 0; i < 400; ++i) {
            const Vec3 from{dice.point(20), dice.between(-1, 9)};
            const Vec3 to{i % 10 == 0 ? from.xy() : dice.point(20),
                          i % 10 == 1 ? from.z : dice.between(-1, 9)};
            const float radius = i % 3 == 0 ? dice.between(0.05F, 1.5F) : 0;
            const Ray3 ray{from, to - from, distance(from, to), radius};
            const auto hit = walls.cast3(ray);
            SCOPED_TRACE(testing::Message() << "seed " << seed << ", query " << i);

            // It stops at the wall that it names, and no later than at the first that it meets.
            if (hit) {
                const Vec3 centre = from + normalised(to - from) * hit->distance;
                ASSERT_LE(test::gap_to(list[hit->wall], centre), radius + tolerance);
                ASSERT_TRUE(hit->distance == 0 ||
                            test::gap_to(list[hit->wall], hit->point) < tolerance);
                ASSERT_TRUE(hit->distance == 0 || dot(hit->normal, ray.direction) <= 0);
                ++hits;
            }
            const auto first = test::creep(list, ray, std::max(radius - 1e-4, 1e-6));
            ASSERT_TRUE(!first || (hit && hit->distance <= *first + 10 * tolerance));
            if (radius == 0 && first != 0) {
                ASSERT_EQ(walls.blocks3(from, to), first.has_value());
            }

            const Cylinder body{from, radius, dice.between(0, 2)};
            ASSERT_EQ(walls.overlaps3(body), std::ranges::any_of(list, [&](const Wall& wall) {
                          return test::flat_gap_to(wall, from.x, from.y) <= radius &&
                                 from.z < wall.top && from.z + body.height > wall.base;
                      }));
        }
    }
    EXPECT_GT(hits, 1500);
    EXPECT_LT(hits, 3500);
}

TEST(WallsWithHeight, TowersAndFloorsHideButLowWallsDoNot) {
    const Vec3 eye{0, 0, 1.6F};
    const auto hides = [](const Wall& wall, Vec3 from, Vec3 to) {
        return test::walls_of({wall}).hides3(from, to, 2, 0.5F);
    };
    const Box plot{{8, -5}, {12, 5}};
    EXPECT_TRUE(hides(block(plot, -endless, 3), eye, {20, 0, 0}));
    EXPECT_FALSE(hides(block(plot, -endless, 2.2F), eye, {20, 0, 0})) << "a head may show";
    EXPECT_FALSE(hides(block(plot, 1, 9), eye, {20, 0, 0})) << "feet may show";
    EXPECT_FALSE(hides(block(plot, -endless, 3), {0, 0, 12}, {20, 0, 0}));
    EXPECT_TRUE(hides(block(plot, -endless, 7), {0, 0, 12}, {20, 0, 0})) << "the line is low there";

    const Wall floor = block({{-9, -9}, {9, 9}}, 3.7F, 4);
    EXPECT_TRUE(hides(floor, eye, {0, 0, 4})) << "it cannot sink through the floor";
    EXPECT_TRUE(hides(floor, {3, 3, 5.6F}, {-3, 0, 0}));
    EXPECT_FALSE(hides(floor, {12, 0, 5.6F}, {7, 0, 0})) << "past its edge";
}

TEST(WallsWithHeight, EndlessWallsHideWhatTheyDoInThePlane) {
    test::Dice dice(1);
    std::vector<Wall> list = test::scattered_prisms(dice, 25);
    for (Wall& wall : list) {
        wall = {wall.points, wall.solid};
    }
    list.push_back(block({{90, 90}, {91, 91}}, 0, 1));
    const Walls walls = test::walls_of(list);
    for (int i = 0; i < 3000; ++i) {
        const Vec3 from{dice.point(20), dice.between(-9, 9)};
        const Vec3 to{dice.point(20), dice.between(-9, 9)};
        ASSERT_EQ(walls.hides3(from, to, 2, 0.5F), walls.hides(from.xy(), to.xy(), 0.5F));
    }
}

/// A crowd among walls with height, in which the first few have line of sight.
class SightWithHeight : public testing::TestWithParam<float> {
protected:
    static constexpr float eye_height = 1.6F;
    static constexpr float stature = 1.8F;
    static constexpr EntityId crowd = 120;
    static constexpr ObserverId observers = 12;

    /// Whether any of many lines is clear, between places to which the two may have moved. Each is
    /// as far out as it can be, where a mistake would show.
    bool can_be_seen(const Walls& walls, Vec3 eye, Vec3 feet) {
        const auto moved = [&](Vec3 from) {
            const float heading = dice_.between(0, 6.3F);
            const Vec3 way = Vec3::towards(heading, dice_.between(-1.6F, 1.6F));
            const auto hit = walls.cast3({from, way, GetParam()});
            return from + way * std::max((hit ? hit->distance : GetParam()) - 0.001F, 0.0F);
        };
        for (int ray = 0; ray < 90; ++ray) {
            const Vec3 part = feet + Vec3{0, 0, stature * static_cast<float>(ray % 3) / 2};
            if (!walls.blocks3(moved(eye), moved(part))) {
                return true;
            }
        }
        return false;
    }

    test::Dice dice_{7};
};

TEST_P(SightWithHeight, WithholdsNothingThatARayCanSeeAndMostOfWhatNoneCan) {
    int unseen = 0;
    int withheld = 0;
    for (int scene = 0; scene < 6; ++scene) {
        const Walls walls = test::walls_of(test::scattered_prisms(dice_, 20));
        Interest interest({.walls = &walls});
        std::vector<Vec3> feet;
        for (EntityId id = 0; id < crowd; ++id) {
            feet.emplace_back(dice_.point(20), dice_.chance(0.6F) ? 0 : dice_.between(0, 9));
            require(interest.add_entity(id, feet[id].xy()));
            require(interest.set_height(id, feet[id].z));
        }
        for (ObserverId id = 0; id < observers; ++id) {
            ObserverRules rules = ObserverRules::around(id, {99, 99});
            rules.views[0].z = eye_height;
            rules.sight_margin = GetParam();
            rules.sight_stature = stature;
            require(interest.add_observer(id, rules));
        }
        interest.step();
        for (ObserverId id = 0; id < observers; ++id) {
            const Vec3 eye = feet[id] + Vec3{0, 0, eye_height};
            for (EntityId other = observers; other < crowd; ++other) {
                const bool is_sent = interest.sees(id, other);
                const bool is_seen = can_be_seen(walls, eye, feet[other]);
                ASSERT_TRUE(is_sent || !is_seen) << scene << ": " << id << " sees " << other;
                ASSERT_EQ(is_sent, !walls.hides3(eye, feet[other], stature, GetParam()));
                ASSERT_EQ(is_sent, interest.explain(id, other)->visible);
                ASSERT_EQ(is_sent, interest.sees_place(id, 0, feet[other].xy(), feet[other].z));
                unseen += is_seen ? 0 : 1;
                withheld += is_sent ? 0 : 1;
            }
        }
    }
    RecordProperty("unseen", unseen);
    RecordProperty("withheld", withheld);
    EXPECT_GT(unseen, 1000);
    EXPECT_GT(withheld, 0.7 * unseen);
}

INSTANTIATE_TEST_SUITE_P(Margins, SightWithHeight, testing::Values(0.0F, 0.3F, 1.5F));

}  // namespace
}  // namespace ambit
