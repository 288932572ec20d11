#include "tests/fixture.hpp"

namespace island {
namespace {

TEST_F(IslandTest, PlayersAreSolid) {
    Tester& ann = join();
    Tester& bob = join();
    world.teleport(bob.id(), world.position_of(ann.id()) + Vec2{2, 0});
    ann.controls.move = {1, 0};
    for (int tick = 0; tick < 20; ++tick) {
        server.run();
        ASSERT_GE(distance(world.position_of(ann.id()), world.position_of(bob.id())), 1);
    }
}

TEST_F(IslandTest, ADoorBlocksTheWayUntilItIsOpened) {
    Tester& ann = join();
    const EntityId door = go_to(ann, "door", {1, 0});
    ann.controls.move = {-1, 0};
    server.run_seconds(0.5);
    EXPECT_GT(world.position_of(ann.id()).x, world.position_of(door).x);

    ASSERT_EQ(use(ann, door), "ok");
    EXPECT_EQ(use(ann, door), "Someone is in the doorway.");
    server.run_seconds(0.5);
    EXPECT_LT(world.position_of(ann.id()).x, world.position_of(door).x);
}

TEST_F(IslandTest, TheViewIsWiderThanItIsHigh) {
    Tester& ann = join();
    Tester& beside = join();
    Tester& above = join();
    world.teleport(beside.id(), world.position_of(ann.id()) + Vec2{20, 0});
    world.teleport(above.id(), world.position_of(ann.id()) + Vec2{0, -20});
    server.run(5);
    EXPECT_NE(ann.client().find(beside.id()), nullptr);
    EXPECT_EQ(ann.client().find(above.id()), nullptr);
}

}  // namespace
}  // namespace island
