#include "tests/cluster/stand.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

using Calls = std::vector<std::string>;

bool is_playing(const ClusterRig::Member& member) {
    return member.client().phase() == Client::Phase::playing && !member.client().is_link_down();
}

TEST(Members, ANodeThatDiffersIsRefusedWithTheReason) {
    Stand stand;
    const std::vector<std::pair<NodeOptions, std::string>> cases{
        {{.settings = {"world.size=400"}}, "another map"},
        {{.settings = {"server.tick_rate=20"}}, "server.tick_rate of 30, and this one 20"},
        {{.settings = {"interest.line_of_sight=true"}}, "interest.line_of_sight"},
        {{.key = netcode::random_key()}, "another key"},
        {{.clock_error_s = 0.3}, "ms ahead of the others'"},
        {{.clock_error_s = -0.3}, "ms behind the others'"}};
    for (const auto& [options, reason] : cases) {
        const ClusterRig::Node& node = stand.start_node(options);
        stand.run_seconds(2);
        EXPECT_NE(node.failure.find(reason), std::string::npos) << reason << ": " << node.failure;
    }
    const ClusterRig::Node& near_enough = stand.start_node({.clock_error_s = 0.05});
    stand.run_seconds(2);
    EXPECT_EQ(near_enough.number(), 3U);
}

TEST(Members, AGameMustSayThatItIsReady) {
    ClusterRig rig({[] { return std::make_unique<BareGame>(); }});
    try {
        rig.start_node();
        ADD_FAILURE() << "it started";
    } catch (const std::invalid_argument& error) {
        EXPECT_NE(std::string(error.what()).find("runs_in_a_cluster"), std::string::npos);
    }
}

TEST(Members, AnAccountHasOneConnectionWhereverItsTokensAreShown) {
    Stand stand;
    const ClusterRig::Member& first = stand.join({400, 100});
    const EntityId entity = first.client().own()->entity;
    const ClusterRig::Member& second =
        stand.add_bot(std::make_unique<Puppet>(), stand.west(), first.id, &stand.east());
    stand.settle();
    stand.run_seconds(1);
    EXPECT_EQ(first.client().end_reason(), "replaced");
    EXPECT_EQ(second.client().own()->entity, entity);
    EXPECT_EQ(second.client().node(), 2U);

    for (ClusterRig::Node& node : stand.nodes) {
        stand.add_bot(std::make_unique<Puppet>(), node, 77);
    }
    stand.run_seconds(3);
    EXPECT_NE(is_playing(stand.members[2]), is_playing(stand.members[3]));
    EXPECT_EQ(stand.west().core->clients().size() + stand.east().core->clients().size(), 2U);
}

TEST(Members, ADeadNodesPlayersComeBackToTheirEntitiesAndNobodyElseNotices) {
    Stand stand({}, LinkConditions::bad());
    const ClusterRig::Member& bystander = stand.join({240, 100});
    const ClusterRig::Member& victim = stand.join({260, 100});
    const EntityId entity = victim.client().own()->entity;
    stand.east().world().set(entity, "health", 5);
    stand.run_seconds(2);
    stand.east().world().set(entity, "health", 6);
    stand.run(2);
    const double died_at = stand.now();
    stand.east().kill();
    stand.run_seconds(2);
    ASSERT_TRUE(stand.run_until([&] { return is_playing(victim) && victim.client().own(); }, 10));
    EXPECT_LT(stand.now() - died_at, 5);
    EXPECT_EQ(victim.client().own()->entity, entity);
    stand.run_seconds(2);
    EXPECT_EQ(bystander.client().find(entity)->get("health"),
              stand.west().world().get(entity, "health"));
    EXPECT_GE(stand.west().world().get(entity, "health").number, 5);
    EXPECT_TRUE(Stand::puppet_of(bystander).link_changes.empty());
    EXPECT_EQ(Stand::puppet_of(bystander).news[entity].find_first_of("ld"), std::string::npos);
}

TEST(Members, ANodeThatIsCutOffPausesAndItsClientsFollowTheirEntities) {
    Stand stand;
    const ClusterRig::Member& player = stand.join({400, 100});
    stand.run_seconds(2);
    stand.east().port.is_cut = true;
    ASSERT_TRUE(stand.run_until([&] { return stand.east().core->is_paused(); }, 3));
    EXPECT_TRUE(stand.west().core->clients().empty());
    BareNode& game = Stand::game_of(stand.east());
    game.inputs.clear();
    game.calls.clear();
    stand.run_seconds(8);
    EXPECT_TRUE(is_playing(player));
    EXPECT_EQ(player.client().node(), 1U);
    stand.east().port.is_cut = false;
    stand.run_seconds(1.5);
    EXPECT_NE(stand.east().failure.find("lost its lease"), std::string::npos);
    EXPECT_TRUE(game.inputs.empty());
    EXPECT_EQ(game.calls, Calls());
}

