#include "server/core/connection/rounds.hpp"

#include <atomic>

namespace ambit::core {
namespace {

/// Workers take connections in runs of this many: enough to make taking them cheap, and few enough
/// that none is left with a long tail.
constexpr std::size_t connections_per_run = 32;

/// Calls `work(connection, workspace)` for every connection.
template <class Prefetch, class Work>
void for_connections(const Rounds& rounds, Prefetch prefetch, Work work) {
    const auto connections = rounds.connections;
    std::atomic<std::size_t> next = 0;
    rounds.workers.run([&](std::size_t part) {
        Workspace& workspace = rounds.workspaces[part];
        for (std::size_t first = 0;
             (first = next.fetch_add(connections_per_run)) < connections.size();) {
            const std::size_t count = std::min(connections_per_run, connections.size() - first);
            visit_in_turn(connections.subspan(first, count), prefetch,
                          [&](Connection& connection) { work(connection, workspace); });
        }
        workspace.transport->flush(part);
    });
}

}  // namespace

void find_senders(const ConnectionsByPeer& connections, std::span<const Datagram> datagrams,
                  std::span<Connection*> senders, Workers& workers) {
    const auto look_up = [&, parts = workers.count()](std::size_t part) {
        const std::size_t count = datagrams.size();
        for (std::size_t at = count * part / parts; at < count * (part + 1) / parts; ++at) {
            const auto found = connections.find(datagrams[at].peer);
            senders[at] = found != connections.end() ? found->second : nullptr;
        }
    };
    // A reference fits inside std::function, which would allocate for the lambda.
    workers.run(std::cref(look_up));
}

void Rounds::receive(Tick tick, double now) const {
    for_connections(*this, std::mem_fn(&Connection::prefetch_for_receive),
                    [&](Connection& connection, Workspace& workspace) {
                        connection.receive(workspace, tick, now);
                    });
}

void Rounds::transmit(const replication::Scene& scene, bool halved, double now) const {
    const auto prefetch = [&](const Connection& next) { next.prefetch_for_transmit(scene.world); };
    for_connections(*this, prefetch, [&](Connection& connection, Workspace& workspace) {
        connection.transmit(workspace, scene, halved, now);
    });
}

}  // namespace ambit::core
