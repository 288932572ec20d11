#include "tests/games/harbour.hpp"

namespace ambit::test {
namespace {

class Solids : public HarbourTest {
protected:
    /// How far the two are drawn inside each other, on the screen where that is worse.
    [[nodiscard]] float overlap() const {
        const auto on = [&](const Actor& screen) {
            return 1 - distance(drawn(screen, ann.entity()).position,
                                drawn(screen, bob.entity()).position);
        };
        return std::max(on(ann), on(bob));
    }

    Actor ann = stage.add_at({100, 100});
    Actor bob = stage.add_at({105, 100});
};

TEST_F(Solids, AWalkerIsNeverDrawnInsideSomeoneStanding) {
    for (const float side : {0.0F, 0.03F, 0.3F, 0.9F}) {
        ann.puppet.controls.move = {};
        stage.run(15);
        world.teleport(ann.entity(), {100, 100 + side});
        stage.run(15);

        ann.puppet.controls.move = {1, 0};
        const float worst = stage.worst_in(60, [&] { return overlap(); });

        EXPECT_LT(worst, 0.0001F) << side;
        EXPECT_GT(worst, -0.1F) << side;
        EXPECT_EQ(world.position_of(ann.entity()).x < 105, side == 0) << side;
    }
    EXPECT_EQ(world.position_of(bob.entity()), (Vec2{105, 100}));
}

TEST_F(Solids, TwoWhoWalkHeadOnStopOnBothEnds) {
    ann.puppet.controls.move = {1, 0};
    bob.puppet.controls.move = {-1, 0};

    EXPECT_LT(stage.worst_in(60, [&] { return overlap(); }), 0.0001F);
    EXPECT_NEAR(world.position_of(bob.entity()).x - world.position_of(ann.entity()).x, 1.02, 0.02);
    EXPECT_EQ(ann.client().predicted().position, world.position_of(ann.entity()));
}

TEST_F(Solids, TheyBlockEachOtherOnADeck) {
    const EntityId boat = world.spawn({"boat", {100, 100}});
    world.attach(ann.entity(), boat, {{-3, 0}});
    world.attach(bob.entity(), boat, {{1, 0}});
    sail(boat, 10);
    stage.run(15);

    ann.puppet.controls.move = {1, 0};

    EXPECT_LT(stage.worst_in(60, [&] { return overlap(); }), 0.0001F);
    EXPECT_NEAR(world.position_of(bob.entity()).x - world.position_of(ann.entity()).x, 1.02, 0.02);
}

TEST_F(Solids, OneThatIsMadePassableBlocksNobody) {
    world.set_solid(bob.entity(), false);
    stage.run(15);

    ann.puppet.controls.move = {1, 0};

    EXPECT_GT(stage.worst_in(60, [&] { return overlap(); }), 0.9F);
    EXPECT_EQ(world.position_of(ann.entity()).y, 100);
    EXPECT_GT(world.position_of(ann.entity()).x, 110);
}

TEST_F(Solids, TheGamesOwnWalkersAreBlockedToo) {
    const EntityId walker = world.spawn({"sailor", {110, 100}});
    for (int step = 0; step < 50; ++step) {
        world.walk(walker, {-0.2F, 0}, 0.5F);
    }

    EXPECT_NEAR(world.position_of(walker).x, 106.02F, 0.001F);
}

TEST_F(Solids, TwoWhoAreTeleportedIntoEachOtherAreDrawnWhereTheyAre) {
    world.teleport(bob.entity(), {100.25F, 100});
    stage.run(30);

    EXPECT_LT(distance(drawn(ann, ann.entity()).position, {100, 100}), 0.01F);
}

}  // namespace
}  // namespace ambit::test
