#include "client_sim/bots/tampering.hpp"
#include "tests/bots/island.hpp"

namespace ambit::test {
namespace {

TEST(Referee, FindsNothingWrongWithRidersOnTheBadLink) {
    for (const char* setting : {"interest.line_of_sight=true", "replication.snapshot_rate=10"}) {
        Island island({"world.size=100", setting}, bad_link);
        World& world = island.world();
        world.add_wall(Wall::box({{48, 40}, {52, 60}}));
        const EntityId ferry = world.spawn({"boat", {80, 50}});
        const EntityId dinghy = world.spawn({"boat", {80, 50}});
        const EntityId yacht = world.spawn({"boat", {30, 30}});
        world.attach(dinghy, ferry, {{5, 0}});
        world.attach(world.spawn({"monster", {80, 50}}), ferry, {{-6, 0}});
        island.game.start = {35, 35};
        std::vector<Actor> actors;
        actors.reserve(12);
        for (int count = 0; count < 12; ++count) {
            actors.push_back(island.add());
            island.give_view(actors.back(), count % 2 == 0 ? camera : torch);
            if (count % 3 != 1) {
                island.set_wandering(actors.back());
            }
        }
        world.attach(actors[0].entity(), yacht, {{-6, 0}});
        world.steer(actors[0].member.id, yacht);
        island.referee.findings = {};

        for (int tick = 0; tick < 900; ++tick) {
            const float angle = static_cast<float>(tick) / 90;
            world.move(ferry, {Vec2{50, 50} + direction_of(angle) * 30, angle + 1.57F});
            const EntityId passenger = actors[1 + island.dice.below(11)].entity();
            if (tick % 60 == 0) {
                world.detach(passenger);
            } else if (tick % 20 == 0) {
                const std::array boats{ferry, dinghy, yacht};
                world.attach(passenger, boats[island.dice.below(3)],
                             {{island.dice.between(-7, 7), 0}});
            }
            island.run(1);
        }

        const sim::Findings& found = island.referee.findings;
        EXPECT_EQ(found.examples, std::vector<std::string>()) << setting;
        EXPECT_GT(found.pairs_judged, 5000U);
        EXPECT_LE(found.position_error_m.at(0.9), 0.15) << setting;
        EXPECT_LT(found.longest_silence_s, 1.5) << setting;
    }
}

/// The camera's view reaches to x = 116 for entering, and to 118 for leaving.
class PlantedRider : public testing::Test {
protected:
    PlantedRider() { island.give_view(viewer, camera); }

    Island island;
    World& world = island.world();
    Actor viewer = island.add_at({100, 100});
    Actor rider = island.add_at({400, 400});
    EntityId boat = world.spawn({"boat", {300, 300}, 2});
};

TEST_F(PlantedRider, IsMissingIfItsCarrierIsInView) {
    sim::plant_omission(*viewer.member.bot);
    world.move(boat, {{114, 100}, 2});
    world.attach(rider.entity(), boat, to_local({{114, 100}, 2}, {{121, 100}}));
    ASSERT_TRUE(island.run_until([&] { return island.referee.findings.missing == 1; }));

    EXPECT_EQ(island.referee.findings.ghosts, 0U);
}

TEST_F(PlantedRider, IsAGhostIfItsCarrierIsOutOfView) {
    world.teleport(boat, {114, 100});
    world.attach(rider.entity(), boat, to_local({{114, 100}, 2}, {{107, 100}}));
    EXPECT_EQ(island.faults_after(60), (Faults{0, 0, 0}));

    Island::lose_leaves(viewer);
    world.move(boat, {{120, 100}, 2});
    EXPECT_EQ(island.faults_after(60), (Faults{1, 0, 0}));
}

TEST_F(PlantedRider, IsMissingForAFellowRiderWhoLooksAway) {
    world.set_views(viewer.member.id, {});
    island.views.clear();
    island.give_view(viewer, {.position = {20, 20}, .radii = {5, 6}});
    world.attach(viewer.entity(), boat, {{7, 0}});
    island.run(30);
    sim::plant_omission(*viewer.member.bot);
    world.attach(rider.entity(), boat, {{-7, 0}});

    EXPECT_EQ(island.faults_after(60), (Faults{0, 1, 0}));
}

TEST_F(PlantedRider, IsNoGhostOnAVehicleThatIsSteeredFromAfar) {
    island.client_game.npc_kinds.emplace_back("boat");
    world.attach(rider.entity(), boat, {{1, 0}});
    world.steer(viewer.member.id, boat);

    EXPECT_EQ(island.faults_after(60), (Faults{0, 0, 0}));
    EXPECT_NE(viewer.client().find(rider.entity()), nullptr);
}

}  // namespace
}  // namespace ambit::test