TEST(Members, ALongOutageOfTheBrokerPausesTheWorldAndDropsNobody) {
    Stand stand;
    const ClusterRig::Member& player = stand.join({400, 100});
    stand.bus.freeze(2);
    EXPECT_FALSE(stand.run_until([&] { return stand.east().core->is_paused(); }, 4));
    stand.bus.restart(20);
    stand.run_seconds(10);
    EXPECT_TRUE(stand.east().core->is_paused());
    EXPECT_TRUE(player.client().send(1, "during the pause"));
    stand.run_seconds(15);
    EXPECT_EQ(stand.up().size(), 2U);
    EXPECT_TRUE(Stand::puppet_of(player).link_changes.empty());
    EXPECT_EQ(Stand::game_of(stand.east()).messages, Calls{"during the pause"});
}

TEST(Members, AClientThatCannotReachItsNextNodePlaysOnAtItsOwn) {
    Stand stand;
    ClusterRig::Member& player = stand.join({240, 100});
    player.loses = [&](std::uint16_t port) { return port == stand.east().address.port; };
    const EntityId far = stand.east().world().spawn({"thing", {400, 100}});
    stand.west().world().teleport(player.client().own()->entity, {390, 100});
    stand.run_seconds(10);
    EXPECT_EQ(player.client().node(), 1U);
    EXPECT_NE(player.client().find(far), nullptr);
    player.loses = {};
    stand.run_seconds(7);
    EXPECT_EQ(player.client().node(), 2U);
    EXPECT_TRUE(Stand::puppet_of(player).link_changes.empty());
}

TEST(Members, ADrainHandsOverAndTheLastNodeStopsAsALoneServerDoes) {
    Stand stand;
    const ClusterRig::Member& player = stand.join({100, 100});
    const std::string id = std::to_string(player.id);
    stand.west().console->run(std::array{std::string("drain")});
    stand.run(5);
    const ClusterRig::Member& newcomer = stand.add_bot(std::make_unique<Puppet>(), stand.west());
    ASSERT_TRUE(stand.run_until([&] { return !stand.west().is_up(); }, 10));
    EXPECT_EQ(Stand::game_of(stand.west()).calls, (Calls{"join " + id, "ready " + id, "stop"}));
    EXPECT_TRUE(is_playing(player) && is_playing(newcomer));
    stand.east().core->begin_stop();
    ASSERT_TRUE(stand.run_until([&] { return !stand.east().is_up(); }, 10));
    EXPECT_EQ(player.client().end_reason(), "server_stopping");
    EXPECT_EQ(std::ranges::count(Stand::game_of(stand.east()).calls, "quit " + id), 1);
    EXPECT_EQ(stand.west().failure + stand.east().failure, "");
    EXPECT_EQ(stand.bus.keys(), 1U);

    // So another version may begin the world again.
    const ClusterRig::Node& next = stand.start_node({.settings = {"world.size=100"}});
    stand.run_seconds(1);
    EXPECT_EQ(next.number(), 1U);
}

TEST(Members, ASpaceThatWasClosedSinceTheCheckpointIsBackWithWhatItHeld) {
    Stand stand;
    const ClusterRig::Member& player = stand.join({260, 100});
    World& east = stand.east().world();
    const EntityId entity = *east.entity_of(player.id);
    const SpaceId room = east.open_space(Stand::game_of(stand.east()).room);
    east.teleport(entity, {5, 5}, room);
    stand.run_seconds(2);
    ASSERT_TRUE(stand.run_until(
        [&] { return stand.east().core->cluster_figures()->checkpoint_age_s < 0.3; }, 2));
    east.teleport(entity, {260, 100}, 0);
    east.close_space(room);
    stand.run(3);
    ASSERT_FALSE(stand.west().world().is_open(room));
    stand.east().kill();
    stand.run_seconds(7);
    ASSERT_TRUE(stand.west().world().is_local(entity));
    EXPECT_EQ(stand.west().world().space_of(entity), room);
    EXPECT_EQ(player.client().own()->entity, entity);
}

TEST(Members, ANodeMayPauseInTheTickAfterAHandoff) {
    Stand stand;
    const ClusterRig::Member& player = stand.join({240, 100});
    const EntityId entity = *stand.west().world().entity_of(player.id);
    stand.west().world().teleport(entity, {270, 100});
    ASSERT_TRUE(stand.run_until([&] { return !stand.west().world().is_local(entity); }, 5));
    stand.west().stalled_until = stand.now() + 6;
    stand.run_seconds(8);
    EXPECT_NE(stand.west().failure.find("lost its lease"), std::string::npos);
    EXPECT_TRUE(is_playing(player));
}

TEST(Members, AWorldWhoseNodesHaveAllDiedReturnsFromItsCheckpoints) {
    Stand stand;
    const EntityId west = stand.west().world().spawn({"thing", {10, 10}});
    const EntityId east = stand.east().world().spawn({"thing", {490, 10}});
    stand.run_seconds(2);
    stand.west().kill();
    stand.east().kill();
    ClusterRig::Node& heir = stand.start_node();
    stand.run_seconds(7);
    EXPECT_TRUE(heir.world().is_local(west) && heir.world().is_local(east));
    EXPECT_EQ(heir.core->nodes().size(), 1U);
}

}  // namespace
}  // namespace ambit::test
