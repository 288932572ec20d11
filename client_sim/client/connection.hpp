#pragma once

#include "proto/acks.hpp"
#include "proto/netcode/connector.hpp"
#include "proto/reliable_stream.hpp"

namespace ambit::client {

/// All that a new connection starts afresh.
struct Connection {
    explicit Connection(netcode::Connector handshake) : connector(std::move(handshake)) {}

    netcode::Connector connector;
    protocol::ReliableStream stream;
    protocol::Acks acks;
    std::uint64_t highest_sequence = 0;
    /// The parts so far of a long message.
    std::string parts;
    bool is_welcomed = false;
    /// The server has given up on it, but keeps the client's place.
    bool is_lost = false;

    [[nodiscard]] bool is_open() const { return connector.connected() && !is_lost; }
};

}  // namespace ambit::client
