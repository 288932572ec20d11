#pragma once

#include <ambit/rules/game_rules.hpp>

// Applying an input, as both ends must. docs/protocol.md gives the steps.

namespace ambit::rules {

/// How many carriers there may be under one rider.
inline constexpr int max_riding_depth = 16;

/// What is kept between two solid bodies, so that rounding never shows one inside the other.
inline constexpr float solid_skin_m = 0.02F;

/// False, with nothing changed, if the rule refuses the input or leads somewhere that is not a
/// place. With no rule, inputs move nothing.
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

/// What a mover stands on, and what may be in its way.
struct Footing {
    /// Where the client was drawing the mover's carrier, if it has one; and that carrier's deck.
    std::optional<Pose> carrier;
    std::optional<Box> deck;
    /// 0 if nothing blocks it.
    float solid_radius = 0;
    /// Appends at least the solid bodies that touch a circle, in the mover's coordinates.
    std::function<void(const Circle& reach, std::vector<Circle>& out)> find_obstacles;
};

/// The same for a mover that may ride or be solid. A rider's `motion` is in its carrier's
/// coordinates.
bool apply_input(const MovementRule& rule, Motion& motion, const Blob& input,
                 const Surroundings& around, const Footing& footing);

}  // namespace ambit::rules
