#include "proto/netcode/token.hpp"
#include "server/settings/binding.hpp"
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
    if (settings.interest.leave_radius) {
        require_at_least("interest.leave_radius", detail::widen(*settings.interest.leave_radius),
                         "interest.enter_radius", detail::widen(settings.interest.enter_radius));
    }
    // A client sends its input every tick, and more while it catches up or sends messages.
    require_at_least("net.max_packets_per_second", net.max_packets_per_second,
                     "twice server.tick_rate", 2 * settings.server.tick_rate);
}

}  // namespace

void resolve_settings(Settings& settings, unsigned cores) {
    SettingTable table;
    bind_settings(settings, table);
    table.check();
    check_relations(settings);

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
}

}  // namespace ambit
