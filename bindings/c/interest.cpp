#include "bindings/c/interest.hpp"

#include "bindings/c/interest_rules.hpp"
#include "bindings/c/tasks.hpp"

using namespace ambit;
using namespace ambit::c;

namespace {

// A step's changes are handed over as they are.
static_assert(sizeof(ambit_change) == sizeof(Change) &&
              offsetof(ambit_change, entity) == offsetof(Change, entity) &&
              offsetof(ambit_change, distance) == offsetof(Change, distance) &&
              offsetof(ambit_change, entered) == offsetof(Change, entered) &&
              offsetof(ambit_change, reason) == offsetof(Change, reason));

ambit_interest_def interest_defaults() {
    return {.linger_steps = InterestOptions().linger_steps, .task_count = 1};
}

/// For a call that changes the index, which its filter may not make.
Interest& idle_index(ambit_interest* interest) {
    index_of(interest);
    if (interest->explanations > 0) {
        throw Failure(AMBIT_BAD_STATE, "the index cannot be changed from within its own filter");
    }
    return interest->index;
}

/// The body of a call that edits the index.
template <class Edit>
ambit_status edit_index(const char* function, ambit_interest* interest, const Edit& edit) {
    return guarded(function, [&] {
        edit(idle_index(interest));
        interest->progress->is_edited = true;
    });
}

Status check_point(ambit_vec3 point) {
    return is_valid(from_c(point)) ? Status::ok : Status::bad_coordinate;
}

void move_all(Interest& index, std::span<const EntityId> entities, std::span<const Vec2> positions,
              std::span<const float> heights) {
    const Status status = index.move_entities(entities, positions, heights);
    // The index does not say which move it refused.
    for (std::size_t at = 0; status != Status::ok && at < entities.size(); ++at) {
        const Vec3 position(positions[at], heights.empty() ? 0 : heights[at]);
        succeed_at(
            at, index.position_of(entities[at]) ? check_point(to_c(position)) : Status::unknown_id,
            entities[at]);
    }
    succeed(status);
}

Status move_view(Interest& index, const ambit_view_move& move) {
    const ObserverRules* const rules = index.observer_rules(move.observer);
    if (rules == nullptr || check_point(move.position) != Status::ok) {
        return rules == nullptr ? Status::unknown_id : Status::bad_coordinate;
    }
    if (move.view >= rules->views.size()) {
        throw Failure(AMBIT_UNKNOWN_ID, "observer " + std::to_string(move.observer) +
                                            " has no view " + std::to_string(move.view));
    }
    const Vec3 position = from_c(move.position);
    const View& view = rules->views[move.view];
    const bool rises = view.z != position.z;
    const Vec2 facing = from_c(move.facing) != Vec2() ? from_c(move.facing) : view.facing;
    const Status status = index.move_view(move.observer, move.view, position.xy(), facing);
    return status == Status::ok && rises
               ? index.set_view_height(move.observer, move.view, position.z)
               : status;
}

}  // namespace

const Interest& ambit::c::index_of(const ambit_interest* interest) {
    if (handle(interest, "interest").is_stepping) {
        throw Failure(AMBIT_BAD_STATE, "the index cannot be used from within its own step");
    }
    return interest->index;
}

ambit_status ambit_default_interest_def(ambit_interest_def* def, size_t size) {
    return fill_def(__func__, interest_defaults, def, size);
}

ambit_status ambit_interest_create(const ambit_interest_def* def, ambit_interest** out) {
    return create(__func__, out, [&] {
        const ambit_interest_def in = read_def(def, interest_defaults);
        if (in.task_count < 1 || in.task_count > CallersWorkers::max_count) {
            refuse_argument("task_count", "must be from 1 to 256");
        }
        const auto walls = in.walls != nullptr ? own_walls(in.walls) : nullptr;
        InterestOptions options{.walls = walls ? &walls->walls : nullptr,
                                .linger_steps = in.linger_steps};
        if (in.filter != nullptr) {
            options.filter = std::bind_front(in.filter, in.context);
        }
        return new ambit_interest{{}, in, walls, Interest(std::move(options))};
    });
}

void ambit_interest_destroy(ambit_interest* interest) {
    destroy(__func__, interest, [&] { idle_index(interest); });
}

ambit_status ambit_interest_add_entity(ambit_interest* interest, ambit_id entity,
                                       ambit_vec3 position, const ambit_entity_def* def) {
    return edit_index(__func__, interest, [&](Interest& index) {
        succeed(check_point(position), "entity", entity);
        succeed(index.add_entity(entity, from_c(position).xy(), read_entity_rules(def)), "entity",
                entity);
        // An index that has never been given a height keeps no column for them.
        if (position.z != 0) {
            succeed(index.set_height(entity, position.z));
        }
    });
}

ambit_status ambit_interest_set_entity(ambit_interest* interest, ambit_id entity,
                                       const ambit_entity_def* def) {
    return edit_index(__func__, interest, [&](Interest& index) {
        succeed(index.set_entity_rules(entity, read_entity_rules(def)), "entity", entity);
    });
}

ambit_status ambit_interest_remove_entity(ambit_interest* interest, ambit_id entity) {
    return edit_index(__func__, interest, [&](Interest& index) {
        succeed(index.remove_entity(entity), "entity", entity);
    });
}

