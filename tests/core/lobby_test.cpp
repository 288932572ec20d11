#include "tests/support/stage.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

using Calls = std::vector<std::string>;
using Phase = Client::Phase;

TEST(Lobby, AGoodbyeFreesTheEntityAtOnce) {
    Stage<> stage;
    const Actor actor = stage.add(7);
    actor.client().disconnect();
    stage.run(2);

    EXPECT_EQ(stage.game.calls, (Calls{"join 7", "ready 7", "quit 7"}));
    EXPECT_EQ(stage.server().entity_count(), 0U);
}

TEST(Lobby, AnEntityWaitsOutTheTimeoutAndTheGrace) {
    Stage<> stage;
    const Actor actor = stage.add(7);
    const EntityId entity = actor.entity();
    actor.member.bot.reset();

    stage.run(15 * 30 - 5);
    EXPECT_EQ(stage.game.calls.back(), "disconnect 7");
    EXPECT_TRUE(stage.world().exists(entity));
    stage.run(10);
    EXPECT_EQ(stage.game.calls.back(), "quit 7");
    EXPECT_FALSE(stage.world().exists(entity));
}

TEST(Lobby, AClientThatComesBackInTheGraceKeepsItsEntity) {
    Stage<> stage;
    const Actor first = stage.add(7);
    const EntityId entity = first.entity();
    const EntityId thing = stage.world().spawn({"thing", {255, 250}});
    first.member.bot.reset();
    stage.run(8 * 30);
    stage.world().set(thing, "health", 12);
    const Actor second = stage.add(7);

    EXPECT_EQ(stage.game.calls, (Calls{"join 7", "ready 7", "disconnect 7", "resume 7"}));
    EXPECT_EQ(second.client().own()->entity, entity);
    EXPECT_EQ(second.client().find(thing)->get("health"), Value(12));
}

TEST(Lobby, AReturnFromAnotherPortLeavesTheOldOneWithNoSay) {
    Stage<> stage;
    const Actor old = stage.add(7);
    // It never hears that it was replaced, and goes on walking.
    old.cut_link(false, true);
    const Actor fresh = stage.add(7);
    old.puppet.controls.move = {1, 0};
    stage.run(30);
    old.client().disconnect();
    stage.run(5);

    EXPECT_EQ(fresh.client().phase(), Phase::playing);
    EXPECT_EQ(fresh.client().own()->entity, old.entity());
    EXPECT_EQ(stage.world().position_of(old.entity()), stage.game.start);
}

TEST(Lobby, AClientThatIsReplacedIsToldSo) {
    Stage<> stage;
    const Actor old = stage.add(7);
    stage.add(7);

    EXPECT_EQ(old.client().end_reason(), "replaced");
}

TEST(Lobby, ARestartOnTheSamePortGivesFullStateAndOneEntity) {
    Stage<> stage;
    const Actor old = stage.add(7);
    const EntityId thing = stage.world().spawn({"thing", {255, 250}});
    stage.run(5);
    old.member.bot.reset();
    const Actor fresh = stage.add(7, old.member.peer);

    EXPECT_EQ(fresh.puppet.news[thing], "e");
    EXPECT_EQ(stage.server().entity_count(), 2U);
    EXPECT_EQ(stage.server().clients_playing(), 1U);
}

TEST(Lobby, AFullServerRefusesAllButThoseWhoHaveAPlace) {
    Stage<> stage({.settings = {"server.max_clients=1"}});
    stage.add(7).member.bot.reset();
    stage.run(6 * 30);

    EXPECT_EQ(stage.add(8).client().end_reason(), "denied");
    EXPECT_EQ(stage.add(7).client().phase(), Phase::playing);
}

TEST(Lobby, ARefusalSaysWhichVersionIsWrong) {
    Stage<> stage;
    stage.client_game.rules.version = 2;
    const Actor old_game = stage.add();
    EXPECT_EQ(old_game.client().end_reason(), "wrong_game");
    EXPECT_EQ(old_game.client().end_text(), "the server runs version 1 of the game \"bare\"");

    const Actor old_protocol = stage.invite();
    wire::ClientMessage hello;
    hello.mutable_hello()->set_protocol(99);
    old_protocol.wiretap().on_outgoing = [&](wire::ClientPacket& packet) {
        for (wire::Stream::Segment& segment : *packet.mutable_stream()->mutable_segments()) {
            segment.set_data(framed(hello));
        }
    };
    stage.settle();
    EXPECT_EQ(old_protocol.client().end_reason(), "wrong_protocol");
    EXPECT_TRUE(stage.game.calls.empty());
}

struct DemandingGame : BareGame {
    [[nodiscard]] GameRules rules() const override {
        GameRules rules = BareGame::rules();
        rules.needed_features = {"parts"};
        return rules;
    }
};

TEST(Lobby, AClientThatLacksANeededFeatureIsToldWhich) {
    Stage<DemandingGame> stage;
    const Actor able = stage.invite();
    const Actor unable = stage.invite();
    able.list_features({"parts", "from_the_future"});
    unable.list_features({"tickets"});
    stage.settle();

    EXPECT_EQ(able.client().phase(), Phase::playing);
    EXPECT_EQ(unable.client().end_reason(), "wrong_protocol");
    EXPECT_EQ(unable.client().end_text(),
              "the game needs the feature \"parts\", which this client lacks");
}

