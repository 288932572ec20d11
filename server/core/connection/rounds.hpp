#pragma once

#include "server/core/connection/connection.hpp"
#include "server/core/connection/peer_table.hpp"

#include <ambit/spatial/workers.hpp>

#include <memory>

namespace ambit::core {

/// Writes the connection at each datagram's address to `senders`, or null if there is none.
void find_senders(const PeerTable& connections, std::span<const Datagram> datagrams,
                  std::span<Connection*> senders, Workers& workers);

/// The parts of a tick that workers share. They are apart from the rest of the tick so that nothing
/// that could change the world is within their reach.
struct Rounds {
    /// Fills `due`, which has a place for each connection. Lists in `eventful`, in order, those
    /// that are not quiet.
    void receive(const world::ReadOnlyWorld& world, double now, std::span<DueInputs> due,
                 std::vector<std::uint32_t>& eventful) const;
    void move(const world::ReadOnlyWorld& world, std::span<DueInputs> due) const;
    void make_keyframes(const world::News& news, std::span<const Kind> kinds,
                        std::span<const replication::Echo> echoes,
                        replication::Tracks& tracks) const;
    void transmit(const replication::Scene& scene, double now) const;

    std::span<const std::unique_ptr<Connection>> connections;
    Workers& workers;
    /// One for each worker.
    std::span<Workspace> workspaces;
};

}  // namespace ambit::core
