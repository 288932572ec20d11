#include <ambit/spatial/walls.hpp>

#include "tests/spatial/prisms.hpp"

#include <gtest/gtest.h>

namespace ambit {
namespace {

using test::block;
using test::endless;
using test::not_a_number;

Cylinder person_at(Vec3 feet) {
    return {feet, 0.5F, 1.8F};
}

/// A wall across the x axis.
Wall span(float from_x, float to_x, float base, float top) {
    return block({{from_x, -5}, {to_x, 5}}, base, top);
}

Stride stroll(const std::vector<Wall>& list, Vec3 feet, Vec3 step, int steps = 1) {
    const Walls walls = test::walls_of(list);
    Stride stride{feet};
    for (int taken = 0; taken < steps; ++taken) {
        stride = walls.walk(person_at(stride.feet), step);
    }
    return stride;
}

TEST(Walk, ClimbsStairsAndKeepsToThemGoingDown) {
    std::vector<Wall> stairs;
    for (int stair = 1; stair <= 10; ++stair) {
        const auto number = static_cast<float>(stair);
        stairs.push_back(span(number * 0.4F, 20, -endless, number * 0.4F));
    }
    const Walls walls = test::walls_of(stairs);
    for (const float pace : {0.002F, 0.2F, 1.0F}) {
        Vec3 feet{-1, 0, 0};
        for (const float heading : {1.0F, -1.0F}) {
            for (int step = 0; step < static_cast<int>(std::round(6 / pace)); ++step) {
                const Stride stride = walls.walk(person_at(feet), {heading * pace, 0, -0.001F});
                ASSERT_TRUE(stride.is_grounded);
                feet = stride.feet;
            }
            EXPECT_NEAR(feet.x, heading > 0 ? 5 : -1, 0.01) << "stairs do not slow it";
            EXPECT_EQ(feet.z, heading > 0 ? 4 : 0);
        }
    }
}

TEST(Walk, SlidesAlongWhatItCannotStepOnto) {
    const std::vector<std::vector<Wall>> obstacles{
        {span(2, 9, -endless, 0.51F)},
        {span(2, 9, 0, 0.3F), span(2, 9, 0.3F, 0.6F), span(2, 9, 0.6F, 0.9F)},
        {span(2, 9, 0, 0.3F), span(-9, 9, 2, 3)},
        {span(2, 9, 0, 0.3F), span(2, 9, 2, 3)},
        {span(2, 9, 1.7F, 3)},
        {{.points = {{2, -5}, {2, 5}}, .solid = false, .top = 1}}};
    for (const std::vector<Wall>& list : obstacles) {
        const Stride stride = stroll(list, {}, {0.2F, 0.1F, 0}, 20);
        EXPECT_NEAR(stride.feet.x, 1.5, 0.001);
        EXPECT_NEAR(stride.feet.y, 2, 0.001);
        EXPECT_EQ(stride.feet.z, 0);
    }
    EXPECT_EQ(stroll({span(2, 9, 0, 0.1F), span(2, 9, 0.1F, 0.5F)}, {}, {3, 0, 0}).feet.z, 0.5F);
}

TEST(Walk, PassesUnderABridgeLandsOnItAndStopsUnderIt) {
    const std::vector bridge{span(2, 4, 1.9F, 2.3F)};
    EXPECT_EQ(stroll(bridge, {}, {0.25F, 0, 0}, 24).feet, Vec3(6, 0, 0));

    const Stride fall = stroll(bridge, {3, 0, 500}, {0, 0, -1000});
    EXPECT_EQ(fall.feet.z, 2.3F);
    EXPECT_TRUE(fall.is_grounded);

    const Stride jump = stroll(bridge, {3, 0, 0}, {0, 0, 1000}, 3);
    EXPECT_NEAR(jump.feet.z, 0.1, 1e-6);
    EXPECT_TRUE(jump.hit_ceiling);
    EXPECT_FALSE(jump.is_grounded);

    const Stride off = stroll(bridge, fall.feet, {2, 0, 0});
    EXPECT_EQ(off.feet.z, 2.3F) << "falling is up to the caller";
    EXPECT_FALSE(off.is_grounded);
}

TEST(Walk, DoesNotHangFromASideThatItTouches) {
    const std::vector wall{span(2, 4, 3, 4)};
    EXPECT_EQ(stroll(wall, {1.5F, 0, 5}, {0, 0, -0.2F}, 30).feet.z, 0);
}

TEST(Walk, GetsOutOfAWallThatHasClosedOnIt) {
    EXPECT_EQ(stroll({span(-1, 1, -1, 0.2F)}, {}, {}).feet.z, 0.2F);
    EXPECT_EQ(stroll({span(-1, 1, -1, 9)}, {}, {2, 0, 0}).feet, Vec3(2, 0, 0));
    EXPECT_EQ(stroll({span(-1, 1, 1.5F, 2)}, {}, {0, 0, 5}).feet.z, 0);
    EXPECT_EQ(stroll({}, {0, 0, -3}, {}).feet.z, 0);
}

TEST(Walk, FollowsItsGaitAndIgnoresBadInput) {
    Walls walls = test::walls_of({span(1, 9, 0, 1)});
    require(walls.share(1, 0));
    const Cylinder body = person_at({});
    EXPECT_EQ(walls.walk(body, {2, 0, 0}, {.step_height = 1}, 1).feet, Vec3(2, 0, 1));
    EXPECT_EQ(walls.walk(body, {0, 0, -9}, {.ground = -endless}).feet.z, -9);
    for (const Stride& stride :
         {walls.walk(body, {-1, 0, not_a_number}), walls.walk({{}, -1, 1}, {-1, 0, 0}),
          walls.walk(body, {-1, 0, 0}, {.step_height = endless}),
          walls.walk(body, {-1, 0, 0}, {.ground = not_a_number})}) {
        EXPECT_EQ(stride.feet, Vec3());
    }
}

TEST(Walk, NeverEndsInAWallOrDependsOnTheOrderOfTheWalls) {
    int raised = 0;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        test::Dice dice(seed);
        const std::vector<Wall> list = test::scattered_prisms(dice, 60);
        const Walls walls = test::walls_of(list);
        Walls reversed;
        for (std::size_t id = list.size(); id-- != 0;) {
            require(reversed.add(id, list[id]));
        }
        Vec3 feet{33, 0, 0};
        Vec2 goal;
        float rise = 0;
        for (int tick = 0; tick < 1500; ++tick) {
            goal = tick % 60 == 0 ? dice.point(20) : goal;
            const float pace = dice.chance(0.05F) ? 30 : dice.between(0, 0.5F);
            const Vec3 step{normalised(goal - feet.xy()) * pace, rise};
            const Stride stride = walls.walk(person_at(feet), step);
            ASSERT_EQ(stride.feet, reversed.walk(person_at(feet), step).feet);
            feet = stride.feet;
            for (const Wall& wall : list) {
                ASSERT_FALSE(feet.z < wall.top && feet.z + 1.799F > wall.base &&
                             test::flat_gap_to(wall, feet.x, feet.y) < 0.49)
                    << "seed " << seed << ", tick " << tick;
            }
            const float jump = dice.chance(0.1F) ? dice.between(0, 0.7F) : 0;
            rise = stride.is_grounded ? jump : stride.hit_ceiling ? 0 : rise - 0.03F;
            raised += stride.is_grounded && feet.z > 0 ? 1 : 0;
        }
    }
    EXPECT_GT(raised, 1000);
}

TEST(Walk, NoStepLeavesAClosedRoom) {
    const Wall fence{.points = {{-3, -2}, {4, -3}, {1, 5}, {-3, -2}}, .solid = false, .top = 3};
    const Walls walls =
        test::walls_of({fence, block({{-9, -9}, {9, 9}}, 3, 3.01F), span(0, 1, 0, 0.4F)});
    test::Dice dice(1);
    Vec3 feet{0.5F, 0, 0.4F};
    for (int tick = 0; tick < 5000; ++tick) {
        const float reach = dice.chance(0.5F) ? 1 : 500;
        feet = walls.walk(person_at(feet), {dice.point(reach), dice.between(-reach, reach)}).feet;
        ASSERT_EQ(test::flat_gap_to({fence.points}, feet.x, feet.y), 0);
        ASSERT_LE(feet.z, 1.2001F);
    }
}

}  // namespace
}  // namespace ambit
