// Capture the flag: a client that stands at its base for five seconds and says what it sees.

#include "rules.hpp"

#include <ambit/client_net/network.hpp>

#include <iostream>

using namespace ambit;

struct Onlooker final : Player {
    Blob input(Client& /*client*/) override { return Blob::of(ctf::Controls{}); }

    void on_enter(Client& /*client*/, const Replica& entity) override {
        std::cout << entity.kind().name << ' ' << entity.id() << " comes into view\n";
    }

    void on_event(Client& /*client*/, const Event& event) override {
        const auto captured = from_bytes<ctf::Captured>(event.data);
        if (event.type == ctf::Captured::type && captured) {
            std::cout << "client " << captured->client << " has " << captured->score << '\n';
        }
    }
};

int main(int argc, char** argv) try {
    Network network;
    const std::string token = network.join(argc > 1 ? argv[1] : "http://127.0.0.1:7780");
    Onlooker player;
    Client client(ctf::shared_rules(), player, token, network.now(), "onlooker");
    const auto channel =
        network.open_udp([&](auto bytes) { client.receive(bytes, network.now()); });

    while (client.phase() != Client::Phase::ended) {
        network.wait(client.next_deadline() - network.now());
        const double now = network.now();
        client.update(now);
        if (now > 5) {
            client.disconnect();
        }
        for (auto out = client.next_datagram(now); !out.empty(); out = client.next_datagram(now)) {
            channel->send_to(out, client.destination());
        }
    }
    std::cout << client.end_reason() << ": " << client.end_text() << '\n';
    return client.end_reason() == "left" ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
