#include "tests/games/harbour.hpp"

namespace ambit::test {
namespace {

class Collections : public HarbourTest {
protected:
    [[nodiscard]] const Entries& copy_of(std::string_view collection) const {
        return ann.client().find(board)->entries(collection);
    }

    Actor ann = stage.add();
    EntityId board = world.spawn({"board", {255, 250}});
};

TEST_F(Collections, OneChangeAmongAThousandEntriesCostsAFewBytes) {
    for (int key = 0; key < 1000; ++key) {
        world.set_entry(board, "scores", key, key * 1000);
    }
    stage.run(60);
    ASSERT_EQ(copy_of("scores"), world.entries(board, "scores"));
    const auto bytes_in_a_second = [&] {
        const std::uint64_t before = stage.count(core::Counter::bytes_sent);
        stage.run(30);
        return stage.count(core::Counter::bytes_sent) - before;
    };
    // Tick numbers take the same room for the rest of the test.
    stage.run(128);
    const std::uint64_t idle = bytes_in_a_second();
    ann.puppet.changes.clear();

    world.set_entry(board, "scores", 777, 5);
    const std::uint64_t extra = bytes_in_a_second() - idle;

    EXPECT_LT(extra, 64U);
    ASSERT_EQ(ann.puppet.changes.size(), 1U);
    const PropertyChange& change = ann.puppet.changes[0];
    EXPECT_EQ(change.id, world.property("board", "scores"));
    EXPECT_EQ(change.key, EntryKey(777));
    EXPECT_EQ(change.old_value, Value(777'000));
    EXPECT_EQ(change.value, Value(5));
}

TEST_F(Collections, AnErasedEntryIsHeardWithItsOldValue) {
    world.set_entry(board, "scores", "ann", 3);
    stage.run(15);

    EXPECT_TRUE(world.erase_entry(board, "scores", "ann"));
    EXPECT_FALSE(world.erase_entry(board, "scores", "ann"));
    stage.run(15);

    EXPECT_TRUE(copy_of("scores").empty());
    ASSERT_EQ(ann.puppet.changes.size(), 2U);
    EXPECT_FALSE(ann.puppet.changes[0].old_value);
    EXPECT_EQ(ann.puppet.changes[1].old_value, Value(3));
    EXPECT_FALSE(ann.puppet.changes[1].value);
}

TEST_F(Collections, TheyComeAndGoWithTheirAudience) {
    world.set_entry(board, "plans", 1, "dawn");
    world.set_entry(ann.entity(), "bag", 1, 9);
    world.set_rule(board, &EntityRules::group, 4);
    const Actor bob = stage.add();
    EXPECT_TRUE(copy_of("plans").empty());
    EXPECT_EQ(ann.client().find(ann.entity())->entries("bag").size(), 1U);
    EXPECT_TRUE(bob.client().find(ann.entity())->entries("bag").empty());

    world.set_groups(ann.member.id, {4});
    stage.run(15);
    EXPECT_EQ(copy_of("plans").at(1).bytes, "dawn");

    world.set_rule(board, &EntityRules::group, 5);
    stage.run(15);
    EXPECT_TRUE(copy_of("plans").empty());
}

TEST_F(Collections, OneThatComesBackIntoViewIsWhole) {
    world.set_entry(board, "scores", 1, 1);
    world.set_entry(board, "scores", 2, 2);
    stage.run(15);

    world.teleport(board, {0, 0});
    stage.run(15);
    world.erase_entry(board, "scores", 1);
    world.teleport(board, {255, 250});
    stage.run(15);

    EXPECT_EQ(copy_of("scores"), (Entries{{2, 2}}));
}

TEST_F(Collections, WhatBreaksALimitIsRefusedAndChangesNothing) {
    world.set_entry(board, "plans", 1, "a");
    world.set_entry(board, "plans", 2, "b");

    EXPECT_THROW(world.set_entry(board, "plans", 3, "c"), std::invalid_argument);
    EXPECT_THROW(world.set_entry(board, "plans", 1, std::string(65, 'x')), std::invalid_argument);
    EXPECT_THROW(world.set_entry(board, "scores", std::string(65, 'x'), 1), std::invalid_argument);
    EXPECT_THROW(world.set_entry(board, "scores", -1, 1), std::invalid_argument);
    EXPECT_THROW(world.set_entry(board, "crew", 1, 999), std::invalid_argument);
    EXPECT_THROW(world.set(board, "scores", 1), std::invalid_argument);
    EXPECT_THROW(world.set_entry(ann.entity(), "health", 1, 1), std::invalid_argument);
    EXPECT_THROW(world.set(board, world.property("sailor", "health"), 1), std::invalid_argument);
    EXPECT_EQ(world.entries(board, "plans"), (Entries{{1, "a"}, {2, "b"}}));
}

TEST_F(Collections, AReferenceIsEmptyWhileItsEntityIsUnseenOrGone) {
    const EntityId foe = world.spawn({"sailor", {0, 0}});
    world.set(ann.entity(), "target", foe);
    world.set_entry(board, "crew", "mate", foe);
    const auto named = [&] {
        stage.run(15);
        const auto target = ann.client().find(ann.entity())->get("target").entity();
        EXPECT_EQ(copy_of("crew").at("mate").entity(), target);
        return target;
    };
    EXPECT_EQ(named(), std::nullopt);

    world.teleport(foe, {260, 250});
    EXPECT_EQ(named(), foe);
    world.teleport(foe, {0, 0});
    EXPECT_EQ(named(), std::nullopt);
    world.teleport(foe, {260, 250});
    EXPECT_EQ(named(), foe);
    world.despawn(foe);
    EXPECT_EQ(world.get(ann.entity(), "target").entity(), std::nullopt);
    EXPECT_EQ(named(), std::nullopt);
    EXPECT_EQ(std::ranges::count(ann.puppet.changes, "target", &PropertyChange::name), 4);
}

TEST_F(Collections, APlainPropertyIsHeardWithItsOldValueAndReadByHandle) {
    const PropertyId health = world.property("sailor", "health");
    world.set(ann.entity(), health, 100);
    stage.run(15);
    world.set(ann.entity(), health, 60);
    stage.run(15);

    EXPECT_EQ(ann.puppet.changes.back().name, "health");
    EXPECT_EQ(ann.puppet.changes.back().old_value, Value(100));
    EXPECT_EQ(ann.client().find(ann.entity())->get(health), Value(60));
}

TEST_F(Collections, ALargeOneDoesNotKeepItsHolderOnTheScreen) {
    for (int key = 0; key < 5000; ++key) {
        world.set_entry(board, "scores", std::string(50, 'x') + std::to_string(key), key);
    }
    stage.run(15);

    world.teleport(board, {400, 400});
    stage.run(30);
    EXPECT_EQ(ann.client().find(board), nullptr);

    world.teleport(board, {255, 250});
    stage.run(900);
    EXPECT_EQ(copy_of("scores"), world.entries(board, "scores"));
}

}  // namespace
}  // namespace ambit::test
