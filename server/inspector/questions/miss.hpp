#pragma once

#include <ambit/journal/records.hpp>

#include <limits>

namespace ambit::inspector {

/// How near a shot came to a body.
struct Miss {
    /// From the shot to the nearest hitbox, in metres; 0 if they touch. It is infinite for a shape
    /// that is not valid, which a refused shot may have.
    float distance = std::numeric_limits<float>::infinity();
    std::string hitbox;
    /// For a ray with height that went past the hitbox: "over", "under" or "beside".
    std::string passed;
};

/// A body with no hitboxes counts as a point.
[[nodiscard]] Miss miss_of(const ShotRecord& shot, const JudgedBody& body);

}  // namespace ambit::inspector
