#pragma once

#include "server/cluster/figures.hpp"
#include "server/core/client_row.hpp"
#include "server/core/guard.hpp"
#include "server/core/overload.hpp"
#include "server/core/transport.hpp"

#include <ambit/journal/records.hpp>
#include <ambit/world/game.hpp>

namespace ambit {
class Journal;
}

namespace ambit::cluster {
class Bus;
}

namespace ambit::core {

struct CoreOptions {
    netcode::Key private_key{};
    std::vector<netcode::Address> public_addresses;
    UtcTime started;
    Tick first_tick = 1;
    /// With no text, there is no journal. Otherwise the settings say which files it writes.
    std::optional<std::string> settings_toml;
    /// Seconds from any origin, for timing the phases of a tick. May be empty.
    std::function<double()> stopwatch;
    /// Takes lines for the operator. May be empty.
    std::function<void(const std::string&)> notify;
    /// Whether an exception from the game passes to the caller, in place of stopping the server.
    bool rethrows = false;
    /// Needed if `cluster.nats` is set, and then it must outlive the core.
    cluster::Bus* bus = nullptr;
    /// Where WebSocket clients reach this node.
    std::string public_url;
};

struct TickTime {
    /// Seconds from any origin, which never fall.
    double now = 0;
    UtcTime utc;
    /// In a cluster, when the tick was due. That gives its number, and must never fall.
    UtcTime due;
};

/// A whole server but for its sockets, its clock and its threads: datagrams and a time go in, and
/// datagrams come out. The world is the same for any number of workers.
class ServerCore {
public:
    /// All the references must outlive it, and the settings must be resolved. Throws
    /// std::invalid_argument for a bad map, bad rules or a log folder that cannot be written.
    ServerCore(Game& game, const Settings& settings, const CoreOptions& options,
               Transport& transport, Workers& workers);
    ServerCore(const ServerCore&) = delete;
    ServerCore& operator=(const ServerCore&) = delete;
    ~ServerCore();

    /// Runs one tick on what has arrived since the last. Throws std::runtime_error if its cluster
    /// refuses it, or has gone on without it.
    void tick(std::span<const Datagram> datagrams, const TickTime& time);

    /// Says what share of its period the last tick took, all told.
    void note_load(double busy_share, double now);

    /// Call after the settings have changed. `settings_toml` is for the recording.
    void take_new_settings(std::string settings_toml);
    /// The old key stays good for a token's lifetime.
    void change_key(const netcode::Key& key);
    /// Puts an operator's command in the log, and tells `CoreOptions::notify` of it.
    void note_command(const std::string& text, const std::string& error);

    /// Takes no new players, and begins the stop once it has none or `seconds` have passed. In a
    /// cluster, this and `begin_stop` first hand everything to the other nodes, if there are any.
    void begin_drain(double seconds);
    [[nodiscard]] bool is_draining() const;
    /// Has the coming ticks say goodbye to the clients and let the game save.
    void begin_stop();
    [[nodiscard]] bool is_stopping() const;
    /// Whether that is over and the files are finished.
    [[nodiscard]] bool has_stopped() const;

    /// Every call into the game goes through this.
    [[nodiscard]] Guard& guard();
    [[nodiscard]] World& world();
    [[nodiscard]] const Counters& counters() const;
    /// As the game last gave them. Never null.
    [[nodiscard]] std::shared_ptr<const GameMetrics> game_metrics() const;
    [[nodiscard]] std::vector<ClientRow> clients() const;
    [[nodiscard]] std::size_t clients_playing() const;
    [[nodiscard]] std::size_t entity_count() const;
    [[nodiscard]] Overload overload() const;
    /// These two are empty on a lone server, and the second until the node has joined.
    [[nodiscard]] std::optional<cluster::Figures> cluster_figures() const;
    [[nodiscard]] std::vector<cluster::NodeRow> nodes() const;
    /// In a cluster: it has yet to join, or has lost its lease, and so must not call the game.
    [[nodiscard]] bool is_paused() const;
    /// May be null.
    [[nodiscard]] const Journal* journal() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit::core
