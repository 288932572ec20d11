#include <ambit/spatial/history.hpp>

#include "server/spatial/history/trails.hpp"

namespace ambit {

using namespace spatial;

namespace {

struct BodyShape {
    std::vector<Hitbox> hitboxes;
    float reach = 0;
};

/// A query's contact with one hitbox, and the point that it gives, in the hitbox's frame.
struct Touch {
    Contact contact;
    Vec2 point;
};

/// Calls `touch_of(shape, origin, turn)` for each hitbox, in its own frame.
template <class TouchOf>
std::optional<Hit> nearest_hit(const BodyShape& shape, const Pose& at, Vec2 origin,
                               TouchOf touch_of) {
    std::optional<Hit> best;
    const Vec2 facing = direction_of(at.heading);
    for (std::uint32_t index = 0; index < shape.hitboxes.size(); ++index) {
        const Hitbox& box = shape.hitboxes[index];
        const Vec2 centre = at.position + turned(box.centre, facing);
        const Vec2 turn =
            box.half_size == Vec2{} ? Vec2{1, 0} : direction_of(at.heading + box.angle);
        const std::optional<Touch> touch =
            touch_of(RoundedBox{{-box.half_size, box.half_size}, box.radius},
                     unturned(origin - centre, turn), turn);
        if (touch && (!best || touch->contact.distance < best->distance)) {
            const float distance = touch->contact.distance;
            best = Hit{.hitbox = index,
                       .hitbox_name = box.name,
                       .point = distance == 0 ? origin : centre + turned(touch->point, turn),
                       .normal = turned(touch->contact.normal, turn),
                       .distance = distance};
        }
    }
    return best;
}

}  // namespace

struct History::State {
    State(HistoryOptions options, Tick first) : trails(options, first) {}

    [[nodiscard]] std::optional<float> reach_of(ShapeId shape) const {
        const auto index = static_cast<std::size_t>(shape);
        return index < shapes.size() ? std::optional(shapes[index].reach) : std::nullopt;
    }

    [[nodiscard]] const BodyShape& shape_of(Slot slot) const {
        return shapes[static_cast<std::size_t>(trails[slot].body.shape)];
    }

    template <class TouchOf>
    Status search(const Probe& probe, Vec2 origin, const HitQuery& query, std::vector<Hit>& out,
                  TouchOf touch_of) const {
        return trails.search(probe, query, out,
                             [&](Slot slot, const Pose& at, const Instant& /*instant*/) {
                                 return nearest_hit(shape_of(slot), at, origin, touch_of);
                             });
    }

