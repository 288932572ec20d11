#include "tests/games/harbour.hpp"

namespace ambit::test {
namespace {

class Riders : public HarbourTest {
protected:
    /// How far from a spot of the boat the actor draws a rider.
    [[nodiscard]] float drift(const Actor& by, EntityId rider, Vec2 spot) const {
        return distance(to_world(drawn(by, boat), {spot}).position, drawn(by, rider).position);
    }

    Actor ann = stage.add();
    Actor bob = stage.add();
    EntityId boat = world.spawn({"boat", {240, 240}});
};

TEST_F(Riders, AreDrawnOnTheirSpotOnEveryScreen) {
    const Vec2 spot{3, 1.5F};
    world.attach(ann.entity(), boat, {spot});
    for (const float turn_rate : {0.0F, 0.8F}) {
        sail(boat, 10, turn_rate);
        stage.run(15);
        const auto worst_drift = [&] {
            return std::max(drift(ann, ann.entity(), spot), drift(bob, ann.entity(), spot));
        };
        EXPECT_LT(stage.worst_in(75, worst_drift), 0.02F);
    }
    EXPECT_GT(distance(world.position_of(boat), {240, 240}), 20);
}

TEST_F(Riders, WalkAboutTheDeckWithNoCorrection) {
    world.attach(ann.entity(), boat, {{-3, 0}});
    sail(boat, 10);
    stage.run(30);

    ann.puppet.controls.move = {1, 0};
    float last = -3;
    const float worst_step_back = stage.worst_in(60, [&] {
        const float x = to_local(drawn(ann, boat), drawn(ann, ann.entity())).position.x;
        return std::exchange(last, x) - x;
    });

    EXPECT_LT(worst_step_back, 0.001F);
    EXPECT_LT(drift(ann, ann.entity(), {4, 0}), 0.01F);
    EXPECT_NEAR(world.position_of(ann.entity()).x - world.position_of(boat).x, 4, 0.001F);
}

TEST_F(Riders, ACarriedFlagStaysWithItsRunner) {
    const EntityId flag = world.spawn({"shield"});
    world.attach(flag, ann.entity(), {{-1, 0}});
    ann.puppet.controls.move = {1, 0};
    stage.run(15);

    for (const Actor& actor : {ann, bob}) {
        const auto gap = [&] {
            return distance(drawn(actor, flag).position,
                            drawn(actor, ann.entity()).position - Vec2{1, 0});
        };
        EXPECT_LT(stage.worst_in(30, gap), 0.02F);
    }
}

TEST_F(Riders, AreSetDownWhenTheirCarrierGoes) {
    world.attach(ann.entity(), boat, {{1, 1}});
    stage.run(15);

    world.despawn(boat);
    stage.run(15);

    EXPECT_FALSE(world.carrier_of(ann.entity()));
    EXPECT_EQ(ann.client().predicted().position, (Vec2{241, 241}));
    EXPECT_EQ(drawn(bob, ann.entity()).position, (Vec2{241, 241}));
}

TEST_F(Riders, ChangeSpaceWithTheirCarrierAsChildrenDo) {
    const EntityId child = world.spawn({"shield", {241, 240}, 0, {.parent = boat}});
    world.attach(ann.entity(), boat, {{2, 0}});

    world.teleport(boat, {100, 100}, 3);
    stage.run(15);

    EXPECT_EQ(world.space_of(child), 3U);
    EXPECT_EQ(ann.client().space().id, 3U);
    EXPECT_EQ(drawn(ann, ann.entity()).position, (Vec2{102, 100}));
    EXPECT_NE(ann.client().find(child), nullptr);
    EXPECT_EQ(bob.client().find(ann.entity()), nullptr);
    EXPECT_EQ(world.judge_now(bob.entity(), Circle{{241, 240}, 3}).verdict, "miss");
}

TEST_F(Riders, HoldALongShipAndEachOtherFarFromItsOrigin) {
    const EntityId ship = world.spawn({"ship", {100, 100}});
    world.attach(ann.entity(), ship, {{60, 0}});
    world.attach(bob.entity(), ship, {{62, 0}});
    stage.run(15);

    EXPECT_EQ(drawn(ann, ship).position, (Vec2{100, 100}));
    EXPECT_EQ(drawn(ann, bob.entity()).position, (Vec2{162, 100}));
}

TEST_F(Riders, ADriverSteersAndKeepsTheirBody) {
    world.attach(ann.entity(), boat, {{-2, 0}});
    world.steer(ann.member.id, boat);
    stage.run(15);

    ann.puppet.controls.move = {1, 0};
    stage.run(2);
    EXPECT_GT(drawn(ann, boat).position.x, 240.1F);
    EXPECT_EQ(world.position_of(boat).x, 240);
    EXPECT_LT(stage.worst_in(30, [&] { return drift(ann, ann.entity(), {-2, 0}); }), 0.001F);

    EXPECT_GT(world.position_of(boat).x, 245);
    EXPECT_EQ(world.entity_of(ann.member.id), ann.entity());
    EXPECT_EQ(ann.client().own()->vehicle, boat);
}

TEST_F(Riders, AVehicleStaysWhenItsDriverQuits) {
    world.attach(ann.entity(), boat, {{-2, 0}});
    world.attach(bob.entity(), boat, {{2, 0}});
    world.steer(ann.member.id, boat);

    ann.client().disconnect();
    stage.run(30);

    EXPECT_FALSE(world.driver_of(boat));
    EXPECT_EQ(world.riders_of(boat), std::vector{bob.entity()});
    EXPECT_NE(bob.client().find(boat), nullptr);
}

TEST_F(Riders, GettingOffEndsSteering) {
    world.attach(ann.entity(), boat);
    world.steer(ann.member.id, boat);

    world.detach(ann.entity());

    EXPECT_FALSE(world.vehicle_of(ann.member.id));
}

TEST_F(Riders, AreHitWhereTheyWereDrawn) {
    const Actor cat = stage.add_at({250, 225});
    world.attach(ann.entity(), boat, {{-3, -1.9F}});
    world.attach(bob.entity(), boat, {{3, 1}});
    sail(boat, 10, 0.3F);
    stage.run(30);

    // From the shore, from the deck, and from the helm.
    world.set_hittable(boat, false);
    shoot(cat, ann.entity());
    shoot(bob, ann.entity(), {0, 0.4F});
    stage.run(10);
    // The stock rule turns what it moves to the aim, so the helmsman shoots straight ahead.
    game.each_tick = {};
    world.attach(bob.entity(), boat, {{-3, 0}});
    world.attach(ann.entity(), boat, {{3, 0.3F}});
    world.steer(bob.member.id, boat);
    bob.puppet.controls = {.move = {0, 1}};
    stage.run(20);
    bob.puppet.controls.fire = arena::Weapon::rifle;
    stage.run(10);

    ASSERT_EQ(game.shots.size(), 3U);
    for (const Shot& shot : game.shots) {
        ASSERT_EQ(shot.verdict, "hit") << shot.shooter;
        EXPECT_EQ(shot.hits[0].entity, ann.entity());
    }
}

TEST_F(Riders, NoShotHitsItsShootersShieldOrBoat) {
    const EntityId child = world.spawn({"shield", {249, 250}, 0, {.parent = ann.entity()}});
    const EntityId rider = world.spawn({"shield"});
    world.attach(rider, ann.entity(), {{0.6F, 0}});
    world.attach(bob.entity(), boat, {});
    ann.puppet.controls = {.move = {1, 0}, .aim = 3.1415927F};
    for (int shot = 0; shot < 20; ++shot) {
        ann.puppet.controls.fire = bob.puppet.controls.fire = arena::Weapon::rifle;
        stage.run(2);
    }

    ASSERT_GT(game.shots.size(), 30U);
    EXPECT_EQ(std::ranges::count(game.shots, "hit", &Shot::verdict), 0);
    EXPECT_EQ(world.judge_now(bob.entity(), Circle{{249, 250}, 0.1F}).hits.at(0).entity, child);
}

TEST_F(Riders, CyclesAndTallStacksAreRefused) {
    EntityId top = boat;
    for (int depth = 0; depth < 16; ++depth) {
        const EntityId next = world.spawn({"shield"});
        world.attach(next, std::exchange(top, next), {{0.1F, 0}});
    }

    EXPECT_THROW(world.attach(ann.entity(), top), std::invalid_argument);
    EXPECT_THROW(world.attach(boat, top), std::invalid_argument);
    EXPECT_THROW(world.attach(ann.entity(), boat, {{NAN, 0}}), std::invalid_argument);
    stage.run(15);
    EXPECT_NEAR(drawn(ann, top).position.x, 241.6F, 0.15F);
}

TEST_F(Riders, AClientThatLacksThemIsToldSo) {
    const Actor old = stage.invite();
    old.list_features({"references", "collections"});
    stage.settle();
    ASSERT_EQ(old.client().phase(), Client::Phase::playing);

    world.attach(ann.entity(), boat);
    stage.run(30);

    EXPECT_EQ(old.client().end_reason(), "wrong_protocol");
    EXPECT_NE(old.client().end_text().find("riders"), std::string::npos);
}

TEST_F(Riders, ADriverAimsAtAPassengerAsTheyAreDrawn) {
    world.attach(ann.entity(), boat, {{0, -2}});
    world.attach(bob.entity(), boat, {{0, 2}});
    world.steer(ann.member.id, boat);
    ann.puppet.controls.move = {1, 0};
    stage.run(30);

    ann.puppet.before_input = [&](Client& client) {
        EXPECT_NEAR(client.aim_at(drawn(ann, bob.entity()).position, Blob::of(ann.puppet.controls)),
                    1.5708F, 0.005F);
    };
    stage.run(5);
}

TEST_F(Riders, OneWhoIsPutOutsideTheDeckCanWalkOntoIt) {
    world.attach(ann.entity(), boat, {{4.1F, 0}});
    for (const auto& [way, end] : {std::pair{1.0F, 244.1F}, {-1.0F, 236.0F}, {1.0F, 244.0F}}) {
        ann.puppet.controls.move = {way, 0};
        stage.run(60);
        EXPECT_NEAR(world.position_of(ann.entity()).x, end, 0.001F);
    }
}

TEST_F(Riders, GettingOffEndsSteeringOfAGunAboard) {
    const EntityId gun = world.spawn({"shield"});
    world.attach(gun, boat, {{3, 0}});
    world.attach(ann.entity(), boat, {{2, 0}});
    world.steer(ann.member.id, gun);

    world.detach(ann.entity());

    EXPECT_FALSE(world.vehicle_of(ann.member.id));
}

}  // namespace
}  // namespace ambit::test
