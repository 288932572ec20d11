// Walks to the other team's flag and carries it home. Alone on the server, it cannot be stopped, so
// it exits with 0 at its capture.

#include "examples/capture_the_flag/rules.hpp"

#include <ambit/client_net/network.hpp>

#include <iostream>

using namespace ambit;

struct Raider final : Player {
    Blob input(Client& client) override {
        if (client.own() == nullptr) {
            return Blob::of(ctf::Controls{});
        }
        // The first to join is in team 0. The route goes round the wall in the middle.
        const Surroundings around = client.surroundings();
        const Vec2 middle = around.bounds.centre() + Vec2{0, 3};
        const std::array route{middle, ctf::base_of(1, around), middle, ctf::base_of(0, around)};
        const Vec2 to_go = route.at(leg) - client.predicted().position;
        leg += length(to_go) < 0.3F && leg + 1 < route.size() ? 1 : 0;
        return Blob::of(ctf::Controls{.move = to_go});
    }

    void on_event(Client& client, const Event& event) override {
        if (event.type == ctf::Captured::type) {
            has_captured = true;
            client.disconnect();
        }
    }

    std::size_t leg = 0;
    bool has_captured = false;
};

int main(int argc, char** argv) try {
    constexpr double patience_s = 60;
    Network network;
    const std::string token = network.join(argc > 1 ? argv[1] : "");
    Raider raider;
    Client client(ctf::shared_rules(), raider, token, network.now());
    const auto channel =
        network.open_udp([&](auto bytes) { client.receive(bytes, network.now()); });
    while (client.phase() != Client::Phase::ended && network.now() < patience_s) {
        network.wait(client.next_deadline() - network.now());
        client.update(network.now());
        for (std::span<const std::uint8_t> out;
             !(out = client.next_datagram(network.now())).empty();) {
            channel->send(out, client.server());
        }
    }
    std::cout << "it ended on leg " << raider.leg << ": " << client.end_text() << '\n';
    return raider.has_captured ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
