#include "server/core/connection/rounds.hpp"

#include <atomic>

namespace ambit::core {
namespace {

/// Workers take connections in runs of this many: enough to make taking them cheap, and few enough
/// that none is left with a long tail.
constexpr std::size_t connections_per_run = 64;

/// Calls `work(run, workspace)` for runs of connections, until all have been in one.
template <class Work>
void for_runs(const Rounds& rounds, Work work) {
    const auto connections = rounds.connections;
    std::atomic<std::size_t> next = 0;
    rounds.workers.run([&](std::size_t part) {
        Workspace& workspace = rounds.workspaces[part];
        for (std::size_t first = 0;
             (first = next.fetch_add(connections_per_run)) < connections.size();) {
            const std::size_t count = std::min(connections_per_run, connections.size() - first);
            work(connections.subspan(first, count), workspace);
        }
        workspace.transport->flush(part);
    });
}

}  // namespace

void find_senders(const PeerTable& connections, std::span<const Datagram> datagrams,
                  std::span<Connection*> senders, Workers& workers) {
    const auto look_up = [&, parts = workers.count()](std::size_t part) {
        const std::size_t count = datagrams.size();
        for (std::size_t at = count * part / parts; at < count * (part + 1) / parts; ++at) {
            senders[at] = connections.find(datagrams[at].peer);
        }
    };
    // A reference fits inside std::function, which would allocate for the lambda.
    workers.run(std::cref(look_up));
}

void Rounds::receive(Tick tick, double now) const {
    for_runs(*this, [&](auto run, Workspace& workspace) {
        visit_in_turn(
            run, std::mem_fn(&Connection::prefetch_for_receive),
            [](const Connection& next, std::size_t) {
                next.recipient.sent.prefetch_oldest_pairs(next.recipient.pairs);
            },
            [&](Connection& connection, std::size_t) { connection.receive(workspace, tick, now); });
    });
}

void Rounds::transmit(const replication::Scene& scene, double now) const {
    for_runs(*this, [&](auto run, Workspace& workspace) {
        visit_in_turn(
            run, [&](const Connection& next) { next.prefetch_for_prepare(scene.world); },
            [&](Connection& next, std::size_t at) {
                next.prepare(workspace, scene, now, workspace.changed[at % 2]);
            },
            [&](Connection& connection, std::size_t at) {
                connection.transmit(workspace, scene, now, workspace.changed[at % 2]);
            });
    });
}

}  // namespace ambit::core
