#include "tests/support/dice.hpp"
#include "tests/support/stage.hpp"

#include <gtest/gtest.h>

// The order in which a client hears of an entity's enter, properties, events and leave.

namespace ambit::test {
namespace {

/// Writes each callback down, with the entity's health at the time.
class Scribe final : public Player {
public:
    std::map<EntityId, std::string> stories;
    /// Entities as they enter and leave.
    std::vector<EntityId> order;
    std::optional<Pose> last_pose;

    Blob input(Client&) override { return {}; }
    void on_enter(Client&, const Replica& entity) override {
        order.push_back(entity.id());
        stories[entity.id()] += "enter ";
    }
    void on_leave(Client&, const Replica& entity, bool destroyed) override {
        order.push_back(entity.id());
        stories[entity.id()] += (destroyed ? "destroy " : "leave ") + health_of(&entity);
        last_pose = entity.pose_at(static_cast<Moment>(entity.updated_at()) - 1e-3);
    }
    void on_event(Client& client, const Event& event) override {
        stories[*event.entity] += "event " + health_of(client.find(*event.entity)) + ' ';
    }

private:
    static std::string health_of(const Replica* entity) {
        return entity != nullptr ? std::to_string(static_cast<int>(entity->get("health").number))
                                 : "?";
    }
};

/// The parameter is whether the client poses as a released one.
class Order : public testing::TestWithParam<bool> {
protected:
    Order() {
        if (GetParam()) {
            viewer.list_features({});
        }
        stage.settle();
        stage.run(30);
        viewer.puppet.witness = &scribe;
    }

    EntityId spawn(EntityRules rules = {}) {
        const EntityId thing = world.spawn({"thing", {255, 250}, 0, rules});
        world.set(thing, "health", 100);
        return thing;
    }

