#pragma once

#include "server/world/read_only_world.hpp"

namespace ambit::world {

/// The bodies that a shape touches, walls aside and nearest first: at the shot's moment for those
/// in the shooter's set, and at the present for the rest. False if the shape is not valid.
bool find_bodies(const ReadOnlyWorld& world, const Shot& shot, const ShotShape& shape,
                 std::vector<Hit>& out);
bool find_bodies(const ReadOnlyWorld& world, const Shot& shot, const ShotShape3& shape,
                 std::vector<Hit>& out);

/// Fills in what the shot hits, and its verdict.
Shot judge(const ReadOnlyWorld& world, Shot shot, std::size_t max_hits);

/// The moment at which the shot met this entity, and where the entity then stood.
Moment moment_for(const ReadOnlyWorld& world, const Shot& shot, EntityId entity);
std::optional<Pose> pose_for(const ReadOnlyWorld& world, const Shot& shot, EntityId entity);
std::optional<Pose3> pose3_for(const ReadOnlyWorld& world, const Shot& shot, EntityId entity);

}  // namespace ambit::world
