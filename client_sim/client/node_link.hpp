#pragma once

#include "proto/netcode/connector.hpp"

#include <cmath>
#include <string>
#include <utility>

namespace ambit::client {

/// One of the servers that share a world, and how this client reaches it.
struct Node {
    std::uint32_t number = 0;
    netcode::Address address;
    std::string url;
};

/// An encrypted link to one node, from the first request on.
struct NodeLink {
    NodeLink(netcode::Connector handshake, const Node& node)
        : connector(std::move(handshake)), number(node.number), url(node.url) {}

    [[nodiscard]] Node node() const { return {number, connector.server(), url}; }
    [[nodiscard]] bool leads_to(const netcode::Address& address) const {
        return connector.server() == address;
    }

    netcode::Connector connector;
    std::uint32_t number;
    std::string url;
    /// Kept only for an attempt to resume.
    double challenged_at = -HUGE_VAL;
};

}  // namespace ambit::client
