#pragma once

#include <ambit/spatial/walls.hpp>

#include "tests/support/dice.hpp"

#include <array>

// Walls with height for tests, and a slow model of them that shares no code with the library.

namespace ambit::test {

inline constexpr float endless = std::numeric_limits<float>::infinity();
inline constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

inline Wall block(const Box& box, float base, float top) {
    return {.points = Wall::box(box).points, .base = base, .top = top};
}

/// Each wall's id is its index.
inline Walls walls_of(const std::vector<Wall>& list) {
    Walls walls;
    for (const Wall& wall : list) {
        require(walls.add(walls.size(), wall));
    }
    return walls;
}

/// Boxes, round towers, concave floors and fences, within about 20 m of the origin and 10 m high.
inline std::vector<Wall> scattered_prisms(Dice& dice, int count) {
    std::vector<Wall> list;
    for (int i = 0; i < count; ++i) {
        const Vec2 at = dice.point(18);
        const Vec2 size{dice.between(0.3F, 9), dice.between(0.3F, 9)};
        const std::array shapes{
            Wall::box({at, at + size}), Wall::ellipse(at, size * 0.3F, 1),
            Wall{{at, at + Vec2{size.x, 1}, at + size * 0.3F, at + Vec2{-1, size.y}}},
            Wall{{at, at + dice.point(12), at + dice.point(12)}, false}};
        Wall& wall = list.emplace_back(shapes[i % 4]);
        const float height = dice.chance(0.3F) ? dice.between(0.1F, 0.8F) : dice.between(1, 10);
        wall.base = dice.chance(0.6F) ? -endless : dice.between(0, 5);
        wall.top = dice.chance(0.1F) ? endless : std::max(wall.base, 0.0F) + height;
    }
    return list;
}

/// The distance in the plane from a point to a wall; 0 inside a solid one.
inline double flat_gap_to(const Wall& wall, double x, double y) {
    double nearest = endless;
    double winding = 0;
    for (std::size_t i = wall.solid ? 0 : 1; i < wall.points.size(); ++i) {
        const Vec2 from = wall.points[(i == 0 ? wall.points.size() : i) - 1];
        const double ax = from.x - x;
        const double ay = from.y - y;
        const double dx = double{wall.points[i].x} - from.x;
        const double dy = double{wall.points[i].y} - from.y;
        const double share = std::clamp(-(ax * dx + ay * dy) / (dx * dx + dy * dy), 0.0, 1.0);
        nearest = std::min(nearest, std::hypot(ax + dx * share, ay + dy * share));
        winding += std::atan2(ax * dy - ay * dx, ax * (ax + dx) + ay * (ay + dy));
    }
    return wall.solid && std::abs(winding) > 3 ? 0 : nearest;
}

inline double gap_to(const Wall& wall, double x, double y, double z) {
    return std::hypot(flat_gap_to(wall, x, y), std::max({wall.base - z, z - wall.top, 0.0}));
}

inline double gap_to(const Wall& wall, Vec3 point) {
    return gap_to(wall, point.x, point.y, point.z);
}

/// How far a point goes along a ray before it is within `reach` of a wall. It creeps up on each
/// wall by the distance between them, which cannot overshoot.
inline std::optional<double> creep(const std::vector<Wall>& list, const Ray3& ray, double reach) {
    const Vec3 unit = normalised(ray.direction);
    std::optional<double> first;
    for (const Wall& wall : list) {
        for (double gone = 0; gone <= first.value_or(ray.length);) {
            const double gap = gap_to(wall, ray.origin.x + unit.x * gone,
                                      ray.origin.y + unit.y * gone, ray.origin.z + unit.z * gone);
            if (gap <= reach + 1e-7) {
                first = gone;
                break;
            }
            gone += gap - reach;
        }
    }
    return first;
}

}  // namespace ambit::test
