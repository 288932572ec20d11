#pragma once

#include <ambit/spatial/geometry.hpp>
#include <ambit/spatial/types.hpp>

#include <numbers>
#include <optional>

// Checks of the caller's shapes, and the exact tests that follow a search of a tree.

namespace ambit::spatial {

inline constexpr float pi = std::numbers::pi_v<float>;

inline bool is_size(float size) {
    return size >= 0 && size <= max_coordinate;
}

inline bool is_coordinate(float value) {
    return std::abs(value) <= max_coordinate;
}

inline bool is_half_angle(float angle) {
    return angle >= 0 && angle <= pi;
}

inline bool is_direction(Vec2 direction) {
    return is_valid(direction) && dot(direction, direction) >= 1e-30F;
}

Status check(const Box& box);
Status check(const Circle& circle);
Status check(const Cone& cone);
Status check(const Ray& ray);

/// Never more than the squared distance between a point of each, rounding included.
inline float gap_squared(const Box& a, const Box& b) {
    const float x = std::max(std::max(a.min.x - b.max.x, b.min.x - a.max.x), 0.0F);
    const float y = std::max(std::max(a.min.y - b.max.y, b.min.y - a.max.y), 0.0F);
    return x * x + y * y;
}

/// More than rounding can move a result that is computed from coordinates within the box.
inline float rounding_slack(const Box& box) {
    const float largest = std::max({-box.min.x, -box.min.y, box.max.x, box.max.y});
    return largest * 0x1p-20F + 1e-18F;
}

/// The box grown by `reach`, and by enough more that rounding loses nothing on the edge.
inline Box widened(const Box& box, float reach) {
    const Box grown = box.grown(reach);
    return grown.grown(rounding_slack(grown));
}

/// Whether an offset from a cone's apex is within the angle that has this cosine.
inline bool within_angle(Vec2 offset, Vec2 unit_facing, float cosine) {
    return cosine <= -1 || dot(offset, unit_facing) >= length(offset) * cosine;
}

/// `v` turned by the angle of a unit vector, and turned back.
inline Vec2 turned(Vec2 v, Vec2 turn) {
    return {v.x * turn.x - v.y * turn.y, v.x * turn.y + v.y * turn.x};
}

inline Vec2 unturned(Vec2 v, Vec2 turn) {
    return {dot(v, turn), cross(turn, v)};
}

/// Where a query first reaches a shape.
struct Contact {
    float distance = 0;
    /// Out of the shape; zero if the query starts in its core.
    Vec2 normal;
};

/// A box grown by a radius: a circle, a capsule or a plain box. Queries are in its frame, with
/// directions of unit length.
struct RoundedBox {
    Box core;
    float radius = 0;

    [[nodiscard]] Contact nearest_to(Vec2 point) const;
    [[nodiscard]] std::optional<Contact> cast(Vec2 origin, Vec2 direction, float reach) const;
    /// The part of it that is in the cone and nearest to the apex, and which way that lies.
    [[nodiscard]] std::optional<Contact> nearest_in(const Cone& cone, Vec2& towards) const;
};

}  // namespace ambit::spatial
