#pragma once

#include "proto/messages.pb.h"

#include <ambit/rules/game_rules.hpp>

// Kinds and values, to and from the wire.

namespace ambit::codec {

void write_kind(const Kind& kind, bool has_height, wire::Kind& out);
/// Empty if it is not valid.
std::optional<Kind> read_kind(const wire::Kind& in);

/// A box as its four numbers. Reading gives nothing unless they make a valid one.
void write_box(const Box& box, google::protobuf::RepeatedField<float>& out);
std::optional<Box> read_box(const google::protobuf::RepeatedField<float>& in);

void write_key(const EntryKey& key, wire::EntryChanges::Entry& out);
EntryKey read_key(const wire::EntryChanges::Entry& in);

void write_value(const Value& value, const Property& property, wire::Property& out);
/// What a property with this value and index adds to a `wire::Entity`.
std::size_t property_bytes(const Value& value, const Property& property, std::uint32_t index);
Value read_value(const wire::Property& in, const Property& property);

}  // namespace ambit::codec
