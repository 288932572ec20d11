#pragma once

#include "server/base/prefetch.hpp"
#include "server/core/connection/connection.hpp"
#include "server/core/connection/peer_table.hpp"

#include <ambit/spatial/workers.hpp>

#include <memory>

namespace ambit::core {

/// Thousands of connections do not fit in any cache. So each is fetched in stages, while those
/// before it are visited: first itself, then by `prefetch` what it points to, and then `prepare` is
/// called. The last two are given the connection's index.
template <class Prefetch, class Prepare, class Visit>
void visit_in_turn(std::span<const std::unique_ptr<Connection>> connections, Prefetch prefetch,
                   Prepare prepare, Visit visit) {
    const std::size_t count = connections.size();
    // An index below 0 wraps, and is then past the end.
    for (std::size_t at = 0; at < count + 3; ++at) {
        if (at < count) {
            base::prefetch(connections[at].get());
        }
        if (at - 1 < count) {
            prefetch(*connections[at - 1]);
        }
        if (at - 2 < count) {
            prepare(*connections[at - 2], at - 2);
        }
        if (at - 3 < count) {
            visit(*connections[at - 3], at - 3);
        }
    }
}

/// Writes the connection at each datagram's address to `senders`, or null if there is none.
void find_senders(const PeerTable& connections, std::span<const Datagram> datagrams,
                  std::span<Connection*> senders, Workers& workers);

/// The two parts of a tick that visit every connection, each on one worker. They are apart from the
/// rest of the tick so that nothing that could change the world is within their reach.
struct Rounds {
    void receive(Tick tick, double now) const;
    void transmit(const replication::Scene& scene, double now) const;

    std::span<const std::unique_ptr<Connection>> connections;
    Workers& workers;
    /// One for each worker.
    std::span<Workspace> workspaces;
};

}  // namespace ambit::core
