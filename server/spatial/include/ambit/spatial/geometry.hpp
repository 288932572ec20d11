#pragma once

#include <algorithm>
#include <cmath>

namespace ambit {

/// Coordinates, sizes and distances are 32-bit floats within ±`max_coordinate`. Anything else, NaN
/// included, is refused. There are no world bounds: an index grows to fit its contents.
inline constexpr float max_coordinate = 16'777'216.0F;

/// A point or a direction in the plane. Angles are in radians, from +x towards +y.
struct Vec2 {
    float x = 0;
    float y = 0;

    friend constexpr bool operator==(Vec2, Vec2) = default;
    friend constexpr Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
    friend constexpr Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
    friend constexpr Vec2 operator-(Vec2 a) { return {-a.x, -a.y}; }
    friend constexpr Vec2 operator*(Vec2 a, float scale) { return {a.x * scale, a.y * scale}; }
};

constexpr float dot(Vec2 a, Vec2 b) {
    return a.x * b.x + a.y * b.y;
}

constexpr float cross(Vec2 a, Vec2 b) {
    return a.x * b.y - a.y * b.x;
}

constexpr float distance_squared(Vec2 a, Vec2 b) {
    return dot(a - b, a - b);
}

inline float length(Vec2 v) {
    return std::sqrt(dot(v, v));
}

inline float distance(Vec2 a, Vec2 b) {
    return length(a - b);
}

/// Scales `v` to length 1. The zero vector stays zero.
inline Vec2 normalised(Vec2 v) {
    const float size = length(v);
    return size > 0 ? Vec2{v.x / size, v.y / size} : Vec2{};
}

constexpr Vec2 lerp(Vec2 from, Vec2 to, float share) {
    return from + (to - from) * share;
}

/// An angle's cosine and sine, and the reverse. Unlike `std::cos`, `std::sin` and `std::atan2`,
/// they give the same bits on every system.
Vec2 direction_of(float angle);
float angle_of(Vec2 direction);

/// The signed angle of the shortest rotation from `from` to `to`, within ±π.
inline float turn_between(float from, float to) {
    return std::remainder(to - from, 6.2831853F);
}

inline bool is_valid(Vec2 point) {
    return std::abs(point.x) <= max_coordinate && std::abs(point.y) <= max_coordinate;
}

/// An axis-aligned box. Like every shape, it includes its edge.
struct Box {
    Vec2 min;
    Vec2 max;

    static constexpr Box around(Vec2 centre, float reach) {
        return {centre - Vec2{reach, reach}, centre + Vec2{reach, reach}};
    }
    [[nodiscard]] constexpr Vec2 centre() const { return lerp(min, max, 0.5F); }
    [[nodiscard]] constexpr Box grown(float margin) const {
        return {min - Vec2{margin, margin}, max + Vec2{margin, margin}};
    }
    [[nodiscard]] constexpr Box joined(const Box& other) const {
        return {{std::min(min.x, other.min.x), std::min(min.y, other.min.y)},
                {std::max(max.x, other.max.x), std::max(max.y, other.max.y)}};
    }
    /// The point of the box that is nearest to `point`.
    [[nodiscard]] constexpr Vec2 clamp(Vec2 point) const {
        return {std::min(std::max(point.x, min.x), max.x),
                std::min(std::max(point.y, min.y), max.y)};
    }
    [[nodiscard]] constexpr bool contains(const Box& other) const {
        return min.x <= other.min.x && min.y <= other.min.y && other.max.x <= max.x &&
               other.max.y <= max.y;
    }
    [[nodiscard]] constexpr bool contains(Vec2 point) const { return contains({point, point}); }
    [[nodiscard]] constexpr bool overlaps(const Box& other) const {
        return min.x <= other.max.x && other.min.x <= max.x && min.y <= other.max.y &&
               other.min.y <= max.y;
    }
    friend constexpr bool operator==(const Box&, const Box&) = default;
};

struct Circle {
    Vec2 centre;
    float radius = 0;
};

/// A circular sector: the points within `radius` of `apex`, and within `half_angle` (0 to π) of
/// `facing`. `facing` may have any length but 0.
struct Cone {
    Vec2 apex;
    Vec2 facing{1, 0};
    float half_angle = 0;
    float radius = 0;
};

/// A ray of limited length or, with a radius, a circle swept along that ray. `direction` may have
/// any length but 0.
struct Ray {
    Vec2 origin;
    Vec2 direction{1, 0};
    float length = 0;
    float radius = 0;
};

}  // namespace ambit
