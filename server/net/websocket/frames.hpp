#pragma once

#include "proto/netcode/crypto.hpp"

#include <optional>
#include <vector>

// The server's half of WebSocket framing (RFC 6455, section 5), for binary messages of one datagram
// each. Beast does the upgrade, but its frames need an event loop and a write for each message.

namespace ambit::net {

enum class Opcode : std::uint8_t {
    continuation = 0,
    text = 1,
    binary = 2,
    close = 8,
    ping = 9,
    pong = 10,
};

/// From section 7.4.1.
enum class CloseCode : std::uint16_t {
    normal = 1000,
    going_away = 1001,
    protocol_error = 1002,
    unsupported_data = 1003,
    too_big = 1009,
};

/// Appends one whole, unmasked frame. The payload is at most a datagram.
void append_frame(std::vector<std::uint8_t>& out, Opcode opcode, netcode::ByteView payload);

/// The length of the first of some frames that `append_frame` made.
[[nodiscard]] std::size_t first_frame_bytes(netcode::ByteView frames);

/// What one frame from a client asks of the server.
struct ClientFrame {
    /// `nothing` is a pong, or a fragment that does not finish its message.
    enum class Kind { nothing, message, ping, close };

    Kind kind = Kind::nothing;
    /// Of a message or a ping. It lasts until the next read, or until the input changes.
    netcode::ByteView payload;
    /// With which to close: `normal` if the client asked to, and otherwise the rule that it broke.
    CloseCode code = CloseCode::normal;
};

/// Reads one client's frames, and joins the fragments of its messages.
class FrameReader {
public:
    /// Takes a frame off the front of `input`, unmasking it in place. Empty, and `input` is left
    /// alone, if the frame is not all there; a frame that is too big is refused from its header.
    /// Read no further after a `close`.
    [[nodiscard]] std::optional<ClientFrame> read(std::span<std::uint8_t>& input);

private:
    [[nodiscard]] std::optional<CloseCode> fault_in(std::uint8_t first, std::uint8_t second) const;
    ClientFrame take_data(netcode::ByteView payload, bool is_final);

    std::vector<std::uint8_t> fragments_;
    bool is_midway_ = false;
};

}  // namespace ambit::net
