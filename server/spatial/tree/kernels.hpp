#pragma once

#include "server/spatial/tree/probe.hpp"

#include <span>
#include <vector>

// The tree's loops that run on vector instructions, chosen for the CPU at run time.

namespace ambit::spatial {

/// A bit for each entry whose box the probe touches, in a run that `Leaf::run_from` gave.
std::uint64_t touched_entries(Leaf run, const Probe& probe);

/// A bit for each of four boxes that the probe touches.
std::uint32_t touched_siblings(const Box* four, const Probe& probe);

/// Moves each point of a leaf to `positions[slot]`. Appends those that are then outside the cell to
/// `strays`, and returns the bounds of the rest.
Box move_points(Leaf leaf, const Vec2* positions, const Box& cell, std::vector<Slot>& strays);

}  // namespace ambit::spatial
