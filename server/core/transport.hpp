#pragma once

#include "proto/netcode/address.hpp"
#include "proto/netcode/crypto.hpp"

namespace ambit::core {

struct Datagram {
    netcode::Peer peer;
    netcode::ByteView bytes;
};

/// Where the core's datagrams go: sockets, or a test's link.
class Transport {
public:
    virtual ~Transport() = default;

    /// Called from every worker at once, each with its own `part`. The bytes last only for the
    /// call.
    virtual void send(std::size_t part, const Datagram& datagram) = 0;

    /// The worker has sent all that it will for now.
    virtual void flush(std::size_t /*part*/) {}
};

}  // namespace ambit::core
