#pragma once

#include "client_sim/client/node_link.hpp"
#include "proto/acks.hpp"
#include "proto/reliable_stream.hpp"

#include <optional>
#include <vector>

namespace ambit::client {

/// All that a new connection starts afresh. A handoff replaces only its link.
struct Connection {
    explicit Connection(NodeLink first) : present(std::move(first)) {}

    NodeLink present;
    /// The link of a handoff, until it takes the present one's place.
    std::optional<NodeLink> next;
    /// The number of the handoff whose link has yet to bring a payload, or 0.
    std::uint32_t handoff = 0;
    /// The last payload again, sealed for `next`, until it is sent.
    std::vector<std::uint8_t> second_copy;
    /// Where the client has been told to start again.
    std::optional<Node> redirect;
    /// Until the welcome: the attempts to resume that this one beat. A redirect to one of their
    /// nodes then need not repeat the handshake.
    std::vector<NodeLink> runners_up;

    protocol::ReliableStream stream;
    protocol::Acks acks;
    std::uint64_t highest_sequence = 0;
    /// The parts so far of a long message.
    std::string parts;
    bool is_welcomed = false;
    /// The server has given up on it, but keeps the client's place.
    bool is_lost = false;
    /// Its node has lost its lease.
    bool is_paused = false;

    [[nodiscard]] bool is_open() const { return present.connector.connected() && !is_lost; }
    [[nodiscard]] bool is_next_open() const { return next && next->connector.connected(); }
    /// Whether a handoff's link has replaced one that ended, and has brought no payload yet.
    [[nodiscard]] bool is_stranded() const { return handoff != 0 && !next; }

    void take_next() {
        present = std::move(next.value());
        next.reset();
        second_copy.clear();
    }
    void forget_handoff() {
        next.reset();
        second_copy.clear();
        handoff = 0;
    }
};

}  // namespace ambit::client
