#pragma once

#include <ambit/spatial/geometry.hpp>

// Geometry with height. Up is +z, and x and y are those of the plane.

namespace ambit {

/// Its functions are found only through their arguments, and it cannot be made from two numbers, so
/// `{0, 0}` always means a `Vec2`.
struct Vec3 {
    float x = 0;
    float y = 0;
    float z = 0;

    constexpr Vec3() = default;
    constexpr Vec3(float at_x, float at_y, float at_z) : x(at_x), y(at_y), z(at_z) {}
    constexpr Vec3(Vec2 plane, float height) : x(plane.x), y(plane.y), z(height) {}

    /// The unit vector that `heading` turns from +x towards +y, and `pitch` raises towards +z.
    static Vec3 towards(float heading, float pitch) {
        const auto [level, rise] = direction_of(pitch);
        return {direction_of(heading) * level, rise};
    }

    [[nodiscard]] constexpr Vec2 xy() const { return {x, y}; }
    [[nodiscard]] float heading() const { return angle_of(xy()); }
    [[nodiscard]] float pitch() const { return angle_of({length(xy()), z}); }

    friend constexpr bool operator==(Vec3, Vec3) = default;
    friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.xy() + b.xy(), a.z + b.z}; }
    friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.xy() - b.xy(), a.z - b.z}; }
    friend constexpr Vec3 operator-(Vec3 a) { return {-a.xy(), -a.z}; }
    friend constexpr Vec3 operator*(Vec3 a, float scale) { return {a.xy() * scale, a.z * scale}; }

    friend constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
    friend constexpr Vec3 cross(Vec3 a, Vec3 b) {
        return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    }
    friend float length(Vec3 v) { return std::sqrt(dot(v, v)); }
    friend float distance(Vec3 a, Vec3 b) { return length(a - b); }
    /// The zero vector stays zero.
    friend Vec3 normalised(Vec3 v) {
        const float size = length(v);
        return size > 0 ? Vec3{v.x / size, v.y / size, v.z / size} : Vec3{};
    }
    friend constexpr Vec3 lerp(Vec3 from, Vec3 to, float share) {
        return from + (to - from) * share;
    }
    friend bool is_valid(Vec3 point) {
        return is_valid(point.xy()) && std::abs(point.z) <= max_coordinate;
    }
};

/// A rotation as three turns, in radians. A body that faces +x is rolled about that axis, from +y
/// towards +z; then its nose is raised by `pitch`; then it is turned about z by `heading`.
struct Angles {
    float heading = 0;
    float pitch = 0;
    float roll = 0;
};

/// A rotation as a quaternion of length 1, in the order that most engines store it.
struct Quat {
    float x = 0;
    float y = 0;
    float z = 0;
    float w = 1;

    /// Turns y towards z about +x, z towards x about +y, and x towards y about +z.
    static Quat about(Vec3 axis, float angle) {
        const auto [cosine, sine] = direction_of(angle / 2);
        const Vec3 part = normalised(axis) * sine;
        return {part.x, part.y, part.z, cosine};
    }
    static Quat of(const Angles& angles) {
        return about({0, 0, 1}, angles.heading) * about({0, 1, 0}, -angles.pitch) *
               about({1, 0, 0}, angles.roll);
    }
    /// The pitch is within ±π/2. With the nose straight up or down, the heading and the roll turn
    /// about the same axis, and only their joint effect means anything.
    [[nodiscard]] Angles angles() const {
        const Vec3 forward = *this * Vec3{1, 0, 0};
        const Angles aim{forward.heading(), forward.pitch()};
        const Vec3 side = (of(aim).inverse() * *this) * Vec3{0, 1, 0};
        return {aim.heading, aim.pitch, angle_of({side.y, side.z})};
    }

    [[nodiscard]] constexpr Quat inverse() const { return {-x, -y, -z, w}; }

