#pragma once

#include "proto/netcode/session.hpp"

namespace ambit::netcode {

enum class ConnectorState : std::uint8_t {
    requesting,
    responding,
    connected,
    // The rest are ends. The first three tell of the last address that was tried.
    denied,
    request_timed_out,
    response_timed_out,
    token_expired,
    timed_out,
    closed_by_server,
    closed,
};

/// The enumerator's name.
std::string_view to_string(ConnectorState state);

/// The client's side of one connection, from the first request to the goodbye. Times are in
/// seconds from any origin, and never fall. For one thread at a time.
class Connector {
public:
    /// Throws std::invalid_argument if the token has no address.
    Connector(ConnectToken token, double now);

    /// A new handshake with the same token at another address. The token expires no later for it.
    [[nodiscard]] Connector restarted_at(const Address& address, double now) const;

    /// Applies timeouts, then writes the next request, response, keep-alive or goodbye that is due
    /// and returns its size. Call it until it returns 0, and send each to `server()`.
    std::size_t poll(double now, PacketBuffer& out);
    /// When `poll` next has something to do; infinity if never.
    [[nodiscard]] double next_deadline() const;

    /// Takes a datagram from anywhere: only the server can have sealed it. A result that is true
    /// and of type `payload` is for the caller. Never throws.
    Opened receive(ByteView datagram, double now, PacketBuffer& buffer);

    /// Seals a payload under `next_sequence()` and returns its size, or 0 unless connected.
    /// Throws as `Session::seal` does.
    std::size_t send(ByteView payload, double now, ByteSpan out);
    [[nodiscard]] std::uint64_t next_sequence() const;

    /// Ends as `closed`, unless ended already. `poll` then gives the goodbyes.
    void close();

    [[nodiscard]] ConnectorState state() const { return state_; }
    [[nodiscard]] bool connected() const { return state_ == ConnectorState::connected; }
    [[nodiscard]] bool ended() const { return state_ > ConnectorState::connected; }
    /// The address being tried. `poll` and `receive` may move on to the token's next.
    [[nodiscard]] const Address& server() const { return token_.route.addresses[address_index_]; }

private:
    void start_attempt(double now);
    void fail_attempt(ConnectorState reason, double now);
    void apply_timeouts(double now);
    [[nodiscard]] double silence_deadline() const;
    Opened receive_handshake(const SealedPacket& packet, double now, PacketBuffer& buffer);

    ConnectorState state_ = ConnectorState::requesting;
    std::optional<Session> session_;
    double next_send_ = 0;
    double last_heard_ = 0;
    double token_deadline_ = 0;
    int goodbyes_left_ = 0;
    std::size_t address_index_ = 0;
    Salt salt_{};
    Salt server_nonce_{};
    ChallengeBody challenge_{};
    ConnectToken token_;
};

}  // namespace ambit::netcode
