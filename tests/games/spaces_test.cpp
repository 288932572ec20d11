#include "tests/games/harbour.hpp"

namespace ambit::test {
namespace {

class Spaces : public HarbourTest {
protected:
    /// Walks east for three seconds, and gives where that ends, which must be as predicted.
    float walk_east(const Actor& actor) {
        actor.puppet.controls.move = {1, 0};
        stage.run(90);
        actor.puppet.controls.move = {};
        stage.run(15);
        EXPECT_EQ(actor.client().predicted().position, world.position_of(actor.entity()));
        return world.position_of(actor.entity()).x;
    }

    std::shared_ptr<const Map> cave =
        std::make_shared<const Map>(Map{.name = "cave",
                                        .bounds = {{0, 0}, {20, 20}},
                                        .walls = {Wall::box({{10, 0}, {11, 10}})},
                                        .spawns = {{2, 2}}});
    Actor ann = stage.add();
    Actor bob = stage.add();
};

TEST_F(Spaces, InstancesShareTheirMapsWallsAndHaveTheirOwnDoors) {
    const SpaceId first = world.open_space(cave);
    const SpaceId second = world.open_space(cave);
    const WallId door =
        world.add_wall({.points = {{5, 0}, {5, 10}}, .solid = false, .space = first});
    world.teleport(ann.entity(), world.spawn_place(0.5F, first), first);
    world.teleport(bob.entity(), {2, 2}, second);

    EXPECT_NEAR(walk_east(ann), 4.5F, 0.01F);
    EXPECT_NEAR(walk_east(bob), 9.5F, 0.01F);
    EXPECT_EQ(world.walls().size(), 2U);
    EXPECT_EQ(ann.client().find(bob.entity()), nullptr);
    EXPECT_EQ(ann.client().space().map, "cave");

    world.remove_wall(door);
    EXPECT_NEAR(walk_east(ann), 9.5F, 0.01F);
    world.teleport(ann.entity(), {5, 15}, second);
    EXPECT_EQ(walk_east(ann), 20);
}

TEST_F(Spaces, ClosingOneTakesAllThatIsInIt) {
    const SpaceId space = world.open_space(cave);
    const EntityId thing = world.spawn({"shield", {3, 3}, 0, {.space = space}});
    world.add_wall({.points = {{5, 0}, {5, 10}}, .solid = false, .space = space});
    world.teleport(ann.entity(), {2, 2}, space);
    stage.run(15);
    EXPECT_EQ(world.clients_in(space), std::vector{ann.member.id});

    world.close_space(space);
    stage.run(15);

    EXPECT_FALSE(world.exists(thing));
    EXPECT_EQ(world.walls().size(), 0U);
    EXPECT_EQ(ann.client().phase(), Client::Phase::playing);
    EXPECT_TRUE(ann.client().entities().empty());
    EXPECT_THROW(world.teleport(bob.entity(), {}, space), std::invalid_argument);
    EXPECT_THROW(world.close_space(space), std::invalid_argument);
    EXPECT_THROW(world.open_space(nullptr), std::invalid_argument);
}

TEST_F(Spaces, AClientStaysWhenItsBodyGoesAndFollowsWhatItWatches) {
    const EntityId here = world.spawn({"shield", {250, 250}, 0, {.space = 3}});
    const EntityId there = world.spawn({"shield", {250, 250}, 0, {.space = 4}});
    world.set_rule(ann.entity(), &EntityRules::space, 3);
    world.set_views(ann.member.id, {{.position = {250, 250}}});
    world.despawn(ann.entity());
    stage.run(15);
    EXPECT_NE(ann.client().find(here), nullptr);
    EXPECT_EQ(ann.client().find(bob.entity()), nullptr);

    world.set_views(ann.member.id, {{.follows = here}});
    world.set_rule(here, &EntityRules::space, 4);
    stage.run(15);
    EXPECT_NE(ann.client().find(there), nullptr);
}

TEST_F(Spaces, ChangingOneRuleLeavesTheOwner) {
    world.set(ann.entity(), "secret", 7);

    world.set_rule(ann.entity(), &EntityRules::space, 7);
    stage.run(15);

    EXPECT_EQ(ann.client().space().id, 7U);
    EXPECT_EQ(ann.client().find(ann.entity())->get("secret").number, 7);
}

TEST_F(Spaces, AShotIsInItsShootersSpaceUnlessGivenAnother) {
    const EntityId pickup = world.spawn({"board", {250, 250}, 0, {.space = 7}});
    const Circle reach{{250, 250}, 1};

    EXPECT_EQ(world.judge_now(pickup, reach).verdict, "miss");
    EXPECT_EQ(world.judge_now(pickup, reach, 1, 0).verdict, "hit");
}

TEST_F(Spaces, AClientWithNoEntityKnowsItsSpace) {
    const SpaceId space = world.open_space(cave);
    world.despawn(ann.entity());
    world.set_views(ann.member.id, {{.position = {2, 2}}}, space);
    stage.run(30);
    EXPECT_EQ(ann.client().space().map, "cave");

    world.close_space(space);
    stage.run(30);
    EXPECT_EQ(ann.client().space().id, 0U);
}

}  // namespace
}  // namespace ambit::test
