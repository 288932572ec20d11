#pragma once

#include <ambit/rules/game_rules.hpp>

namespace ambit::wire {
class Kind;
class Property;
}  // namespace ambit::wire

// Kinds and values, to and from the wire.

namespace ambit::codec {

void write_kind(const Kind& kind, wire::Kind& out);
Kind read_kind(const wire::Kind& in);

void write_value(const Value& value, const Property& property, wire::Property& out);
/// What a property with this value and index adds to a `wire::Entity`.
std::size_t property_bytes(const Value& value, const Property& property, std::uint32_t index);
Value read_value(const wire::Property& in, const Property& property);

}  // namespace ambit::codec
