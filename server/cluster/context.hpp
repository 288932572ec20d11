#pragma once

#include "server/cluster/channel.hpp"
#include "server/cluster/figures.hpp"
#include "server/cluster/ghosts/wants.hpp"
#include "server/cluster/host.hpp"
#include "server/cluster/members/membership.hpp"
#include "server/cluster/members/regions.hpp"
#include "server/replication/tracks.hpp"
#include "server/world/tenancy/copies.hpp"
#include "server/world/tenancy/tenancy.hpp"

namespace ambit::cluster {

/// Another node that is not dead.
struct Peer {
    explicit Peer(double patience_s) : channel(patience_s) {}

    /// What it will be told of this tick.
    mesh::Frame& frame() {
        has_news = true;
        return outgoing;
    }

    Channel channel;
    mesh::Frame outgoing;
    bool has_news = false;
    /// Its next frame, if that has come; and when that began to wait for another node's.
    mesh::Frame incoming;
    bool has_incoming = false;
    std::optional<double> waiting_since;
    /// The ticks of the last frame that was applied, and of the last that it was sent.
    Tick applied = 0;
    Tick sent = 0;

    /// Its last `Frame.roster_version` and `Frame.saved`; and when it was last sent a letter.
    std::uint64_t roster_version = 0;
    Tick saved = 0;
    Tick last_letter = 0;

    Member::State state = Member::LIVE;
    mesh::Status status;
    Wants wants;
    bool has_new_wants = false;
};

/// What the parts of a node share.
struct Context {
    const world::ReadOnlyWorld& world;
    world::Tenancy& tenancy;
    const replication::Tracks& tracks;
    Host& host;
    Membership& members;
    const NodeNumber self;
    const double& now;
    Figures& figures;

    Regions regions{world.bounds};
    std::map<NodeNumber, Peer> peers{};
    /// For the next `Tracks::begin`.
    std::vector<replication::Echo> echoes{};
    /// The tick that the outgoing frames tell of.
    Tick frame_tick = 0;
    /// Since then no node has been dead or silent, so what has not come will not.
    double steady_since = 0;
    bool has_dead = false;
    /// The last tick that is in a durable checkpoint.
    Tick saved_tick = 0;

    /// Null if it is dead or gone, or is this node.
    [[nodiscard]] Peer* find(NodeNumber node) {
        const auto found = peers.find(node);
        return found != peers.end() ? &found->second : nullptr;
    }
    [[nodiscard]] Tick ticks_in(double seconds) const {
        return static_cast<Tick>(std::ceil(seconds * world.settings.server.tick_rate - 1e-4));
    }
    [[nodiscard]] bool has_waited(double since, double seconds) const {
        return now - std::max(since, steady_since) > seconds;
    }
    /// Empty unless this node has it, as its own or as a ghost.
    [[nodiscard]] std::optional<world::Deed> deed_of(const Traveller& thing) const;
    [[nodiscard]] bool owns(const Traveller& thing) const {
        const std::optional<world::Deed> deed = deed_of(thing);
        return deed && deed->node == 0;
    }

    /// Runs `take`, which reads what another node sent. If that is not valid, it is reported.
    template <class Take>
    void skip_if_invalid(const Take& take) {
        try {
            take();
        } catch (const std::invalid_argument& error) {
            ++figures.faults;
            host.notify("bus", std::string("ignored what another node sent: ") + error.what());
        }
    }
};

inline Traveller entity_key(EntityId entity) {
    return {Traveller::Type::entity, entity};
}
inline Traveller client_key(ClientId client) {
    return {Traveller::Type::client, client};
}
inline Traveller space_key(SpaceId space) {
    return {Traveller::Type::space, space};
}

void write_key(const Traveller& thing, mesh::Key& out);
Traveller read_key(const mesh::Key& in);

/// Puts parents before their children, so that each rider finds its carrier.
void sort_parents_first(google::protobuf::RepeatedPtrField<mesh::Entity>& copies);

}  // namespace ambit::cluster
