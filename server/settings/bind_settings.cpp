#include "proto/netcode/address.hpp"
#include "server/settings/binding.hpp"
#include "server/settings/cluster_settings.hpp"

namespace ambit {
namespace {

using netcode::Address;

constexpr SettingRange megabytes{0.001, 1e9};

TextRule ip_address() {
    return TextRule("an IP address such as 127.0.0.1 or ::1",
                    [](std::string_view text) { return Address::parse_host(text).has_value(); });
}

TextRule reachable_address() {
    return TextRule("an IP address that players can reach, such as 192.0.2.1 or 192.0.2.1:7777",
                    [](std::string_view text) {
                        const auto address = Address::parse(text, 1);
                        return address && !address->is_wildcard() && address->port != 0;
                    });
}

// Browsers send an origin in lower case and with no path, so any other spelling would never match.
bool is_origin(std::string_view text) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz0123456789.-_+:[]";
    const auto is_plain = [letters](std::string_view part) {
        return !part.empty() && part.find_first_not_of(letters) == std::string_view::npos;
    };
    const std::size_t mark = text.find("://");
    return text == "*" || (mark != std::string_view::npos && is_plain(text.substr(0, mark)) &&
                           is_plain(text.substr(mark + 3)));
}

void add_keys(Settings::Server& server, SettingTable& table) {
    table.add("server.tick_rate", server.tick_rate, "Ticks a second.", {1, 120});
    table.add("server.threads", server.threads,
              "Threads that share a tick's work. By default, one for each core that it may use.",
              {1, Settings::Server::max_threads});
    table.add("server.max_clients", server.max_clients, "Clients connected at once.", {1, 1e6});
    table.add("server.stop_timeout_s", server.stop_timeout_s,
              "How long the game may take to save after SIGTERM.", {0, 3600});
    table.add("server.max_catch_up_ticks", server.max_catch_up_ticks,
              "Missed ticks that are made up after a stall. The rest are skipped.", {0, 1000});
    table.add("server.drain_timeout_s", server.drain_timeout_s,
              "How long `ctl drain` waits for the players to leave, unless it is told.", {0, 1e6});
    table.allow_live_change(
        {"server.max_clients", "server.stop_timeout_s", "server.drain_timeout_s"});
}

void add_keys(Settings::Net& net, SettingTable& table) {
    table.add("net.bind", net.bind, "Where to listen for players.", ip_address());
    table.add("net.udp_port", net.udp_port, "The port for play over UDP; 0 for any free one.");
    table.add("net.http_port", net.http_port,
              "The port for /join, /healthz and play over WebSocket; 0 for any free one.");
    table.add("net.public_address", net.public_address,
              "The addresses in tokens; with no port, the UDP port. If empty, net.bind.",
              reachable_address());
    table.add("net.timeout_s", net.timeout_s, "Silence before a client is disconnected.",
              {1, 3600});
    table.add("net.grace_s", net.grace_s, "How long an entity then waits for its client.",
              {0, 86400});
    table.add("net.max_packets_per_second", net.max_packets_per_second,
              "Packets taken from each client.", {20, 1e6});
    table.add("net.max_bytes_per_second", net.max_bytes_per_second, "Bytes taken from each client.",
              {4000, 1e9});
    table.add("net.max_handshakes", net.max_handshakes, "Handshakes under way at once.", {1, 1e6});
    table.add("net.max_http_connections", net.max_http_connections,
              "HTTP connections open at once.", {1, 1e6});
    table.add("net.allowed_origins", net.allowed_origins,
              "Web origins that may call /join. If empty, loopback origins only.",
              TextRule("* or an origin such as https://example.com, with no path", is_origin));
    table.add("net.tls_cert_file", net.tls_cert_file,
              "A PEM file with the certificate and its chain. With it, both TCP ports speak TLS.");
    table.add("net.tls_key_file", net.tls_key_file, "A PEM file with that certificate's key.");
    table.add("net.max_http_connections_per_address", net.max_http_connections_per_address,
              "HTTP connections open at once from one IP address; 0 for no limit.", {0, 1e6});
    table.add("net.trusted_proxies", net.trusted_proxies,
              "Proxies whose X-Forwarded-For header gives the caller's address.", ip_address());
    table.allow_live_change({"net.grace_s", "net.allowed_origins", "net.tls_cert_file",
                             "net.tls_key_file", "net.max_http_connections_per_address",
                             "net.trusted_proxies"});
}

void add_keys(Settings::Admin& admin, SettingTable& table) {
    table.add("admin.bind", admin.bind, "Where to serve the inspector and /metrics.", ip_address());
    table.add("admin.port", admin.port, "Their port; 0 for any free one.");
    table.add("admin.token_file", admin.token_file,
              "Holds the secret that admin callers must show. Needed off loopback.");
    table.allow_live_change({"admin.token_file"});
}

void add_keys(Settings::Auth& auth, SettingTable& table) {
    table.add("auth.key_file", auth.key_file,
              "Holds the key that seals tokens. With none, a key is drawn at each start.");
    table.add("auth.guests", auth.guests,
              "Whether /join gives anyone a token. By default, only with no key file and a "
              "loopback net.bind.");
    table.add("auth.token_lifetime_s", auth.token_lifetime_s,
              "How long a token is good for. A backend should mint with the same.", {1, 86400});
    table.add("auth.guest_tokens_per_minute", auth.guest_tokens_per_minute,
              "Guest tokens given to one IP address in a minute; 0 for no limit.", {0, 1e6});
    table.allow_live_change({"auth.key_file", "auth.guests", "auth.guest_tokens_per_minute"});
}

void add_keys(Settings::World& world, SettingTable& table) {
    table.add("world.size", world.size, "The side of the square world with no map, in metres.",
              {1, 1e5});
    table.add("world.npcs", world.npcs, "Entities that no client controls.", {0, 1e7});
    table.add("world.seed", world.seed, "Seeds the game's random numbers, and never a key.");
    table.add("world.map", world.map, "A Tiled map, for walls and spawn points.");
    table.add("world.wall_layers", world.wall_layers,
              "The map's layers that are walls. If empty, they are found by convention.");
    table.add("world.tile_size", world.tile_size, "The side of a tile, in metres.", {0.001, 1000});
}

void add_keys(Settings::Interest& interest, SettingTable& table) {
    table.add("interest.enter_radius", interest.enter_radius,
              "An entity enters a set at this many metres, or fewer.", {0.001, 1e6});
    table.add("interest.leave_radius", interest.leave_radius,
              "It leaves beyond this many. By default, a tenth more than it enters at.",
              {0.001, 2e6});
    table.add("interest.max_visible", interest.max_visible,
              "Entities in one set; the nearest are kept.", {1, 1e9});
    table.add("interest.line_of_sight", interest.line_of_sight, "Whether walls hide entities.");
    table.add("interest.linger_ms", interest.linger_ms,
              "How long an entity stays in a set once walls hide it.", {0, 60000});
    table.add("interest.team_vision", interest.team_vision,
              "Whether teammates are always in each other's sets.");
    table.allow_live_change(
        {"interest.enter_radius", "interest.leave_radius", "interest.max_visible"});
}

void add_keys(Settings::Replication& replication, SettingTable& table) {
    table.add("replication.bytes_per_second", replication.bytes_per_second,
              "Bytes sent to each client, at most.", {4000, 1e9});
    table.add("replication.max_error_m", replication.max_error_m,
              "A position is sent when the client's estimate would be this far out.", {0, 100});
    table.add("replication.snapshot_rate", replication.snapshot_rate,
              "Snapshots a second for each client; 0 for one in each tick.", {0, 120});
    table.add("replication.loading_bytes_per_second", replication.loading_bytes_per_second,
              "Bytes sent to a client that waits for walls or a goodbye, if that is more.",
              {4000, 1e9});
    table.allow_live_change(
        {"replication.bytes_per_second", "replication.loading_bytes_per_second"});
}

void add_keys(Settings::Hits& hits, SettingTable& table) {
    table.add("hits.max_rewind_ms", hits.max_rewind_ms,
              "How far back a shot may be judged; 0 turns rewinding off.", {0, 10000});
    table.add("hits.tolerance_ms", hits.tolerance_ms,
              "Extra rewind that a shot may claim, beyond what the client's delay explains.",
              {0, 10000});
    table.allow_live_change({"hits.tolerance_ms"});
}

void add_keys(Settings::Log& log, SettingTable& table) {
    table.add("log.enabled", log.enabled, "Whether to write the interest log.");
    table.add("log.dir", log.dir, "Each run gets a subfolder of this.",
              TextRule("a folder's path", [](std::string_view text) { return !text.empty(); }));
    table.add("log.max_file_mb", log.max_file_mb, "The size at which a new file is begun.",
              megabytes);
    table.add("log.max_total_mb", log.max_total_mb, "The oldest files are deleted beyond this.",
              megabytes);
    table.add("log.observers", log.observers, "The observers to log. If empty, all.");
    table.add("log.events", log.events, "The events to log. If empty, all.",
              TextRule::one_of({"enter", "leave", "set", "join", "quit", "shot"}));
}

void add_keys(Settings::Recording& recording, SettingTable& table) {
    table.add("recording.enabled", recording.enabled,
              "Whether to record the world, for the inspector.");
    table.add("recording.max_total_mb", recording.max_total_mb,
              "The oldest recordings are deleted beyond this.", megabytes);
    table.add("recording.exact_share", recording.exact_share,
              "The share of that cap which is kept exact. Older files are thinned; at 1, none is.",
              {0.001, 1});
}

}  // namespace

void bind_settings(Settings& settings, SettingTable& table) {
    add_keys(settings.server, table);
    add_keys(settings.net, table);
    add_keys(settings.admin, table);
    add_keys(settings.auth, table);
    add_keys(settings.world, table);
    add_keys(settings.interest, table);
    add_keys(settings.replication, table);
    add_keys(settings.hits, table);
    add_keys(settings.log, table);
    add_keys(settings.recording, table);
    add_cluster_keys(settings.cluster, table);
}

}  // namespace ambit
