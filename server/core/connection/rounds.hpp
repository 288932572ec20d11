#pragma once

#include "server/base/prefetch.hpp"
#include "server/core/connection/connection.hpp"

#include <ambit/spatial/workers.hpp>

#include <memory>
#include <unordered_map>

namespace ambit::core {

/// Thousands of connections do not fit in any cache. So while one is visited, what the next points
/// to is fetched, and the one after that itself.
template <class Prefetch, class Visit>
void visit_in_turn(std::span<const std::unique_ptr<Connection>> connections, Prefetch prefetch,
                   Visit visit) {
    for (std::size_t at = 0; at < connections.size(); ++at) {
        if (at + 2 < connections.size()) {
            base::prefetch(connections[at + 2].get());
        }
        if (at + 1 < connections.size()) {
            prefetch(*connections[at + 1]);
        }
        visit(*connections[at]);
    }
}

using ConnectionsByPeer = std::unordered_map<netcode::Peer, Connection*, netcode::PeerHash>;

/// Writes the connection at each datagram's address to `senders`, or null if there is none.
void find_senders(const ConnectionsByPeer& connections, std::span<const Datagram> datagrams,
                  std::span<Connection*> senders, Workers& workers);

/// The two parts of a tick that visit every connection, each on one worker. They are apart from the
/// rest of the tick so that nothing that could change the world is within their reach.
struct Rounds {
    void receive(Tick tick, double now) const;
    /// With `halved`, each client is sent only every other snapshot.
    void transmit(const replication::Scene& scene, bool halved, double now) const;

    std::span<const std::unique_ptr<Connection>> connections;
    Workers& workers;
    /// One for each worker.
    std::span<Workspace> workspaces;
};

}  // namespace ambit::core
