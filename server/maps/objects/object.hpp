#pragma once

#include "server/maps/format/tile_data.hpp"
#include "server/maps/transform.hpp"

#include <ambit/maps/map_object.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace ambit::maps {

/// The shape of an object in a layer or a template, or one of a tile's collision shapes.
struct Object {
    /// Never `tile`: a tile object has a `gid`.
    MapShape shape = MapShape::rectangle;
    Point position;
    Point size;
    double degrees = 0;
    /// Of a polygon or a polyline, from `position`. A template's instances share them.
    std::shared_ptr<const std::vector<Point>> points;
    Gid gid = 0;

    /// Whether it is no more than a point.
    [[nodiscard]] bool has_no_size() const;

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

/// The least and the greatest corner of the box around an outline, after `frame`. The outline must
/// have a point.
[[nodiscard]] std::pair<Point, Point> extent_of(const Outline& outline,
                                                const Transform& frame = {});

}  // namespace ambit::maps
