#include "server/core/server_core.hpp"

#include "proto/protocol.hpp"
#include "server/core/chronicle.hpp"
#include "server/core/connection/rounds.hpp"
#include "server/core/shutdown.hpp"
#include "server/core/welcome.hpp"
#include "server/text/text.hpp"
#include "server/world/setup.hpp"
#include "server/world/state.hpp"

#include <fmt/format.h>

namespace ambit::core {
namespace {

constexpr std::array<std::pair<Counter, const char*>, 3> limit_notices{{
    {Counter::datagrams_over_limit, "ignored datagrams from a client that is over its limits"},
    {Counter::inputs_too_early, "ignored inputs from a client whose clock is far ahead"},
    {Counter::events_dropped, "dropped unreliable events that found no room in a client's budget"},
}};

constexpr double metrics_interval_s = 0.25;

/// A message may be answered by another, and so on, this many times between two callbacks.
constexpr int max_rounds_of_letters = 16;

std::uint64_t unix_seconds(UtcTime time) {
    return std::chrono::duration_cast<std::chrono::seconds>(time.time_since_epoch()).count();
}

Map load_world(const Settings& settings, const GameRules& rules, const CoreOptions& options) {
    Map map = world::map_for(settings, rules);
    for (const std::string& warning : map.warnings) {
        if (options.notify) {
            options.notify(warning);
        }
    }
    return map;
}

std::unique_ptr<Journal> open_journal(const world::ReadOnlyWorld& world,
                                      const CoreOptions& options) {
    const Settings& settings = world.settings;
    if (!options.settings_toml || !(settings.log.enabled || settings.recording.enabled)) {
        return nullptr;
    }
    return std::make_unique<Journal>(
        journal_options(settings, world.bounds, *options.settings_toml));
}

/// An input on which the movement rule throws is refused.
GameRules guarded(GameRules rules, WorkerErrors& errors) {
    if (rules.movement) {
        rules.movement = [rule = std::move(rules.movement), &errors](
                             Motion& motion, const Blob& input, const Surroundings& around) {
            try {
                return rule(motion, input, around);
            } catch (...) {
                errors.catch_current("the movement rule");
                return false;
            }
        };
    }
    return rules;
}

/// With no key file, each node draws a key that only its own guests' tokens need.
std::string digest_of_key(const Settings& settings, const netcode::Key& key) {
    return settings.auth.key_file.empty() ? "" : netcode::digest_of(bytes_of(key));
}

mesh::Roster::Member member_for(const Settings& settings, const CoreOptions& options) {
    mesh::Roster::Member member;
    for (const netcode::Address& address : options.public_addresses) {
        member.mutable_node()->add_addresses(address.to_string());
    }
    member.mutable_node()->set_url(options.public_url);
    member.set_name(settings.cluster.node.empty() ? member.node().addresses(0)
                                                  : settings.cluster.node);
    member.set_key(digest_of_key(settings, options.private_key));
    return member;
}

std::vector<Workspace> make_workspaces(std::size_t count, Transport& transport) {
    std::vector<Workspace> workspaces(count);
    for (std::size_t part = 0; part < count; ++part) {
        workspaces[part].part = part;
        workspaces[part].transport = &transport;
    }
    return workspaces;
}

}  // namespace

struct ServerCore::State {
    State(Game& game, const GameRules& rules, const Settings& settings,
          const CoreOptions& core_options, Transport& transport, Workers& the_workers)
        : workers(the_workers),
          options(core_options),
          notices(options.notify),
          world(settings, guarded(rules, worker_errors), load_world(settings, rules, options),
                options.first_tick),
          guard({game, world.world, notices, counters, tick_began, options.rethrows}),
          journal(open_journal(world.read_only, options)),
          tracks(settings.replication.max_error_m, settings.server.tick_rate,
                 world.rules.has_height),
          walls(world.walls),
          workspaces(make_workspaces(workers.count(), transport)),
          lobby({world.read_only, world.seating, guard, journal.get(), notices, counters,
                 workspaces[0], tracks},
                {.protocol_id = protocol::id,
                 .private_key = options.private_key,
                 .public_addresses = options.public_addresses,
                 .started_unix = unix_seconds(options.started),
                 .token_lifetime_s = settings.auth.token_lifetime_s,
                 .max_handshakes = settings.net.max_handshakes}),
          overload(settings.server.tick_rate) {
        world.on_filter_error = [this] { worker_errors.catch_current("the filter"); };
    }

