#pragma once

#include "server/spatial/shapes.hpp"
#include "server/spatial/tree/chunk.hpp"

#include <ambit/spatial/geometry3.hpp>

// Checks of the caller's shapes with height, and the exact tests of a query against one hitbox.

namespace ambit::spatial {

Status check(const Sphere& sphere);
Status check(const Cone3& cone);
Status check(const Ray3& ray);

inline Vec3 lowest(Vec3 a, Vec3 b) {
    return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}

inline Vec3 highest(Vec3 a, Vec3 b) {
    return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)};
}

/// An axis-aligned box, which is empty by default.
struct Box3 {
    Vec3 min{infinity, infinity, infinity};
    Vec3 max{-infinity, -infinity, -infinity};

    static Box3 around(Vec3 centre, float reach) { return Box3{centre, centre}.grown(reach); }

    [[nodiscard]] Box3 grown(float margin) const {
        return {min - Vec3{margin, margin, margin}, max + Vec3{margin, margin, margin}};
    }
    [[nodiscard]] Box3 joined(const Box3& other) const {
        return {lowest(min, other.min), highest(max, other.max)};
    }
    /// The point of the box that is nearest to `point`.
    [[nodiscard]] Vec3 clamp(Vec3 point) const { return lowest(highest(point, min), max); }

    friend bool operator==(const Box3&, const Box3&) = default;
};

/// Where a query first reaches a shape.
struct Contact3 {
    float distance = 0;
    Vec3 point;
    /// Out of the shape; zero if the query starts in its core.
    Vec3 normal;
};

/// A box around the origin, grown by a radius: a sphere, a capsule or a plain box. Queries are in
/// its frame, with directions of unit length.
struct RoundedBox3 {
    Vec3 half_size;
    float radius = 0;

    /// From the nearest point of the box that was grown, its core, to `point`.
    [[nodiscard]] Vec3 offset_to(Vec3 point) const {
        return point - Box3{-half_size, half_size}.clamp(point);
    }
    [[nodiscard]] Contact3 nearest_to(Vec3 point) const;
    [[nodiscard]] std::optional<Contact3> first_contact(const Ray3& ray) const;
    /// The part of it that is in the cone and nearest to the apex.
    [[nodiscard]] std::optional<Contact3> first_contact(const Cone3& cone) const;
};

}  // namespace ambit::spatial
