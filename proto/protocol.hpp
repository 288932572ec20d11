#pragma once

#include <cstddef>
#include <cstdint>

// The numbers that both ends must agree on. docs/protocol.md says what each is for.

namespace ambit::protocol {

/// netcode's protocol id: "AMBIT" in ASCII. It never changes, so that a client of another version
/// still connects and can be told what is wrong.
inline constexpr std::uint64_t id = 0x414D424954;
inline constexpr std::uint32_t version = 1;

inline constexpr std::size_t max_event_bytes = 65536;
/// Room for the largest event and its framing.
inline constexpr std::size_t max_message_bytes = max_event_bytes + 64;
inline constexpr std::size_t max_name_bytes = 64;
inline constexpr std::size_t max_goodbye_bytes = 256;

/// In `Hello.walls_held`.
inline constexpr std::size_t max_held_runs = 4096;

/// How long either end goes on delivering its last messages before it says goodbye.
inline constexpr double drain_s = 1;

/// What a client may send to a server that does not say.
inline constexpr std::uint32_t usual_upload_bytes_per_second = 128'000;

inline constexpr std::size_t max_inputs_per_packet = 24;
inline constexpr double view_lag_steps = 64;

/// Handles are below this, which bounds a client's table.
inline constexpr std::uint32_t max_handles = 1U << 20;

}  // namespace ambit::protocol
