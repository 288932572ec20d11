#include "bindings/c/history.hpp"

namespace ambit::c {

std::vector<Hitbox> read_hitboxes(const ambit_hitbox* hitboxes, std::size_t count) {
    std::vector<Hitbox> all;
    for (const ambit_hitbox& in : given(hitboxes, count, "hitboxes")) {
        all.push_back({std::string(given_text(in.name, "a hitbox's name")),
                       from_c(in.pose.position), from_c(in.half_size), in.radius, in.pose.heading});
    }
    return all;
}

std::vector<Hitbox3> read_hitboxes(const ambit_hitbox3* hitboxes, std::size_t count) {
    std::vector<Hitbox3> all;
    for (const ambit_hitbox3& in : given(hitboxes, count, "hitboxes")) {
        all.push_back({std::string(given_text(in.name, "a hitbox's name")), from_c(in.pose),
                       from_c(in.half_size), in.radius});
    }
    return all;
}

}  // namespace ambit::c

using namespace ambit;
using namespace ambit::c;

// The flat history and the one with height have the same calls, so each is written once here.
namespace {

constexpr std::uint32_t max_history_ticks = 65536;

ambit_history_def history_defaults() {
    return {.ticks = HistoryOptions().ticks};
}

ambit_body_def body_defaults() {
    return {.layers = Body().layers};
}

ambit_hit_query_def query_defaults() {
    return {.mask = HitQuery().mask};
}

template <class T>
ambit_status create_history(const char* function, const ambit_history_def* def, T** out) {
    return create(function, out, [&] {
        const ambit_history_def in = read_def(def, history_defaults);
        if (in.ticks > max_history_ticks) {
            refuse_argument("ticks", "may be at most 65,536");
        }
        return new T{{}, decltype(T::history)({in.ticks}, given_tick(in.first_tick, "first_tick"))};
    });
}

void add_shape(auto* history, const auto* hitboxes, size_t count, uint32_t& shape) {
    ShapeId added{};
    succeed(history_of(history).add_shape(read_hitboxes(hitboxes, count), added));
    shape = static_cast<uint32_t>(added);
}

void add_body(auto* history, ambit_id entity, const ambit_body_def* def, const auto* pose) {
    const ambit_body_def in = read_def(def, body_defaults);
    const Status status = history_of(history).add(
        entity, {static_cast<ShapeId>(in.shape), in.space, in.layers}, from_c(given(pose, "pose")));
    const bool is_shape = status == Status::unknown_id;
    succeed(status, is_shape ? "shape" : "entity", is_shape ? in.shape : entity);
}

void move_bodies(auto* history, const ambit_id* entities, const auto* poses, size_t count) {
    auto& bodies = history_of(history);
    edit_each(given(entities, count, "entities"), given_twins(poses, count, "poses"),
              [&](EntityId entity, const auto& pose) { return bodies.move(entity, pose); });
}

void teleport(auto* history, ambit_id entity, const auto* pose, uint32_t space) {
    succeed(history_of(history).teleport(entity, from_c(given(pose, "pose")), space), "entity",
            entity);
}

void reshape(auto* history, ambit_id entity, uint32_t shape) {
    if (const Status status = history_of(history).reshape(entity, static_cast<ShapeId>(shape));
        status != Status::ok) {
        refuse(status, "entity " + std::to_string(entity) + ", shape " + std::to_string(shape));
    }
}

void tell_span(const auto* history, uint64_t* oldest, uint64_t* now) {
    given(oldest, "oldest") = history_of(history).oldest();
    given(now, "now") = history_of(history).now();
}

void tell_pose(const auto* history, ambit_id entity, Moment moment, auto* out) {
    const auto& bodies = history_of(history);
    const bool is_kept = moment >= static_cast<Moment>(bodies.oldest()) &&
                         moment <= static_cast<Moment>(bodies.now());
    succeed(is_kept ? Status::ok : Status::bad_moment);
    given(out, "out") = to_c(found(bodies.pose_at(entity, moment), "entity", entity));
}

ambit_vec3 c_point(Vec2 point) {
    return to_c(Vec3(point, 0));
}

ambit_vec3 c_point(Vec3 point) {
    return to_c(point);
}

template <class T, class Bodies, class Shape, class Found>
void find_hits(const T* history,
               Status (Bodies::*find)(const Shape&, const HitQuery&, std::vector<Found>&) const,
               const auto& shape, const ambit_hit_query_def* query, ambit_hit* out, size_t most,
               size_t* count) {
    Results results(out, most, count);
    const ambit_hit_query_def in = read_def(query, query_defaults, "query");
    std::vector<Found>& hits = scratch<Found>();
    succeed((history_of(history).*find)(
        from_c(shape), {in.moment, in.space, in.mask, if_set(in.has_ignore, in.ignore), most},
        hits));
    results.take(hits, [](const Found& hit) -> ambit_hit {
        // The name is a whole std::string of the history's, so a zero byte follows it.
        const char* const name = hit.hitbox_name.data();
        return {hit.entity,          name,         hit.hitbox, c_point(hit.point),
                c_point(hit.normal), hit.distance, hit.alive};
    });
}

}  // namespace

