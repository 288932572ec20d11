#include <ambit/rules/game_rules.hpp>

#include <gtest/gtest.h>

namespace ambit {
namespace {

TEST(Surroundings, ASlantedWallAtTheEdgeOfTheMapDoesNotLeak) {
    const Vec2 from{25, -5};
    const Vec2 to{10, 10};
    Walls walls;
    require(walls.add(1, {{from, to}, false}));
    const Constants constants;
    const Surroundings around{walls, constants, {{0, 0}, {40, 40}}};
    Vec2 position{18, 0};
    for (int tick = 0; tick < 200; ++tick) {
        position = around.slide({position, 0.5F}, {0.2F, 0});
    }

    EXPECT_NEAR(cross(normalised(to - from), position - from), 0.5, 0.15);
    EXPECT_NEAR(around.slide({position, 0.5F}, {-0.2F, 0}).x, position.x - 0.2F, 1e-5);
}

TEST(Surroundings, AWalkerKeepsToTheBoundsAndOutOfASlantedWall) {
    Walls walls;
    require(walls.add(1, {.points = {{25, -5}, {10, 10}}, .solid = false, .top = 2}));
    const Constants constants;
    const Surroundings around{walls, constants, {{0, 0}, {40, 40}}};
    Vec3 low{18, 0, 0.5F};
    Vec3 high{18, 0, 3};
    for (int tick = 0; tick < 200; ++tick) {
        low = around.walk({low, 0.5F, 1.8F}, {0.2F, 0, -0.1F}).feet;
        high = around.walk({high, 0.5F, 1.8F}, {0.2F, -0.2F, 0}).feet;
        ASSERT_GE(low.y, 0);
        ASSERT_FALSE(walls.overlaps3({low, 0.48F, 1.8F}));
    }

    EXPECT_LT(low.x, 20);
    EXPECT_EQ(low.z, 0);
    EXPECT_EQ(high, Vec3(40, 0, 3));
}

}  // namespace
}  // namespace ambit
