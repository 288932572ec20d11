#pragma once

#include "rules.hpp"

#include <ambit/world/world.hpp>

namespace island {

inline constexpr SpaceId outdoors = 0;

/// A random place in an upright rectangle of the map, clear of walls and players if it finds one.
Vec2 place_in(World& world, const MapObject& area, SpaceId space);

/// A random place in one of these areas of the island, of which there must be at least one.
Vec2 place_in_any(World& world, std::span<const MapObject* const> areas);

/// Spawns an entity where the object is, whose kind is the object's class.
EntityId spawn_object(World& world, const MapObject& object, SpaceId space);

/// Spawns an entity that no client sees, to hold state that must outlive its node.
EntityId spawn_hidden(World& world, std::string_view kind, Vec2 place, SpaceId space);

std::optional<EntityId> nearest_player(const World& world, const Circle& circle, SpaceId space);

bool are_within(const World& world, EntityId a, EntityId b, float metres);

}  // namespace island