    std::deque<BodyShape> shapes;
    Trails<Pose> trails;
};

Pose to_world(const Pose& frame, const Pose& local) {
    return {frame.position + turned(local.position, direction_of(frame.heading)),
            turn_between(0, frame.heading + local.heading)};
}

Pose to_local(const Pose& frame, const Pose& world) {
    return {unturned(world.position - frame.position, direction_of(frame.heading)),
            turn_between(frame.heading, world.heading)};
}

Hitbox Hitbox::circle(std::string name, float radius, Vec2 centre) {
    return {std::move(name), centre, {}, radius};
}

Hitbox Hitbox::capsule(std::string name, Vec2 from, Vec2 to, float radius) {
    return {std::move(name),
            lerp(from, to, 0.5F),
            {distance(from, to) / 2, 0},
            radius,
            angle_of(to - from)};
}

Hitbox Hitbox::box(std::string name, Vec2 half_size, Vec2 centre, float angle) {
    return {std::move(name), centre, half_size, 0, angle};
}

History::History(HistoryOptions options, Tick first)
    : state_(std::make_unique<State>(options, first)) {}

History::History(History&&) noexcept = default;
History& History::operator=(History&&) noexcept = default;
History::~History() = default;

Status History::add_shape(std::span<const Hitbox> hitboxes, ShapeId& out) {
    float reach = 0;
    for (const Hitbox& box : hitboxes) {
        if (admit(Pose{box.centre, box.angle}) != Status::ok) {
            return Status::bad_coordinate;
        }
        if (!is_size(box.half_size.x) || !is_size(box.half_size.y) || !is_size(box.radius)) {
            return Status::bad_size;
        }
        reach = std::max(reach, length(box.centre) + length(box.half_size) + box.radius);
    }
    out = static_cast<ShapeId>(state_->shapes.size());
    state_->shapes.push_back({{hitboxes.begin(), hitboxes.end()}, reach});
    return Status::ok;
}

Status History::add(EntityId entity, const Body& body, const Pose& pose) {
    return state_->trails.add(entity, body, pose, state_->reach_of(body.shape));
}

Status History::move(EntityId entity, const Pose& pose) {
    return state_->trails.move(entity, now(), pose);
}

Status History::amend(EntityId entity, Tick tick, const Pose& pose) {
    return tick <= now() ? state_->trails.move(entity, tick, pose) : Status::bad_moment;
}

Status History::teleport(EntityId entity, const Pose& pose) {
    return state_->trails.teleport(entity, pose, std::nullopt);
}

Status History::teleport(EntityId entity, const Pose& pose, SpaceId space) {
    return state_->trails.teleport(entity, pose, space);
}

Status History::reshape(EntityId entity, ShapeId shape) {
    return state_->trails.reshape(entity, shape, state_->reach_of(shape));
}

Status History::remove(EntityId entity) {
    return state_->trails.remove(entity);
}

void History::advance() {
    skip(1);
}

void History::skip(Tick ticks) {
    state_->trails.advance(ticks, [](Slot /*forgotten*/) {});
}

Tick History::now() const {
    return state_->trails.time().now;
}

Tick History::oldest() const {
    return state_->trails.time().oldest();
}

Status History::cast(const Ray& ray, const HitQuery& query, std::vector<Hit>& out) const {
    out.clear();
    if (const Status status = check(ray); status != Status::ok) {
        return status;
    }
    const Ray unit{ray.origin, normalised(ray.direction), ray.length, ray.radius};
    const auto touch = [&](RoundedBox shape, Vec2 origin, Vec2 turn) -> std::optional<Touch> {
        shape.radius += unit.radius;
        const Vec2 direction = unturned(unit.direction, turn);
        const auto contact = shape.cast(origin, direction, unit.length);
        if (!contact) {
            return std::nullopt;
        }
        return Touch{*contact,
                     origin + direction * contact->distance - contact->normal * unit.radius};
    };
    return state_->search(Probe::along(unit, query.mask), ray.origin, query, out, touch);
}

Status History::arc(const Cone& cone, const HitQuery& query, std::vector<Hit>& out) const {
    out.clear();
    if (const Status status = check(cone); status != Status::ok) {
        return status;
    }
    const auto touch = [&](const RoundedBox& shape, Vec2 apex, Vec2 turn) -> std::optional<Touch> {
        const Cone local{apex, unturned(normalised(cone.facing), turn), cone.half_angle,
                         cone.radius};
        Vec2 towards;
        const auto contact = shape.nearest_in(local, towards);
        if (!contact) {
            return std::nullopt;
        }
        return Touch{*contact, apex + towards * contact->distance};
    };
    return state_->search(Probe::around(cone.apex, cone.radius, query.mask), cone.apex, query, out,
                          touch);
}

Status History::blast(const Circle& circle, const HitQuery& query, std::vector<Hit>& out) const {
    return arc({circle.centre, {1, 0}, pi, circle.radius}, query, out);
}

std::optional<Pose> History::pose_at(EntityId entity, Moment moment) const {
    return state_->trails.pose_at(entity, moment);
}

std::span<const Hitbox> History::hitboxes_at(EntityId entity, Moment moment) const {
    const Slot slot = state_->trails.trail_at(entity, moment);
    if (slot == no_slot) {
        return {};
    }
    return state_->shape_of(slot).hitboxes;
}

}  // namespace ambit
