#pragma once

#include <ambit/rules/game_rules.hpp>

namespace ambit::wire {
class Kind;
class Property;
class WallChanges;
}  // namespace ambit::wire

// Kinds, values and walls, to and from the wire.

namespace ambit::codec {

void write_kind(const Kind& kind, wire::Kind& out);
Kind read_kind(const wire::Kind& in);

void write_value(const Value& value, const Property& property, wire::Property& out);
Value read_value(const wire::Property& in, const Property& property);

/// Null says that the wall is gone.
void write_wall(WallId id, const Wall* wall, wire::WallChanges& out);
/// False if a wall is not valid.
bool read_walls(const wire::WallChanges& in, Walls& walls);

}  // namespace ambit::codec
