#include <ambit/spatial/interest.hpp>
#include <ambit/spatial/walls.hpp>

#include "tests/c/calls.hpp"
#include "tests/support/dice.hpp"

#include <set>
#include <thread>

namespace ambit::test {
namespace {

bool refuses_some(void* context, ambit_id observer, ambit_id entity) {
    return (observer + entity) % *static_cast<int*>(context) != 0;
}

void run_on_threads(void*, ambit_task_fn* task, void* round, uint32_t count) {
    std::vector<std::jthread> threads(count);
    for (uint32_t part = 0; part < count; ++part) {
        threads[part] = std::jthread(task, round, part);
    }
}

/// Gives the same random rules to an index through each API.
struct TwinIndexes {
    static constexpr EntityId count = 120;

    explicit TwinIndexes(ambit_run_tasks_fn* run_tasks) {
        const ambit_vec2 corners[] = {{-3, -20}, {3, -20}, {3, 20}, {-3, 20}};
        ambit_wall_def wall = defaults(ambit_default_wall_def);
        wall.points = corners;
        wall.point_count = 4;
        wall.top = 6;
        // The index must keep these alive by itself.
        const auto c_walls = new_walls();
        ok(ambit_walls_add(c_walls.get(), 1, &wall));
        require(walls.add(1, {.points = Wall::box({{-3, -20}, {3, 20}}).points, .top = 6}));

        ambit_interest_def def = defaults(ambit_default_interest_def);
        def = {def.size, 2, c_walls.get(), &modulus, refuses_some, run_tasks, 3};
        c = new_interest(def);
    }

    void roll_entity(EntityId id, bool is_new) {
        ambit_entity_def def = defaults(ambit_default_entity_def);
        EntityRules rules;
        rules.space = def.space = dice.chance(0.1F) ? 1 : 0;
        rules.layers = def.layers = 1 + dice.below(3);
        def.has_range = dice.chance(0.2F);
        if (def.has_range) {
            def.range = {35, 40};
            rules.range = {35, 40};
        }
        def.has_parent = id > 0 && dice.chance(0.1F);
        if (def.has_parent) {
            rules.parent = def.parent = dice.below(id);
        }
        def.has_owner = def.has_group = dice.chance(0.3F);
        if (def.has_owner) {
            rules.owner = def.owner = dice.below(count);
            rules.group = def.group = dice.below(4);
            rules.always_for = Audience(def.always_for = std::uint8_t(dice.below(4)));
            rules.only_for = Audience(def.only_for = std::uint8_t(dice.below(4)));
        }
        const Vec3 at{dice.point(40), dice.between(0, 10)};
        ok(is_new ? ambit_interest_add_entity(c.get(), id, {at.x, at.y, at.z}, &def)
                  : ambit_interest_set_entity(c.get(), id, &def));
        require(is_new ? cpp.add_entity(id, at.xy(), rules) : cpp.set_entity_rules(id, rules));
        require(is_new ? cpp.set_height(id, at.z) : Status::ok);
    }

    void roll_observer(ObserverId id, bool is_new) {
        ambit_view_def views[] = {defaults(ambit_default_view_def), views[0]};
        ambit_observer_def def = defaults(ambit_default_observer_def);
        ObserverRules rules{.views = {{}, {}}, .groups = {dice.below(4)}};
        for (int which = 0; which < 2; ++which) {
            ambit_view_def& in = views[which];
            View& view = rules.views[which];
            in.has_follows = which == 0;
            if (in.has_follows) {
                view.follows = in.follows = id;
            }
            view.shape = ViewShape(in.shape = std::uint8_t(dice.below(3)));
            view.measure = ViewMeasure(in.measure = std::uint8_t(dice.below(3)));
            view.radii = {in.radii.enter = dice.between(5, 20), in.radii.leave = 22};
            view.half_height = {in.half_height.enter = 3, in.half_height.leave = 4};
            view.aspect = in.aspect = dice.between(0.3F, 1);
            view.enter_angle = in.enter_angle = dice.between(0.3F, 1);
            view.leave_angle = in.leave_angle = 1.1F;
            view.facing = {in.facing.x = -1, in.facing.y = 2};
            view.position = {in.position.x = 9, in.position.y = -7};
            view.z = in.position.z = 1.5F;
        }
        def.views = views;
        def.view_count = 2;
        def.groups = rules.groups.data();
        def.group_count = 1;
        def.has_self = true;
        rules.self = def.self = id;
        rules.space = def.space = dice.chance(0.1F) ? 1 : 0;
        rules.layers = def.layers = 1 + dice.below(3);
        rules.filtered = def.filtered = dice.chance(0.3F);
        rules.max_visible = def.max_visible = dice.chance(0.3F) ? 5 : AMBIT_NO_LIMIT;
        rules.sight_stature = def.sight_stature = 1;
        def.has_sight_margin = dice.chance(0.5F);
        if (def.has_sight_margin) {
            rules.sight_margin = def.sight_margin = 0.5F;
        }
        ok((is_new ? ambit_interest_add_observer : ambit_interest_set_observer)(c.get(), id, &def));
        require(is_new ? cpp.add_observer(id, rules) : cpp.set_observer_rules(id, rules));
    }

