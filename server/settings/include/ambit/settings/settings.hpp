#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ambit {

/// Everything that an operator can set. Each field has the name of its key, such as `net.udp_port`;
/// docs/settings.md describes them. An empty path means no file. `resolve_settings` gives every
/// empty optional its default.
struct Settings {
    struct Server {
        static constexpr std::uint32_t max_threads = 1024;

        std::uint32_t tick_rate = 30;
        /// By default, the number of cores that the process may use.
        std::optional<std::uint32_t> threads;
        std::uint32_t max_clients = 10000;
        double stop_timeout_s = 5;
        std::uint32_t max_catch_up_ticks = 5;
        double drain_timeout_s = 600;
    } server;

    struct Net {
        std::string bind = "127.0.0.1";
        /// A port of 0 picks any free port.
        std::uint16_t udp_port = 7777;
        std::uint16_t http_port = 7780;
        /// IP addresses for tokens; one with no port gets the bound UDP port. By default, `bind`.
        std::vector<std::string> public_address;
        /// In whole seconds, because that is how a token stores it.
        std::int32_t timeout_s = 5;
        double grace_s = 10;
        std::uint32_t max_packets_per_second = 300;
        std::uint32_t max_bytes_per_second = 128000;
        std::uint32_t max_handshakes = 4096;
        std::uint32_t max_http_connections = 2048;
        /// Each is `scheme://host[:port]`, or `*` for any. If empty, loopback origins only.
        std::vector<std::string> allowed_origins;
        /// With both, the two TCP ports speak TLS.
        std::filesystem::path tls_cert_file;
        std::filesystem::path tls_key_file;
        /// 0 means no limit.
        std::uint32_t max_http_connections_per_address = 0;
        /// The IP addresses whose X-Forwarded-For header is believed.
        std::vector<std::string> trusted_proxies;
    } net;

    struct Admin {
        std::string bind = "127.0.0.1";
        std::uint16_t port = 7781;
        std::filesystem::path token_file;
    } admin;

    struct Auth {
        std::filesystem::path key_file;
        /// By default, on only with no key file and a loopback `net.bind`.
        std::optional<bool> guests;
        std::uint32_t token_lifetime_s = 60;
        /// For each address. 0 means no limit.
        std::uint32_t guest_tokens_per_minute = 0;
    } auth;

    struct World {
        float size = 500;
        std::uint32_t npcs = 0;
        std::uint64_t seed = 1;
        std::filesystem::path map;
        /// The map's layers that hold walls. If empty, the conventions in docs/maps.md apply.
        std::vector<std::string> wall_layers;
        float tile_size = 1;
    } world;

    struct Interest {
        float enter_radius = 50;
        /// By default, a tenth more than `enter_radius`.
        std::optional<float> leave_radius;
        std::uint32_t max_visible = 1000;
        bool line_of_sight = false;
        double linger_ms = 300;
        bool team_vision = false;
    } interest;

    struct Replication {
        std::uint32_t bytes_per_second = 32000;
        float max_error_m = 0.05F;
        /// 0 means one in each tick.
        std::uint32_t snapshot_rate = 0;
        std::uint32_t loading_bytes_per_second = 256000;
    } replication;

    struct Hits {
        double max_rewind_ms = 600;
        double tolerance_ms = 100;
    } hits;

    struct Log {
        bool enabled = true;
        std::filesystem::path dir = "logs";
        double max_file_mb = 256;
        double max_total_mb = 2000;
        /// The observers to log. If empty, all.
        std::vector<std::uint64_t> observers;
        /// The events to log, from enter, leave, set, join, quit and shot. If empty, all.
        std::vector<std::string> events;
    } log;

    struct Recording {
        bool enabled = true;
        double max_total_mb = 2000;
        double exact_share = 0.125;
    } recording;

    struct Cluster {
        /// The brokers' URLs. With none, the server runs alone and the rest is ignored.
        std::vector<std::string> nats;
        std::string world = "world";
        /// This node's name. If empty, its first public address.
        std::string node;
        /// Where WebSocket clients reach this node. If empty, its public host and HTTP port.
        std::string public_url;
        /// By default, `interest.leave_radius`.
        std::optional<float> reach_m;
        std::uint32_t replicas = 1;
        std::filesystem::path credentials_file;
        std::filesystem::path tls_ca_file;
        std::filesystem::path tls_cert_file;
        std::filesystem::path tls_key_file;
        /// Secrets are only ever in files, so the settings can be printed and recorded.
        std::string user;
        std::filesystem::path password_file;
        std::filesystem::path token_file;
        /// The public half of the key in `nkey_seed_file`.
        std::string nkey;
        std::filesystem::path nkey_seed_file;
    } cluster;

    [[nodiscard]] std::uint32_t snapshots_per_second() const {
        return replication.snapshot_rate != 0 ? replication.snapshot_rate : server.tick_rate;
    }
    /// The most ticks from one snapshot to the next.
    [[nodiscard]] std::uint32_t snapshot_ticks() const {
        return (server.tick_rate + snapshots_per_second() - 1) / snapshots_per_second();
    }
};

}  // namespace ambit
