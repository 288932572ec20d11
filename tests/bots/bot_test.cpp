#include "tests/bots/spaces.hpp"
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

TEST(Waits, OnlyANewConnectionIsAResume) {
    Stage<> stage({.settings = {"net.timeout_s=2"}, .link = {0.1}});
    const sim::Waits& waits = stage.shared.waits;
    const Actor actor = stage.add();
    actor.client().resume_automatically();
    const auto cut_for = [&](Tick ticks) {
        actor.cut_link(true, true);
        stage.run(ticks);
        actor.cut_link(false, false);
        stage.run(60);
    };

    cut_for(39);
    EXPECT_EQ(waits.resume_s.count(), 0U);
    EXPECT_NEAR(waits.longest_outage_s, 1.3, 0.1);

    cut_for(90);
    EXPECT_EQ(waits.resume_s.count(), 1U);
    EXPECT_NEAR(waits.longest_outage_s, 3.5, 0.5);
    EXPECT_NEAR(waits.resume_s.max(), waits.longest_outage_s - 1, 0.05);
    EXPECT_EQ(waits.resumed_to_own_entity, 1U);
}

TEST(Waits, AResumeToAnotherEntityIsToldApart) {
    Stage<> stage;
    const Actor actor = stage.add();
    actor.client().resume_automatically();
    actor.change_address();
    // Only a wiretap that has followed the client to its new link can do this.
    actor.wiretap().on_incoming = [&](wire::ServerPacket& packet) {
        if (packet.has_own() && !actor.puppet.link_changes.empty()) {
            packet.mutable_own()->set_entity(99);
        }
    };
    stage.run(60);
    EXPECT_EQ(stage.shared.waits.resume_s.count(), 1U);
    EXPECT_EQ(stage.shared.waits.resumed_to_own_entity, 0U);
}

TEST(SimulatedLink, KeepsEachDatagramsDestination) {
    sim::Link link(1);
    int arrived = 0;
    const auto take = [&](netcode::ByteView datagram, const Endpoint& to) {
        EXPECT_EQ(to.port, datagram[0]);
        ++arrived;
    };
    for (std::uint8_t port = 0; port < 20; ++port) {
        link.send_to_server({&port, 1}, {{.port = port}}, 0, {0.1, 0.04}, take);
    }
    link.deliver_to_server(1, take);
    EXPECT_EQ(arrived, 20);
}

TEST(Bots, HoldFireBehindAWallOfTheirOwnSpace) {
    Troupe troupe("combat", 2, {.settings = {"arena.damage=false"}});
    World& world = troupe.world();
    Wall wall = Wall::box({{109, 0}, {111, 200}});
    wall.space = 1;
    const WallId between = world.add_wall(wall);
    send_to_space(world, *world.entity_of(troupe.members()[0].id), {100, 100}, 1);
    send_to_space(world, *world.entity_of(troupe.members()[1].id), {120, 100}, 1);
    troupe.run(15);
    troupe.tallies[0] = {};
    troupe.run(60);
    EXPECT_EQ(troupe.tallies[0].shots_fired, 0U);

    world.remove_wall(between);
    troupe.run(60);
    EXPECT_GT(troupe.tallies[0].shots_fired, 0U);
}

TEST(Bots, InASkirmishHurtAPlayerInTheOpen) {
    Troupe troupe("skirmish", 12, {.settings = {"world.size=50"}});
    const Actor person = troupe.add();

    EXPECT_TRUE(troupe.run_until(
        [&] { return troupe.world().get(person.entity(), "health").number < 100; }, 900));
    EXPECT_GT(troupe.hits.clear_hits, 0U);
}

}  // namespace
}  // namespace ambit::test
