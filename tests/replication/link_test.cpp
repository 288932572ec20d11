#include "tests/support/dice.hpp"
#include "tests/support/stage.hpp"

#include <gtest/gtest.h>

// Links that are slow, that change, or whose rates differ from the tick's.

namespace ambit::test {
namespace {

using core::Counter;

/// A viewer among things that turn all the time, and want about 14,000 bytes a second.
class Link : public testing::Test {
protected:
    void start(const RigOptions& options) {
        stage.emplace(options);
        for (int count = 0; count < 70; ++count) {
            things.push_back(stage->world().spawn({"thing", Vec2{250, 250} + dice.point(20)}));
        }
        viewer.emplace(stage->add());
    }

    /// Gives the longest round trip in that time.
    double mill(double seconds) {
        World& world = stage->world();
        double longest_s = 0;
        for (Tick ticks = world.ticks_in(seconds); ticks != 0; --ticks) {
            for (const EntityId thing : things) {
                const Motion motion = world.motion_of(thing);
                const float heading = motion.heading + 5 * world.tick_seconds();
                world.move(thing,
                           {motion.position + direction_of(heading) * (6 * world.tick_seconds()),
                            heading});
            }
            stage->run(1);
            longest_s = std::max(longest_s, viewer->client().round_trip_s());
        }
        return longest_s;
    }

    /// Over the next seconds.
    double rate_of(Counter counter, double seconds) {
        const std::uint64_t before = stage->count(counter);
        mill(seconds);
        return static_cast<double>(stage->count(counter) - before) / seconds;
    }

    std::size_t inputs_in(double seconds) {
        stage->game.inputs.clear();
        mill(seconds);
        return stage->game.inputs.size();
    }

    Dice dice{1};
    std::optional<Stage<>> stage;
    std::vector<EntityId> things;
    std::optional<Actor> viewer;
};

TEST_F(Link, ASlowOneIsFilledButItsQueueIsNot) {
    start({.link = {.round_trip_s = 0.04, .bytes_per_second = 8000, .queue_s = 1}});
    mill(4);
    EXPECT_LE(mill(30), 0.25);
    EXPECT_GT(rate_of(Counter::bytes_sent, 10), 6000);
    EXPECT_TRUE(viewer->client().is_short_of_budget());

    stage->shared.link.bytes_per_second = 3000;
    mill(6);
    EXPECT_LE(mill(10), 0.5);

    stage->shared.link.bytes_per_second = 0;
    mill(10);
    EXPECT_EQ(rate_of(Counter::updates_held_back, 2), 0);
}

TEST_F(Link, ASlowOneWithNoQueueToSpeakOfIsNotFlooded) {
    start({.link = {.round_trip_s = 0.04, .bytes_per_second = 4000, .queue_s = 0.02}});
    mill(10);
    EXPECT_LT(rate_of(Counter::bytes_sent, 10), 6000);
}

TEST_F(Link, LossAndJitterAloneAreNotCongestion) {
    start({.link = bad_link});
    mill(2);
    EXPECT_LT(rate_of(Counter::updates_held_back, 60), 1);
}

TEST_F(Link, AHiccupLeavesNoLimitBehind) {
    for (const double hiccup_s : {0.2, 0.4, 0.6}) {
        things.clear();
        start({.link = {.round_trip_s = 0.04}});
        mill(3);
        stage->shared.link.round_trip_s += hiccup_s;
        mill(1);
        stage->shared.link.round_trip_s = 0.04;
        mill(5);
        stage->world().send(To::Everyone{}, 1, std::string(65536, 'x'));
        EXPECT_GT(rate_of(Counter::bytes_sent, 1), 27'000) << hiccup_s;
    }
}

TEST_F(Link, PlayFollowsAStepInTheRoundTripEitherWay) {
    start({.settings = {"server.tick_rate=60"}, .link = {.round_trip_s = 0.03}});
    mill(2);
    for (const double round_trip_s : {1.2, 0.03}) {
        stage->shared.link.round_trip_s = round_trip_s;
        mill(3.6);
        EXPECT_NEAR(viewer->client().round_trip_s(), round_trip_s, 0.1);
        EXPECT_GE(inputs_in(1), 57U);
        mill(2);
        EXPECT_GT(rate_of(Counter::bytes_sent, 2), 13'000);
    }
}

TEST_F(Link, AClientStaysUnderALowUploadLimit) {
    start({.settings = {"server.tick_rate=60", "net.max_bytes_per_second=4000"},
           .link = {.round_trip_s = 0.15}});
    ASSERT_TRUE(viewer->client().send(1, std::string(1000, 'x')));
    mill(5);

    EXPECT_NEAR(static_cast<double>(inputs_in(5)), 300, 3);
    EXPECT_EQ(stage->game.messages.size(), 1U);
    EXPECT_EQ(stage->count(Counter::datagrams_over_limit), 0U);
}

TEST_F(Link, SnapshotsMayBeFewerThanTicks) {
    start({.settings = {"server.tick_rate=120", "replication.snapshot_rate=20"},
           .link = {.round_trip_s = 0.05}});
    mill(2);
    EXPECT_NEAR(rate_of(Counter::datagrams_sent, 2), 20, 3);
    EXPECT_NEAR(static_cast<double>(inputs_in(1)), 120, 1);
    EXPECT_EQ(rate_of(Counter::claims_clamped, 1), 0);
    // What is drawn lies between snapshots that have arrived.
    for (int tick = 0; tick < 12; ++tick) {
        stage->run(1);
        EXPECT_LE(viewer->client().moment(), static_cast<Moment>(viewer->client().newest_tick()));
    }

    viewer->member.bot.reset();
    const ClientId id = viewer->member.id;
    viewer.emplace(stage->invite(id));
    viewer->list_features({});
    stage->settle();
    mill(1);
    EXPECT_NEAR(rate_of(Counter::datagrams_sent, 1), 120, 3);
}

TEST(FatLink, ALongOneStillHasItsPacketsAcknowledged) {
    Stage<> stage({.settings = {"server.tick_rate=60", "replication.bytes_per_second=400000",
                                "interest.max_visible=9999"},
                   .link = {.round_trip_s = 1}});
    const Actor viewer = stage.add();
    EntityId last = 0;
    for (int count = 0; count < 6000; ++count) {
        last = stage.world().spawn({"thing", {255, 250}});
        stage.world().set(last, "label", std::string(60, 'a'));
    }
    stage.run(300);
    const std::uint64_t before = stage.count(Counter::bytes_sent);
    stage.run(60);

    EXPECT_NE(viewer.client().find(last), nullptr);
    EXPECT_LT(stage.count(Counter::bytes_sent) - before, 5000U);
}

}  // namespace
}  // namespace ambit::test
