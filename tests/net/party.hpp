#pragma once

#include "client_sim/link/random.hpp"
#include "tests/net/sockets.hpp"

#include <ambit/client_net/network.hpp>
#include <ambit/rules/arena.hpp>

#include <algorithm>
#include <deque>

namespace ambit::test {

/// For each entity, a `+` for each time that it entered and a `-` for each time that it left.
using Sightings = std::map<EntityId, std::string>;

/// A client of the stock game that walks about, and notes who comes and goes.
class Witness final : public Player {
public:
    Witness(const GameRules& rules, const std::string& token, double now, std::uint64_t seed)
        : client(rules, *this, token, now, "witness " + std::to_string(seed)), random_(seed) {}

    Blob input(Client& /*client*/) override {
        if (inputs_++ % 40 == 0) {
            const Box& bounds = client.info().bounds;
            way_ = normalised(bounds.clamp(bounds.centre() + random_.point(20)) -
                              client.predicted().position);
        }
        return Blob::of(arena::Controls{walks ? way_ : Vec2{}});
    }
    void on_enter(Client& /*client*/, const Replica& entity) override {
        sightings[entity.id()] += '+';
    }
    void on_leave(Client& /*client*/, const Replica& entity, bool /*destroyed*/) override {
        sightings[entity.id()] += '-';
        ++leaves;
    }

    Client client;
    std::unique_ptr<Channel> channel;
    Sightings sightings;
    std::size_t leaves = 0;
    bool walks = true;

private:
    sim::Random random_;
    std::size_t inputs_ = 0;
    Vec2 way_;
};

/// Clients on real sockets, which run only while a test waits for something.
class Party {
public:
    /// A world and radii in which they meet and part every few seconds.
    static std::vector<std::string> close_quarters() {
        return {"world.size=40", "interest.enter_radius=9", "interest.leave_radius=13",
                "net.timeout_s=60"};
    }

    /// Over UDP, unless it is given a server to open a WebSocket to.
    Witness& add(const std::string& token, const std::string& websocket_server = {}) {
        Witness& witness = members.emplace_back(rules, token, network.now(), members.size());
        const auto receive = [this, &witness](std::span<const std::uint8_t> datagram) {
            witness.client.receive(datagram, network.now());
        };
        witness.channel = websocket_server.empty()
                              ? network.open_udp(receive)
                              : network.open_websocket(websocket_server, receive);
        return witness;
    }

    /// Every third plays over a WebSocket.
    [[nodiscard]] bool join_as_guests(const std::string& server, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            add(network.join(server), i % 3 == 2 ? server : "");
        }
        return all_reach(Client::Phase::playing);
    }

    template <class Condition>
    [[nodiscard]] bool play_until(Condition holds) {
        return eventually([&] {
            while (network.poll()) {
            }
            for (Witness& witness : members) {
                step(witness);
            }
            return holds();
        });
    }

    [[nodiscard]] bool all_reach(Client::Phase phase) {
        const auto all = [&](auto holds) {
            return std::all_of(members.begin(), members.end(),
                               [&](const Witness& each) { return holds(each.client.phase()); });
        };
        return play_until([&] { return all([&](Client::Phase own) { return own >= phase; }); }) &&
               all([&](Client::Phase own) { return own == phase; });
    }

    /// Until each that is still in play has heard of so many more ticks.
    [[nodiscard]] bool play_for(Tick ticks) {
        Tick end = 0;
        for (const Witness& witness : members) {
            end = std::max(end, witness.client.newest_tick() + ticks);
        }
        return play_until([&] {
            return std::all_of(members.begin(), members.end(), [&](const Witness& each) {
                return each.client.newest_tick() >= end ||
                       each.client.phase() == Client::Phase::ended;
            });
        });
    }

    [[nodiscard]] std::size_t leaves() const {
        std::size_t total = 0;
        for (const Witness& witness : members) {
            total += witness.leaves;
        }
        return total;
    }

    const GameRules rules = arena::rules();
    Network network;
    std::deque<Witness> members;
    /// If set, datagrams go to this port and not the token's, as through a router that forwards.
    std::optional<std::uint16_t> forwarded_port;

private:
    void step(Witness& witness) {
        witness.client.update(network.now());
        Endpoint to = witness.client.server();
        to.port = forwarded_port.value_or(to.port);
        for (auto datagram = witness.client.next_datagram(network.now()); !datagram.empty();
             datagram = witness.client.next_datagram(network.now())) {
            witness.channel->send(datagram, to);
        }
    }
};

}  // namespace ambit::test
