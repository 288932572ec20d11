#include "client_sim/bots/tampering.hpp"
#include "tests/bots/island.hpp"

namespace ambit::test {
namespace {

/// Bots with every shape of view and monsters all move about, and hop between three spaces that
/// have the same coordinates and walls.
void expect_a_clean_run(const std::string& setting) {
    Island island({"world.size=60", "interest.enter_radius=15", setting}, bad_link);
    World& world = island.world();
    const auto anywhere = [&] { return Vec2{30, 30} + island.dice.point(25); };
    for (SpaceId space = 0; space < 3; ++space) {
        for (int count = 0; count < 100; ++count) {
            const float x = static_cast<float>(count) / 2;
            Wall wall = Wall::box({{x, 2}, {x + 0.2F, 3}});
            wall = count == 0 ? Wall::box({{29.9F, 15}, {30.1F, 45}}) : wall;
            wall.space = space;
            world.add_wall(wall);
        }
    }
    std::vector<std::pair<EntityId, Vec2>> monsters;
    monsters.reserve(90);
    for (SpaceId count = 0; count < 90; ++count) {
        monsters.emplace_back(world.spawn({"monster", anywhere(), 0, {.space = count % 3}}),
                              count % 2 == 0 ? Vec2() : island.dice.direction() * 0.1F);
    }
    island.game.start = {20, 20};
    std::vector<Actor> actors;
    actors.reserve(16);
    for (int count = 0; count < 16; ++count) {
        actors.push_back(island.invite());
    }
    island.settle();
    for (std::size_t index = 0; index < actors.size(); ++index) {
        island.set_wandering(actors[index]);
        if (index % 4 != 0) {
            island.give_view(actors[index], index % 4 == 1 ? camera : torch);
        }
        if (index % 4 == 3) {
            island.give_view(actors[index], {.position = anywhere(), .radii = {8, 9}});
        }
    }

    for (int tick = 0; tick < 600; ++tick) {
        for (auto& [monster, step] : monsters) {
            const Vec2 position = world.position_of(monster);
            step = distance(position + step, {30, 30}) > 29 ? step * -1 : step;
            world.move(monster, {position + step});
        }
        if (tick % 6 == 0) {
            for (const EntityId traveller :
                 {actors[island.dice.below(16)].entity(), monsters[island.dice.below(90)].first}) {
                send_to_space(world, traveller, anywhere(), island.dice.below(3));
            }
        }
        if (tick % 10 == 0) {
            EntityId& monster = monsters[island.dice.below(90)].first;
            world.despawn(monster);
            monster = world.spawn({"monster", anywhere()});
        }
        island.run(1);
    }

    const sim::Findings& found = island.referee.findings;
    EXPECT_EQ(found.examples, std::vector<std::string>()) << setting;
    EXPECT_GT(found.pairs_judged, 2000U);
    EXPECT_GT(found.npc_pairs_judged, 5000U);
    EXPECT_EQ(found.pairs_with_custom_views, 0U);
    EXPECT_LE(found.position_error_m.at(0.99), 0.25);
}

TEST(Referee, FindsNothingWrongWithViewsSpacesAndMonstersOnTheBadLink) {
    for (const char* setting : {"interest.line_of_sight=false", "interest.line_of_sight=true",
                                "interest.max_visible=6"}) {
        expect_a_clean_run(setting);
    }
}

/// A view from {100, 100}, and places that are just well inside it, on its edge, and well outside.
struct Shaped {
    const char* name;
    View view;
    Vec2 inside;
    Vec2 edge;
    Vec2 outside;
};

const std::array<Shaped, 5> shapes{{
    {"circle", {.radii = {70, 75}}, {168.5F, 100}, {175.5F, 100}, {176.5F, 100}},
    {"box's corner", camera, {114.5F, 106.5F}, {118.5F, 109.5F}, {100, 110.5F}},
    {"cone's side", torch, {112, 116}, {115.5F, 112}, {117, 111}},
    {"cone's back", torch, {100, 103}, {100, 99.5F}, {100, 98}},
    {"placed", {.position = {300, 300}, .radii = {9, 10}}, {307, 300}, {310.5F, 300}, {101, 100}},
}};

TEST(PlantedInAView, AGhostCountsWellBeyondTheLeaveSize) {
    for (const Shaped& shape : shapes) {
        Island island;
        const Actor viewer = island.add_at({100, 100});
        island.give_view(viewer, shape.view);
        const Actor other = island.add_at(shape.inside);
        Island::lose_leaves(viewer);
        island.world().teleport(other.entity(), shape.edge);
        EXPECT_EQ(island.faults_after(60), (Faults{0, 0, 0})) << shape.name;

        island.world().teleport(other.entity(), shape.outside);
        EXPECT_EQ(island.faults_after(60), (Faults{1, 0, 0})) << shape.name;
    }
}

TEST(PlantedInAView, AnOmissionCountsWellWithinTheEnterSize) {
    for (const Shaped& shape : shapes) {
        Island island;
        const Actor viewer = island.add_at({100, 100});
        island.give_view(viewer, shape.view);
        sim::plant_omission(*viewer.member.bot);
        const Actor other = island.add_at(shape.edge);
        EXPECT_EQ(island.faults_after(60), (Faults{0, 0, 0})) << shape.name;

        island.world().teleport(other.entity(), shape.inside);
        EXPECT_EQ(island.faults_after(60), (Faults{0, 1, 0})) << shape.name;
    }
}

TEST(Referee, CannotJudgeAViewThatFollowsWhatTheBotLacks) {
    Island island;
    const Actor viewer = island.add_at({100, 100});
    island.add_at({105, 100});
    const EntityId drone = island.world().spawn({"thing", {300, 300}, 0, {.layers = 0}});
    island.give_view(viewer, {.follows = drone});

    EXPECT_EQ(island.faults_after(60), (Faults{0, 0, 0}));
    EXPECT_GT(island.referee.findings.pairs_with_custom_views, 0U);
}

TEST(PlantedInAView, BotsInOtherSpacesTakeNoPlaceUnderTheCap) {
    Island island({"interest.max_visible=4"});
    const Actor viewer = island.add_at({100, 100});
    for (SpaceId space = 1; space <= 4; ++space) {
        send_to_space(island.world(), island.add().entity(), {100, 100}, space);
    }
    sim::plant_omission(*viewer.member.bot);
    island.add_at({110, 100});

    EXPECT_EQ(island.faults_after(60), (Faults{0, 1, 0}));
}

TEST(Referee, LetsACapKeepAnyOfTheBotsOnOneSpot) {
    Island island({"interest.max_visible=4"});
    for (int count = 0; count < 12; ++count) {
        island.invite();
    }

    EXPECT_EQ(island.faults_after(90), (Faults{0, 0, 0}));
}

class PlantedMonster : public testing::Test {
protected:
    PlantedMonster() {
        island.give_view(viewer, camera);
        island.run(45);
    }