    Rounds rounds() { return {lobby.connections(), workers, workspaces}; }

    void run_posted() {
        for (const auto& work : world.take_posted()) {
            guard.call("posted work", [&](Game&, World& open) { work(open); });
        }
    }

    void handle_worker_errors() {
        if (const std::optional<GameError> error = worker_errors.take()) {
            guard.handle(*error);
        }
    }

    void receive(std::span<const Datagram> datagrams, const TickTime& time) {
        counters[Counter::datagrams_received] += datagrams.size();
        lobby.route(datagrams, workers, time.now, unix_seconds(time.utc));
        due.resize(lobby.connections().size());
        rounds().receive(world.read_only, time.now, due, eventful);
        lobby.advance(eventful, time.now, overload.level() == Overload::joins_refused);
    }

    /// Each must meet the solid bodies where the moves before it have left them.
    void move_in_turn() {
        for (DueInputs& each : due) {
            counters[Counter::inputs_invalid] += each.move(world.read_only);
            if (each.slot != no_slot) {
                world.set_motion(each.slot, each.motion);
            }
        }
    }

    void move_together() {
        rounds().move(world.read_only, due);
        for (std::size_t at = 0; at < due.size(); ++at) {
            base::prefetch(&due[std::min(at + 8, due.size() - 1)].motion);
            if (const Slot coming = due[std::min(at + 4, due.size() - 1)].slot; coming != no_slot) {
                base::prefetch(&world.entities[coming]);
            }
            if (due[at].slot != no_slot) {
                world.set_motion(due[at].slot, due[at].motion);
            }
        }
    }

    void apply_inputs() {
        if (world.has_solid_kinds) {
            move_in_turn();
        } else {
            move_together();
        }
        handle_worker_errors();
        for (const DueInputs& each : due) {
            for (const Input& input : std::span(each.inputs).first(each.count)) {
                // An earlier shot of this tick may have despawned the shooter.
                if (!input.entity || world.world.exists(*input.entity)) {
                    guard.call("on_input",
                               [&](Game& game, World& open) { game.on_input(open, input); });
                }
            }
        }
    }

    void deliver_letters() {
        for (int round = 0; round < max_rounds_of_letters && world.tenancy.letters() != 0;
             ++round) {
            for (world::Letter& letter : world.tenancy.take_letters()) {
                const auto [type, id] = letter.to;
                if (type == Traveller::Type::entity && world.world.is_local(id)) {
                    if (shutdown.is_game_done()) {
                        continue;
                    }
                    guard.call("on_tell", [&, entity = id](Game& game, World& open) {
                        game.on_tell(open, entity, letter.event.type, letter.event.data);
                    });
                } else if (type == Traveller::Type::client && world.seats.contains(id)) {
                    world.tenancy.post(std::move(letter));
                } else if (node) {
                    node->send(std::move(letter));
                }
            }
        }
    }

    void play() {
        world.fly([&](EntityId projectile, const Shot& shot) {
            guard.call("on_impact",
                       [&](Game& game, World& open) { game.on_impact(open, projectile, shot); });
        });
        deliver_letters();
        guard.call("on_tick", [](Game& game, World& open) { game.on_tick(open); });
        deliver_letters();
        if (tick_began >= metrics_due) {
            metrics_due = tick_began + metrics_interval_s;
            auto fresh = std::make_shared<GameMetrics>();
            guard.call("on_metrics",
                       [&](Game& game, World& open) { game.on_metrics(open, *fresh); });
            metrics = std::move(fresh);
        }
    }

    /// False until the node has joined.
    bool begin_in_cluster(const TickTime& time) {
        shutdown.check_deadline(time.now);
        lobby.set_time(time.now);
        if (!node->begin(time.now,
                         std::chrono::duration<double>(time.due.time_since_epoch()).count())) {
            return false;
        }
        lobby.follow_cluster(time.now);
        return true;
    }

    /// All of a tick that calls the game, or changes what this server owns.
    void simulate(double now) {
        apply_inputs();
        end_phase("input");
        if (!shutdown.is_game_done()) {
            play();
        } else if (node) {
            deliver_letters();
        }
        lobby.dismiss(now);
        shutdown.step(now);
    }

