#include "tests/support/stage.hpp"
#include "tests/support/tiles.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

using core::Counter;

void move_to(World& world, const Actor& actor, SpaceId space) {
    EntityRules rules = world.rules_of(actor.entity());
    rules.space = space;
    world.set_rules(actor.entity(), rules);
}

/// The parameter is whether the client poses as a released one.
class WallsFor : public testing::TestWithParam<bool> {
protected:
    Actor add() {
        const Actor actor = stage.invite();
        if (GetParam()) {
            actor.list_features({});
        }
        stage.settle();
        stage.run(30);
        return actor;
    }

    Stage<> stage{{.link = {.round_trip_s = 0.1}}};
    World& world = stage.world();
};

INSTANTIATE_TEST_SUITE_P(Clients, WallsFor, testing::Bool());

TEST_P(WallsFor, AnotherSpaceCostNothing) {
    const Actor actor = add();
    const std::uint64_t before = stage.count(Counter::bytes_sent);
    scatter_tiles(world, 256, 7);
    stage.run(30);

    EXPECT_EQ(actor.client().phase(), Client::Phase::playing);
    EXPECT_EQ(actor.client().walls().size(), 0U);
    EXPECT_LT(stage.count(Counter::bytes_sent) - before, 1500U);
}

TEST_P(WallsFor, TheOwnSpaceArePacedAndADoorGoesAhead) {
    const Actor actor = add();
    const std::vector<WallId> tiles = scatter_tiles(world, 256);
    stage.run(3);
    const WallId door = world.add_wall(Wall::box({{1, 1}, {2, 2}}));
    EXPECT_TRUE(stage.run_until([&] { return actor.client().walls().find(door) != nullptr; }, 10));
    EXPECT_LT(actor.client().walls().size(), tiles.size());
    EXPECT_TRUE(stage.run_until([&] { return actor.client().walls().size() > tiles.size(); }, 900));

    for (const WallId tile : tiles) {
        world.remove_wall(tile);
    }
    EXPECT_TRUE(stage.run_until([&] { return actor.client().walls().size() == 1; }));
    EXPECT_LE(stage.shared.traffic.peak_bytes_per_second, 32'000U);
}

TEST_P(WallsFor, ANewSpaceComeBeforePlayThereAndOnlyOnce) {
    const std::size_t tiles = scatter_tiles(world, 100, 7).size();
    const Actor actor = add();
    const auto visit = [&](SpaceId space) {
        const std::uint64_t before = stage.count(Counter::bytes_sent);
        move_to(world, actor, space);
        EXPECT_TRUE(stage.run_until([&] { return actor.client().own()->space == space; }));
        return stage.count(Counter::bytes_sent) - before;
    };
    EXPECT_GT(visit(7), 2 * tiles);
    EXPECT_EQ(actor.client().walls().size(), tiles);
    visit(0);
    EXPECT_LT(visit(7), 300U);

    for (SpaceId space = 1; space <= 4; ++space) {
        world.add_wall({{{0, 0}, {1, 1}}, false, space});
        visit(space);
    }
    EXPECT_EQ(actor.client().walls().size(), 4U);
}

TEST_P(WallsFor, ADoorDoNotWaitForSevenLongEvents) {
    const Actor actor = add();
    for (std::uint32_t type = 1; type <= 7; ++type) {
        world.send(To::Everyone{}, type, std::string(65536, 'x'));
    }
    stage.run(1);
    world.add_wall(Wall::box({{1, 1}, {2, 2}}));

    // A released client must first have the whole of the event that has begun.
    EXPECT_TRUE(
        stage.run_until([&] { return actor.client().walls().size() == 1; }, GetParam() ? 90 : 6));
    EXPECT_TRUE(stage.run_until([&] { return actor.puppet.events.size() == 7; }, 900));
}

TEST(Walls, OfALargeMapLoadInTwoSecondsOnTheBadLink) {
    Stage<> stage({.link = bad_link});
    const std::size_t tiles = scatter_tiles(stage.world(), 256).size();
    const std::array actors{stage.invite(), stage.invite(), stage.invite()};
    stage.settle();

    EXPECT_LE(stage.now(), 2);
    for (const Actor& actor : actors) {
        EXPECT_EQ(actor.client().walls().size(), tiles);
    }
}

TEST(Walls, ThatChangeInEveryTickDoNotKeepAClientLoading) {
    Stage<> stage({.link = bad_link});
    WallId door = stage.world().add_wall(Wall::box({{1, 1}, {2, 2}}));
    const Actor actor = stage.invite();

    EXPECT_TRUE(stage.run_until(
        [&] {
            stage.world().remove_wall(
                std::exchange(door, stage.world().add_wall(Wall::box({{1, 1}, {2, 2}}))));
            return actor.client().phase() == Client::Phase::playing;
        },
        60));
}

}  // namespace
}  // namespace ambit::test