    Island island;
    World& world = island.world();
    Actor viewer = island.add_at({100, 100});
    EntityId monster = world.spawn({"monster", {110, 100}});
};

TEST_F(PlantedMonster, IsAGhostOnceOutOfView) {
    Island::lose_leaves(viewer);
    world.teleport(viewer.entity(), {110, 111});

    EXPECT_EQ(island.faults_after(25), (Faults{0, 0, 0}));
    EXPECT_EQ(island.faults_after(60), (Faults{1, 0, 0}));
}

TEST_F(PlantedMonster, IsAGhostAtTheSamePlaceInAnotherSpace) {
    Island::lose_leaves(viewer);
    send_to_space(world, viewer.entity(), {100, 100}, 1);

    EXPECT_EQ(island.faults_after(60), (Faults{1, 0, 0}));
}

TEST_F(PlantedMonster, IsNoGhostIfItCameAlong) {
    send_to_space(world, viewer.entity(), {100, 100}, 1);
    send_to_space(world, monster, {110, 100}, 1);

    EXPECT_EQ(island.faults_after(60), (Faults{0, 0, 0}));
}

TEST_F(PlantedMonster, IsMissingIfAnotherBotHoldsIt) {
    island.add_at({100, 130});
    sim::plant_omission(*viewer.member.bot);
    world.spawn({"monster", {90, 105}});
    world.spawn({"thing", {90, 105}});

    // The plant leaves a stand-in far away, which is a ghost.
    EXPECT_EQ(island.faults_after(90), (Faults{1, 1, 0}));
}

TEST_F(PlantedMonster, IsNotMissingOnTheWordOfABotWhoseLinkIsDown) {
    const Actor witness = island.add_at({100, 130});
    island.run(45);
    witness.cut_link(true, true);
    world.despawn(monster);

    EXPECT_EQ(island.faults_after(90), (Faults{0, 0, 0}));
}

}  // namespace
}  // namespace ambit::test
