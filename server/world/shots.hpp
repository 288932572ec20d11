#pragma once

#include "server/world/state.hpp"

namespace ambit::world {

/// The bodies that a shape touches, walls aside and nearest first: at the shot's moment for those
/// in the shooter's set, and at the present for the rest. False if the shape is not valid.
bool find_bodies(const State& state, const Shot& shot, const ShotShape& shape,
                 std::vector<Hit>& out);

/// The moment at which the shot met this entity.
Moment moment_for(const State& state, const Shot& shot, EntityId entity);

}  // namespace ambit::world
