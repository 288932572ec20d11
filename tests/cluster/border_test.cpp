#include "client_sim/bots/arena_bot.hpp"
#include "server/arena/arena_game.hpp"
#include "tests/cluster/stand.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

template <class Call>
std::string error_from(const Call& call) {
    try {
        call();
    } catch (const std::invalid_argument& error) {
        return error.what();
    }
    return "";
}

TEST(Border, AGhostCanBeReadButNotChanged) {
    Stand stand;
    const EntityId thing = stand.east().world().spawn({"thing", {260, 100}});
    stand.east().world().set(thing, "secret", 7);
    stand.join({240, 100});
    World& world = stand.west().world();
    ASSERT_TRUE(world.exists(thing));
    EXPECT_FALSE(world.is_local(thing));
    EXPECT_EQ(world.get(thing, "secret").number, 7);
    EXPECT_EQ(world.find_nearest({{255, 100}, 10}, 0), thing);
    EXPECT_EQ(error_from([&] { world.set(thing, "health", 1); }),
              "World::set: entity 20000000001 is a ghost, which only node 2 may change; check "
              "is_local, or use tell");
    const std::vector<std::function<void()>> writes{
        [&] { world.move(thing, {}); },
        [&] { world.walk(thing, {1, 0}, 1); },
        [&] { world.teleport(thing, {}); },
        [&] { world.despawn(thing); },
        [&] { world.detach(thing); },
        [&] { world.set_state(thing, {}); },
        [&] { world.set_hittable(thing, false); },
        [&] { world.set_rule(thing, &EntityRules::group, 1); },
        [&] { world.control(stand.members[0].id, thing); },
        [&] { world.steer(stand.members[0].id, thing); },
        [&] { world.add_wall(Wall::box({{0, 0}, {1, 1}}), thing); }};
    for (const auto& write : writes) {
        EXPECT_NE(error_from(write).find("is a ghost"), std::string::npos)
            << &write - writes.data();
    }
    EXPECT_NE(error_from([&] { world.add_wall(Wall::box({{0, 0}, {1, 1}})); }).find("keeper"),
              std::string::npos);
}

TEST(Border, WhatIsBetweenTheRadiiStaysAsItWasThroughAHandoff) {
    Stand stand({}, {.round_trip_s = 0.1});
    // As the player walks by, one is always just inside the leave radius, and one never enters.
    const ClusterRig::Member& player = stand.join({240, 100});
    std::vector<EntityId> held;
    held.reserve(12);
    for (int step = 0; step < 12; ++step) {
        held.push_back(
            stand.west().world().spawn({"thing", {200 + 2.0F * static_cast<float>(step), 100}}));
    }
    const EntityId outside = stand.east().world().spawn({"thing", {254, 152}});
    stand.run_seconds(0.5);
    Puppet& puppet = Stand::puppet_of(player);
    puppet.controls.move = {1, 0};
    ASSERT_TRUE(stand.run_until([&] { return player.client().handoffs() == 1; }, 5));
    puppet.controls.move = {};
    stand.run_seconds(1);
    const Vec2 at = player.client().own()->motion.position;
    EXPECT_EQ(player.client().node(), 2U);
    int between = 0;
    for (const EntityId thing : held) {
        const float apart = distance(stand.west().world().position_of(thing), at);
        EXPECT_EQ(puppet.news[thing], apart > 55 ? "el" : "e") << apart;
        between += apart > 51 && apart <= 55 ? 1 : 0;
    }
    EXPECT_GT(between, 0);
    EXPECT_EQ(puppet.news[outside], "");
    EXPECT_TRUE(puppet.link_changes.empty());
    EXPECT_EQ(Stand::game_of(stand.east()).calls, std::vector<std::string>());
}

TEST(Border, WallsAndTheCapApplyToGhosts) {
    Stand stand({"interest.line_of_sight=true", "interest.max_visible=4"});
    World& east = stand.east().world();
    const Client& client = stand.join({245, 100}).client();
    const EntityId behind = east.spawn({"thing", {275, 100}});
    const EntityId door = east.spawn({"thing", {400, 400}});
    const WallId wall = east.add_wall(Wall::box({{260, 60}, {262, 140}}), door);
    stand.run_seconds(1);
    EXPECT_NE(client.walls().find(wall), nullptr);
    EXPECT_EQ(client.find(behind), nullptr);
    east.remove_wall(wall);
    stand.run_seconds(0.3);
    EXPECT_EQ(client.walls().find(wall), nullptr);
    EXPECT_NE(client.find(behind), nullptr);
    for (const float x : {254.0F, 255.0F, 256.0F, 257.0F}) {
        east.spawn({"thing", {x, 100}});
    }
    stand.run_seconds(0.3);
    EXPECT_EQ(client.find(behind), nullptr);
    EXPECT_EQ(client.entities().size(), 5U);
}

