#pragma once

#include "proto/messages.pb.h"

#include <ambit/rules/schema.hpp>

// In a game with height, unreliable events of one type and size that follow each other in a packet
// share one header. docs/protocol.md has the layout.

namespace ambit::codec {

/// A run starts with its count, and up to this the count takes one byte.
inline constexpr std::uint8_t max_run_events = 127;

std::string run_of_one(std::uint32_t type, std::string_view data, EntityId about);

/// The bytes that follow a run's count and give the type and size of its events.
std::string_view type_and_size_of(std::string_view run);

/// Adds the packet's `event_runs` to its `events`. False if they are cut short.
bool unpack_event_runs(wire::ServerPacket& packet);

}  // namespace ambit::codec