    void move_all() {
        Ids ids;
        std::vector<ambit_vec3> places;
        std::vector<ambit_view_move> cameras;
        for (EntityId id = 0; id < count; ++id) {
            const Vec3 at{*cpp.position_of(id) + dice.point(2), dice.between(0, 10)};
            ids.push_back(id);
            places.push_back({at.x, at.y, at.z});
            cameras.push_back({id, 1, {at.y, at.x, at.z}, {at.x, 1}});
            require(cpp.move_entity(id, at.xy()));
            require(cpp.set_height(id, at.z));
            require(cpp.move_view(id, 1, {at.y, at.x}, {at.x, 1}));
            require(cpp.set_view_height(id, 1, at.z));
        }
        ok(ambit_interest_move_entities3(c.get(), ids.data(), places.data(), count));
        ok(ambit_interest_move_views(c.get(), cameras.data(), count));
    }

    Dice dice{1};
    int modulus = 5;
    Walls walls;
    Interest cpp{{std::bind_front(refuses_some, &modulus), &walls, 2}};
    Owned<ambit_interest> c{nullptr, nullptr};
};

void expect_the_result_of_cpp(ambit_run_tasks_fn* run_tasks) {
    TwinIndexes twins(run_tasks);
    std::set<std::string> reasons;
    for (EntityId tick = 0; tick < 20; ++tick) {
        for (EntityId id = 0; id < twins.count; ++id) {
            const bool is_replaced = tick > 0 && id == tick;
            if (is_replaced) {
                ok(ambit_interest_remove_entity(twins.c.get(), id));
                ok(ambit_interest_remove_observer(twins.c.get(), id));
                require(twins.cpp.remove_entity(id));
                require(twins.cpp.remove_observer(id));
            }
            if (tick == 0 || id % 20 == tick) {
                twins.roll_entity(id, tick == 0 || is_replaced);
                twins.roll_observer(id, tick == 0 || is_replaced);
            }
        }
        twins.move_all();
        std::vector<Change> changes;
        for (const ambit_change& it : step(twins.c.get())) {
            changes.push_back({it.observer, it.entity, it.distance, it.entered, Reason(it.reason)});
            reasons.insert(ambit_reason_name(it.reason));
        }
        ASSERT_TRUE(std::ranges::equal(changes, twins.cpp.step())) << "at tick " << tick;
    }
    EXPECT_GE(reasons.size(), 13U);

    const ambit_interest* const c = twins.c.get();
    for (EntityId id = 0; id < twins.count; ++id) {
        Ids ids;
        require(twins.cpp.set_of(id, ids));
        EXPECT_EQ(results<ambit_id>(ambit_interest_set_of, c, id), ids);
        require(twins.cpp.observers_of(id, ids));
        EXPECT_EQ(results<ambit_id>(ambit_interest_observers_of, c, id), ids);
        EXPECT_EQ(answer<bool>(ambit_interest_sees, c, id, 7), twins.cpp.sees(id, 7));
        EXPECT_EQ(answer<bool>(ambit_interest_sees_place, c, id, 0, ambit_vec3{9, 5, 8}),
                  twins.cpp.sees_place(id, 0, {9, 5}, 8));
        const auto why = answer<ambit_explanation>(ambit_interest_explain, c, id, 7);
        EXPECT_EQ((Explanation{why.visible, Reason(why.reason), why.distance, why.radius}),
                  twins.cpp.explain(id, 7));
        EXPECT_EQ(answer<ambit_vec3>(ambit_interest_position_of, c, id).z, twins.cpp.height_of(id));
    }
}

TEST(CInterest, GivesTheResultOfCppUnderEveryRule) {
    expect_the_result_of_cpp(nullptr);
}

TEST(CInterest, GivesItOnTheCallersThreads) {
    expect_the_result_of_cpp(run_on_threads);
}

TEST(CInterest, GivesItOnAJobSystemThatSkipsAndRepeatsParts) {
    expect_the_result_of_cpp([](void*, ambit_task_fn* task, void* round, uint32_t count) {
        for (const uint32_t part : {1U, 1U, count, 100'000U}) {
            task(round, part);
        }
    });
}

TEST(CInterest, ARefusedEditNamesItsSubjectAndChangesNothing) {
    const auto owned = new_interest();
    ambit_interest* const interest = owned.get();
    ambit_entity_def def = defaults(ambit_default_entity_def);
    EXPECT_TRUE(fails(ambit_interest_add_entity(interest, 1, {0, 0, NAN}, &def),
                      AMBIT_BAD_COORDINATE, "entity 1"));
    add_entity(interest, 1, {1, 2, 3});
    add_entity(interest, 2, {});
    def.only_for = 4;
    EXPECT_TRUE(
        fails(ambit_interest_set_entity(interest, 1, &def), AMBIT_BAD_ARGUMENT, "only_for"));

    const ambit_id ids[] = {1, 2, 77};
    const ambit_vec2 flat[] = {{5, 5}, {6, 6}, {7, 7}};
    const ambit_vec3 high[] = {{5, 5, 5}, {6, 6, HUGE_VALF}};
    EXPECT_TRUE(fails(ambit_interest_move_entities(interest, ids, flat, 3), AMBIT_UNKNOWN_ID,
                      "at index 2, id 77"));
    EXPECT_TRUE(fails(ambit_interest_move_entities3(interest, ids, high, 2), AMBIT_BAD_COORDINATE,
                      "at index 1, id 2"));
    EXPECT_EQ(answer<ambit_vec3>(ambit_interest_position_of, interest, 1).x, 1);
    ok(ambit_interest_move_entities(interest, nullptr, nullptr, 0));
    ok(ambit_interest_move_entities(interest, ids, flat, 2));
    const auto moved = answer<ambit_vec3>(ambit_interest_position_of, interest, 1);
    EXPECT_EQ(Vec3(moved.x, moved.y, moved.z), Vec3(5, 5, 3));
}

TEST(CInterest, AFilterCannotEditTheIndexThatIsAskingIt) {
    struct Meddler {
        ambit_interest* interest = nullptr;
        ambit_status status = AMBIT_OK;
    } meddler;
    ambit_interest_def def = defaults(ambit_default_interest_def);
    def.context = &meddler;
    def.filter = [](void* context, ambit_id, ambit_id entity) {
        auto& it = *static_cast<Meddler*>(context);
        it.status = ambit_interest_remove_entity(it.interest, entity);
        ambit_interest_destroy(it.interest);
        return true;
    };
    const auto interest = new_interest(def);
    meddler.interest = interest.get();
    const ambit_view_def view = defaults(ambit_default_view_def);
    ambit_observer_def observer = defaults(ambit_default_observer_def);
    observer.views = &view;
    observer.view_count = 1;
    observer.filtered = true;
    ok(ambit_interest_add_observer(interest.get(), 1, &observer));
    add_entity(interest.get(), 2, {});
    EXPECT_EQ(step(interest.get()).size(), 1U);
    EXPECT_EQ(meddler.status, AMBIT_BAD_STATE);
    meddler.status = AMBIT_OK;
    EXPECT_TRUE(answer<ambit_explanation>(ambit_interest_explain, interest.get(), 1, 2).visible);
    EXPECT_EQ(meddler.status, AMBIT_BAD_STATE);

    const ambit_view_move moves[] = {{1, 0, {500, 0, 0}}, {1, 1}};
    EXPECT_TRUE(fails(ambit_interest_move_views(interest.get(), moves, 2), AMBIT_UNKNOWN_ID,
                      "observer 1 has no view 1"));
    EXPECT_FALSE(step(interest.get()).at(0).entered);
}

}  // namespace
}  // namespace ambit::test
