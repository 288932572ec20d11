#include "tests/support/troupe.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

TEST(Waits, AJoinLastsUntilTheBotIsInPlay) {
    Stage<> stage({.link = {0.2}});
    stage.run(30);
    const double created = stage.now();
    stage.invite();
    stage.settle();
    const double joined = stage.now();
    stage.run(30);

    EXPECT_EQ(stage.shared.waits.join_s.count(), 1U);
    EXPECT_NEAR(stage.shared.waits.join_s.max(), joined - created, 0.04);
}

TEST(Waits, TheFirstSecondsCountOnlyInAShortRun) {
    Stage<> stage({.link = {0.4}});
    const sim::Waits& waits = stage.shared.waits;
    stage.add();
    EXPECT_GE(waits.round_trip_ms().at(0.5), 400);

    stage.shared.link.round_trip_s = 0.04;
    stage.run(9 * 30);
    EXPECT_NEAR(static_cast<double>(waits.round_trip_ms().count()), 50, 2);
    EXPECT_LT(waits.round_trip_ms().at(0.99), 200);
}

TEST(Waits, AQueueShowsBeforeTheServerCanTellOfIt) {
    Stage<> stage({.link = {.round_trip_s = 0.04, .bytes_per_second = 8000, .queue_s = 1}});
    const Actor actor = stage.add();
    stage.run(5 * 30);
    const std::vector<std::uint8_t> other_traffic(1000);
    for (int count = 0; count < 8; ++count) {
        actor.member.bot->arrive(other_traffic, stage.now());
    }
    stage.run(6);

    EXPECT_LT(actor.client().round_trip_s(), 0.2);
    EXPECT_GT(stage.shared.waits.round_trip_ms().max(), 900);
}

}  // namespace
}  // namespace ambit::test