TEST(Lobby, EventsToAnyAddressOutrunAKick) {
    Stage<> stage({.link = bad_link});
    World& world = stage.world();
    const Actor actor = stage.add(7);
    world.set_groups(7, {3});
    world.send(To::Client{7}, 1, std::string(20'000, 'x'));
    world.send(To::Group{3}, 2, "");
    world.send(To::Place{stage.game.start}, 3, "");
    world.set(actor.entity(), "health", 1);
    world.send(To::Viewers{actor.entity()}, 4, "");
    world.kick(7, "");
    stage.run(1);
    EXPECT_EQ(stage.game.calls.back(), "quit 7");
    EXPECT_EQ(stage.server().clients_playing(), 0U);
    stage.run(40);

    EXPECT_EQ(actor.puppet.events.size(), 4U);
    EXPECT_EQ(actor.client().end_reason(), "kicked");
}

TEST(Lobby, MessagesOutrunADisconnectEvenIfTheClientStopsAtOnce) {
    Stage<> stage;
    const Actor actor = stage.add(7);
    ASSERT_TRUE(actor.client().send(1, std::string(10'000, 'x')));
    actor.client().disconnect();
    EXPECT_FALSE(actor.client().send(1, ""));
    for (auto out = actor.client().next_datagram(stage.now()); !out.empty();
         out = actor.client().next_datagram(stage.now())) {
        stage.host().inject(actor.member.peer, out);
    }
    actor.member.bot.reset();
    stage.run(1);

    EXPECT_EQ(stage.game.messages.size(), 1U);
    EXPECT_EQ(stage.game.calls.back(), "quit 7");
}

TEST(Lobby, ADisconnectOnADeadLinkTakesASecond) {
    Stage<> stage;
    const Actor actor = stage.add();
    actor.cut_link(true, true);
    ASSERT_TRUE(actor.client().send(1, ""));
    actor.client().disconnect();
    stage.run(31);

    EXPECT_EQ(actor.client().end_reason(), "left");
}

struct HesitantGame : BareGame {
    bool has_saved = false;

    void on_join(World&, const ClientInfo&) override {}
    bool on_stop(World&) override { return has_saved; }
};

TEST(Lobby, AGameMayAcceptRefuseOrKickLater) {
    Stage<HesitantGame> stage({.link = bad_link});
    const Actor welcome = stage.invite(1);
    const Actor banned = stage.invite(2);
    const Actor forgotten = stage.invite(3);
    stage.run(10 * 30);
    EXPECT_EQ(welcome.client().phase(), Phase::loading);

    stage.world().accept(1);
    stage.world().refuse(2, "banned until May");
    stage.run(60);
    EXPECT_EQ(welcome.client().phase(), Phase::playing);
    EXPECT_EQ(banned.client().end_reason(), "refused");
    EXPECT_EQ(banned.client().end_text(), "banned until May");

    stage.world().kick(1, "idle");
    stage.run(25 * 30);
    EXPECT_EQ(welcome.client().end_reason(), "kicked");
    EXPECT_EQ(forgotten.client().end_text(), "the game did not answer in time");
    EXPECT_EQ(stage.server().entity_count(), 0U);
}

TEST(Lobby, AGoodbyeIsCutBetweenCharactersAndIsValidText) {
    std::string euros;
    for (int count = 0; count < 86; ++count) {
        euros += "€";
    }
    Stage<> stage;
    const Actor kicked = stage.add(1);
    const Actor refused = stage.add(2);
    stage.world().kick(1, euros);
    stage.world().refuse(2, "a\xFFz");
    stage.run(3);

    EXPECT_EQ(kicked.client().end_text(), euros.substr(0, 255));
    EXPECT_EQ(refused.client().end_text(), "a\uFFFDz");
}

TEST(Lobby, AStopSaysGoodbyeAndGivesTheGameABoundedTimeToSave) {
    for (const bool saves : {true, false}) {
        Stage<HesitantGame> stage;
        const Actor actor = stage.invite(1);
        stage.run(10);
        stage.world().accept(1);
        stage.settle();
        stage.server().begin_stop();
        stage.run(60);
        EXPECT_EQ(actor.client().end_reason(), "server_stopping");
        EXPECT_EQ(stage.game.calls.back(), "quit 1");
        EXPECT_FALSE(stage.server().has_stopped());

        stage.game.has_saved = saves;
        EXPECT_TRUE(stage.run_until([&] { return stage.server().has_stopped(); }, saves ? 1 : 95));
        EXPECT_EQ(stage.notices().size(), saves ? 0U : 1U);
    }
}

TEST(Lobby, WallsArriveBeforeTheSpawnAndFollowDoors) {
    Stage<> stage({.link = bad_link});
    World& world = stage.world();
    for (int row = 0; row < 40; ++row) {
        for (int column = 0; column < 50; ++column) {
            const Vec2 corner{static_cast<float>(2 * column), static_cast<float>(2 * row)};
            world.add_wall(Wall::box({corner, corner + Vec2{1, 1}}));
        }
    }
    const Actor actor = stage.invite();
    ASSERT_TRUE(stage.run_until([&] { return actor.client().walls().size() != 0; }));
    ASSERT_EQ(actor.client().phase(), Phase::loading);
    world.remove_wall(1);
    world.remove_wall(2000);
    const WallId door = world.add_wall(Wall::box({{252, 240}, {253, 260}}));
    ASSERT_TRUE(stage.run_until([&] { return stage.server().entity_count() == 1; }, 900));
    EXPECT_GE(actor.client().walls().size(), 1999U);
    stage.run(30);
    EXPECT_EQ(actor.client().walls().size(), 1999U);

    actor.puppet.controls.move = {1, 0};
    stage.run(60);
    EXPECT_NEAR(world.position_of(actor.entity()).x, 251.5, 0.02);
    EXPECT_EQ(actor.client().predicted().position, world.position_of(actor.entity()));
    world.remove_wall(door);
    stage.run(60);
    EXPECT_EQ(actor.client().walls().find(door), nullptr);
    EXPECT_GT(world.position_of(actor.entity()).x, 255);
}

}  // namespace
}  // namespace ambit::test