ambit_status ambit_interest_move_entities(ambit_interest* interest, const ambit_id* entities,
                                          const ambit_vec2* positions, size_t count) {
    return edit_index(__func__, interest, [&](Interest& index) {
        move_all(index, given(entities, count, "entities"),
                 given_twins(positions, count, "positions"), {});
    });
}

ambit_status ambit_interest_move_entities3(ambit_interest* interest, const ambit_id* entities,
                                           const ambit_vec3* positions, size_t count) {
    return edit_index(__func__, interest, [&](Interest& index) {
        const auto points = given_twins(positions, count, "positions");
        interest->plane.resize(count);
        interest->heights.resize(count);
        for (std::size_t at = 0; at < count; ++at) {
            interest->plane[at] = points[at].xy();
            interest->heights[at] = points[at].z;
        }
        move_all(index, given(entities, count, "entities"), interest->plane, interest->heights);
    });
}

ambit_status ambit_interest_add_observer(ambit_interest* interest, ambit_id observer,
                                         const ambit_observer_def* def) {
    return edit_index(__func__, interest, [&](Interest& index) {
        succeed(index.add_observer(observer, read_observer_rules(def)), "observer", observer);
    });
}

ambit_status ambit_interest_add_observer_around(ambit_interest* interest, ambit_id observer,
                                                ambit_id entity, ambit_radii radii) {
    return edit_index(__func__, interest, [&](Interest& index) {
        const ObserverRules rules = ObserverRules::around(entity, from_c(radii));
        succeed(index.add_observer(observer, rules), "observer", observer);
    });
}

ambit_status ambit_interest_set_observer(ambit_interest* interest, ambit_id observer,
                                         const ambit_observer_def* def) {
    return edit_index(__func__, interest, [&](Interest& index) {
        succeed(index.set_observer_rules(observer, read_observer_rules(def)), "observer", observer);
    });
}

ambit_status ambit_interest_remove_observer(ambit_interest* interest, ambit_id observer) {
    return edit_index(__func__, interest, [&](Interest& index) {
        succeed(index.remove_observer(observer), "observer", observer);
    });
}

ambit_status ambit_interest_move_views(ambit_interest* interest, const ambit_view_move* moves,
                                       size_t count) {
    return edit_index(__func__, interest, [&](Interest& index) {
        for (const ambit_view_move& move : given(moves, count, "moves")) {
            succeed_at(&move - moves, move_view(index, move), move.observer);
            // This move stays, even if a later one is refused.
            interest->progress->is_edited = true;
        }
    });
}

ambit_status ambit_interest_step(ambit_interest* interest, const ambit_change** changes,
                                 size_t* count) {
    return guarded(__func__, [&] {
        Interest& index = idle_index(interest);
        given(changes, "changes") = nullptr;
        given(count, "count") = 0;
        CallersWorkers workers(interest->def);
        const Raised stepping(interest->is_stepping);
        const auto made = interest->def.run_tasks != nullptr ? index.step(workers) : index.step();
        *interest->progress = {interest->progress->steps + 1, false,
                               interest->walls ? interest->walls->edit_count : 0};
        *changes = reinterpret_cast<const ambit_change*>(made.data());
        *count = made.size();
    });
}

ambit_status ambit_interest_sees(const ambit_interest* interest, ambit_id observer, ambit_id entity,
                                 bool* out) {
    return guarded(__func__,
                   [&] { given(out, "out") = index_of(interest).sees(observer, entity); });
}

ambit_status ambit_interest_set_of(const ambit_interest* interest, ambit_id observer, ambit_id* out,
                                   size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        Results results(out, capacity, count);
        std::vector<EntityId>& ids = scratch<EntityId>();
        succeed(index_of(interest).set_of(observer, ids), "observer", observer);
        results.take(ids);
    });
}

ambit_status ambit_interest_observers_of(const ambit_interest* interest, ambit_id entity,
                                         ambit_id* out, size_t capacity, size_t* count) {
    return guarded(__func__, [&] {
        Results results(out, capacity, count);
        std::vector<ObserverId>& ids = scratch<ObserverId>();
        succeed(index_of(interest).observers_of(entity, ids), "entity", entity);
        results.take(ids);
    });
}

ambit_status ambit_interest_sees_place(const ambit_interest* interest, ambit_id observer,
                                       uint32_t space, ambit_vec3 place, bool* out) {
    return guarded(__func__, [&] {
        succeed(check_point(place));
        given(out, "out") =
            index_of(interest).sees_place(observer, space, from_c(place).xy(), place.z);
    });
}

ambit_status ambit_interest_explain(const ambit_interest* interest, ambit_id observer,
                                    ambit_id entity, ambit_explanation* out) {
    return guarded(__func__, [&] {
        const Interest& index = index_of(interest);
        found(index.position_of(entity), "entity", entity);
        ++interest->explanations;
        const std::optional<Explanation> result = index.explain(observer, entity);
        --interest->explanations;
        const Explanation why = found(result, "observer", observer);
        given(out, "out") = {why.distance, why.radius, why.visible,
                             static_cast<ambit_reason>(why.reason)};
    });
}

ambit_status ambit_interest_position_of(const ambit_interest* interest, ambit_id entity,
                                        ambit_vec3* out) {
    return guarded(__func__, [&] {
        const Interest& index = index_of(interest);
        const Vec2 position = found(index.position_of(entity), "entity", entity);
        given(out, "out") = to_c(Vec3(position, *index.height_of(entity)));
    });
}
