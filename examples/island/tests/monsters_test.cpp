#include "tests/fixture.hpp"

namespace island {
namespace {

struct CrowdedIslandTest : IslandTest {
    CrowdedIslandTest() : IslandTest("1") {}
};

/// A hundredth of the monsters, so that a player meets one at a time.
struct QuietIslandTest : IslandTest {
    QuietIslandTest() : IslandTest("0.01") {}
};

TEST_F(CrowdedIslandTest, HasThreeThousandMonsters) {
    const Circle everywhere{world.bounds().centre(), 1000};
    EXPECT_EQ(world.find_near(everywhere, outdoors, {.kinds = {"monster"}}).size(), 3000);
}

TEST_F(QuietIslandTest, AMonsterChasesTheNearestPlayerAndSleepsUnseen) {
    Tester& ann = join();
    Tester& bob = join();
    const Vec2 quay = world.position_of(ann.id());
    const EntityId monster = go_to(ann, "monster", {8, 0});
    const Vec2 home = world.position_of(monster);
    world.teleport(bob.id(), home + Vec2{-6, 0});

    server.run_seconds(1);
    EXPECT_EQ(ann.client().find(monster)->get("target").entity(), bob.id());
    EXPECT_LT(world.position_of(monster).x, home.x - 1.5F);

    world.teleport(ann.id(), quay);
    world.teleport(bob.id(), quay + Vec2{-2, 0});
    server.run(2);
    const Vec2 asleep_at = world.position_of(monster);
    server.run_seconds(0.5);
    EXPECT_EQ(world.position_of(monster), asleep_at);
}

TEST_F(QuietIslandTest, TwoArrowsKillAMonster) {
    Tester& ann = join();
    const EntityId monster = go_to(ann, "monster", {-8, 0});
    server.run_seconds(0.3);
    for (int arrow = 0; arrow < 2; ++arrow) {
        EXPECT_TRUE(world.exists(monster));
        ann.controls.fire = 1;
        server.run_seconds(0.7);
    }
    EXPECT_FALSE(world.exists(monster));
}

TEST_F(QuietIslandTest, APlayerWhoIsBittenTooOftenWakesAtTheStart) {
    Tester& ann = join();
    world.set(ann.id(), "health", 1);
    go_to(ann, "monster", {1, 0});

    server.run_seconds(0.5);

    EXPECT_EQ(world.get(ann.id(), "health").number, full_health);
    EXPECT_LT(distance(world.position_of(ann.id()), world.map()->object("quay").centre), 3);
}

}  // namespace
}  // namespace island
