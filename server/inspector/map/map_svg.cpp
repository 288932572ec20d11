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
        draw_shape("object", object.outline,
                   object.shape != MapShape::polyline && object.outline.size() > 2, out);
    }
    out << "</g>\n";
}

/// Darker the higher its top. One with a base above the ground lets what is under it show through.
void draw_with_height(const Wall& wall, float highest, std::ostream& out) {
    const float share =
        wall.top >= highest ? 1 : std::max(wall.top, 0.0F) / std::max(highest, 1e-3F);
    out << "<g color=\"hsl(211,37%," << std::lround(80 - 55 * share) << "%)\""
        << (wall.base > 0 ? R"( fill-opacity="0.6")" : "") << "><title>";
    if (std::isfinite(wall.base)) {
        out << "from " << number_text(wall.base) << " m ";
    }
    out << (std::isfinite(wall.top) ? "up to " + number_text(wall.top) + " m" : "up")
        << "</title>\n";
    draw_shape(wall.solid ? "prism" : "fence", wall.points, wall.solid, out);
    out << "</g>\n";
}

/// As seen from above: the lowest top first.
void draw_walls(const Map& map, std::ostream& out) {
    std::vector<const Wall*> walls;
    float highest = 0;
    for (const Wall& wall : map.walls) {
        walls.push_back(&wall);
        highest = std::isfinite(wall.top) ? std::max(highest, wall.top) : highest;
    }
    std::ranges::sort(
        walls, {}, [&](const Wall* wall) { return std::pair(wall->top, wall - map.walls.data()); });
    const Wall* const first_shape = map.walls.data() + (map.walls.size() - map.shapes);
    for (const Wall* wall : walls) {
        if (wall->has_height()) {
            draw_with_height(*wall, highest, out);
        } else {
            const char* style = wall < first_shape ? "cells" : wall->solid ? "shape" : "line";
            draw_shape(style, wall->points, wall->solid, out);
        }
    }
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
.prism { fill: currentColor }
.fence { fill: none; stroke: currentColor }
.object { fill: none; stroke: #9b59b6; pointer-events: all }
.spawn { fill: #e0a100 }
.clear { fill: none; stroke: #2e8b57 }
.blocked { fill: none; stroke: #d1453b }
.unreached { fill: none; stroke: #d1453b; opacity: 0.25 }
</style>
)";
    draw_shape("ground", Wall::box(map.bounds).points, true, out);
    draw_walls(map, out);
    for (const MapObject& object : map.objects) {
        if (!object.is_wall) {
            draw_object(object, 3 * pixel, out);
        }
    }
    for (const Vec2 spawn : map.spawns) {
        draw_dot("spawn", spawn, 5 * pixel, out);
    }
    for (const RayProbe& ray : probes.rays) {
        const Vec2 stop = (ray.from + normalised(ray.to - ray.from) * ray.distance).xy();
        draw_shape(ray.blocked ? "blocked" : "clear", std::array{ray.from.xy(), stop}, false, out);
        if (ray.blocked) {
            draw_shape("unreached", std::array{stop, ray.to.xy()}, false, out);
        }
    }
    for (const PointProbe& point : probes.points) {
        draw_dot(point.in_wall ? "blocked" : "clear", point.at.xy(), 4 * pixel, out);
    }
    out << "</svg>\n";
}

}  // namespace ambit::inspector