ambit_status ambit_default_history_def(ambit_history_def* def, size_t size) {
    return fill_def(__func__, history_defaults, def, size);
}

ambit_status ambit_default_body_def(ambit_body_def* def, size_t size) {
    return fill_def(__func__, body_defaults, def, size);
}

ambit_status ambit_default_hit_query_def(ambit_hit_query_def* def, size_t size) {
    return fill_def(__func__, query_defaults, def, size);
}

ambit_status ambit_history_create(const ambit_history_def* def, ambit_history** out) {
    return create_history(__func__, def, out);
}

void ambit_history_destroy(ambit_history* history) {
    destroy(__func__, history);
}

ambit_status ambit_history_add_shape(ambit_history* history, const ambit_hitbox* hitboxes,
                                     size_t count, uint32_t* shape) {
    return guarded(__func__, [&] { add_shape(history, hitboxes, count, given(shape, "shape")); });
}

ambit_status ambit_history_add(ambit_history* history, ambit_id entity, const ambit_body_def* def,
                               const ambit_pose* pose) {
    return guarded(__func__, [&] { add_body(history, entity, def, pose); });
}

ambit_status ambit_history_move(ambit_history* history, const ambit_id* entities,
                                const ambit_pose* poses, size_t count) {
    return guarded(__func__, [&] { move_bodies(history, entities, poses, count); });
}

ambit_status ambit_history_teleport(ambit_history* history, ambit_id entity, const ambit_pose* pose,
                                    uint32_t space) {
    return guarded(__func__, [&] { teleport(history, entity, pose, space); });
}

ambit_status ambit_history_reshape(ambit_history* history, ambit_id entity, uint32_t shape) {
    return guarded(__func__, [&] { reshape(history, entity, shape); });
}

ambit_status ambit_history_remove(ambit_history* history, ambit_id entity) {
    return guarded(__func__,
                   [&] { succeed(history_of(history).remove(entity), "entity", entity); });
}

ambit_status ambit_history_advance(ambit_history* history) {
    return guarded(__func__, [&] { history_of(history).advance(); });
}

ambit_status ambit_history_span(const ambit_history* history, uint64_t* oldest, uint64_t* now) {
    return guarded(__func__, [&] { tell_span(history, oldest, now); });
}

ambit_status ambit_history_pose_at(const ambit_history* history, ambit_id entity,
                                   ambit_moment moment, ambit_pose* out) {
    return guarded(__func__, [&] { tell_pose(history, entity, moment, out); });
}

ambit_status ambit_history_cast(const ambit_history* history, const ambit_ray* ray,
                                const ambit_hit_query_def* query, ambit_hit* out, size_t most,
                                size_t* count) {
    return guarded(__func__, [&] {
        find_hits(history, &History::cast, given(ray, "ray"), query, out, most, count);
    });
}

ambit_status ambit_history_arc(const ambit_history* history, const ambit_cone* cone,
                               const ambit_hit_query_def* query, ambit_hit* out, size_t most,
                               size_t* count) {
    return guarded(__func__, [&] {
        find_hits(history, &History::arc, given(cone, "cone"), query, out, most, count);
    });
}

