#pragma once

#include "server/world/records.hpp"

// The steps of moving that riding needs too.

namespace ambit::world {

struct State;

/// Puts an entity at a pose in the world, and its riders on it.
void place(State& state, Slot slot, const Pose& pose);
/// Sets a rider's place on its carrier, and lets the reach of those under it grow to cover it.
void set_local(State& state, Slot rider, const Pose& local);
/// Refreshes the clients whose views depend on where this entity is, or on what it rides.
void refresh_clients_of(State& state, Slot slot);

}  // namespace ambit::world
