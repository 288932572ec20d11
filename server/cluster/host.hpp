#pragma once

#include "proto/cluster.pb.h"
#include "server/cluster/bus.hpp"
#include "server/world/records.hpp"

#include <ambit/world/game.hpp>

namespace ambit::cluster {

/// What a node needs of the server around it: its clients' connections, and the game.
class Host {
public:
    enum class Standing : std::uint8_t { joining, playing, away };

    virtual ~Host() = default;

    /// Calls the game, and deals with any exception.
    virtual void call_game(const char* name, const std::function<void(Game&, World&)>& call) = 0;
    /// A line for the operator. `topic` must come from a small, fixed set.
    virtual void notify(const std::string& topic, const std::string& line) = 0;

    /// These are for a client that has a seat here.
    [[nodiscard]] virtual Standing standing_of(ClientId client) const = 0;
    [[nodiscard]] virtual bool is_heard(ClientId client) const = 0;
    [[nodiscard]] virtual std::string ticket_of(ClientId client) const = 0;
    /// Sends a handoff to one that is playing; and gives the number of the last on its connection.
    virtual void offer(ClientId client, const wire::Handoff& handoff) = 0;
    [[nodiscard]] virtual std::uint32_t offer_to(ClientId client) const = 0;
    /// Writes its connection if it `is_linked` to the new node, and lets it go. The seat remains.
    virtual void release(ClientId client, NodeNumber to, bool is_linked, mesh::Seat& out) = 0;

    /// A client is coming from another node, with this ticket; or with none, it no longer is.
    virtual void expect(ClientId client, std::string_view ticket) = 0;
    /// The number of the handoff for which it has opened a link here, or 0.
    [[nodiscard]] virtual std::uint32_t standby_of(ClientId client) const = 0;
    /// It has been given its seat. `from` is 0 if that was restored from a dead node. False if it
    /// has no link to go on with, and must resume.
    virtual bool adopt(const world::Seat& seat, const mesh::Seat& copy, NodeNumber from) = 0;
};

}  // namespace ambit::cluster
