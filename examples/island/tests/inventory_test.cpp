#include "tests/fixture.hpp"

namespace island {
namespace {

MoveItem move_item(std::uint32_t from, std::uint32_t to) {
    MoveItem move;
    move.set_from_slot(from);
    move.set_to_slot(to);
    return move;
}

TEST_F(IslandTest, ItemsMoveSwapAndStackAndOnlyTheirOwnerSeesThem) {
    Tester& ann = join();
    Tester& bob = join();
    give(ann, 0, "coin", 3);
    give(ann, 1, "coin", 4);
    give(ann, 2, "rope", 1);

    EXPECT_EQ(ask(ann, move_item(0, 1)), "ok");
    EXPECT_EQ(ask(ann, move_item(1, 2)), "ok");
    EXPECT_EQ(ask(ann, move_item(1, 39)), "ok");
    EXPECT_EQ(ask(ann, move_item(39, 40)), "There is no such slot.");
    EXPECT_EQ(ask(ann, move_item(0, 1)), "That slot is empty.");

    EXPECT_EQ(ann.inventory_of(ann), "2: 7 coin, 39: 1 rope");
    EXPECT_EQ(bob.inventory_of(ann), "");
}

TEST_F(IslandTest, AChestIsLootedOnceByAPlayerWithRoom) {
    Tester& ann = join();
    EXPECT_EQ(use(ann, "chest"), "That is out of reach.");
    const EntityId chest = go_to(ann, "chest", {-3, 0});
    EXPECT_EQ(use(ann, chest), "A wall is in the way.");
    go_to(ann, "chest");
    for (std::uint32_t slot = 0; slot < inventory_slots; ++slot) {
        give(ann, slot, "rope", 1);
    }
    EXPECT_EQ(use(ann, chest), "Your inventory is full.");

    EXPECT_EQ(ask(ann, DropItem{}), "ok");
    EXPECT_EQ(use(ann, chest), "ok");

    EXPECT_EQ(ann.client().find(ann.id())->entries("inventory").at(0).as<Item>()->name(), "coin");
    EXPECT_EQ(use(ann, chest), "The chest is empty.");
}

}  // namespace
}  // namespace island
