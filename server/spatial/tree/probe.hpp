#pragma once

#include "server/spatial/shapes.hpp"
#include "server/spatial/tree/chunk.hpp"

namespace ambit::spatial {

/// A cheap stand-in for a query's shape, which may accept too much but never too little: a box,
/// cut down for a ray to the strip around its line.
struct Probe {
    Box box;
    Layers mask = all_layers;
    Vec2 origin;
    Vec2 direction;
    float half_width = 0;

    static Probe around(Vec2 centre, float radius, Layers mask = all_layers) {
        return {widened({centre, centre}, radius), mask};
    }

    /// The ray's direction must be of unit length.
    static Probe along(const Ray& ray, Layers mask = all_layers) {
        const Vec2 end = ray.origin + ray.direction * ray.length;
        const Box box = widened(Entry{ray.origin, end}.bounds(), ray.radius);
        return {box, mask, ray.origin, ray.direction, ray.radius + 4 * rounding_slack(box)};
    }

    /// The scalar twin of the kernel `touched_entries`.
    [[nodiscard]] bool touches(const Box& other) const {
        const Vec2 low{std::max(other.min.x, box.min.x), std::max(other.min.y, box.min.y)};
        const Vec2 high{std::min(other.max.x, box.max.x), std::min(other.max.y, box.max.y)};
        const Vec2 size = high - low;
        const float aside = std::abs(cross(direction, (low - origin) + (high - origin)));
        const float reach = std::abs(direction.x) * size.y + std::abs(direction.y) * size.x;
        return std::min(std::min(size.x, size.y), reach + 2 * half_width - aside) >= 0;
    }

    /// No more than how far along the ray it first touches a box, which it must touch.
    [[nodiscard]] float distance_to(const Box& other) const {
        const Vec2 corner{
            direction.x > 0 ? std::max(other.min.x, box.min.x) : std::min(other.max.x, box.max.x),
            direction.y > 0 ? std::max(other.min.y, box.min.y) : std::min(other.max.y, box.max.y)};
        return dot(corner - origin, direction) - half_width;
    }
};

}  // namespace ambit::spatial
