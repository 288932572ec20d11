#pragma once

#include "client_sim/bots/bot.hpp"
#include "server/core/console.hpp"
#include "server/local/mail.hpp"
#include "tests/support/virtual_bus.hpp"

#include <deque>

namespace ambit::test {

struct ClusterOptions {
    std::function<std::unique_ptr<Game>()> make_game;
    std::vector<std::string> settings;
    LinkConditions link;
    std::uint64_t seed = 1;
    bool referee = false;
    bool writes_files = false;
    int frames_per_tick = 2;
    /// Each server runs alone, with a world of its own.
    bool is_lone = false;
};

struct NodeOptions {
    /// Added to the rig's.
    std::vector<std::string> settings;
    double clock_error_s = 0;
    std::optional<netcode::Key> key;
};

/// Several server cores, a bus and the simulator's bots, on one virtual clock.
class ClusterRig {
public:
    class Node final : private core::Transport {
    public:
        Node(ClusterRig& rig, const NodeOptions& options);

        /// It has not been killed, stopped or failed.
        [[nodiscard]] bool is_up() const { return core && !core->has_stopped(); }
        /// 0 until it has joined.
        [[nodiscard]] std::uint32_t number() const;
        [[nodiscard]] World& world() { return core->world(); }
        void kill();

        std::unique_ptr<Game> game;
        VirtualBus::Port& port;
        const netcode::Address address;
        std::optional<core::ServerCore> core;
        std::optional<core::Console> console;
        double stalled_until = 0;
        /// Why it ended itself, if it did.
        std::string failure;
        std::vector<std::string> notices;

    private:
        friend class ClusterRig;

        void send(std::size_t part, const core::Datagram& datagram) override;
        void tick();

        ClusterRig& rig_;
        settings::Configuration configuration_;
        OneWorker worker_;
        double clock_error_s_;
        local::Mail incoming_;
        local::Mail outgoing_;
    };

    struct Member {
        [[nodiscard]] Client& client() const { return bot->client(); }

        std::unique_ptr<sim::Bot> bot;
        ClientId id = 0;
        /// Asked of each datagram, either way, with the node's address; true loses it.
        std::function<bool(std::uint16_t port)> loses;
    };

    explicit ClusterRig(ClusterOptions options);

    /// The first only starts it. The second runs until that many more have joined, and have
    /// regions.
    Node& start_node(const NodeOptions& options = {});
    void add_nodes(std::size_t count);
    /// It joins at `at`, with a token that names only `named`, or else that node.
    Member& add_bot(std::unique_ptr<Player> player, const Node& at, std::optional<ClientId> id = {},
                    const Node* named = nullptr);

    void run(Tick ticks);
    void run_seconds(double seconds) { run(static_cast<Tick>(seconds * tick_rate_)); }
    /// False if that has not come true in so many seconds.
    bool run_until(const std::function<bool()>& done, double seconds);
    /// Runs until every bot has joined or ended.
    void settle();

    [[nodiscard]] double now() const { return now_; }
    /// The nodes that are up, and the one of them that owns an entity, or null.
    [[nodiscard]] std::vector<Node*> up();
    [[nodiscard]] Node* owner_of(EntityId entity);

    VirtualBus bus;
    LinkConditions link;
    std::deque<Node> nodes;
    BotGame client_game;
    sim::Referee referee{client_game};
    sim::Bot::Shared shared{client_game.rules, link};
    std::deque<Member> members;
    /// If set, it is called with a function that runs a core's tick, to time it.
    std::function<void(Node&, const std::function<void()>&)> around_tick;

private:
    void step_members();
    [[nodiscard]] UtcTime utc(double error_s = 0) const;

    ClusterOptions options_;
    netcode::Key key_ = netcode::random_key();
    std::uint32_t tick_rate_ = 30;
    std::uint64_t ticks_ = 0;
    double now_ = 0;
    std::vector<core::Datagram> datagrams_;
};

}  // namespace ambit::test
