#pragma once

#include "bindings/c/walls.hpp"

#include <ambit/spatial/interest.hpp>

struct ambit_interest : ambit::c::Handle<ambit_interest> {
    ambit_interest_def def;
    std::shared_ptr<const ambit::Walls> walls;
    ambit::Interest index;
    bool is_stepping = false;
    /// Positions with height, taken apart as the index wants them.
    std::vector<ambit::Vec2> plane;
    std::vector<float> heights;
};

namespace ambit::c {

/// Refuses an index that is in the middle of a step.
template <class InterestHandle>
auto& index_of(InterestHandle* interest) {
    if (handle(interest, "interest").is_stepping) {
        throw Failure(AMBIT_BAD_STATE, "the index cannot be used from within its own step");
    }
    return interest->index;
}

}  // namespace ambit::c
