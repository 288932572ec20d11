#pragma once

#include "client_sim/bots/bot.hpp"
#include "server/core/server_core.hpp"

#include <ambit/settings/setting_table.hpp>

namespace ambit::test {

struct RigOptions {
    /// As after `--set`.
    std::vector<std::string> settings;
    sim::LinkConditions link;
    /// Null for one thread.
    Workers* workers = nullptr;
    Tick first_tick = 1;
    /// Whether to write the files that the settings ask for.
    bool journal = false;
    bool referee = false;
    /// How often the clients run between two ticks.
    int steps_per_tick = 4;
    std::uint64_t seed = 1;
};

/// A real server core and real clients, joined by a fake link on a virtual clock.
class Rig : private core::Transport {
public:
    struct Member {
        /// Null once it has vanished.
        std::unique_ptr<sim::Bot> bot;
        ClientId id = 0;
        netcode::Peer peer;
        /// Asked of each datagram; true loses it.
        std::function<bool()> loses_up;
        std::function<bool()> loses_down;
        /// Shown each datagram, lost or not.
        std::function<void(netcode::ByteView)> intercepts_up;
        std::function<void(netcode::ByteView)> intercepts_down;

        [[nodiscard]] Client& client() const { return bot->client(); }
    };

    Rig(Game& game, RigOptions options = {});
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;
    ~Rig() override;

    /// By default with a new client id, from a new port. It is in play a few ticks later.
    Member& join(std::unique_ptr<Player> player, std::optional<ClientId> id = {},
                 std::optional<netcode::Peer> peer = {});
    [[nodiscard]] std::string token_for(ClientId id) const;
    /// Has a datagram arrive in the next tick.
    void inject(const netcode::Peer& from, netcode::ByteView datagram);

    void run(Tick ticks);
    /// False if it is still not so after `max_ticks`.
    bool run_until(const std::function<bool()>& done, Tick max_ticks = 300);
    /// Until every client has joined or ended.
    void settle();

    [[nodiscard]] core::ServerCore& server() { return *core_; }
    [[nodiscard]] World& world() { return core_->world(); }
    [[nodiscard]] std::deque<Member>& members() { return members_; }
    [[nodiscard]] double now() const { return now_; }

    /// What the next clients to join will take the game to be.
    BotGame client_game;
    sim::Referee referee{client_game};
    sim::Bot::Shared shared{client_game.rules};
    std::vector<std::string> notices;
    /// Called with a function that runs the server's part of a tick, for timing it.
    std::function<void(const std::function<void()>&)> around_tick = [](const auto& tick) {
        tick();
    };

private:
    /// Datagrams, with their bytes end to end.
    struct alignas(64) Mail {
        std::vector<std::pair<netcode::Peer, std::size_t>> sizes;
        std::vector<std::uint8_t> bytes;

        void add(const netcode::Peer& peer, netcode::ByteView datagram);
        void list(std::vector<core::Datagram>& out) const;
        void clear();
    };

    void send(std::size_t part, const core::Datagram& datagram) final;
    void tick();
    [[nodiscard]] UtcTime utc() const;

    RigOptions options_;
    Settings settings_;
    OneWorker one_worker_;
    netcode::Key key_ = netcode::random_key();
    std::vector<Mail> outgoing_;
    Mail incoming_;
    std::vector<core::Datagram> datagrams_;
    std::optional<core::ServerCore> core_;
    std::deque<Member> members_;
    /// By port.
    std::vector<Member*> listeners_;
    double now_ = 0;
};

}  // namespace ambit::test
