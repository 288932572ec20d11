#include "server/maps/objects/object.hpp"

#include "server/maps/format/document.hpp"
#include "server/text/text.hpp"

#include <ambit/spatial/walls.hpp>

#include <algorithm>
#include <array>

namespace ambit::maps {
namespace {

using Shape = MapShape;

constexpr std::array<std::pair<const char*, Shape>, 6> shape_elements{{
    {"ellipse", Shape::ellipse},
    {"capsule", Shape::capsule},
    {"polygon", Shape::polygon},
    {"polyline", Shape::polyline},
    {"point", Shape::point},
    {"text", Shape::text},
}};

std::vector<Point> read_points(std::string_view text) {
    std::vector<Point> points;
    for (text = text::trimmed(text); !text.empty();) {
        const std::string_view pair = text.substr(0, text.find(' '));
        const std::size_t comma = pair.find(',');
        const std::optional<double> x = text::to_number(pair.substr(0, comma));
        const std::optional<double> y = text::to_number(pair.substr(comma + 1));
        if (comma == std::string_view::npos || !x || !y) {
            throw std::invalid_argument("the point " + text::cited(pair) +
                                        " is not two numbers, x,y");
        }
        points.push_back({*x, *y});
        text = text::trimmed(text.substr(pair.size()));
    }
    return points;
}

// A capsule is a circle whose halves are pulled apart.
std::vector<Point> rounded(const Object& object, double metres_per_unit) {
    const Point half{std::abs(object.size.x) / 2, std::abs(object.size.y) / 2};
    const double least = std::min(half.x, half.y);
    const Point radii = object.shape == Shape::capsule ? Point{least, least} : half;
    const Point metres = radii * metres_per_unit;
    if (!(metres.x <= max_coordinate && metres.y <= max_coordinate)) {
        throw std::invalid_argument("the shape is larger than any world can be");
    }
    const Vec2 half_size{static_cast<float>(metres.x), static_cast<float>(metres.y)};
    const Point centre = object.size * 0.5;
    if (half_size.x == 0 || half_size.y == 0) {
        return {centre - half, centre + half};
    }
    std::vector<Point> points;
    for (const Vec2 point : Wall::ellipse({}, half_size).points) {
        const Point side{point.x < 0 ? -1.0 : 1.0, point.y < 0 ? -1.0 : 1.0};
        const Point on_curve = Point{point.x, point.y} * (1 / metres_per_unit);
        points.push_back(centre + on_curve + (half - radii) * side);
    }
    return points;
}

}  // namespace

bool Object::has_no_size() const {
    if (shape == Shape::polygon || shape == Shape::polyline) {
        return std::ranges::adjacent_find(*points, std::not_equal_to()) == points->end();
    }
    return size == Point{};
}

Object read_object(pugi::xml_node node, Object object) {
    object.position = {number(node, "x", 0), number(node, "y", 0)};
    object.size = {number(node, "width", object.size.x), number(node, "height", object.size.y)};
    object.degrees = number(node, "rotation", object.degrees);
    // Unlike the numbers above, a null gid makes sense: the object has no tile.
    if (node.attribute("gid")) {
        object.gid = static_cast<Gid>(whole(node, "gid", 0, UINT32_MAX));
    }
    for (const auto& [name, shape] : shape_elements) {
        if (const pugi::xml_node element = node.child(name)) {
            object.shape = shape;
            object.points = std::make_shared<const std::vector<Point>>(
                read_points(element.attribute("points").value()));
        }
    }
    return object;
}

Outline outline_of(const Object& object, const Transform& frame, double metres_per_pixel) {
    const Point size = object.size;
    Outline outline;
    switch (object.shape) {
    case Shape::tile:
    case Shape::rectangle:
        if (size.x == 0 || size.y == 0) {
            outline.points = {{}, size};
        } else {
            outline.points = {{}, {size.x, 0}, size, {0, size.y}};
        }
        break;
    case Shape::ellipse:
    case Shape::capsule: {
        const double stretch = std::max(std::hypot(frame.x_axis.x, frame.x_axis.y),
                                        std::hypot(frame.y_axis.x, frame.y_axis.y));
        outline.points = rounded(object, stretch * metres_per_pixel);
        break;
    }
    case Shape::polygon:
    case Shape::polyline:
        outline.points = *object.points;
        outline.closed = object.shape == Shape::polygon;
        break;
    case Shape::point:
    case Shape::text:
        break;
    }
    const Transform place = object.placement().then(frame);
    for (Point& point : outline.points) {
        point = place(point);
    }
    return outline;
}

std::pair<Point, Point> extent_of(const Outline& outline, const Transform& frame) {
    Point min = frame(outline.points.front());
    Point max = min;
    for (const Point corner : outline.points) {
        const Point point = frame(corner);
        min = {std::min(min.x, point.x), std::min(min.y, point.y)};
        max = {std::max(max.x, point.x), std::max(max.y, point.y)};
    }
    return {min, max};
}

}  // namespace ambit::maps
