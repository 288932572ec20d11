#include "server/spatial/walls/sight_lines.hpp"

#include <span>
#include <utility>

namespace ambit::spatial {
namespace {

/// Beyond this many edges in a row the answer is "not blocked", which is always safe.
constexpr int max_depth = 24;

/// A part of the square with less than this share of its area is a seam between touching walls.
constexpr double seam_share = 4e-6;

}  // namespace

/// A convex set of lines. A corner's x is the line's height over the first centre, and its y the
/// height over the second.
struct SightLines::Part {
    std::array<Point, 4 + 2 * max_depth + 2> corners;
    std::size_t count = 0;

    static double height_over(Point line, Point point) {
        return line.x + (line.y - line.x) * point.x - point.y;
    }

    /// The lines that pass on one side of a point: above it for 1, below for -1.
    [[nodiscard]] Part passing(Point point, double side) const {
        Part kept;
        for (std::size_t i = 0; i < count && kept.count + 2 <= corners.size(); ++i) {
            const Point from = corners[i];
            const Point to = corners[i + 1 == count ? 0 : i + 1];
            const double start = side * height_over(from, point);
            const double end = side * height_over(to, point);
            if (start > 0) {
                kept.corners[kept.count++] = from;
            }
            if ((start > 0) != (end > 0)) {
                const double share = start / (start - end);
                kept.corners[kept.count++] = {from.x + (to.x - from.x) * share,
                                              from.y + (to.y - from.y) * share};
            }
        }
        return kept;
    }
};

SightLines::SightLines(Vec2 from, Vec2 to, float margin) : origin_(from), margin_(margin) {
    const Point offset{double{to.x} - from.x, double{to.y} - from.y};
    length_ = std::sqrt(offset.x * offset.x + offset.y * offset.y);
    axis_ = {offset.x / length_, offset.y / length_};
    if (are_far_enough_apart()) {
        blockers_.reserve(256);
        half_width_ = margin_ * length_ / std::sqrt(length_ * length_ - 4 * margin_ * margin_);
    }
}

SightLines::Point SightLines::in_frame(Vec2 point) const {
    const double x = double{point.x} - origin_.x;
    const double y = double{point.y} - origin_.y;
    return {x * axis_.x + y * axis_.y, y * axis_.x - x * axis_.y};
}

SightLines::Cover SightLines::cover_of(Vec2 first, Vec2 second) const {
    const Point a = in_frame(first);
    const Point b = in_frame(second);
    if (a.y * b.y > 0 || a.y == b.y) {
        return Cover::none;
    }
    const double crossing = a.x + (b.x - a.x) * a.y / (a.y - b.y);
    if (crossing <= 0 || crossing >= length_) {
        return Cover::none;
    }
    const auto is_clear_of_both = [&](Point end) {
        const double beyond = std::max({-end.x, end.x - length_, 0.0});
        return beyond * beyond + end.y * end.y >= margin_ * margin_;
    };
    return is_clear_of_both(a) && is_clear_of_both(b) ? Cover::all : Cover::centre;
}

inline bool SightLines::is_in_corridor(Point first, Point second) const {
    const Point half{(second.x - first.x) / 2, (second.y - first.y) / 2};
    const Point middle{first.x + half.x - length_ / 2, first.y + half.y};
    const double half_length = length_ / 2 + half_width_;
    const double beyond = std::abs(middle.x) - std::abs(half.x) - half_length;
    const double aside = std::abs(middle.y) - std::abs(half.y) - half_width_;
    const double askew = std::abs(half.x * middle.y - half.y * middle.x) -
                         half_length * std::abs(half.y) - half_width_ * std::abs(half.x);
    return std::max(std::max(beyond, aside), askew) <= 0;
}

/// Whether the edge's line parts the centres, and neither body can get round an end to its far
/// side.
bool SightLines::cannot_be_passed(Point first, Point second) const {
    const Point along{second.x - first.x, second.y - first.y};
    const double size_squared = along.x * along.x + along.y * along.y;
    const auto side_of = [&](double x) { return along.x * -first.y - along.y * (x - first.x); };
    const auto confines = [&](double x) {
        const double half_chord_squared =
            margin_ * margin_ * size_squared - side_of(x) * side_of(x);
        const double foot = along.x * (x - first.x) - along.y * first.y;
        const double room = std::min(foot, size_squared - foot);
        return half_chord_squared < 0 || (room > 0 && room * room > half_chord_squared);
    };
    return side_of(0) * side_of(length_) < 0 && confines(0) && confines(length_);
}

void SightLines::add_edge(Vec2 first, Vec2 second) {
    Point a = in_frame(first);
    Point b = in_frame(second);
    if (!is_in_corridor(a, b)) {
        return;
    }
    // Otherwise only the part that lies between the discs is sure to be between the bodies.
    const double start = margin_;
    const double end = length_ - margin_;
    if (std::max(start - std::min(a.x, b.x), std::max(a.x, b.x) - end) > 0 &&
        !cannot_be_passed(a, b)) {
        if (a.x > b.x) {
            std::swap(a, b);
        }
        if (b.x <= start || a.x >= end) {
            return;
        }
        const auto at = [from = a, to = b](double x) {
            return Point{x, from.y + (to.y - from.y) * (x - from.x) / (to.x - from.x)};
        };
        a = a.x < start ? at(start) : a;
        b = b.x > end ? at(end) : b;
    }
    const double scale = 1 / length_;
    blockers_.push_back({{a.x * scale, a.y}, {b.x * scale, b.y}});
}

bool SightLines::is_spanned_by_corner() const {
    // Among more edges, the search could run out of depth and say otherwise.
    if (blockers_.size() >= max_depth) {
        return false;
    }
    // 1 for a point that every line passes under, -1 for one that they all pass over, and else 0.
    const auto side_of = [&](Point point) {
        const double reach = 1.001 * half_width_ * std::max(std::abs(2 * point.x - 1), 1.0);
        return static_cast<int>(point.y > reach) - static_cast<int>(point.y < -reach);
    };
    // The inner ends of the edges that reach out of the corridor, by the side on which they do.
    std::array<std::array<Point, max_depth>, 2> inner_ends;
    std::array<std::size_t, 2> counts{};
    for (const Blocker& blocker : blockers_) {
        const std::array ends{blocker.first, blocker.second};
        const int first = side_of(blocker.first);
        const int sides = first + side_of(blocker.second);
        const std::size_t list = sides > 0 ? 1 : 0;
        inner_ends[list][counts[list]] = ends[first != 0 ? 1 : 0];
        counts[list] += static_cast<std::size_t>(sides & 1);
    }
    bool shared = false;
    for (const Point below : std::span(inner_ends[0].data(), counts[0])) {
        for (const Point above : std::span(inner_ends[1].data(), counts[1])) {
            shared |= below.x == above.x && below.y == above.y;
        }
    }
    return shared;
}

bool SightLines::are_all_blocked() const {
    Part square;
    for (const Point corner : {Point{-1, -1}, Point{1, -1}, Point{1, 1}, Point{-1, 1}}) {
        square.corners[square.count++] = {corner.x * half_width_, corner.y * half_width_};
    }
    return is_blocked(square, 0);
}

bool SightLines::is_blocked(const Part& part, int depth) const {
    Point middle{0, 0};
    double twice_area = 0;
    for (std::size_t i = 0; i < part.count; ++i) {
        const Point from = part.corners[i];
        const Point to = part.corners[i + 1 == part.count ? 0 : i + 1];
        twice_area += from.x * to.y - from.y * to.x;
        middle = {middle.x + from.x, middle.y + from.y};
    }
    if (twice_area <= 8 * margin_ * margin_ * seam_share) {
        return true;
    }
    const auto count = static_cast<double>(part.count);
    middle = {middle.x / count, middle.y / count};

    // The edge that blocks by the widest margin leaves the least to do, and choosing by a rule
    // makes the answer independent of the edges' order.
    const Blocker* best = nullptr;
    std::pair<double, double> widest{0, -1};
    for (const Blocker& blocker : blockers_) {
        const double first = Part::height_over(middle, blocker.first);
        const double second = Part::height_over(middle, blocker.second);
        const double narrower = std::min(std::max(first, second), -std::min(first, second));
        if (narrower >= widest.first) {
            const std::pair width{narrower, std::abs(first - second)};
            if (width > widest) {
                widest = width;
                best = &blocker;
            }
        }
    }
    if (best == nullptr || depth == max_depth) {
        return false;
    }
    return is_blocked(part.passing(best->first, 1).passing(best->second, 1), depth + 1) &&
           is_blocked(part.passing(best->first, -1).passing(best->second, -1), depth + 1);
}

}  // namespace ambit::spatial
