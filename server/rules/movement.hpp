#pragma once

#include <ambit/rules/game_rules.hpp>

namespace ambit::rules {

/// Applies one input as both ends must: false, with nothing changed, if the rule refuses the input
/// or leads somewhere that is not a place. With no rule, inputs move nothing.
inline bool apply_input(const MovementRule& rule, Motion& motion, const Blob& input,
                        const Surroundings& around) {
    Motion next = motion;
    if (rule &&
        !(rule(next, input, around) && is_valid(next.position) && std::isfinite(next.heading))) {
        return false;
    }
    motion = next;
    return true;
}

}  // namespace ambit::rules
