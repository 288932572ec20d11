#include "client_sim/bots/run/run.hpp"

#include "client_sim/bots/run/junk.hpp"
#include "client_sim/bots/run/process.hpp"
#include "client_sim/bots/tampering.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ambit::sim {

namespace {

/// A misspelt kind would go unjudged without a word.
void check_npc_kinds(const BotGame& game, const ServerInfo& info) {
    for (const std::string& name : game.npc_kinds) {
        if (std::none_of(info.kinds.begin(), info.kinds.end(),
                         [&](const Kind& kind) { return kind.name == name; })) {
            throw std::invalid_argument("BotGame::npc_kinds has \"" + name +
                                        "\", which is not one of the server's kinds");
        }
    }
}

/// The check needs every verdict, and hits that all do the same damage.
void check_damage_can_be_audited(const BotGame& game, const Scenario& scenario) {
    const auto has_other_weapon = [](const BotGroup& group) {
        return group.weapon != arena::Weapon::none && group.weapon != arena::Weapon::rifle;
    };
    if (game.make_bot || scenario.churn > 0 ||
        std::ranges::any_of(scenario.groups, has_other_weapon)) {
        throw std::invalid_argument(
            "--hit-damage needs the stock game's bots, with no churn and no weapon but the rifle");
    }
}

void check_friendly_fire(const ServerInfo& info) {
    const auto found = info.constants.find("friendly_fire");
    if (found == info.constants.end() || found->second == 0) {
        throw std::invalid_argument("--hit-damage needs a server with arena.friendly_fire=true");
    }
}

/// Between two of a server's answers to /healthz.
bool has_held_its_tick(const nlohmann::json& before, const nlohmann::json& after) {
    const auto rise = [&](const char* name) {
        return after.value(name, 0.0) - before.value(name, 0.0);
    };
    return rise("ticks") > 0 && rise("late_ticks") < rise("ticks") / 100 &&
           after.value("overload", 0) == 0;
}

class Run {
public:
    Run(BotGame game, RunOptions options)
        : game_(std::move(game)),
          options_(std::move(options)),
          tallies_(options_.scenario.groups.size()),
          shared_{game_.rules, options_.link, options_.referee ? &referee_ : nullptr},
          swarm_(swarm_options(), shared_, network_) {
        if (!options_.ca_file.empty()) {
            network_.trust(options_.ca_file);
        }
        if (options_.junk_per_second > 0) {
            junk_.emplace(options_.junk_per_second, options_.swarm, Process::unix_now());
            for (std::unique_ptr<Channel>& stranger : strangers_) {
                stranger = network_.open_udp([this](auto) { ++results_.junk_answered; });
            }
        }
        if (options_.hit_damage) {
            check_damage_can_be_audited(game_, options_.scenario);
            board_.damage.emplace();
            if (options_.plant == Plant::miscount) {
                board_.damage->plant_miscount();
            }
        }
        if (!game_.make_bot) {
            game_.is_judged = [this](const Replica& observer, const Replica& target) {
                return !team_vision_ || observer.get("team") != target.get("team");
            };
        }
    }

    Results play() {
        join(options_.bots);
        if (Bot* bot = swarm_.any_playing()) {
            check_npc_kinds(game_, bot->client().info());
            if (options_.hit_damage) {
                check_friendly_fire(bot->client().info());
            }
            team_vision_ = bot->client().info().team_vision;
            if (options_.plant == Plant::ghost) {
                plant_ghost(*bot, referee_.furthest_from(bot->referee_number()));
            }
        }
        restart_figures();
        if (options_.ramp) {
            ramp();
        } else {
            const double end = network_.now() + options_.duration_s.value_or(HUGE_VAL);
            step_while([&] {
                return network_.now() < end && (swarm_.playing() != 0 || !swarm_.has_settled());
            });
            // Those that are joining or resuming get to finish, or to count as dropped.
            options_.scenario.churn = 0;
            swarm_.stop_roaming();
            step_while([&] { return !swarm_.has_settled() || swarm_.is_any_resuming(); });
        }
        collect();
        if (board_.damage && options_.hit_damage) {
            results_.damage = settle_damage(*board_.damage, *options_.hit_damage);
        }
        swarm_.disconnect_all();
        const double end = network_.now() + 2 + options_.link.round_trip_s;
        while (!swarm_.is_empty() && network_.now() < end) {
            swarm_.step();
        }
        network_.poll();
        std::fputs(on_terminal_ ? "\r\033[K" : "", stderr);
        return std::move(results_);
    }

private:
    SwarmOptions swarm_options() {
        SwarmOptions swarm = options_.swarm;
        swarm.make_player = [this](std::size_t number,
                                   std::uint64_t seed) -> std::unique_ptr<Player> {
            if (game_.make_bot) {
                return game_.make_bot(seed);
            }
            const std::size_t group = options_.scenario.group_of(number);
            return std::make_unique<ArenaBot>(options_.scenario.groups[group], tallies_[group],
                                              hits_, seed, &board_);
        };
        swarm.on_create = [this](std::size_t number, Bot& bot) {
            if (number == 0 && options_.plant == Plant::omission) {
                plant_omission(bot);
            }
            rig_cheat(bot);
            if (junk_) {
                Junk::require_loopback(bot.client().server());
            }
        };
        if (options_.junk_per_second > 0) {
            swarm.on_send = [this](std::size_t slot, std::span<const std::uint8_t> datagram,
                                   const Endpoint& to) { junk_->overhear(slot, datagram, to); };
        }
        return swarm;
    }

