#pragma once

#include "server/world/read_only_world.hpp"

namespace ambit::world {

/// The bodies that a shape touches, walls aside and nearest first: at the shot's moment for those
/// in the shooter's set, and at the present for the rest. False if the shape is not valid.
bool find_bodies(const ReadOnlyWorld& world, const Shot& shot, const ShotShape& shape,
                 std::vector<Hit>& out);

/// The moment at which the shot met this entity.
Moment moment_for(const ReadOnlyWorld& world, const Shot& shot, EntityId entity);

}  // namespace ambit::world
