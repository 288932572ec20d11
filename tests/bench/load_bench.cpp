#include "client_sim/bots/run/process.hpp"
#include "proto/netcode/session.hpp"
#include "server/net/process.hpp"
#include "server/net/udp_socket.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/child.hpp"

#include <ambit/client_net/network.hpp>

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <unordered_map>

// The standard load over real sockets, beside the floor: what the kernel and the cipher alone cost.

namespace ambit::bench {
namespace {

using netcode::PacketType;
using sim::Process;

constexpr double tick_s = 1.0 / 30;
constexpr std::size_t down_bytes = 250;
constexpr std::size_t up_bytes = 60;

/// Each sends once a tick and reads what it is sent, napping between as the simulator does.
void run_floor_clients(std::size_t count, std::uint16_t port, double seconds) {
    Process::allow_sockets(count);
    Network network;
    netcode::PacketBuffer buffer{};
    std::vector<netcode::Session> sessions;
    std::vector<std::unique_ptr<Channel>> channels;
    for (std::size_t client = 0; client < count; ++client) {
        sessions.emplace_back(0, netcode::Key{}, netcode::Key{});
        channels.push_back(network.open_udp(
            [&, client](netcode::ByteView datagram) { sessions[client].open(datagram, buffer); }));
    }
    const std::array<std::uint8_t, up_bytes> body{};
    for (std::size_t sent = 0; network.now() < seconds;) {
        for (; static_cast<double>(sent) < network.now() / tick_s * static_cast<double>(count);
             ++sent) {
            const std::size_t size = sessions[sent % count].seal(PacketType::payload, body, buffer);
            channels[sent % count]->send({buffer.data(), size}, {false, {127, 0, 0, 1}, port});
        }
        if (!network.poll()) {
            Process::sleep(0.0005);
        }
    }
}

/// CPU microseconds for each client and tick.
double measure_floor(std::size_t count, double seconds) {
    constexpr int floor_warm_ticks = 30;
    OneWorker worker;
    net::UdpSocket socket(netcode::Address::v4({127, 0, 0, 1}, 0), worker);
    const pid_t clients = fork();
    if (clients == 0) {
        run_floor_clients(count, socket.port(), seconds + 1.5);
        _exit(0);
    }
    std::unordered_map<std::uint16_t, netcode::Session> sessions;
    std::vector<core::Datagram> datagrams;
    netcode::PacketBuffer buffer{};
    const std::array<std::uint8_t, down_bytes> body{};
    const double start = net::steady_seconds();
    double cpu_before = 0;
    std::size_t client_ticks = 0;
    for (int tick = 0; tick < floor_warm_ticks + seconds / tick_s; ++tick) {
        Process::sleep(start + tick * tick_s - net::steady_seconds());
        if (tick == floor_warm_ticks) {
            cpu_before = net::cpu_seconds();
            client_ticks = 0;
        }
        socket.drain(datagrams);
        for (const auto& [peer, bytes] : datagrams) {
            sessions.try_emplace(peer.address.port, 0, netcode::Key{}, netcode::Key{})
                .first->second.open(bytes, buffer);
        }
        for (auto& [port, session] : sessions) {
            const std::size_t size = session.seal(PacketType::payload, body, buffer);
            socket.send(0, {{netcode::Address::v4({127, 0, 0, 1}, port)}, {buffer.data(), size}});
        }
        socket.flush(0);
        client_ticks += sessions.size();
    }
    const double cpu_s = net::cpu_seconds() - cpu_before;
    waitpid(clients, nullptr, 0);
    return 1e6 * cpu_s / static_cast<double>(client_ticks);
}

/// The server's report.
nlohmann::json serve(std::size_t bots, double seconds, const std::string& transport) {
    const double size = std::sqrt(78.5 * static_cast<double>(std::max<std::size_t>(bots, 1)));
    test::Child server(
        "ambit-server",
        test::server_arguments({"server.threads=1", fmt::format("world.size={}", size),
                                fmt::format("net.max_http_connections={}", bots + 64)}));
    const std::string url = server.word_after("players");
    if (bots == 0) {
        Process::sleep(seconds);
    } else if (test::Child sim("ambit-sim",
                               {"--server", url, "--bots", std::to_string(bots), "--duration",
                                std::to_string(seconds), "--no-referee", "--transport", transport});
               sim.wait() != 0) {
        throw std::runtime_error("the simulator failed: " + sim.err());
    }
    server.signal(SIGTERM);
    server.wait();
    return nlohmann::json::parse(test::read_file(server.folder() / "report.json"));
}

}  // namespace

Rows run_load(const Options& options) {
    const auto bots = static_cast<double>(options.bots);
    fmt::print(stderr, "the floor, and then the server over UDP and over WebSockets...\n");
    const double floor_us = measure_floor(options.bots, std::min(options.duration_s, 10.0));
    const double idle_mb = serve(0, 1, "udp")["peak_rss_mb"];
    const std::string scene = fmt::format("{} bots", options.bots);
    const auto row_of = [&](const char* name, const std::string& transport) -> Row {
        const nlohmann::json report = serve(options.bots, options.duration_s, transport);
        const double server_us = report["cpu_us_per_client_tick"];
        return {scene, name, server_us * bots / 1000, 0,
                fmt::format(
                    "{:.2f} us of CPU and {:.0f} KiB a client; {} of {} ticks late; {} log gaps; "
                    "{:.2f}% of inputs on time",
                    server_us, 1024 * (report["peak_rss_mb"].get<double>() - idle_mb) / bots,
                    report["late_ticks"].get<int>(), report["ticks"].get<int>(),
                    report["log_gaps"].get<int>(), 100 * report["inputs_applied"].get<double>())};
    };
    const Row udp = row_of("ambit", "udp");
    Row websocket = row_of("ambit_websocket", "websocket");
    websocket.note += fmt::format("; {:.2f} times UDP", websocket.ms / udp.ms);
    return {{scene, "floor", floor_us * bots / 1000, 0,
             fmt::format("{:.2f} us of CPU a client", floor_us)},
            udp,
            websocket};
}

}  // namespace ambit::bench
