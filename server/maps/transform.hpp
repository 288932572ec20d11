#pragma once

#include <cmath>
#include <numbers>

namespace ambit::maps {

/// A point or a size in Tiled's pixels. It is rounded to a float once, when it becomes a wall.
struct Point {
    double x = 0;
    double y = 0;

    friend auto operator<=>(const Point&, const Point&) = default;
    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend Point operator*(Point a, double scale) { return {a.x * scale, a.y * scale}; }
    friend Point operator*(Point a, Point b) { return {a.x * b.x, a.y * b.y}; }
    friend Point operator/(Point a, Point b) { return {a.x / b.x, a.y / b.y}; }
};

/// An affine map, given by where it sends the two axes and the origin.
struct Transform {
    Point x_axis{1, 0};
    Point y_axis{0, 1};
    Point origin;

    static Transform shift(Point by) { return {.origin = by}; }
    static Transform scale(Point by) { return {{by.x, 0}, {0, by.y}}; }
    static Transform swap_axes() { return {{0, 1}, {1, 0}}; }

    /// Clockwise on the screen. Quarter turns are exact, so that an upright wall stays upright.
    static Transform turn(double degrees) {
        const double radians = std::fmod(degrees, 360) * std::numbers::pi / 180;
        Point axis{std::cos(radians), std::sin(radians)};
        if (std::fmod(degrees, 90) == 0) {
            axis = {std::round(axis.x), std::round(axis.y)};
        }
        return {axis, {-axis.y, axis.x}};
    }

    [[nodiscard]] Point operator()(Point point) const { return along(point) + origin; }

    [[nodiscard]] Transform then(const Transform& next) const {
        return {next.along(x_axis), next.along(y_axis), next(origin)};
    }

    [[nodiscard]] Point along(Point direction) const {
        return x_axis * direction.x + y_axis * direction.y;
    }
};

}  // namespace ambit::maps
