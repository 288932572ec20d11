#pragma once

#include "server/maps/tile_data.hpp"
#include "server/maps/transform.hpp"

#include <memory>
#include <optional>
#include <vector>

namespace ambit::maps {

/// What an object's class makes of it. `unset` leaves that to its template or its tile.
enum class Role : std::uint8_t { unset, other, wall, spawn };

[[nodiscard]] Role role_of(pugi::xml_node node);

/// An object of a layer or a template, or one of a tile's collision shapes.
struct Object {
    enum class Shape : std::uint8_t { rectangle, ellipse, capsule, polygon, polyline, point, text };

    Shape shape = Shape::rectangle;
    Point position;
    Point size;
    double degrees = 0;
    /// Of a polygon or a polyline, from `position`. A template's instances share them.
    std::shared_ptr<const std::vector<Point>> points;
    Gid gid = 0;
    Role role = Role::unset;
    std::optional<bool> collides;

    /// From the object's own frame to its layer's.
    [[nodiscard]] Transform placement() const {
        return Transform::turn(degrees).then(Transform::shift(position));
    }
};

/// Reads an object. What the node leaves out stays as in `object`, which is its template.
[[nodiscard]] Object read_object(pugi::xml_node node, Object object = {});

struct Outline {
    std::vector<Point> points;
    bool closed = true;
};

/// The edge of an object's shape after `frame`, which starts from its layer. A point or a text has
/// none. `metres_per_pixel` decides how finely curves are cut.
[[nodiscard]] Outline outline_of(const Object& object, const Transform& frame,
                                 double metres_per_pixel);

}  // namespace ambit::maps
