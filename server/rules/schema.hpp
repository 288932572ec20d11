#pragma once

#include <ambit/rules/schema.hpp>

// What a property can hold, and how its values are rounded.

namespace ambit::rules {

/// Throws std::invalid_argument, naming the kind and the property at fault.
void check_kinds(const std::vector<Kind>& kinds);

/// Why the property cannot hold the value, or empty if it can.
std::string_view objection_to(const Value& value, const Property& property);

/// Whether the property's values use `Value::number`, not `Value::bytes`.
bool is_numeric(const Property& property);
/// A number as the whole multiple of the property's precision that is sent, and back again.
double steps_of(const Value& value, const Property& property);
double number_of(double steps, const Property& property);

/// The value as a client will have it.
Value as_replicated(const Value& value, const Property& property);

}  // namespace ambit::rules
