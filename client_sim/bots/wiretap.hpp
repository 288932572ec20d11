#pragma once

#include "proto/netcode/packet.hpp"

#include <functional>
#include <vector>

namespace ambit::wire {
class ClientPacket;
class ServerPacket;
}  // namespace ambit::wire

namespace ambit::sim {

/// Reads and rewrites the payloads between a client and its server, as a player who holds the token
/// could. It learns the keys from the handshake, so every datagram must pass through it. What it
/// cannot open, it passes on unchanged.
class Wiretap {
public:
    /// `token` is the client's, in base64, and must be valid.
    explicit Wiretap(std::string_view token);

    /// Lets it follow handoffs and resumes. `ticket` is in base64, or empty.
    void set_ticket(std::string_view ticket);

    /// Each gives the datagram to pass on: the same one, or a rewritten one within `buffer`.
    netcode::ByteView to_server(netcode::ByteView datagram, netcode::PacketBuffer& buffer);
    netcode::ByteView to_client(netcode::ByteView datagram, netcode::PacketBuffer& buffer);

    /// Those of the newest link. Empty until a server's challenge has passed.
    [[nodiscard]] std::optional<netcode::KeyPair> keys() const;
    /// Of the last payload that one of the functions below was shown.
    [[nodiscard]] std::uint64_t sequence() const { return sequence_; }

    /// If set, these are shown each payload, and may change it.
    std::function<void(wire::ClientPacket&)> on_outgoing;
    std::function<void(wire::ServerPacket&)> on_incoming;

private:
    void learn_keys(const netcode::SealedPacket& challenge, netcode::PacketBuffer& buffer);
    template <class Packet>
    netcode::ByteView rewrite(netcode::ByteView datagram,
                              netcode::Key netcode::KeyPair::* direction,
                              const std::function<void(Packet&)>& edit,
                              netcode::PacketBuffer& buffer);

    netcode::KeyPair token_keys_;
    netcode::KeyPair ticket_keys_{};
    /// Those of the last few handshakes and links, the newest first.
    std::vector<netcode::Salt> salts_;
    std::vector<netcode::KeyPair> keys_;
    std::uint64_t sequence_ = 0;
};

}  // namespace ambit::sim
