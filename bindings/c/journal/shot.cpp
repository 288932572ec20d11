#include "bindings/c/journal/shot.hpp"

#include "bindings/c/history.hpp"
#include "server/spatial/history/shapes3.hpp"
#include "server/spatial/shapes.hpp"

namespace ambit::c {
namespace {

ambit_shot_def shot_defaults() {
    return {};
}

void read_shape(const ambit_shot_def& in, ShotRecord& shot) {
    int count = 0;
    const auto take = [&](const auto* shape, auto& into) {
        if (shape != nullptr) {
            succeed(spatial::check(from_c(*shape)));
            into = from_c(*shape);
            ++count;
        }
    };
    take(in.ray, shot.shape);
    take(in.cone, shot.shape);
    take(in.circle, shot.shape);
    take(in.ray3, shot.shape3);
    take(in.cone3, shot.shape3);
    take(in.sphere, shot.shape3);
    if (count != 1) {
        refuse_argument("a shot", "needs exactly one shape, and has " + std::to_string(count));
    }
}

/// Empty if the entity had no body at the shot's moment.
std::optional<JudgedBody> judged_body(const ambit_shot_def& in, EntityId entity) {
    JudgedBody body{.entity = entity, .hit = in.has_target && entity == in.target};
    if (in.history != nullptr) {
        const History& history = history_of(in.history);
        const std::optional<Pose> pose = history.pose_at(entity, in.used);
        const std::span<const Hitbox> hitboxes = history.hitboxes_at(entity, in.used);
        body.pose = pose.value_or(Pose());
        body.hitboxes.assign(hitboxes.begin(), hitboxes.end());
        return if_set(pose.has_value(), body);
    }
    const History3& history = history_of(in.history3);
    const std::optional<Pose3> pose = history.pose_at(entity, in.used);
    body.pose3 = pose.value_or(Pose3());
    body.hitboxes3 = history.hitboxes_at(entity, in.used);
    return if_set(pose.has_value(), body);
}

}  // namespace

ShotRecord read_shot(const ambit_shot_def* def) {
    const ambit_shot_def in = read_def(def, shot_defaults);
    if (!std::isfinite(in.claimed) || !std::isfinite(in.used)) {
        refuse_argument("a shot's moment", "is not a finite number");
    }
    ShotRecord shot{.id = in.id,
                    .shooter = in.shooter,
                    .observer = if_set(in.has_observer, in.observer),
                    .weapon = std::string(optional_text(in.weapon)),
                    .space = in.space,
                    .claimed = in.claimed,
                    .used = in.used,
                    .verdict = std::string(optional_text(in.verdict)),
                    .reason = std::string(optional_text(in.reason)),
                    .target = if_set(in.has_target, in.target),
                    .hitbox = std::string(optional_text(in.hitbox)),
                    .launched_by = if_set(in.has_launched_by, in.launched_by)};
    read_shape(in, shot);
    if (shot.shape3 ? in.history != nullptr : in.history3 != nullptr) {
        refuse_argument("a shot", "takes `history` if it is flat, and `history3` if it has height");
    }

    const auto listed = given(in.bodies, in.body_count, "bodies");
    std::vector<EntityId> bodies(listed.begin(), listed.end());
    const bool has_history = in.history != nullptr || in.history3 != nullptr;
    if (!has_history && !bodies.empty()) {
        refuse_argument("a shot", "needs a history in order to record bodies");
    }
    if (has_history && in.has_target && std::ranges::count(bodies, in.target) == 0) {
        bodies.push_back(in.target);
    }
    for (const EntityId entity : bodies) {
        if (std::optional<JudgedBody> body = judged_body(in, entity)) {
            shot.bodies.push_back(std::move(*body));
        }
    }
    return shot;
}

}  // namespace ambit::c

ambit_status ambit_default_shot_def(ambit_shot_def* def, size_t size) {
    return ambit::c::fill_def(__func__, ambit::c::shot_defaults, def, size);
}
