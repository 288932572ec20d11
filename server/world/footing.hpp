#pragma once

#include "server/rules/movement.hpp"
#include "server/world/read_only_world.hpp"

// Moving what rides or is solid, among other things as a client was drawing them.

namespace ambit::world {

/// The entity's motion in its carrier's coordinates, if it rides.
Motion local_motion(const ReadOnlyWorld& world, Slot slot);

/// Others are taken as they were at `moment`, and solid ones also as they are now. The result
/// refers to `world`.
rules::Footing footing_of(const ReadOnlyWorld& world, Slot slot, Moment moment);

/// Applies an input to the `local_motion` of what the seat's inputs move, and sets the input's
/// `entity` and `pose`. False if the movement rule refuses it.
bool apply_input(const ReadOnlyWorld& world, const Seat& seat, Motion& motion, Input& input);

}  // namespace ambit::world
