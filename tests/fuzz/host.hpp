#pragma once

#include "client_sim/bots/wiretap.hpp"
#include "proto/netcode/connector.hpp"
#include "server/arena/arena_game.hpp"
#include "server/core/server_core.hpp"

#include <ambit/client/client.hpp>

namespace ambit::fuzz {

inline constexpr std::size_t max_datagram_bytes = 1200;

netcode::Peer peer_at(std::uint16_t port);

/// Walks in circles, and fires each weapon in turn.
Blob stock_input(Tick number);

/// A real core with the stock game on a virtual clock, and an honest client that plays beside
/// whatever a fuzzer does. Its limits are low, so that a short script can meet them.
class Host final : private core::Transport, private Player {
public:
    static constexpr std::uint64_t started_unix = 1'800'000'000;
    static constexpr netcode::Key key{1};
    static constexpr std::uint16_t server_port = 7777;
    static constexpr std::uint16_t honest_port = 1;
    static constexpr ClientId honest_id = 1;

    explicit Host(bool has_height = false);

    [[nodiscard]] netcode::ConnectToken token_for(ClientId id) const;
    /// Has a datagram arrive in the next tick.
    void inject(const netcode::Peer& from, netcode::ByteView datagram);
    void tick();
    /// Whether the script has had all the ticks that one may.
    [[nodiscard]] bool is_spent() const { return ticks_ >= max_ticks; }
    /// Runs a few more ticks, and throws unless the honest client is in play and up to date.
    void expect_unharmed();

    [[nodiscard]] double now() const { return static_cast<double>(ticks_) / tick_rate; }
    [[nodiscard]] core::ServerCore& server() { return core_; }
    [[nodiscard]] Client& honest() { return honest_; }
    [[nodiscard]] sim::Wiretap& honest_wiretap() { return wiretap_; }

    /// Shown each datagram that the server takes, and each that it sends.
    std::function<void(const core::Datagram&)> on_arrival = [](const auto&) {};
    std::function<void(const core::Datagram&)> on_departure = [](const auto&) {};

private:
    static constexpr std::uint32_t tick_rate = 10;
    static constexpr Tick max_ticks = 60;

    static Settings small_settings();
    void send(std::size_t part, const core::Datagram& datagram) override;
    Blob input(Client& client) override { return stock_input(client.input_number()); }

    Tick ticks_ = 0;
    Settings settings_ = small_settings();
    arena::ArenaGame game_;
    OneWorker worker_;
    core::ServerCore core_;
    std::string honest_token_;
    Client honest_;
    sim::Wiretap wiretap_;
    std::vector<std::pair<netcode::Peer, std::vector<std::uint8_t>>> incoming_;
};

}  // namespace ambit::fuzz