TEST(Border, AMessageFindsAnEntityThatHasNoGhostAndAReferenceBringsOne) {
    Stand stand;
    const EntityId near = stand.west().world().spawn({"thing", {10, 10}});
    const EntityId far = stand.west().world().spawn({"thing", {10, 20}});
    stand.west().world().set(near, "friend", far);
    const EntityId stranger = stand.east().world().spawn({"thing", {490, 490}});
    stand.west().world().teleport(far, {490, 10});
    stand.run_seconds(12);
    World& west = stand.west().world();
    ASSERT_FALSE(west.exists(stranger));
    west.tell(stranger, 1, "first");
    west.tell(stranger, 1, "second");
    west.tell(12345, 1, "to nobody");
    stand.run_seconds(0.5);
    EXPECT_EQ(Stand::game_of(stand.east()).messages, (std::vector<std::string>{"first", "second"}));
    EXPECT_EQ(west.position_of(west.get(near, "friend").entity().value()), (Vec2{490, 10}));
    stand.east().world().despawn(far);
    stand.run(3);
    EXPECT_FALSE(west.get(near, "friend").entity());
}

TEST(Border, AFarRiderBringsItsCarrierAndAWallItsKeeper) {
    Stand stand;
    stand.join({10, 10});
    World& west = stand.west().world();
    World& east = stand.east().world();
    const EntityId holder = west.spawn({"thing", {10, 10}});
    const EntityId rider = west.spawn({"thing", {10, 20}});
    west.set(holder, "friend", rider);
    west.teleport(rider, {490, 10});
    stand.run_seconds(2);
    const EntityId carrier = east.spawn({"thing", {490, 10}});
    stand.run_seconds(1);
    east.attach(rider, carrier, {});
    const EntityId keeper = east.spawn({"thing", {490, 490}});
    const WallId wall = east.add_wall(Wall::box({{20, 20}, {21, 21}}), keeper);
    east.teleport(keeper, {5, 5}, 7);
    stand.run_seconds(4);
    EXPECT_EQ(west.carrier_of(rider), carrier);
    EXPECT_NE(west.walls().find(wall), nullptr);
}

TEST(Border, MessagesThatPileUpDuringAStallAreAllDelivered) {
    Stand stand;
    stand.join({240, 100});
    const EntityId thing = stand.east().world().spawn({"thing", {260, 100}});
    stand.run_seconds(1);
    stand.bus.freeze(1.5);
    for (int tick = 0; tick < 40; ++tick) {
        for (int count = 0; count < 2000; ++count) {
            stand.west().world().tell(thing, 1, "");
        }
        stand.run(1);
    }
    stand.run_seconds(2);
    EXPECT_EQ(Stand::game_of(stand.east()).messages.size(), 80'000U);
}

TEST(Border, InstancesGoWholeToANodeWithRoom) {
    Stand stand;
    World& west = stand.west().world();
    std::vector<SpaceId> rooms;
    for (int count = 0; count < 30; ++count) {
        stand.add_bot(std::make_unique<Puppet>(), stand.west());
    }
    Stand::game_of(stand.west()).start = {10, 10};
    stand.settle();
    stand.run(3);
    for (std::size_t index = 0; index < stand.members.size(); ++index) {
        if (index % 5 == 0) {
            rooms.push_back(west.open_space(Stand::game_of(stand.west()).room));
        }
        west.teleport(*west.entity_of(stand.members[index].id), {5, 5}, rooms.back());
    }
    stand.run_seconds(6);
    EXPECT_EQ(stand.east().core->clients().size(), 15U);
    for (const SpaceId room : rooms) {
        EXPECT_NE(west.owns_space(room), stand.east().world().owns_space(room));
        EXPECT_EQ(west.clients_in(room).size(), west.owns_space(room) ? 5U : 0U);
    }
    for (const ClusterRig::Member& member : stand.members) {
        EXPECT_EQ(member.client().entities().size(), 5U);
        EXPECT_TRUE(Stand::puppet_of(member).link_changes.empty());
    }
}

TEST(Border, ShotsAcrossOneAreJudgedAsTheyWereSeen) {
    for (const bool has_height : {false, true}) {
        const arena::ArenaSettings settings{
            .height = has_height, .friendly_fire = true, .health = 1e6};
        const sim::BotGroup hunters{.shots_per_second = 3, .aims = true};
        sim::GroupTally tally;
        sim::HitTally hits;
        sim::Scoreboard board;
        ClusterRig rig({.make_game = [&] { return std::make_unique<arena::ArenaGame>(settings); },
                        .settings = {"world.size=80"},
                        .link = LinkConditions::bad(),
                        .referee = true,
                        .frames_per_tick = 4});
        rig.add_nodes(3);
        for (std::size_t bot = 0; bot < 24; ++bot) {
            rig.add_bot(std::make_unique<sim::ArenaBot>(hunters, tally, hits, bot, &board),
                        rig.nodes[bot % 3]);
        }
        rig.run_seconds(25);
        const sim::HitTally& across = board.hits_across_nodes;
        EXPECT_GT(across.clear_hits, 150U);
        EXPECT_GE(across.confirmed, across.clear_hits * 97 / 100) << across.clear_hits;
        EXPECT_EQ(rig.referee.findings.examples, std::vector<std::string>());
        EXPECT_LT(rig.referee.findings.position_error_m.at(0.99), 0.15);
    }
}

}  // namespace
}  // namespace ambit::test
