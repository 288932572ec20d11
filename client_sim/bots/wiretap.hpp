#pragma once

#include "proto/netcode/packet.hpp"

#include <functional>

namespace ambit::wire {
class ClientPacket;
class ServerPacket;
}  // namespace ambit::wire

namespace ambit::sim {

/// Reads and rewrites the payloads between a client and its server, as a player who holds the token
/// could. It learns the keys from the handshake, so every datagram must pass through it.
class Wiretap {
public:
    /// `token` is the client's, in base64, and must be valid.
    explicit Wiretap(std::string_view token);

    /// Each gives the datagram to pass on: the same one, or a rewritten one within `buffer`.
    netcode::ByteView to_server(netcode::ByteView datagram, netcode::PacketBuffer& buffer);
    netcode::ByteView to_client(netcode::ByteView datagram, netcode::PacketBuffer& buffer);

    /// Empty until the server's challenge has passed.
    [[nodiscard]] const std::optional<netcode::KeyPair>& keys() const { return keys_; }
    /// Of the last payload that one of the functions below was shown.
    [[nodiscard]] std::uint64_t sequence() const { return sequence_; }

    /// If set, these are shown each payload, and may change it.
    std::function<void(wire::ClientPacket&)> on_outgoing;
    std::function<void(wire::ServerPacket&)> on_incoming;

private:
    template <class Packet>
    netcode::ByteView rewrite(netcode::ByteView datagram, const netcode::Key& key,
                              const std::function<void(Packet&)>& edit,
                              netcode::PacketBuffer& buffer);

    netcode::KeyPair token_keys_;
    netcode::Salt salt_{};
    std::optional<netcode::KeyPair> keys_;
    std::uint64_t sequence_ = 0;
};

}  // namespace ambit::sim
