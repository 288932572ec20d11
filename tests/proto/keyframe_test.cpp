#include "proto/codec/keyframe.hpp"

#include "tests/support/dice.hpp"

#include <gtest/gtest.h>

namespace ambit::codec {
namespace {

auto fields_of(const Keyframe& keyframe) {
    return std::tuple(keyframe.tick, keyframe.x, keyframe.y, keyframe.velocity_x,
                      keyframe.velocity_y, keyframe.jumps, keyframe.heading);
}

TEST(Keyframe, RoundsByHalfAStepAtMost) {
    test::Dice dice(1);
    for (int round = 0; round < 10'000; ++round) {
        const Pose pose{dice.point(5000), dice.between(-100, 100)};
        const Keyframe keyframe = Keyframe::of(9, pose, dice.point(1), 0);
        ASSERT_LE(distance(keyframe.position_at(9), pose.position), std::sqrt(2.0F) / 128);
        ASSERT_LE(std::abs(turn_between(keyframe.angle_at(9), pose.heading)), 0.0124F);
    }
}

TEST(Keyframe, ADeltaGivesItBackExactlyOrDoesNotExist) {
    test::Dice dice(2);
    int existed = 0;
    for (int round = 0; round < 20'000; ++round) {
        const float reach = std::pow(10.0F, dice.between(-2, 4));
        const Vec2 start = dice.point(5000);
        const Keyframe baseline =
            Keyframe::of(100, {start, dice.between(0, 7)}, dice.point(reach), 0);
        const Keyframe next =
            Keyframe::of(101 + dice.below(40), {start + dice.point(reach), dice.between(0, 7)},
                         dice.point(reach), dice.chance(0.1F) ? 1 : 0);
        if (const KeyframeDelta delta = KeyframeDelta::between(baseline, next); delta.ticks != 0) {
            ASSERT_EQ(fields_of(delta.applied_to(baseline)), fields_of(next));
            ++existed;
        }
    }
    EXPECT_GT(existed, 5000);
}

}  // namespace
}  // namespace ambit::codec
