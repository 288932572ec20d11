#include "tests/fixture.hpp"

namespace island {
namespace {

Steer take_helm() {
    Steer steer;
    steer.set_on(true);
    return steer;
}

TEST_F(IslandTest, OnePlayerSteersWhileAnotherWalksTheDeck) {
    Tester& ann = join();
    Tester& bob = join();
    const EntityId boat = nearest(ann, "boat");
    EXPECT_EQ(ask(ann, take_helm()), "You are not aboard.");
    ASSERT_EQ(use(ann, boat), "ok");
    ASSERT_EQ(use(bob, boat), "ok");
    ASSERT_EQ(ask(ann, take_helm()), "ok");
    EXPECT_EQ(ask(bob, take_helm()), "Someone else has the helm.");

    ann.controls.move = {1, 0};
    bob.controls.move = {0, 1};
    server.run_seconds(0.5);
    const Vec2 before = world.position_of(boat);
    server.run_seconds(0.5);

    EXPECT_NEAR(distance(before, world.position_of(boat)), boat_speed / 2, 0.01);
    EXPECT_NEAR(bob.client().own()->local.position.y, 1.5, 0.01) << "The rail stops him";
    EXPECT_EQ(use(bob, "jetty"), "That is out of reach.");
}

TEST_F(IslandTest, AnEmptyBoatGoesBackToItsMooring) {
    Tester& ann = join();
    const EntityId boat = nearest(ann, "boat");
    const Vec2 mooring = world.position_of(boat);
    ASSERT_EQ(use(ann, boat), "ok");
    world.move(boat, {mooring + Vec2{2, 0}});
    ASSERT_EQ(ask(ann, take_helm()), "ok");

    ASSERT_EQ(use(ann, "jetty"), "ok");

    EXPECT_FALSE(world.carrier_of(ann.id()));
    EXPECT_FALSE(world.driver_of(boat));
    EXPECT_EQ(world.position_of(boat), mooring);
}

}  // namespace
}  // namespace island
