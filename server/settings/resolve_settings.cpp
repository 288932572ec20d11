#include "proto/netcode/token.hpp"
#include "server/settings/binding.hpp"
#include "server/settings/cluster_settings.hpp"
#include "server/settings/setting_value.hpp"

#include <stdexcept>

namespace ambit {
namespace {

using netcode::Address;

void require(bool holds, const std::string& message) {
    if (!holds) {
        throw std::invalid_argument(message);
    }
}

void require_at_least(const std::string& key, double value, const std::string& other_key,
                      double other) {
    require(value >= other, key + " (" + settings::format_item(value) + ") is less than " +
                                other_key + " (" + settings::format_item(other) +
                                "); raise the first or lower the second");
}

void check_relations(const Settings& settings) {
    const Settings::Net& net = settings.net;
    const Settings::Admin& admin = settings.admin;
    require(!Address::parse_host(net.bind)->is_wildcard() || !net.public_address.empty(),
            "net.bind is " + net.bind +
                ", which a token cannot name; set net.public_address to the address that players "
                "will use");
    require(net.public_address.size() <= netcode::max_token_addresses,
            "net.public_address has more than the 32 addresses that a token holds; remove some");
    require(Address::parse_host(admin.bind)->is_loopback() || !admin.token_file.empty(),
            "admin.bind is " + admin.bind +
                ", where others could watch every player; set admin.token_file, or bind 127.0.0.1");
    require(admin.port == 0 || admin.port != net.http_port,
            "admin.port and net.http_port are both " + std::to_string(admin.port) + "; change one");
    require(net.tls_cert_file.empty() == net.tls_key_file.empty(),
            "net.tls_cert_file and net.tls_key_file need each other; one file may serve as both");
    if (settings.interest.leave_radius) {
        require_at_least("interest.leave_radius", detail::widen(*settings.interest.leave_radius),
                         "interest.enter_radius", detail::widen(settings.interest.enter_radius));
    }
    // A client sends its input every tick, and more while it catches up or sends messages.
    require_at_least("net.max_packets_per_second", net.max_packets_per_second,
                     "twice server.tick_rate", 2 * settings.server.tick_rate);
    require_at_least("server.tick_rate", settings.server.tick_rate, "replication.snapshot_rate",
                     settings.replication.snapshot_rate);
}

}  // namespace

std::vector<std::string> doubts_about(const Settings& settings) {
    constexpr std::uint32_t usual_round_trip_ms = 150;
    const std::uint32_t tick_rate = settings.server.tick_rate;
    std::vector<std::string> doubts;

    // A player sees the world two snapshots and a tick late, and their inputs are two ticks early.
    const std::uint32_t rewind_ms =
        usual_round_trip_ms + 1000 * (2 * settings.snapshot_ticks() + 4) / tick_rate;
    if (settings.hits.max_rewind_ms != 0 && settings.hits.max_rewind_ms < rewind_ms) {
        doubts.push_back(
            "warning: at this server.tick_rate and replication.snapshot_rate, a "
            "player with a 150 ms round trip aims up to " +
            std::to_string(rewind_ms) +
            " ms in the past, and will miss; raise hits.max_rewind_ms to that, or "
            "raise the rates");
    }

    // Each packet repeats the inputs of a round trip, at about 22 bytes each for the stock game.
    const std::uint32_t inputs = 2 + tick_rate * usual_round_trip_ms / 1000;
    const std::uint32_t upload = tick_rate * (30 + 22 * inputs);
    if (settings.net.max_bytes_per_second < upload) {
        doubts.push_back(
            "warning: at this server.tick_rate, a player with a 150 ms round trip "
            "sends about " +
            std::to_string(upload) +
            " bytes a second; under a lower net.max_bytes_per_second, Ambit's clients "
            "repeat fewer inputs and so lose some, and a client that does not adapt "
            "is dropped");
    }
    return doubts;
}

void resolve_settings(Settings& settings, unsigned cores) {
    SettingTable table;
    bind_settings(settings, table);
    table.check();
    check_relations(settings);
    check_cluster_relations(settings.cluster);

    if (!settings.server.threads) {
        settings.server.threads = std::clamp(cores, 1U, Settings::Server::max_threads);
    }
    if (settings.net.public_address.empty()) {
        settings.net.public_address.push_back(settings.net.bind);
    }
    if (!settings.auth.guests) {
        settings.auth.guests =
            settings.auth.key_file.empty() && Address::parse_host(settings.net.bind)->is_loopback();
    }
    if (!settings.interest.leave_radius) {
        // 1.1 has no exact float, and multiplying by it would miss the round number by a bit.
        settings.interest.leave_radius =
            static_cast<float>(detail::widen(settings.interest.enter_radius) * 11 / 10);
    }
    if (!settings.cluster.reach_m) {
        settings.cluster.reach_m = settings.interest.leave_radius;
    }
}

}  // namespace ambit
