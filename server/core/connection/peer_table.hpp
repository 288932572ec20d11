#pragma once

#include "proto/netcode/address.hpp"
#include "server/base/id_table.hpp"

namespace ambit::core {

class Connection;

/// The connection at each address. An address is known by its keyed 64-bit hash alone, which keeps
/// the table small enough to stay in the cache; nobody can choose two that collide.
class PeerTable {
public:
    /// Null if there is none.
    [[nodiscard]] Connection* find(const netcode::Peer& peer) const {
        const Slot slot = hashes_.find(hash_(peer));
        return slot != no_slot ? connections_[slot] : nullptr;
    }

    /// The address must be free.
    void insert(const netcode::Peer& peer, Connection& connection) {
        const Slot slot = hashes_.insert(hash_(peer));
        connections_.resize(hashes_.slots());
        connections_[slot] = &connection;
    }

    void erase(const netcode::Peer& peer) { hashes_.erase(hashes_.find(hash_(peer))); }

private:
    netcode::PeerHash hash_;
    IdTable hashes_;
    std::vector<Connection*> connections_;
};

}  // namespace ambit::core