ambit_status ambit_history_blast(const ambit_history* history, const ambit_circle* circle,
                                 const ambit_hit_query_def* query, ambit_hit* out, size_t most,
                                 size_t* count) {
    return guarded(__func__, [&] {
        find_hits(history, &History::blast, given(circle, "circle"), query, out, most, count);
    });
}

ambit_status ambit_history3_create(const ambit_history_def* def, ambit_history3** out) {
    return create_history(__func__, def, out);
}

void ambit_history3_destroy(ambit_history3* history) {
    destroy(__func__, history);
}

ambit_status ambit_history3_add_shape(ambit_history3* history, const ambit_hitbox3* hitboxes,
                                      size_t count, uint32_t* shape) {
    return guarded(__func__, [&] { add_shape(history, hitboxes, count, given(shape, "shape")); });
}

ambit_status ambit_history3_add(ambit_history3* history, ambit_id entity, const ambit_body_def* def,
                                const ambit_pose3* pose) {
    return guarded(__func__, [&] { add_body(history, entity, def, pose); });
}

ambit_status ambit_history3_move(ambit_history3* history, const ambit_id* entities,
                                 const ambit_pose3* poses, size_t count) {
    return guarded(__func__, [&] { move_bodies(history, entities, poses, count); });
}

ambit_status ambit_history3_animate(ambit_history3* history, const ambit_id* entities,
                                    const ambit_pose3* poses, size_t count, size_t hitbox_count) {
    return guarded(__func__, [&] {
        History3& bodies = history_of(history);
        for (std::size_t at = 0; at < given(entities, count, "entities").size(); ++at) {
            const auto its_poses = given_twins(poses + at * hitbox_count, hitbox_count, "poses");
            succeed_at(at, bodies.animate(entities[at], its_poses), entities[at]);
        }
    });
}

ambit_status ambit_history3_teleport(ambit_history3* history, ambit_id entity,
                                     const ambit_pose3* pose, uint32_t space) {
    return guarded(__func__, [&] { teleport(history, entity, pose, space); });
}

ambit_status ambit_history3_reshape(ambit_history3* history, ambit_id entity, uint32_t shape) {
    return guarded(__func__, [&] { reshape(history, entity, shape); });
}

ambit_status ambit_history3_remove(ambit_history3* history, ambit_id entity) {
    return guarded(__func__,
                   [&] { succeed(history_of(history).remove(entity), "entity", entity); });
}

ambit_status ambit_history3_advance(ambit_history3* history) {
    return guarded(__func__, [&] { history_of(history).advance(); });
}

ambit_status ambit_history3_span(const ambit_history3* history, uint64_t* oldest, uint64_t* now) {
    return guarded(__func__, [&] { tell_span(history, oldest, now); });
}

ambit_status ambit_history3_pose_at(const ambit_history3* history, ambit_id entity,
                                    ambit_moment moment, ambit_pose3* out) {
    return guarded(__func__, [&] { tell_pose(history, entity, moment, out); });
}

ambit_status ambit_history3_cast(const ambit_history3* history, const ambit_ray3* ray,
                                 const ambit_hit_query_def* query, ambit_hit* out, size_t most,
                                 size_t* count) {
    return guarded(__func__, [&] {
        find_hits(history, &History3::cast, given(ray, "ray"), query, out, most, count);
    });
}

ambit_status ambit_history3_arc(const ambit_history3* history, const ambit_cone3* cone,
                                const ambit_hit_query_def* query, ambit_hit* out, size_t most,
                                size_t* count) {
    return guarded(__func__, [&] {
        find_hits(history, &History3::arc, given(cone, "cone"), query, out, most, count);
    });
}

ambit_status ambit_history3_blast(const ambit_history3* history, const ambit_sphere* sphere,
                                  const ambit_hit_query_def* query, ambit_hit* out, size_t most,
                                  size_t* count) {
    return guarded(__func__, [&] {
        find_hits(history, &History3::blast, given(sphere, "sphere"), query, out, most, count);
    });
}
