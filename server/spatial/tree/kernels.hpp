#pragma once

#include "server/spatial/tree/probe.hpp"

#include <span>
#include <vector>

// The loops that run on vector instructions, chosen for the CPU at run time. They use no fused
// multiply-add and keep their input's order, so every CPU gives the same results.

namespace ambit::spatial {

/// A bit for each entry whose box the probe touches, in a run that `Leaf::run_from` gave.
std::uint64_t touched_entries(Leaf run, const Probe& probe);

/// A bit for each of four boxes that the probe touches.
std::uint32_t touched_siblings(const Box* four, const Probe& probe);

/// Advances a leaf of moving points by a step: each anchor becomes the opposite corner, and the
/// slot's position becomes the anchor. A point that went further than `longest_step` comes from
/// `nowhere` instead. Lists those points, and the ones that left the cell, in `strays`. Returns the
/// leaf's new bounds.
Box advance_leaf(Leaf leaf, const Vec2* positions, const Box& cell, float longest_step,
                 std::vector<Slot>& strays);

/// An observer's radii, squared.
struct Rings {
    float enter = 0;
    float leave = 0;
};

/// Moving points in padded columns, gathered once for a group of observers.
struct Candidates {
    std::vector<float> x;
    std::vector<float> y;
    std::vector<float> old_x;
    std::vector<float> old_y;
    std::vector<Slot> slot;
    std::size_t count = 0;

    void make_room(std::size_t entries);
};

/// Where a group of observers has been in this step, and the span of their rings.
struct Neighbourhood {
    Box box;
    float smallest_enter = 0;
    float largest_leave = 0;
};

/// Gathers the entries that could have crossed a ring of any observer in the neighbourhood.
void gather_candidates(std::span<const Leaf> leaves, const Neighbourhood& group, Candidates& out);

void keep_movers(const Candidates& all, Candidates& out);

struct MovingObserver {
    Vec2 now;
    Vec2 before;
    Rings rings;
    Slot slot = no_slot;
};

/// A pair whose membership may have changed.
struct Suspect {
    Slot observer;
    Slot entity;
    float distance_squared;
};

/// The scalar twin of the test in `find_crossings`: in over the enter ring, or out over the other.
inline bool crosses(Rings rings, float squared_before, float squared_now) {
    return (squared_now <= rings.enter && !(squared_before <= rings.enter)) ||
           (squared_now > rings.leave && squared_before <= rings.leave);
}

/// Appends the pairs that crossed a ring, observer by observer.
void find_crossings(const Candidates& candidates, std::span<const MovingObserver> observers,
                    std::vector<Suspect>& out);

/// The line between two bodies, and how far around it an edge can matter.
struct Corridor {
    Vec2 origin;
    Vec2 direction;
    float length = 0;
    float margin = 0;
    float half_width = 0;
    /// No edge reaches further from the line, which bounds the error in measuring one.
    float extent = 0;
};

/// The survey is conservative: rounding can add an edge, but cannot miss one.
struct Survey {
    std::uint32_t count = 0;
    /// An edge that crosses the line, if any does.
    Slot across = no_slot;
    /// That edge alone hides each body's margin from the other's, so the list was left unfinished.
    bool covers = false;
};

/// An edge is filed as its box, with layers that say which diagonal it is and which way it runs.
inline constexpr Layers rising_edge = 1;
inline constexpr Layers falling_edge = 2;
inline constexpr Layers leftward_edge = 4;

/// Lists the edges that may reach into the corridor. `bounds` has an entry for each leaf, and `out`
/// must have room for every edge and a chunk more.
Survey survey_edges(std::span<const Leaf> leaves, Leaf bounds, const Corridor& corridor, Slot* out);

}  // namespace ambit::spatial