    [[nodiscard]] bool is_paused() const {
        return node && (node->number() == 0 || node->is_paused());
    }

    void replicate(const world::News& news, double now) {
        rounds().make_keyframes(news, world.rules.kinds,
                                node ? node->take_echoes() : std::vector<replication::Echo>(),
                                tracks);
        if (node) {
            node->publish(news);
        }
        events.update(news, world.read_only);
        walls.update(news);
        lobby.hand_out(news.set_changes);
        const replication::Scene scene{world.read_only,
                                       tracks,
                                       events,
                                       walls,
                                       overload.level() >= Overload::far_updates_thinned,
                                       overload.level() >= Overload::snapshots_halved};
        rounds().transmit(scene, now);
    }

    void record(const world::News& news, const TickTime& time) {
        const std::uint64_t bytes_before = counters[Counter::bytes_sent];
        for (Workspace& workspace : workspaces) {
            for (const auto& [cause, times] : workspace.counters.refusals) {
                // Stragglers and duplicates are no news.
                if (cause != "no_connection" && cause != "replayed" && cause != "no_handshake" &&
                    cause != "token_spent" && !cause.starts_with("ticket_")) {
                    notices.say(cause, fmt::format("refused {} datagrams: {}", times, cause),
                                time.now);
                }
            }
            for (const auto& [counter, line] : limit_notices) {
                if (workspace.counters[counter] != 0) {
                    notices.say(line, line, time.now);
                }
            }
            counters.absorb(workspace.counters);
            chronicle(workspace, journal.get());
        }
        for (const world::News::FiredShot& each : news.shots) {
            ++counters[Counter::shots];
            counters[Counter::shots_refused] += each.shot.verdict == "refused" ? 1 : 0;
        }
        if (journal != nullptr) {
            lobby.record_absences();
            journal->sent(counters[Counter::bytes_sent] - bytes_before);
            chronicle(news, world.read_only, time.utc, moves, *journal);
        }
    }

    void end_phase(std::string_view name) {
        if (options.stopwatch && journal != nullptr) {
            const double now = options.stopwatch();
            const double seconds = now - std::exchange(phase_began, now);
            if (!name.empty()) {
                journal->phase(name, static_cast<float>(1000 * seconds));
            }
        }
    }

