#pragma once

#include <cstdint>

namespace ambit::fuzz {

/// The steps of a script for `client_target`. A frame of the client's follows each.
enum class ServerAction : std::uint8_t {
    /// A payload, just as it is.
    payload,
    /// A ServerMessage, in the next segments of the reliable stream.
    message,
    /// A signed number, to add to the next packet's sequence.
    skip,
    /// Two bytes: how many milliseconds pass.
    wait,
    /// The client sends these bytes as an event.
    client_event,
    count,
};

}  // namespace ambit::fuzz
