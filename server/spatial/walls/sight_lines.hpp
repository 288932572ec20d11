#pragma once

#include <ambit/spatial/geometry.hpp>

#include <array>
#include <cstddef>
#include <memory_resource>
#include <vector>

namespace ambit::spatial {

/// Decides whether edges, alone or together, block every line of sight between two discs.
///
/// Put one centre at the origin and the other on +x. A line is then two numbers, its heights over
/// the two centres, and the lines that touch both discs lie in a square of such pairs. An edge
/// blocks the lines that pass between its ends; those that pass above both, and those that pass
/// below both, are each a convex part of the square. So we take the line in the middle of a part,
/// find an edge that blocks it, and go on with the two parts that are left, until a line is clear
/// or nothing is left.
class SightLines {
public:
    enum class Cover { none, centre, all };

    SightLines(Vec2 from, Vec2 to, float margin);

    /// What one edge blocks: not the line between the centres, at least that, or every line.
    [[nodiscard]] Cover cover_of(Vec2 first, Vec2 second) const;

    /// Discs that nearly touch are joined by lines of any slope, which no square holds.
    [[nodiscard]] bool are_far_enough_apart() const { return length_ > 2.2 * margin_; }

    /// How far from the centre line, and beyond its ends, an edge can matter.
    [[nodiscard]] float half_width() const { return static_cast<float>(half_width_); }

    /// Ignores one outside that corridor, so it does not matter how widely the caller searched.
    void add_edge(Vec2 first, Vec2 second);
    [[nodiscard]] bool are_all_blocked() const;
    /// A quick test that implies the last: two edges that share an end reach right across the
    /// corridor, as at the corner of a house.
    [[nodiscard]] bool is_spanned_by_corner() const;

private:
    struct Point {
        double x;
        double y;
    };
    struct Blocker {
        /// With x as a share of the way from one centre to the other.
        Point first;
        Point second;
    };
    struct Part;

    [[nodiscard]] Point in_frame(Vec2 point) const;
    [[nodiscard]] bool is_in_corridor(Point first, Point second) const;
    [[nodiscard]] bool cannot_be_passed(Point first, Point second) const;
    [[nodiscard]] bool is_blocked(const Part& part, int depth) const;

    Vec2 origin_;
    double length_;
    Point axis_;
    double margin_;
    double half_width_ = 0;
    /// Room for a town's worth of edges, so that a step does not allocate.
    std::array<std::byte, 256 * sizeof(Blocker) + 64> buffer_;
    std::pmr::monotonic_buffer_resource memory_{buffer_.data(), buffer_.size()};
    std::pmr::vector<Blocker> blockers_{&memory_};
};

}  // namespace ambit::spatial
