// A client's values and events, as GDScript sees them.
#pragma once

#include "c_api.hpp"

namespace ambit::godot {

/// A float, a bool, a String, a PackedByteArray, or an int for an entity.
Variant variant_of(const ambit_value& value, ambit_property_type type);
/// A String or an int.
Variant variant_of(const ambit_key& key);

/// For each event, the name of one of AmbitClient's signals, followed by its arguments.
std::vector<Array> signals_of(const ambit_client* client, std::span<const ambit_event> events);

}  // namespace ambit::godot
