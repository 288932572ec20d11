#include <ambit/spatial/interest.hpp>
#include <ambit/spatial/walls.hpp>

#include <gtest/gtest.h>

namespace ambit {
namespace {

constexpr EntityId player = 1;
constexpr EntityId target = 2;

class InterestTest : public testing::Test {
protected:
    InterestTest() {
        require(interest.add_entity(player, {}));
        require(interest.add_observer(player, ObserverRules::around(player)));
    }

    /// A step's changes, as "+2 in_range -3 destroyed ".
    std::string step() {
        std::string text;
        for (const Change& change : interest.step()) {
            text += (change.entered ? "+" : "-") + std::to_string(change.entity) + " ";
            text += std::string(name_of(change.reason)) + " ";
        }
        return text;
    }

    std::string step_with_target_at(float x) {
        require(interest.position_of(target) ? interest.move_entity(target, {x, 0})
                                             : interest.add_entity(target, {x, 0}));
        return step();
    }

    Walls walls;
    Interest interest{{.walls = &walls, .linger_steps = 2}};
    ObserverRules rules = ObserverRules::around(player);
};

TEST_F(InterestTest, AnInheritedMemberStaysWithinTheLeaveRadius) {
    require(interest.add_entity(2, {53, 0}));
    require(interest.add_entity(3, {56, 0}));
    require(interest.add_entity(4, {0, 53}));
    require(interest.inherit(player, std::array<EntityId, 4>{9, 5, 3, 2}));
    require(interest.add_entity(5, {54, 0}));
    EXPECT_TRUE(interest.sees(player, 3));
    EXPECT_FALSE(interest.sees(player, 9));
    EXPECT_EQ(step(), "+2 in_range +5 in_range ");
    EXPECT_FALSE(interest.sees(player, 3));
    EXPECT_TRUE(std::ranges::equal(interest.edits().inherited[0].members, std::array{2U, 3U, 5U}));

    EXPECT_EQ(interest.inherit(player, {}), Status::unknown_id) << "it is no longer new";
    EXPECT_EQ(step(), "");
    EXPECT_TRUE(interest.edits().inherited.empty());
}

TEST_F(InterestTest, LeavesOnTheFirstStepBeyondTheLeaveRadius) {
    EXPECT_EQ(step_with_target_at(40), "+2 in_range ");
    for (int metres = 41; metres <= 70; ++metres) {
        EXPECT_EQ(step_with_target_at(static_cast<float>(metres)),
                  metres == 56 ? "-2 out_of_range " : "");
    }
}

TEST_F(InterestTest, DoesNotFlickerAtTheEnterRadius) {
    std::string changes;
    for (int turn = 0; turn < 10; ++turn) {
        changes += step_with_target_at(turn % 2 == 0 ? 50.1F : 49.9F);
    }
    EXPECT_EQ(changes, "+2 in_range ");
}

TEST_F(InterestTest, ANewRadiusAppliesWhileNobodyMoves) {
    step_with_target_at(30);
    require(interest.set_observer_rules(player, ObserverRules::around(player, {20, 22})));
    EXPECT_EQ(step(), "-2 out_of_range ");
}

TEST_F(InterestTest, GivesNoLeaveWithoutAnEnter) {
    step_with_target_at(400);
    require(interest.remove_entity(target));
    require(interest.add_entity(3, {1, 1}));
    require(interest.remove_entity(3));
    EXPECT_EQ(step(), "");
}

TEST_F(InterestTest, AnIdThatComesBackWithinAStepLeavesAndEnters) {
    step_with_target_at(10);
    require(interest.remove_entity(target));
    EXPECT_TRUE(interest.sees(player, target)) << "sets change only in the step";
    EXPECT_EQ(step_with_target_at(10), "-2 destroyed +2 in_range ");
    EXPECT_EQ(interest.edits().removed_entities.size(), 1U);
    EXPECT_EQ(interest.edits().changed_entities.size(), 1U);
}

TEST_F(InterestTest, AnEntitysRangeReplacesTheRadius) {
    require(interest.add_entity(3, {300, 0}, {.range = Radii{400, 410}}));
    require(interest.add_entity(4, {10, 0}, {.range = Radii{3, 4}}));
    EXPECT_EQ(step(), "+3 in_range ");
    EXPECT_TRUE(*interest.explain(player, 4) == (Explanation{false, Reason::out_of_range, 10, 3}));
}

TEST_F(InterestTest, AChildEntersAndLeavesWithItsParent) {
    require(interest.add_entity(3, {900, 0}, {.parent = target}));
    EXPECT_EQ(step_with_target_at(10), "+2 in_range +3 with_parent ");
    EXPECT_EQ(interest.set_entity_rules(target, {.parent = 3}), Status::bad_parent);
    EXPECT_EQ(step_with_target_at(60), "-2 out_of_range -3 with_parent ");
}

TEST_F(InterestTest, TheCutOfACrowdDoesNotFlicker) {
    rules.max_visible = 1;
    require(interest.set_observer_rules(player, rules));
    require(interest.add_entity(3, {20, 0}));
    EXPECT_EQ(step_with_target_at(20.5F), "+3 in_range ");
    EXPECT_EQ(step_with_target_at(19.5F), "");
    EXPECT_EQ(interest.explain(player, target)->reason, Reason::crowded_out);
    EXPECT_EQ(step_with_target_at(17), "-3 crowded_out +2 in_range ");
    require(interest.remove_entity(target));
    EXPECT_EQ(interest.explain(player, 3)->reason, Reason::in_range) << "its place is free";
}

TEST_F(InterestTest, OnlyWhatTheViewsHoldCountsAgainstTheCap) {
    rules.max_visible = 2;
    require(interest.set_observer_rules(player, rules));
    require(interest.add_entity(3, {1, 0}, {.always_for = Audience::everyone}));
    require(interest.add_entity(4, {2, 0}, {.parent = 3}));
    step_with_target_at(100);
    require(interest.move_entity(target, {10, 0}));
    EXPECT_EQ(interest.explain(player, target)->reason, Reason::in_range);
    EXPECT_EQ(step(), "+2 in_range ");
}

TEST_F(InterestTest, EachMeasureTreatsHeightInItsOwnWay) {
    const auto step_with = [&](ViewMeasure measure, float z) {
        rules.views[0].measure = measure;
        rules.views[0].half_height = {5, 6};
        rules.views[0].z = 2;
        require(interest.set_observer_rules(player, rules));
        require(interest.set_height(target, z));
        return step();
    };
    require(interest.set_height(player, 100));
    EXPECT_EQ(step_with_target_at(30), "+2 in_range ");
    EXPECT_EQ(step_with(ViewMeasure::cylinder, 108), "");
    EXPECT_EQ(step_with(ViewMeasure::cylinder, 108.5F), "-2 out_of_range ");
    EXPECT_EQ(step_with(ViewMeasure::sphere, 143), "");
    EXPECT_EQ(step_with(ViewMeasure::sphere, 142), "+2 in_range ");
    EXPECT_EQ(interest.changes()[0].distance, 50);
    EXPECT_TRUE(interest.sees_place(player, 0, {}, 60));
    EXPECT_FALSE(interest.sees_place(player, 0, {}));
    require(interest.remove_entity(target));
    require(interest.add_entity(target, {}));
    EXPECT_EQ(interest.height_of(target), 0);
}

TEST_F(InterestTest, MovesManyOrNone) {
    step_with_target_at(10);
    const std::vector<EntityId> ids{player, target};
    const std::vector<Vec2> places{{1, 1}, {90, 0}};
    EXPECT_EQ(interest.move_entities(std::vector<EntityId>{player, 9}, places), Status::unknown_id);
    EXPECT_EQ(interest.move_entities(ids, std::span(places).first(1)), Status::bad_length);
    EXPECT_EQ(interest.move_entities(ids, places, std::vector{1.0F}), Status::bad_length);
    EXPECT_EQ(interest.move_entities(ids, places, std::vector{1.0F, std::nanf("")}),
              Status::bad_coordinate);
    EXPECT_EQ(interest.move_entities(ids, std::vector<Vec2>{{1, 1}, {1e9F, 0}}),
              Status::bad_coordinate);
    EXPECT_EQ(interest.position_of(player), Vec2{});
    require(interest.move_entities(ids, places));
    EXPECT_EQ(step(), "-2 out_of_range ");
    require(interest.remove_entity(target));
    EXPECT_EQ(interest.move_entities(ids, places), Status::unknown_id);
}

TEST_F(InterestTest, AVeryLongChainOfParentsEntersInOrder) {
    constexpr EntityId last = 100'000;
    for (const EntityId odd_or_even : {0, 1}) {
        for (EntityId id = 4 - odd_or_even; id <= last; id += 2) {
            require(interest.add_entity(id, {}, {.parent = id - 1}));
        }
    }
    require(interest.add_entity(target, {10, 0}));
    EXPECT_EQ(interest.set_entity_rules(target, {.parent = last}), Status::bad_parent);
    const auto changes = interest.step();
    EXPECT_EQ(changes.size(), last - 1);
    EXPECT_TRUE(std::ranges::is_sorted(changes, {}, &Change::entity));
    EXPECT_TRUE(interest.explain(player, last)->visible);
}

TEST_F(InterestTest, AWallWithholdsAfterTheLinger) {
    rules.sight_margin = 1;
    require(interest.set_observer_rules(player, rules));
    EXPECT_EQ(step_with_target_at(20), "+2 in_sight ");
    require(walls.add(1, Wall::box({{10, -9}, {11, 9}})));
    EXPECT_EQ(step(), "");
    EXPECT_EQ(step(), "");
    EXPECT_EQ(step(), "-2 occluded ");
    EXPECT_FALSE(interest.sees_place(player, 0, {20, 0}));
    EXPECT_TRUE(interest.sees_place(player, 0, {0, 20}));
}

TEST_F(InterestTest, RefusesBadInputAndChangesNothing) {
    step_with_target_at(10);
    EXPECT_EQ(interest.move_entity(target, {std::nanf(""), 0}), Status::bad_coordinate);
    EXPECT_EQ(interest.move_entity(target, {0, 1e30F}), Status::bad_coordinate);
    EXPECT_EQ(interest.move_entity(9, {}), Status::unknown_id);
    EXPECT_EQ(interest.add_entity(target, {}), Status::duplicate_id);
    EXPECT_EQ(interest.add_observer(5, ObserverRules::around(1, {50, 40})), Status::bad_size);
    EXPECT_EQ(interest.move_view(player, 0, {}, {}), Status::bad_direction);
    rules.views.resize(ObserverRules::max_views + 1);
    EXPECT_EQ(interest.set_observer_rules(player, rules), Status::too_many);
    EXPECT_EQ(step(), "");
    EXPECT_EQ(interest.position_of(target), (Vec2{10, 0}));
}

}  // namespace
}  // namespace ambit
