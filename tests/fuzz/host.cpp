#include "tests/fuzz/host.hpp"

#include "proto/protocol.hpp"
#include "server/settings/binding.hpp"
#include "tests/fuzz/target.hpp"

#include <ambit/rules/arena.hpp>

namespace ambit::fuzz {
namespace {

UtcTime utc_at(double now) {
    return UtcTime(std::chrono::seconds(Host::started_unix + static_cast<std::uint64_t>(now)));
}

}  // namespace

netcode::Peer peer_at(std::uint16_t port) {
    return {netcode::Address::v4({127, 0, 0, 1}, port)};
}

Blob stock_input(Tick number) {
    const float angle = static_cast<float>(number % 21) * 0.3F;
    return Blob::of(
        arena::Controls{direction_of(angle), angle, static_cast<arena::Weapon>(number % 4)});
}

Settings Host::small_settings() {
    Settings settings;
    settings.server.tick_rate = tick_rate;
    settings.server.max_clients = 3;
    settings.net.timeout_s = 1;
    settings.net.grace_s = 1;
    settings.net.max_packets_per_second = 60;
    settings.net.max_handshakes = 6;
    settings.world.size = 16;
    settings.world.npcs = 4;
    settings.interest.enter_radius = 8;
    settings.interest.line_of_sight = true;
    resolve_settings(settings, 1);
    return settings;
}

Host::Host(bool has_height)
    : game_({.height = has_height}),
      core_(game_, settings_,
            {.private_key = key,
             .public_addresses = {peer_at(server_port).address},
             .started = utc_at(0)},
            *this, worker_),
      honest_token_(netcode::to_base64(netcode::write_connect_token(token_for(honest_id)))),
      honest_(arena::rules(), *this, honest_token_, 0, "honest"),
      wiretap_(honest_token_) {
    core_.world().add_wall(Wall::box(Box::around(core_.world().bounds().centre(), 1)));
    // A full server may turn anyone away, so the honest client has its place before a script
    // starts.
    tick();
    tick();
}

netcode::ConnectToken Host::token_for(ClientId id) const {
    return netcode::mint_token({.protocol_id = protocol::id,
                                .client_id = id,
                                .addresses = {peer_at(server_port).address},
                                .timeout_s = settings_.net.timeout_s},
                               key, started_unix + static_cast<std::uint64_t>(now()));
}

void Host::inject(const netcode::Peer& from, netcode::ByteView datagram) {
    incoming_.emplace_back(from, std::vector(datagram.begin(), datagram.end()));
}

void Host::send(std::size_t /*part*/, const core::Datagram& datagram) {
    expect(datagram.bytes.size() <= max_datagram_bytes, "the server's datagrams fit the path");
    if (datagram.peer == peer_at(honest_port)) {
        netcode::PacketBuffer buffer;
        honest_.receive(wiretap_.to_client(datagram.bytes, buffer), now());
    }
    on_departure(datagram);
}

void Host::tick() {
    ++ticks_;
    honest_.update(now());
    for (netcode::ByteView bytes; !(bytes = honest_.next_datagram(now())).empty();) {
        netcode::PacketBuffer buffer;
        inject(peer_at(honest_port), wiretap_.to_server(bytes, buffer));
    }
    std::vector<core::Datagram> datagrams;
    for (const auto& [peer, bytes] : incoming_) {
        on_arrival(datagrams.emplace_back(core::Datagram{peer, bytes}));
    }
    core_.tick(datagrams, {now(), utc_at(now())});
    incoming_.clear();
    expect(core_.clients_playing() <= settings_.server.max_clients, "max_clients holds");
}

void Host::expect_unharmed() {
    constexpr Tick ticks_to_join = 8;
    do {
        tick();
    } while (ticks_ < ticks_to_join);
    expect(honest_.end_reason().empty(), "the honest client stays");
    expect(honest_.own() != nullptr && honest_.own()->tick == ticks_,
           "the honest client is told of each tick");
}

}  // namespace ambit::fuzz
