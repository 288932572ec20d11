#pragma once

#include <ambit/rules/game_rules.hpp>

// Applying an input, as both ends must. docs/protocol.md gives the steps.

namespace ambit::rules {

/// How many carriers there may be under one rider.
inline constexpr int max_riding_depth = 16;

/// What is kept between two solid bodies, so that rounding never shows one inside the other.
inline constexpr float solid_skin_m = 0.02F;

inline bool is_a_place(const Motion& motion) {
    return is_valid(Vec3{motion.position, motion.z}) &&
           std::isfinite(motion.heading + motion.rise + motion.pitch + motion.roll);
}

/// The same motion at another pose and height, as when it is put in other coordinates.
inline Motion placed(Motion motion, const Pose& pose, float z) {
    motion.position = pose.position;
    motion.heading = pose.heading;
    motion.z = z;
    return motion;
}

inline Motion placed(const Motion& motion, const Figure& figure) {
    return placed(motion, figure.pose(), figure.position.z);
}

/// A rider's figure in the coordinates that its carrier's is in.
inline Figure on_carrier(const Figure& carrier, const Figure& rider) {
    const Pose pose = to_world(carrier.pose(), rider.pose());
    return {{pose.position, carrier.position.z + rider.position.z},
            {pose.heading, rider.angles.pitch, rider.angles.roll},
            rider.posture};
}

/// The reverse, for the position alone.
inline Vec3 place_on(const Figure& carrier, const Figure& rider) {
    return {to_local(carrier.pose(), rider.pose()).position, rider.position.z - carrier.position.z};
}

/// Whether two solid bodies, at these heights, can block each other.
inline bool are_level(const Kind& first, float first_z, const Kind& second, float second_z) {
    return first_z < second_z + second.height && second_z < first_z + first.height;
}

/// How far a projectile can fly in a direction of length 1: its range, or less if it meets the
/// ground.
inline float range_of(const Flight& flight, Vec3 from, Vec3 direction) {
    return direction.z < 0 && from.z >= 0 ? std::min(flight.range, from.z / -direction.z)
                                          : flight.range;
}

/// False, with nothing changed, if the rule refuses the input or leads somewhere that is not a
/// place. With no rule, inputs move nothing.
inline bool apply_input(const MovementRule& rule, Motion& motion, const Blob& input,
                        const Surroundings& around) {
    Motion next = motion;
    if (rule && !(rule(next, input, around) && is_a_place(next))) {
        return false;
    }
    if (next.posture != 0 && around.kind != nullptr &&
        next.posture > around.kind->postures.size()) {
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
    /// Appends at least the solid bodies that touch a circle and are level with a mover at
    /// `z`, in the mover's coordinates.
    std::function<void(const Circle& reach, float z, std::vector<Circle>& out)> find_obstacles;
};

/// The same for a mover that may ride or be solid. A rider's `motion` is in its carrier's
/// coordinates.
bool apply_input(const MovementRule& rule, Motion& motion, const Blob& input,
                 const Surroundings& around, const Footing& footing);

}  // namespace ambit::rules
