#include "tests/games/harbour.hpp"
#include "tests/support/dice.hpp"

namespace ambit::test {
namespace {

class Queries : public HarbourTest {
protected:
    Actor ann = stage.add_at({100, 100});
};

TEST_F(Queries, WhoIsNearAgreesWithLookingAtEveryone) {
    Dice dice(1);
    const std::array<std::string, 2> kinds{"shield", "board"};
    const auto any_rules = [&] {
        return EntityRules{.space = 1 + dice.below(2), .layers = 1 + dice.below(3)};
    };
    std::vector<EntityId> things(200);
    std::ranges::generate(things, [&] {
        return world.spawn({kinds[dice.below(2)], dice.point(50), 0, any_rules()});
    });
    std::size_t total = 0;
    for (int round = 0; round < 300; ++round) {
        const auto any_thing = [&]() -> EntityId& { return things[dice.below(things.size())]; };
        world.move(any_thing(), {dice.point(50)});
        world.set_rules(any_thing(), any_rules());
        world.despawn(std::exchange(
            any_thing(), world.spawn({kinds[dice.below(2)], dice.point(50), 0, any_rules()})));
        const Circle circle{dice.point(50), dice.between(0, 40)};
        Search search{.layers = 1 + dice.below(3), .ignore = {any_thing()}};
        search.kinds.assign(kinds.begin(), kinds.begin() + dice.below(3));

        std::vector<EntityId> due;
        std::ranges::copy_if(things, std::back_inserter(due), [&](EntityId thing) {
            const EntityRules rules = world.rules_of(thing);
            return rules.space == 1 && (rules.layers & search.layers) != 0 &&
                   thing != search.ignore[0] &&
                   (search.kinds.size() != 1 || world.kind_of(thing).name == kinds[0]) &&
                   distance(world.position_of(thing), circle.centre) <= circle.radius;
        });
        std::ranges::sort(due, {}, [&](EntityId thing) {
            return distance(world.position_of(thing), circle.centre);
        });
        ASSERT_EQ(world.find_near(circle, 1, search), due) << round;
        ASSERT_EQ(world.find_nearest(circle, 1, search).value_or(0), due.empty() ? 0 : due[0]);
        total += due.size();
    }
    EXPECT_GT(total, 1000U);
    EXPECT_THROW((void)world.find_near({}, 0, {.kinds = {"dragon"}}), std::invalid_argument);
}

TEST_F(Queries, AnEntityIsSeenWhileItIsInASet) {
    const EntityId thing = world.spawn({"shield", {300, 100}});
    const auto is_seen_at = [&](float x) {
        world.teleport(thing, {x, 100});
        stage.run(1);
        return world.is_seen(thing);
    };

    EXPECT_FALSE(is_seen_at(300));
    EXPECT_TRUE(is_seen_at(120));
    EXPECT_FALSE(is_seen_at(300));
    EXPECT_TRUE(is_seen_at(120));
    EXPECT_TRUE(world.is_seen(ann.entity()));
    world.kick(ann.member.id, "");
    stage.run(60);
    EXPECT_FALSE(world.is_seen(thing));
}

TEST_F(Queries, AnEventWithinARadiusReachesThoseWithinIt) {
    const Actor bob = stage.add_at({120, 100});

    world.send(To::Place{{105, 100}, 0, 10}, 1, "near");
    world.send(To::Place{{300, 100}, 0, 190}, 2, "far beyond any view");
    world.send(To::Place{{105, 100}, 1, 100}, 3, "another space");
    stage.run(15);

    ASSERT_EQ(ann.puppet.events.size() + bob.puppet.events.size(), 2U);
    EXPECT_EQ(ann.puppet.events.at(0).type, 1U);
    EXPECT_EQ(bob.puppet.events.at(0).type, 2U);
}

TEST_F(Queries, AShotPassesThroughWhatItsSearchLeavesOut) {
    const EntityId shield = world.spawn({"shield", {102, 100}, 0, {.layers = 2}});
    const EntityId first = world.spawn({"sailor", {104, 100}});
    const EntityId second = world.spawn({"sailor", {106, 100}});
    const auto hit_by = [&](const Search& search) {
        return world.judge_now(ann.entity(), Ray{{100, 100}, {1, 0}, 20}, search).hits.at(0).entity;
    };

    EXPECT_EQ(hit_by({}), shield);
    EXPECT_EQ(hit_by({.layers = 1}), first);
    EXPECT_EQ(hit_by({.kinds = {"sailor"}, .ignore = {first}}), second);
}

TEST_F(Queries, ARewoundShotMeetsTheOldPosture) {
    const EntityId target = world.spawn({"sailor", {110, 100}});
    stage.run(15);

    shoot(ann, target, {0, 0.3F});
    stage.run(2);
    world.set_posture(target, "crouched");
    stage.run(30);
    shoot(ann, target, {0, 0.3F});
    stage.run(15);

    ASSERT_EQ(game.shots.size(), 2U);
    EXPECT_EQ(game.shots[0].verdict, "hit");
    EXPECT_EQ(game.shots[0].hits.at(0).hitbox_name, "body");
    EXPECT_EQ(game.shots[1].verdict, "miss");
    EXPECT_THROW(world.set_posture(target, "prone"), std::invalid_argument);
}

}  // namespace
}  // namespace ambit::test