    template <class Condition>
    void step_while(Condition goes_on) {
        while (!interrupted_ && goes_on()) {
            swarm_.step();
            if (junk_ && began_) {
                send_junk();
            }
            if (network_.now() >= next_chore_) {
                next_chore_ = network_.now() + 0.05;
                interrupted_ = process_.is_interrupted();
                churn();
                show_status();
            }
        }
    }

    /// Half of it leaves by the bots' own sockets, as if their addresses had been forged.
    void send_junk() {
        junk_->make(network_.now(), [this](std::size_t slot, std::span<const std::uint8_t> datagram,
                                           const Endpoint& to) {
            // A copy that overtook a request still under way would take that bot's token.
            if (Channel* const own = swarm_.channel_of(slot)) {
                const std::uint64_t count = results_.junk_sent++;
                const bool forges = count % 2 == 0 && !options_.swarm.websocket;
                (forges ? *own : *strangers_[count / 2 % strangers_.size()]).send(datagram, to);
            }
        });
    }

    void join(std::size_t count) {
        Process::allow_sockets(swarm_.playing() + count + count / 4);
        swarm_.add(count);
        step_while([&] { return !swarm_.has_settled(); });
    }

    /// Faults found while the bots were joining still count.
    void restart_figures() {
        began_ = network_.now();
        idle_before_s_ = swarm_.idle_s();
        shared_.traffic = {.peak_bytes_per_second = shared_.traffic.peak_bytes_per_second,
                           .last_arrival = shared_.traffic.last_arrival};
        shared_.waits.early_round_trip_ms = shared_.waits.later_round_trip_ms = Percentiles(1);
        Findings& found = referee_.findings;
        found = {.ghosts = found.ghosts,
                 .missing = found.missing,
                 .wrong_properties = found.wrong_properties,
                 .late_for_budget = found.late_for_budget,
                 .examples = found.examples,
                 .last_wrong = found.last_wrong};
        hits_ = board_.hits_across_nodes = {};
        results_.junk_sent = 0;
        std::fill(tallies_.begin(), tallies_.end(), GroupTally{});
    }

    void churn() {
        const double due = began_ ? (network_.now() - *began_) * options_.scenario.churn *
                                        static_cast<double>(options_.bots)
                                  : 0;
        for (; static_cast<double>(churned_ + 1) <= due && swarm_.playing() != 0; ++churned_) {
            swarm_.remove_any(churned_ % 2 == 0);
            swarm_.add(1);
        }
    }

    [[nodiscard]] double busy() const {
        return 1 - (swarm_.idle_s() - idle_before_s_) / std::max(network_.now() - *began_, 1e-6);
    }

    /// Each server's, and empty for one that gave none.
    std::vector<nlohmann::json> health() {
        std::vector<nlohmann::json> all;
        for (const std::string& server : options_.swarm.servers) {
            // The answer may come after an interruption has ended the wait.
            const auto body = std::make_shared<std::optional<std::string>>();
            network_.health(server, [body](const auto& result, const std::string&) {
                *body = result.value_or("");
            });
            step_while([&] { return !*body; });
            const nlohmann::json json = nlohmann::json::parse(body->value_or(""), nullptr, false);
            all.push_back(json.is_object() ? json : nlohmann::json::object());
        }
        return all;
    }

