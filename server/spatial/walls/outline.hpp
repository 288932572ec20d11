#pragma once

#include "server/spatial/shapes.hpp"
#include "server/spatial/walls/edge_index.hpp"

#include <ambit/spatial/walls.hpp>

// Exact tests against a wall's outline in the plane. Rays have directions of unit length.

namespace ambit::spatial {

/// Which side of a line a point is on. Edges that share a corner get the same answer for it, and in
/// doubles the differences are exact, so no ray slips between them.
inline double side_of(Vec2 point, Vec2 origin, Vec2 direction) {
    return double{direction.x} * (double{point.y} - origin.y) -
           double{direction.y} * (double{point.x} - origin.x);
}

/// How far along a line an edge crosses it, from how far along and how far aside its ends are.
inline float crossing_between(float near, float far, double first_side, double second_side) {
    return static_cast<float>(near +
                              (double{far} - near) * first_side / (first_side - second_side));
}

inline std::optional<Contact> cast_thin(const Edge& edge, const Ray& ray) {
    const double first = side_of(edge.from, ray.origin, ray.direction);
    const double second = side_of(edge.to, ray.origin, ray.direction);
    if (first * second > 0) {
        return std::nullopt;
    }
    const float near = dot(edge.from - ray.origin, ray.direction);
    const float far = dot(edge.to - ray.origin, ray.direction);
    if (first == second) {
        const float distance = std::max(std::min(near, far), 0.0F);
        const bool met = distance <= std::min(std::max(near, far), ray.length);
        return met ? std::optional(Contact{distance, -ray.direction}) : std::nullopt;
    }
    const float distance = crossing_between(near, far, first, second);
    if (distance < 0 || distance > ray.length) {
        return std::nullopt;
    }
    const Vec2 normal = normalised({edge.from.y - edge.to.y, edge.to.x - edge.from.x});
    return Contact{distance, dot(normal, ray.direction) > 0 ? -normal : normal};
}

/// An edge thickened by a radius, in a frame of its own that starts at `from`.
struct ThickEdge {
    ThickEdge(const Edge& edge, float radius)
        : turn(edge.from == edge.to ? Vec2{1, 0} : normalised(edge.to - edge.from)),
          shape{{{}, {distance(edge.from, edge.to), 0}}, radius} {}

    Vec2 turn;
    RoundedBox shape;
};

inline std::optional<Contact> cast_at(const Edge& edge, const Ray& ray) {
    if (ray.radius == 0) {
        return cast_thin(edge, ray);
    }
    const ThickEdge thick(edge, ray.radius);
    auto contact = thick.shape.cast(unturned(ray.origin - edge.from, thick.turn),
                                    unturned(ray.direction, thick.turn), ray.length);
    if (contact) {
        contact->normal = turned(contact->normal, thick.turn);
    }
    return contact;
}

inline bool encloses(const Wall& wall, Vec2 point) {
    bool inside = false;
    Vec2 from = wall.points.back();
    for (const Vec2 to : wall.points) {
        if ((from.y > point.y) != (to.y > point.y)) {
            inside ^= (side_of(point, from, to - from) > 0) == (to.y > from.y);
        }
        from = to;
    }
    return inside && wall.solid;
}

inline Ray ray_between(Vec2 from, Vec2 to, float radius = 0) {
    return {from, from == to ? Vec2{1, 0} : normalised(to - from), distance(from, to), radius};
}

}  // namespace ambit::spatial
