#include "server/inspector/map/map_svg.hpp"

#include "server/inspector/number_text.hpp"
#include "server/text/text.hpp"

#include <ostream>
#include <span>

namespace ambit::inspector {
namespace {

constexpr float longer_side_pixels = 1000;

Box all_that_is_drawn(const Map& map) {
    Box box = map.bounds;
    for (const Wall& wall : map.walls) {
        for (const Vec2 point : wall.points) {
            box = box.joined({point, point});
        }
    }
    for (const Vec2 spawn : map.spawns) {
        box = box.joined({spawn, spawn});
    }
    for (const MapObject& object : map.objects) {
        box = box.joined({object.centre, object.centre});
    }
    return box;
}

void draw_shape(std::string_view style, std::span<const Vec2> points, bool closed,
                std::ostream& out) {
    out << (closed ? "<polygon" : "<polyline") << " class=\"" << style << "\" points=\"";
    const char* space = "";
    for (const Vec2 point : points) {
        out << space << number_text(point.x) << ',' << number_text(point.y);
        space = " ";
    }
    out << "\"/>\n";
}

void draw_dot(std::string_view style, Vec2 at, float radius, std::ostream& out) {
    out << "<circle class=\"" << style << "\" cx=\"" << number_text(at.x) << "\" cy=\""
        << number_text(at.y) << "\" r=\"" << number_text(radius) << "\"/>\n";
}

// The label is what a viewer shows when the pointer rests on it.
void draw_object(const MapObject& object, float dot_radius, std::ostream& out) {
    out << "<g><title>";
    for (const char byte :
         text::escaped(std::to_string(object.id) + ' ' + object.class_name + ' ' + object.name)) {
        if (byte == '<' || byte == '>' || byte == '&') {
            out << "&#" << int{byte} << ';';
        } else {
            out << byte;
        }
    }
    out << "</title>\n";
    if (object.outline.empty()) {
        draw_dot("object", object.centre, dot_radius, out);
    } else {
        draw_shape("object", object.outline, object.wall().solid, out);
    }
    out << "</g>\n";
}

}  // namespace

void draw_map(const Map& map, const Probes& probes, std::ostream& out) {
    const Box content = all_that_is_drawn(map);
    const Vec2 extent = content.max - content.min;
    const float pixel = std::max({extent.x, extent.y, 1e-3F}) / longer_side_pixels;
    const Box view = content.grown(10 * pixel);
    const Vec2 size = view.max - view.min;

    out << R"(<svg xmlns="http://www.w3.org/2000/svg" width=")"
        << number_text(std::round(size.x / pixel)) << R"(" height=")"
        << number_text(std::round(size.y / pixel)) << R"(" viewBox=")" << number_text(view.min.x)
        << ' ' << number_text(view.min.y) << ' ' << number_text(size.x) << ' '
        << number_text(size.y) << R"(" stroke-width=")" << number_text(2 * pixel) << "\">\n"
        << R"(<style>
.ground { fill: #f4f1ea; stroke: #b9b2a3 }
.cells { fill: #39424e; shape-rendering: crispEdges }
.shape { fill: #4f7cac }
.line { fill: none; stroke: #4f7cac }
.object { fill: none; stroke: #9b59b6; pointer-events: all }
.spawn { fill: #e0a100 }
.clear { fill: none; stroke: #2e8b57 }
.blocked { fill: none; stroke: #d1453b }
.unreached { fill: none; stroke: #d1453b; opacity: 0.25 }
</style>
)";
    draw_shape("ground", Wall::box(map.bounds).points, true, out);
    const std::size_t first_shape = map.walls.size() - map.shapes;
    for (std::size_t index = 0; index < map.walls.size(); ++index) {
        const Wall& wall = map.walls[index];
        const char* style = index < first_shape ? "cells" : wall.solid ? "shape" : "line";
        draw_shape(style, wall.points, wall.solid, out);
    }
    for (const MapObject& object : map.objects) {
        if (!object.is_wall) {
            draw_object(object, 3 * pixel, out);
        }
    }
    for (const Vec2 spawn : map.spawns) {
        draw_dot("spawn", spawn, 5 * pixel, out);
    }
    for (const RayProbe& ray : probes.rays) {
        const Vec2 stop = ray.from + normalised(ray.to - ray.from) * ray.distance;
        draw_shape(ray.blocked ? "blocked" : "clear", std::array{ray.from, stop}, false, out);
        if (ray.blocked) {
            draw_shape("unreached", std::array{stop, ray.to}, false, out);
        }
    }
    for (const PointProbe& point : probes.points) {
        draw_dot(point.in_wall ? "blocked" : "clear", point.at, 4 * pixel, out);
    }
    out << "</svg>\n";
}

}  // namespace ambit::inspector
