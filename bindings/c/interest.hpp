#pragma once

#include "bindings/c/walls.hpp"

#include <ambit/spatial/interest.hpp>

#include <atomic>

namespace ambit::c {

/// What a journal needs in order to tell that it has seen every step of an index.
struct Progress {
    std::uint64_t steps = 0;
    /// Whether the index has been edited since the last step.
    bool is_edited = false;
    /// The walls' count of edits at that step.
    std::uint64_t wall_edits = 0;
};

}  // namespace ambit::c

struct ambit_interest : ambit::c::Handle<ambit_interest> {
    ambit_interest_def def;
    std::shared_ptr<ambit::c::OwnWalls> walls;
    ambit::Interest index;
    /// A journal keeps this too, and knows the index by it.
    std::shared_ptr<ambit::c::Progress> progress = std::make_shared<ambit::c::Progress>();
    /// The filter may be running within a step, or within any number of explanations.
    bool is_stepping = false;
    mutable std::atomic<int> explanations = 0;
    /// Positions with height, taken apart as the index wants them.
    std::vector<ambit::Vec2> plane;
    std::vector<float> heights;
};

namespace ambit::c {

/// Refuses an index that is in the middle of a step.
const Interest& index_of(const ambit_interest* interest);

}  // namespace ambit::c
