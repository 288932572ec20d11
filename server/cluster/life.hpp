#pragma once

#include "server/cluster/node.hpp"
#include "server/cluster/owners/recovery.hpp"

namespace ambit::cluster {

/// What a `Node` has from its start.
struct Node::Joining {
    Joining(const Parts& parts, const mesh::Roster::Member& self)
        : store(parts.bus), admission(store, identity_of(parts.world), self) {}

    Store store;
    Admission admission;
    std::vector<std::string> messages{};
    std::vector<Bus::Answer> answers{};
    mesh::Packet packet{};
};

/// What it has once it has joined.
struct Life {
    Life(const Node::Parts& parts, Store& store, Admission::Seat seat, const double& now,
         Figures& figures)
        : members(store, std::move(seat), now),
          context{parts.world, parts.tenancy,  parts.tracks, parts.host,
                  members,     members.self(), now,          figures} {}

    Membership members;
    Context context;
    Survey survey{context};
    Exporter exporter{context, survey};
    Broadcasts broadcasts{context, exporter};
    Importer importer{context, broadcasts};
    Directory directory{context};
    Homes homes{context, survey};
    Departures departures{context, {homes, exporter, importer, broadcasts, directory}};
    Arrivals arrivals{context, {exporter, importer, broadcasts, directory}};
    Recovery recovery{context, {directory, departures, arrivals}};

    /// Of the roster that the context was last brought into line with.
    std::uint64_t roster_version = 0;
    /// The last `Status.settled` of each other node on it.
    std::map<NodeNumber, Tick> settled;

    mesh::Status status;
    bool has_new_wants = true;
    double next_chores = 0;
    /// Since when the regions have been lopsided, if they are.
    std::optional<double> lopsided_since;
    /// The tick since which a node that is leaving has owned nothing.
    std::optional<Tick> empty_since;
    /// The roster's version in which it last changed its state.
    std::uint64_t state_version = 0;
    bool is_erased = false;
};

}  // namespace ambit::cluster