    Workers& workers;
    CoreOptions options;
    Notices notices;
    Counters counters;
    /// The `now` of the latest tick.
    double tick_began = 0;
    WorkerErrors worker_errors;
    world::State world;
    Guard guard;
    std::unique_ptr<Journal> journal;
    replication::Tracks tracks;
    replication::EventIndex events;
    replication::WallCatalog walls;
    std::vector<Workspace> workspaces;
    Lobby lobby;
    /// Empty on a lone server.
    std::optional<cluster::Node> node;
    Shutdown shutdown{{world.read_only, lobby, guard, notices, node}};
    OverloadControl overload;
    /// By the index of a connection, and the indices of those that are not quiet.
    std::vector<DueInputs> due;
    std::vector<std::uint32_t> eventful;
    std::vector<Placement> moves;
    double phase_began = 0;
    std::shared_ptr<const GameMetrics> metrics = std::make_shared<GameMetrics>();
    double metrics_due = -HUGE_VAL;
    bool stopped = false;
};

ServerCore::ServerCore(Game& game, const Settings& settings, const CoreOptions& options,
                       Transport& transport, Workers& workers)
    : state_(std::make_unique<State>(game, game.rules(), settings, options, transport, workers)) {
    const wire::ServerMessage welcome = welcome_for(
        state_->world.read_only, {}, protocol::Features::named(protocol::feature_names));
    if (welcome.ByteSizeLong() > protocol::max_event_bytes) {
        throw std::invalid_argument("the game's kinds and constants take over 64 KiB");
    }
    State& state = *state_;
    game.on_start(state.world.world);
    if (!state.world.is_clustered()) {
        game.on_fill(state.world.world, state.world.map->bounds);
    } else if (options.bus == nullptr) {
        throw std::invalid_argument("cluster.nats is set, but this server has no network");
    } else {
        state.lobby.join_cluster(
            state.node.emplace(cluster::Node::Parts{state.world.read_only, state.world.tenancy,
                                                    state.tracks, state.lobby, *options.bus},
                               member_for(settings, options)));
    }
}

ServerCore::~ServerCore() = default;

void ServerCore::tick(std::span<const Datagram> datagrams, const TickTime& time) {
    State& state = *state_;
    state.end_phase({});
    state.tick_began = time.now;
    if (state.node && !state.begin_in_cluster(time)) {
        state.stopped = state.shutdown.is_leaving();
        return;
    }
    if (!state.is_paused()) {
        state.run_posted();
    }
    state.receive(datagrams, time);
    state.end_phase("receive");
    if (!state.is_paused()) {
        state.simulate(time.now);
    }
    state.stopped = state.shutdown.has_finished() && (!state.node || state.node->resign());
    state.end_phase("game");
    const world::News& news = state.world.publish(state.workers);
    state.end_phase("interest");
    state.replicate(news, time.now);
    state.end_phase("replicate");
    state.record(news, time);
    state.world.end_tick();
    if (state.node) {
        state.node->end();
    }
    state.handle_worker_errors();
    if (state.stopped && state.journal != nullptr) {
        state.journal->close();
    }
}

void ServerCore::note_load(double busy_share, double now) {
    if (state_->node) {
        state_->node->note_load(busy_share);
    }
    const Overload before = overload();
    if (state_->overload.note(busy_share)) {
        const std::string line = fmt::format(
            "{}: {}", overload() > before ? "overloaded" : "recovering", describe(overload()));
        state_->notices.say(line, line, now);
    }
}

void ServerCore::take_new_settings(std::string settings_toml) {
    State& state = *state_;
    state.world.refresh_observers();
    state.lobby.send_terms();
    if (state.journal != nullptr) {
        const Settings::Interest& interest = state.world.settings.interest;
        state.journal->settings_changed({interest.enter_radius, *interest.leave_radius},
                                        std::move(settings_toml));
    }
    state.guard.call("on_settings_changed",
                     [](Game& game, World& world) { game.on_settings_changed(world); });
}

void ServerCore::change_key(const netcode::Key& key) {
    state_->lobby.change_key(key, state_->tick_began);
    if (state_->node) {
        state_->node->change_key(digest_of_key(state_->world.settings, key));
    }
}

void ServerCore::note_command(const std::string& text, const std::string& error) {
    if (state_->journal != nullptr) {
        state_->journal->command(text, error);
    }
    if (state_->options.notify) {
        state_->options.notify("command " + text::excerpt(text) +
                               (error.empty() ? "" : ": refused: " + text::excerpt(error)));
    }
}

void ServerCore::begin_drain(double seconds) {
    state_->shutdown.begin_drain(seconds, state_->tick_began);
}

bool ServerCore::is_draining() const {
    return state_->shutdown.is_draining();
}

bool ServerCore::is_stopping() const {
    return state_->shutdown.is_stopping();
}

void ServerCore::begin_stop() {
    state_->shutdown.begin_stop(state_->tick_began);
}

bool ServerCore::has_stopped() const {
    return state_->stopped;
}

Guard& ServerCore::guard() {
    return state_->guard;
}

World& ServerCore::world() {
    return state_->world.world;
}

const Counters& ServerCore::counters() const {
    return state_->counters;
}

std::shared_ptr<const GameMetrics> ServerCore::game_metrics() const {
    return state_->metrics;
}

std::vector<ClientRow> ServerCore::clients() const {
    return state_->lobby.rows();
}

std::size_t ServerCore::clients_playing() const {
    return state_->lobby.playing();
}

std::size_t ServerCore::entity_count() const {
    const world::State& world = state_->world;
    const auto is_listed = [&](const auto& grave) {
        return world.slots.find(world.entities[grave.second].id) == grave.second;
    };
    return world.slots.size() - std::ranges::count_if(world.graves, is_listed);
}

Overload ServerCore::overload() const {
    return state_->overload.level();
}

std::optional<cluster::Figures> ServerCore::cluster_figures() const {
    return state_->node ? std::optional(state_->node->figures()) : std::nullopt;
}

std::vector<cluster::NodeRow> ServerCore::nodes() const {
    return state_->node ? state_->node->rows() : std::vector<cluster::NodeRow>();
}

bool ServerCore::is_paused() const {
    return state_->is_paused();
}

const Journal* ServerCore::journal() const {
    return state_->journal.get();
}

}  // namespace ambit::core