    /// What could not keep up over the next few seconds, or empty if both could.
    std::string watch_for_slip() {
        constexpr double watch_s = 5;
        const std::vector<nlohmann::json> before = health();
        restart_figures();
        step_while([&] { return network_.now() < *began_ + watch_s; });
        if (!std::ranges::equal(before, health(), has_held_its_tick)) {
            return "server";
        }
        if (busy() > 0.97) {
            return "simulator";
        }
        return swarm_.dropped() != 0 ? "server" : "";
    }

    void ramp() {
        const double end = network_.now() + options_.duration_s.value_or(HUGE_VAL);
        results_.ramp = {0, "nothing"};
        const std::vector<nlohmann::json> first = health();
        for (std::size_t index = 0; index < first.size() && !interrupted_; ++index) {
            if (first[index].empty()) {
                throw std::runtime_error("a ramp watches the server's /healthz, and " +
                                         options_.swarm.servers[index] +
                                         " did not answer it; pass --server URL");
            }
        }
        while (network_.now() < end) {
            // One bad spell may be the machine's doing; two in a row are the load's.
            std::string slipped = watch_for_slip();
            slipped = slipped.empty() ? slipped : watch_for_slip();
            if (interrupted_ || !slipped.empty()) {
                results_.ramp->second = interrupted_ ? "nothing" : slipped;
                return;
            }
            results_.ramp->first = swarm_.playing();
            join(std::max<std::size_t>(swarm_.playing() / 8, 50));
        }
    }

    /// Stops the shooting, and waits for the last verdicts and the last damage to arrive.
    DamageAudit settle_damage(const DamageLedger& ledger, double damage_per_hit) {
        constexpr int max_waits = 4;
        board_.holds_fire = true;
        DamageAudit audit;
        for (int waits = 0; waits == 0 || (audit.wrong != 0 && waits < max_waits); ++waits) {
            const double end = network_.now() + 0.5 + 3 * options_.link.round_trip_s;
            while (network_.now() < end) {
                swarm_.step();
            }
            audit = ledger.audit(damage_per_hit);
        }
        return audit;
    }

    void show_status() {
        if (network_.now() < next_status_) {
            return;
        }
        next_status_ = network_.now() + (on_terminal_ ? 0.25 : 5);
        const Traffic& traffic = shared_.traffic;
        const Findings& found = referee_.findings;
        const std::string faults =
            options_.referee ? fmt::format("  {} ghosts  {} missing", found.ghosts, found.missing)
                             : "";
        const std::string line =
            !began_ ? fmt::format("joining: {} of {} bots", swarm_.playing(), options_.bots)
                    : fmt::format("{:3.0f} s  {} bots  {:.0f} in view  {:.2f} B/entity/tick{}",
                                  network_.now() - *began_, swarm_.playing(),
                                  ratio(traffic.entity_ticks, traffic.client_ticks),
                                  ratio(traffic.bytes, traffic.entity_ticks), faults);
        std::fputs((on_terminal_ ? "\r\033[K" + line : line + "\n").c_str(), stderr);
    }

    void collect() {
        results_.seconds = network_.now() - *began_;
        network_.poll();
        results_.silent_s = network_.now() - shared_.traffic.last_arrival;
        results_.connected = swarm_.playing();
        results_.dropped = swarm_.dropped();
        results_.drops = swarm_.drops();
        results_.last_drop_text = swarm_.last_drop_text();
        results_.busy = busy();
        results_.traffic = shared_.traffic;
        results_.waits = shared_.waits;
        results_.refereed = options_.referee;
        results_.findings = referee_.findings;
        results_.hits = hits_;
        results_.hits_across_nodes = board_.hits_across_nodes;
        for (std::size_t group = 0; !game_.make_bot && group < tallies_.size(); ++group) {
            results_.groups.emplace_back(options_.scenario.groups[group].name, tallies_[group]);
        }
    }

    BotGame game_;
    RunOptions options_;
    Process process_;
    Network network_;
    Referee referee_{game_};
    HitTally hits_;
    Scoreboard board_;
    std::vector<GroupTally> tallies_;
    Bot::Shared shared_;
    Swarm swarm_;
    Results results_;
    std::optional<Junk> junk_;
    std::array<std::unique_ptr<Channel>, 16> strangers_;
    std::optional<double> began_;
    double idle_before_s_ = 0;
    double next_chore_ = 0;
    bool on_terminal_ = Process::errors_go_to_a_terminal();
    double next_status_ = on_terminal_ ? 0.25 : 5;
    std::size_t churned_ = 0;
    bool interrupted_ = false;
    bool team_vision_ = false;
};

}  // namespace

Results run(BotGame game, RunOptions options) {
    return Run(std::move(game), std::move(options)).play();
}

}  // namespace ambit::sim
