#pragma once

#include <ambit/spatial/history3.hpp>

#include <map>
#include <numbers>

// A slow model of `History3` that shares no geometry with it. It keeps every tick whole, computes
// in doubles with matrices, and knows a hitbox only by its signed distance, along which it marches.

namespace ambit::model {

struct Point {
    double x = 0;
    double y = 0;
    double z = 0;

    static Point of(Vec3 v) { return {v.x, v.y, v.z}; }

    Point operator+(Point b) const { return {x + b.x, y + b.y, z + b.z}; }
    Point operator-(Point b) const { return {x - b.x, y - b.y, z - b.z}; }
    Point operator*(double scale) const { return {x * scale, y * scale, z * scale}; }
    [[nodiscard]] double dot(Point b) const { return x * b.x + y * b.y + z * b.z; }
    [[nodiscard]] double size() const { return std::sqrt(dot(*this)); }
    [[nodiscard]] Point unit() const { return *this * (1 / size()); }
    [[nodiscard]] double angle_to(Point b) const {
        return std::acos(std::clamp(unit().dot(b.unit()), -1.0, 1.0));
    }
};

struct Frame {
    Point origin;
    Point x;
    Point y;
    Point z;

    static Frame between(const Pose3& from, const Pose3& to, double share) {
        const Point u{from.rotation.x, from.rotation.y, from.rotation.z};
        const Point v{to.rotation.x, to.rotation.y, to.rotation.z};
        const double uw = from.rotation.w;
        const double vw = to.rotation.w;
        const double u_size = std::hypot(u.size(), uw);
        const double v_size = std::hypot(v.size(), vw);
        const double cosine = (u.dot(v) + uw * vw) / (u_size * v_size);
        const double angle = std::acos(std::min(std::abs(cosine), 1 - 1e-12));
        const double a = std::sin((1 - share) * angle) / std::sin(angle) / u_size;
        const double b = std::copysign(std::sin(share * angle) / std::sin(angle), cosine) / v_size;
        const auto [i, j, k] = u * a + v * b;
        const double w = uw * a + vw * b;
        return {Point::of(from.position) * (1 - share) + Point::of(to.position) * share,
                {1 - 2 * (j * j + k * k), 2 * (i * j + k * w), 2 * (i * k - j * w)},
                {2 * (i * j - k * w), 1 - 2 * (i * i + k * k), 2 * (j * k + i * w)},
                {2 * (i * k + j * w), 2 * (j * k - i * w), 1 - 2 * (i * i + j * j)}};
    }

    [[nodiscard]] Point turn(Point v) const { return x * v.x + y * v.y + z * v.z; }
    [[nodiscard]] Frame carry(const Frame& local) const {
        return {origin + turn(local.origin), turn(local.x), turn(local.y), turn(local.z)};
    }
};

/// A hitbox in the world.
struct Solid {
    /// A query that goes this deep must hit, and one that stays this far off must miss.
    static constexpr double margin = 2e-4;

    Frame frame;
    Point half_size;
    double radius = 0;

    /// Negative inside.
    [[nodiscard]] double distance_to(Point point) const {
        const Point offset = point - frame.origin;
        const double x = std::abs(offset.dot(frame.x)) - half_size.x;
        const double y = std::abs(offset.dot(frame.y)) - half_size.y;
        const double z = std::abs(offset.dot(frame.z)) - half_size.z;
        const Point outside{std::max(x, 0.0), std::max(y, 0.0), std::max(z, 0.0)};
        return outside.size() + std::min(std::max({x, y, z}), 0.0) - radius;
    }

    [[nodiscard]] Point normal_at(Point point) const {
        const auto slope = [&](Point step) {
            return distance_to(point + step) - distance_to(point - step);
        };
        return Point{slope({1e-6, 0, 0}), slope({0, 1e-6, 0}), slope({0, 0, 1e-6})}.unit();
    }

    /// How far a sphere goes until it is `margin` deep, or infinity.
    [[nodiscard]] double march(Point from, Point direction, double length, double sphere) const {
        double last_gap = HUGE_VAL;
        for (double along = 0; along <= length;) {
            const double gap = distance_to(from + direction * along) - sphere + margin;
            if (gap <= margin / 10) {
                return along;
            }
            if (gap >= last_gap) {
                break;
            }
            last_gap = gap;
            along += gap;
        }
        return HUGE_VAL;
    }

    /// No less than the distance at which the query must hit.
    [[nodiscard]] double clear_hit(const Ray3& ray) const {
        return march(Point::of(ray.origin), Point::of(ray.direction).unit(), ray.length,
                     ray.radius);
    }

    /// It marches straight at the solid if the angle allows, and otherwise along the cone's
    /// surface.
    [[nodiscard]] double clear_hit(const Cone3& cone) const {
        constexpr int rays = 240;
        const Point apex = Point::of(cone.apex);
        const Point axis = Point::of(cone.facing).unit();
        const Point straight = normal_at(apex) * -1;
        const double nearest = march(apex, straight, cone.radius, 0);
        if (nearest == 0 || nearest == HUGE_VAL || straight.angle_to(axis) <= cone.half_angle) {
            return nearest;
        }
        const Point u = (straight - axis * straight.dot(axis)).unit();
        const Point v{axis.y * u.z - axis.z * u.y, axis.z * u.x - axis.x * u.z,
                      axis.x * u.y - axis.y * u.x};
        const double half_angle = cone.half_angle;
        double best = HUGE_VAL;
        for (int ray = 0; ray < rays; ++ray) {
            const double around = 2 * std::numbers::pi * ray / rays;
            const Point side = u * std::cos(around) + v * std::sin(around);
            const Point edge = axis * std::cos(half_angle) + side * std::sin(half_angle);
            best = std::min(best, march(apex, edge, cone.radius, 0));
        }
        return best;
    }
};

/// A body in one tick.
struct Kept {
    Body body;
    Pose3 pose;
    std::vector<Hitbox3> hitboxes;
    /// Each is a new number whenever, in turn: the body is added; it is also teleported; its shape
    /// also changes.
    int life = 0;
    int path = 0;
    int outfit = 0;

    /// `next` is the same entity in the next tick, or this one again if there is none.
    [[nodiscard]] std::vector<Solid> solids(const Kept& next, double share) const {
        const Frame frame = Frame::between(pose, next.path == path ? next.pose : pose, share);
        std::vector<Solid> all;
        for (const Hitbox3& box : hitboxes) {
            const Pose3& to = next.outfit == outfit ? next.hitboxes[all.size()].pose : box.pose;
            all.push_back({frame.carry(Frame::between(box.pose, to, share)),
                           Point::of(box.half_size), box.radius});
        }
        return all;
    }
};

using Bodies = std::map<EntityId, Kept>;

}  // namespace ambit::model
