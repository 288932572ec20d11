#include "tests/fixture.hpp"

namespace island {
namespace {

TEST_F(IslandTest, EachPartyHasADungeonOfItsOwn) {
    Tester& ann = join();
    Tester& bob = join();
    Tester& eve = join();
    JoinParty join_ann;
    join_ann.set_player(ann.id());
    ASSERT_EQ(ask(bob, join_ann), "ok");
    for (Tester* tester : {&ann, &bob, &eve}) {
        ASSERT_EQ(use(*tester, "gate"), "ok");
    }
    const SpaceId ours = world.space_of(ann.id());
    const SpaceId hers = world.space_of(eve.id());
    EXPECT_EQ(world.space_of(bob.id()), ours);
    EXPECT_NE(hers, ours);
    EXPECT_NEAR(static_cast<double>(world.map(ours)->walls.size()), 700, 20);
    EXPECT_EQ(ask(bob, LeaveParty{}), "Leave the dungeon first.");

    const EntityId door = go_to(ann, "door", {1.5F, 1.5F});
    ASSERT_EQ(use(ann, door), "ok");
    EXPECT_FALSE(world.walls().overlaps({world.position_of(door), 0}, ours));
    EXPECT_TRUE(world.walls().overlaps({world.position_of(door), 0}, hers));
}

TEST_F(IslandTest, ADungeonClosesWhenItIsEmpty) {
    Tester& ann = join();
    const Vec2 quay = world.position_of(ann.id());
    ASSERT_EQ(use(ann, "gate"), "ok");
    const EntityId monster = nearest(ann, "monster");

    ASSERT_EQ(use(ann, "exit"), "ok");

    EXPECT_EQ(world.space_of(ann.id()), outdoors);
    EXPECT_EQ(world.position_of(ann.id()), quay);
    EXPECT_FALSE(world.exists(monster));
}

}  // namespace
}  // namespace island