    friend constexpr bool operator==(const Quat&, const Quat&) = default;
    /// The rotation `b`, and then `a`.
    friend constexpr Quat operator*(const Quat& a, const Quat& b) {
        const Vec3 u{a.x, a.y, a.z};
        const Vec3 v{b.x, b.y, b.z};
        const Vec3 part = v * a.w + u * b.w + cross(u, v);
        return {part.x, part.y, part.z, a.w * b.w - dot(u, v)};
    }
    friend constexpr Vec3 operator*(const Quat& rotation, Vec3 v) {
        const Vec3 u{rotation.x, rotation.y, rotation.z};
        const Vec3 twice = cross(u, v) * 2;
        return v + twice * rotation.w + cross(u, twice);
    }
    friend constexpr float dot(const Quat& a, const Quat& b) {
        return (a.x * b.x + a.y * b.y) + (a.z * b.z + a.w * b.w);
    }
    /// Whether its length is within 1% of 1, as it is after an engine's blending or packing.
    friend bool is_valid(const Quat& rotation) {
        return std::abs(dot(rotation, rotation) - 1) <= 0.02F;
    }
    /// Scales it to length 1. One that is within rounding of that is returned as it is, so a second
    /// call changes nothing. It must not be zero.
    friend Quat normalised(const Quat& q) {
        if (std::abs(dot(q, q) - 1) <= 1e-6F) {
            return q;
        }
        const float size = std::sqrt(dot(q, q));
        return {q.x / size, q.y / size, q.z / size, q.w / size};
    }
    /// Turns from one rotation to the other at a steady rate, the shorter way round. `share` is
    /// from 0 to 1.
    friend Quat slerp(const Quat& from, const Quat& to, float share) {
        if (from == to) {
            return from;
        }
        // The weights are sin(share × angle) / sin(angle), summed as a series in cos(angle) - 1. A
        // tick's turn needs two or three terms, and the result does not depend on a maths library.
        const float cosine = dot(from, to);
        const float rest = 1 - share;
        float a = rest;
        float b = share;
        float term_a = a;
        float term_b = b;
        for (int term = 1; term <= 24 && term_a + term_b > 1e-7F; ++term) {
            const auto n = static_cast<float>(term);
            const float scale = (1 - std::abs(cosine)) / (n * (2 * n + 1));
            term_a *= (n * n - rest * rest) * scale;
            term_b *= (n * n - share * share) * scale;
            a += term_a;
            b += term_b;
        }
        b = std::copysign(b, cosine);
        return {from.x * a + to.x * b, from.y * a + to.y * b, from.z * a + to.z * b,
                from.w * a + to.w * b};
    }
};

struct Pose3 {
    Vec3 position;
    Quat rotation;

    /// The world pose of something that has the pose `local` in this one's coordinates, where +x is
    /// forward; and the reverse.
    [[nodiscard]] constexpr Pose3 to_world(const Pose3& local) const {
        return {position + rotation * local.position, rotation * local.rotation};
    }
    [[nodiscard]] constexpr Pose3 to_local(const Pose3& world) const {
        return {rotation.inverse() * (world.position - position),
                rotation.inverse() * world.rotation};
    }

    friend constexpr bool operator==(const Pose3&, const Pose3&) = default;
};

struct Sphere {
    Vec3 centre;
    float radius = 0;
};

/// The points within `radius` of `apex`, and within `half_angle` (0 to π) of `facing`. `facing` may
/// have any length but 0.
struct Cone3 {
    Vec3 apex;
    Vec3 facing{1, 0, 0};
    float half_angle = 0;
    float radius = 0;
};

/// A ray of limited length or, with a radius, a sphere swept along that ray. `direction` may have
/// any length but 0.
struct Ray3 {
    Vec3 origin;
    Vec3 direction{1, 0, 0};
    float length = 0;
    float radius = 0;
};

/// An upright body, as walls see it.
struct Cylinder {
    /// The centre of its underside.
    Vec3 feet;
    float radius = 0;
    float height = 0;
};

}  // namespace ambit
