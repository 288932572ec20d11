#pragma once

#include <ambit/rules/schema.hpp>

// What a property can hold, and how its values are rounded.

namespace ambit::rules {

/// Throws std::invalid_argument, naming the kind and the property at fault.
void check_kinds(const std::vector<Kind>& kinds, bool has_height);
/// What is wrong with a kind's solid radius, deck, heights or flight, or empty if nothing is.
std::string_view objection_to_body(const Kind& kind);

/// Midway between a kind's lowest and highest eye, over all its postures; and how far each is from
/// that.
struct EyeSpan {
    float middle = 0;
    float spread = 0;
};
EyeSpan eye_span_of(const Kind& kind);

/// These two throw std::invalid_argument if there is no such kind, or the kind has no such
/// property. `is_collection` says which sort of property the caller needs.
std::uint32_t index_of_kind(std::span<const Kind> kinds, std::string_view name);
std::uint32_t index_of_property(const Kind& kind, std::uint32_t kind_index,
                                const PropertyRef& property, bool is_collection);
PropertyId id_of_property(std::uint32_t kind_index, std::size_t index);

/// Why the property cannot hold the value, or empty if it can.
std::string_view objection_to(const Value& value, const Property& property);
std::string_view objection_to(const EntryKey& key);

/// Whether the property's values use `Value::number`, not `Value::bytes`.
bool is_numeric(const Property& property);
/// A number as the whole multiple of the property's precision that is sent, and back again.
double steps_of(const Value& value, const Property& property);
double number_of(double steps, const Property& property);

/// The value as a client will have it.
Value as_replicated(const Value& value, const Property& property);

}  // namespace ambit::rules
