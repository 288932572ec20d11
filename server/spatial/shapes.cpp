#include "server/spatial/shapes.hpp"

#include <utility>

namespace ambit::spatial {
namespace {

/// Narrows [enter, leave] to where a ray is between two parallel sides.
bool clip_to_sides(float origin, float direction, float low, float high, Vec2 axis, Contact& enter,
                   float& leave) {
    if (direction == 0) {
        return origin >= low && origin <= high;
    }
    const float near = ((direction > 0 ? low : high) - origin) / direction;
    const float far = ((direction > 0 ? high : low) - origin) / direction;
    if (near >= enter.distance) {
        enter = {near, direction > 0 ? -axis : axis};
    }
    leave = std::min(leave, far);
    return enter.distance <= leave;
}

std::optional<Contact> cast_at_circle(Vec2 origin, Vec2 direction, float reach, Circle circle) {
    // Working from the point of closest approach keeps precision at a distance.
    const Vec2 offset = circle.centre - origin;
    const float along = dot(offset, direction);
    const float aside = cross(direction, offset);
    const float depth_squared = circle.radius * circle.radius - aside * aside;
    if (along < 0 || depth_squared < 0) {
        return std::nullopt;
    }
    const float distance = std::max(along - std::sqrt(depth_squared), 0.0F);
    if (distance > reach) {
        return std::nullopt;
    }
    return Contact{distance, normalised(direction * distance - offset)};
}

}  // namespace

Status check(const Box& box) {
    if (!is_valid(box.min) || !is_valid(box.max)) {
        return Status::bad_coordinate;
    }
    return box.min.x <= box.max.x && box.min.y <= box.max.y ? Status::ok : Status::bad_size;
}

Status check(const Circle& circle) {
    if (!is_valid(circle.centre)) {
        return Status::bad_coordinate;
    }
    return is_size(circle.radius) ? Status::ok : Status::bad_size;
}

Status check(const Cone& cone) {
    if (!is_direction(cone.facing)) {
        return Status::bad_direction;
    }
    return is_half_angle(cone.half_angle) ? check(Circle{cone.apex, cone.radius})
                                          : Status::bad_size;
}

Status check(const Ray& ray) {
    if (!is_direction(ray.direction)) {
        return Status::bad_direction;
    }
    return is_size(ray.length) ? check(Circle{ray.origin, ray.radius}) : Status::bad_size;
}

Contact RoundedBox::nearest_to(Vec2 point) const {
    const Vec2 offset = point - core.clamp(point);
    return {std::max(length(offset) - radius, 0.0F), normalised(offset)};
}

std::optional<Contact> RoundedBox::cast(Vec2 origin, Vec2 direction, float reach) const {
    if (distance_squared(origin, core.clamp(origin)) <= radius * radius) {
        return Contact{0, nearest_to(origin).normal};
    }
    if (core.min == core.max && radius > 0) {
        return cast_at_circle(origin, direction, reach, {core.min, radius});
    }
    const Box outer = core.grown(radius);
    Contact enter;
    float leave = reach;
    if (!clip_to_sides(origin.x, direction.x, outer.min.x, outer.max.x, {1, 0}, enter, leave) ||
        !clip_to_sides(origin.y, direction.y, outer.min.y, outer.max.y, {0, 1}, enter, leave)) {
        return std::nullopt;
    }
    // A ray that comes in by a corner of the outer box can only meet that corner's circle.
    const Vec2 point = origin + direction * enter.distance;
    const Vec2 corner = core.clamp(point);
    if (radius > 0 && corner.x != point.x && corner.y != point.y) {
        return cast_at_circle(origin, direction, reach, {corner, radius});
    }
    return enter;
}

std::optional<Contact> RoundedBox::nearest_in(const Cone& cone, Vec2& towards) const {
    const Contact nearest = nearest_to(cone.apex);
    if (nearest.distance > cone.radius) {
        return std::nullopt;
    }
    towards = -nearest.normal;
    if (nearest.distance == 0 ||
        within_angle(towards, cone.facing, direction_of(cone.half_angle).x)) {
        return nearest;
    }
    // The shape is convex and its nearest point is outside the angle, so the answer is on an edge.
    std::optional<Contact> best;
    for (const float angle : {-cone.half_angle, cone.half_angle}) {
        const Vec2 edge = turned(cone.facing, direction_of(angle));
        if (const auto contact = cast(cone.apex, edge, best ? best->distance : cone.radius)) {
            best = contact;
            towards = edge;
        }
    }
    return best;
}

}  // namespace ambit::spatial
