#pragma once

#include "client_sim/link/link.hpp"
#include "server/local/host.hpp"

namespace ambit::local {

/// What a `LocalClient` refers to: a game's client behind a simulated link.
struct Terminal final : Station {
    Terminal(Host& its_host, const Host::Place& place, Player& player, const JoinOptions& options);

    void step(double now) override;
    void arrive(netcode::ByteView datagram, double now) override;

    [[nodiscard]] const LinkConditions& conditions() const {
        return own_conditions ? *own_conditions : host.link;
    }
    [[nodiscard]] bool is_over() const {
        return has_vanished || client.phase() == Client::Phase::ended;
    }

    Host& host;
    ClientId id;
    Client client;
    sim::Link link;
    std::optional<LinkConditions> own_conditions;
    std::uint64_t bytes_sent_to = 0;
    bool is_cut = false;
    bool has_vanished = false;
};

}  // namespace ambit::local