    Scribe scribe;
    Stage<> stage{{.link = bad_link}};
    World& world = stage.world();
    Actor viewer = stage.invite();
};

INSTANTIATE_TEST_SUITE_P(Clients, Order, testing::Bool());

TEST_P(Order, ADeathIsHeardBehindAnEventThatWaitsForItsEnter) {
    const EntityId monster = spawn();
    stage.run(30);
    const EntityId loot = spawn();
    world.send(To::Viewers{loot}, 1, "");
    world.set(monster, "health", 0);
    world.send(To::Viewers{monster}, 2, "");
    world.despawn(monster);
    stage.run(90);

    EXPECT_EQ(scribe.stories[loot], "enter event 100 ");
    EXPECT_EQ(scribe.stories[monster], "enter event 0 destroy 0");
}

TEST_P(Order, EachOfManyDeathsIsHeardBeforeItsLeave) {
    std::vector<EntityId> things(200);
    std::ranges::generate(things, [&] { return spawn(); });
    for (const EntityId thing : things) {
        stage.run(1);
        world.set(thing, "health", 7);
        world.send(To::Viewers{thing}, 1, "");
        world.despawn(thing);
    }
    stage.run(90);

    for (const EntityId thing : things) {
        ASSERT_EQ(scribe.stories[thing], "enter event 7 destroy 7");
    }
}

TEST_P(Order, AnEventReachesASetThatItsEntityLeavesInTheSameTick) {
    const EntityId thing = spawn();
    stage.run(1);
    viewer.lose_next(3);
    world.send(To::Viewers{thing}, 1, "");
    world.teleport(thing, {0, 0});
    ASSERT_TRUE(stage.run_until([&] { return viewer.client().find(thing) != nullptr; }));
    EXPECT_EQ(viewer.sees_at(thing), (Vec2{255, 250}));
    stage.run(90);

    EXPECT_EQ(scribe.stories[thing], "enter event 100 leave 100");
}

TEST_P(Order, OneWhoLivedForLessThanATickIsHeardByThoseWhoWouldHaveSeenIt) {
    const EntityId spark = spawn();
    const EntityId hidden = spawn({.only_for = Audience::owner});
    const EntityId silent = spawn();
    for (const EntityId thing : {spark, hidden}) {
        world.send(To::Viewers{thing}, 1, "");
        world.despawn(thing);
        EXPECT_FALSE(world.exists(thing));
    }
    world.despawn(silent);
    stage.run(90);

    EXPECT_EQ(scribe.stories,
              (std::map<EntityId, std::string>{{spark, "enter event 100 destroy 100"}}));
    EXPECT_EQ(stage.server().entity_count(), 1U);
}

TEST_P(Order, AShortLivedChildIsHeardThoughItsParentGoesWithIt) {
    const EntityId monster = spawn();
    stage.run(30);
    const EntityId spark = spawn({.parent = monster});
    world.send(To::Viewers{spark}, 1, "");
    world.despawn(spark);
    world.despawn(monster);
    stage.run(90);

    EXPECT_EQ(scribe.stories[spark], "enter event 100 destroy 100");
    EXPECT_EQ(scribe.stories[monster], "enter destroy 100");
}

TEST_P(Order, AnArrowIsDrawnToWhereItStopped) {
    const EntityId arrow = spawn();
    for (int tick = 0; tick < 15; ++tick) {
        world.move(arrow, {world.position_of(arrow) + Vec2{0, 2}});
        stage.run(1);
    }
    world.move(arrow, {{255, 280.25F}});
    world.set(arrow, "health", 0);
    world.despawn(arrow);
    stage.run(60);

    EXPECT_EQ(scribe.stories[arrow], "enter destroy 0");
    EXPECT_NEAR(scribe.last_pose.value().position.y, 280.25, 0.01);
}

TEST_P(Order, AParentEntersFirstAndLeavesLast) {
    const EntityId grandchild = spawn({.parent = viewer.entity() + 2});
    const EntityId child = spawn({.parent = viewer.entity() + 3});
    const EntityId parent = spawn();
    viewer.lose_next(1);
    stage.run(60);
    world.despawn(parent);
    stage.run(90);

    EXPECT_EQ(scribe.order, (std::vector{parent, child, grandchild, grandchild, child, parent}));
}

TEST_P(Order, AParentAndAChildThatSwapPlacesBothLeave) {
    const EntityId parent = spawn();
    const EntityId child = spawn({.parent = parent});
    stage.run(30);
    world.set_rules(child, {.space = 1, .parent = parent});
    stage.run(1);
    world.set_rules(child, {.space = 1});
    world.set_rules(parent, {.parent = child});
    stage.run(60);

    EXPECT_EQ(viewer.client().entities().size(), 1U);
}

TEST(Pacing, TwentyThousandThatAreDespawnedAtOnceDropNobody) {
    Stage<> stage(
        {.settings = {"interest.max_visible=20000", "replication.bytes_per_second=400000"}});
    const Actor viewer = stage.add();
    std::vector<EntityId> things(20'000);
    Dice dice(1);
    std::ranges::generate(
        things, [&] { return stage.world().spawn({"thing", Vec2{250, 250} + dice.point(30)}); });
    ASSERT_TRUE(stage.run_until([&] { return viewer.client().entities().size() == 20'001; }));
    for (const EntityId thing : things) {
        stage.world().despawn(thing);
    }

    EXPECT_TRUE(stage.run_until([&] { return viewer.client().entities().size() == 1; }));
    EXPECT_EQ(viewer.client().phase(), Client::Phase::playing);
}

TEST(Pacing, AnAttackerGoesAheadOfACrowdThatIsStillArriving) {
    for (const Tick wait : {0, 1, 20, 21}) {
        Stage<> stage;
        const Actor viewer = stage.add_at({100, 100});
        Dice dice(1);
        for (int count = 0; count < 990; ++count) {
            stage.world().set(stage.world().spawn({"thing", Vec2{300, 300} + dice.point(20)}),
                              "label", std::string(60, 'a'));
        }
        stage.world().teleport(viewer.entity(), {300, 300});
        stage.run(wait);
        const EntityId attacker = stage.world().spawn({"thing", {300.5F, 300}});
        stage.run(2);

        EXPECT_NE(viewer.client().find(attacker), nullptr) << "after " << wait;

        // One that an event is waiting for goes ahead too, since all later events wait with it.
        stage.world().send(To::Viewers{stage.world().spawn({"thing", {345, 300}})}, 1, "");
        EXPECT_TRUE(stage.run_until([&] { return viewer.puppet.events.size() == 1; }, 6));
        EXPECT_TRUE(stage.run_until([&] { return viewer.client().entities().size() == 993; }, 120));
    }
}

}  // namespace
}  // namespace ambit::test
