#pragma once

#include "proto/netcode/packet.hpp"
#include "proto/netcode/replay_window.hpp"

#include <algorithm>

namespace ambit::netcode {

/// A received packet, or why there is none.
struct Opened {
    Refusal refusal = Refusal::none;
    PacketType type = PacketType::payload;
    std::uint64_t sequence = 0;
    /// Within the buffer that the caller gave.
    ByteView body;

    explicit operator bool() const { return refusal == Refusal::none; }
};

/// One end of a connection: its two keys, its send sequence and its replay window.
///
/// It allocates nothing and shares nothing, so each may be on a thread of its own. It cannot be
/// copied, since two copies would seal different packets under one nonce.
class Session {
public:
    Session(std::uint64_t protocol_id, const Key& send_key, const Key& receive_key);
    Session(Session&&) noexcept = default;
    Session& operator=(Session&&) noexcept = default;
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session() = default;

    /// Writes a response, keep-alive, payload or disconnect under the next sequence, and returns
    /// its size, at most `max_overhead_bytes` more than the body's. `body` and `out` must not
    /// overlap. Throws std::invalid_argument for a wrong type or size.
    std::size_t seal(PacketType type, ByteView body, ByteSpan out);

    /// Takes a keep-alive, payload or disconnect from the other end, once. Never throws.
    Opened open(ByteView datagram, PacketBuffer& buffer);

    /// The sequence that the next `seal` will use. Packets of every type take one.
    [[nodiscard]] std::uint64_t next_sequence() const { return next_sequence_; }
    /// Numbers the coming packets from no lower than this.
    void skip_to(std::uint64_t sequence) { next_sequence_ = std::max(next_sequence_, sequence); }

private:
    std::uint64_t protocol_id_;
    std::uint64_t next_sequence_ = 0;
    Key send_key_;
    Key receive_key_;
    ReplayWindow window_;
};

}  // namespace ambit::netcode
