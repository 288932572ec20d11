#include "tests/support/stage.hpp"
#include "tests/support/tiles.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

using Changes = std::vector<LinkChange>;

class Resume : public testing::Test {
protected:
    Resume() { client.resume_automatically(); }

    bool hears(std::size_t changes, Tick ticks = 300) {
        return stage.run_until([&] { return actor.puppet.link_changes.size() == changes; }, ticks);
    }

    /// A new client, as after a restart, that has only this one's ticket.
    Client& restart_with(const std::string& ticket) {
        Rig::Member& member = stage.invite(7).member;
        member.bot = std::make_unique<sim::Bot>(stage.shared, std::make_unique<Puppet>(), ticket,
                                                "", 1, stage.now());
        stage.settle();
        stage.run(10);
        return member.client();
    }

    Stage<> stage{{.link = {.round_trip_s = 0.15}}};
    std::vector<WallId> tiles = scatter_tiles(stage.world(), 100);
    Actor actor = stage.add(7);
    Client& client = actor.client();
    EntityId entity = actor.entity();
};

TEST_F(Resume, AShortOutageKeepsTheConnectionAndLosesNothing) {
    for (const bool both_ways : {true, false}) {
        actor.puppet.link_changes.clear();
        actor.cut_link(both_ways, true);
        stage.world().send(To::Everyone{}, 1, "");
        ASSERT_TRUE(client.send(1, "up"));
        stage.run(90);
        EXPECT_TRUE(client.is_link_down());
        actor.cut_link(false, false);
        stage.run(30);
        EXPECT_EQ(actor.puppet.link_changes, (Changes{LinkChange::down, LinkChange::up}));
    }
    EXPECT_EQ(actor.puppet.events.size(), 2U);
    EXPECT_EQ(stage.game.messages.size(), 2U);
    EXPECT_EQ(stage.game.calls.back(), "ready 7");
}

TEST_F(Resume, ANewAddressKeepsTheEntityAndTheWallsAgainAndAgain) {
    for (std::size_t time = 1; time <= 3; ++time) {
        actor.change_address();
        stage.world().remove_wall(tiles[time]);
        ASSERT_TRUE(hears(2 * time - 1));
        const std::uint64_t before = stage.count(core::Counter::bytes_sent);
        ASSERT_TRUE(hears(2 * time, 30));
        EXPECT_LT(stage.count(core::Counter::bytes_sent) - before, 2 * tiles.size());
        EXPECT_EQ(actor.puppet.link_changes.back(), LinkChange::resumed);
        EXPECT_EQ(client.own()->entity, entity);
        EXPECT_EQ(client.walls().size(), tiles.size() - time);
    }
    actor.puppet.controls.move = {1, 0};
    stage.run(30);
    EXPECT_GT(stage.world().position_of(entity).x, 254);
}

TEST_F(Resume, AnOutagePastTheTimeoutEndsInTheSameEntity) {
    for (const bool is_down_too : {true, false}) {
        actor.puppet.link_changes.clear();
        actor.cut_link(true, is_down_too);
        stage.run(12 * 30);
        EXPECT_EQ(client.phase(), Client::Phase::loading);
        EXPECT_FALSE(client.send(1, ""));
        actor.cut_link(false, false);
        ASSERT_TRUE(hears(2, 30));
        EXPECT_EQ(client.own()->entity, entity);
        EXPECT_EQ(stage.game.calls.back(), "resume 7");
    }
}

TEST_F(Resume, GivesUpOnceTheGraceIsOver) {
    actor.cut_link(true, true);
    stage.run(17 * 30);

    EXPECT_EQ(client.end_reason(), "timed_out");
}

TEST_F(Resume, IsNotTriedUnlessAskedFor) {
    client.resume_automatically(false);
    actor.change_address();
    stage.run(6 * 30);

    EXPECT_EQ(actor.puppet.link_changes, Changes{LinkChange::down});
    EXPECT_EQ(client.end_reason(), "timed_out");
}

TEST_F(Resume, AClientThatMissedItsKickCannotComeBack) {
    actor.cut_link(true, true);
    stage.world().kick(7, "");
    stage.run(60);
    actor.cut_link(false, false);
    stage.run(30);

    EXPECT_EQ(client.end_reason(), "denied");
    EXPECT_EQ(stage.game.calls.back(), "quit 7");
}

TEST_F(Resume, AFreshLoginVoidsTheOldTicket) {
    actor.cut_link(true, true);
    const Actor fresh = stage.add(7);
    actor.cut_link(false, false);
    stage.run(60);

    EXPECT_EQ(client.end_reason(), "denied");
    EXPECT_EQ(fresh.client().phase(), Client::Phase::playing);
}

TEST_F(Resume, ATicketStartsANewClientOnlyOnceTheOldOneIsSilent) {
    const std::string ticket(client.ticket());
    EXPECT_EQ(restart_with(ticket).end_reason(), "request_timed_out");
    EXPECT_EQ(client.phase(), Client::Phase::playing);

    actor.member.bot.reset();
    const Client& restarted = restart_with(ticket);
    ASSERT_NE(restarted.own(), nullptr);
    EXPECT_EQ(restarted.own()->entity, entity);
    EXPECT_EQ(restarted.walls().size(), tiles.size());
    EXPECT_EQ(restarted.ticket(), ticket);
}

}  // namespace
}  // namespace ambit::test
