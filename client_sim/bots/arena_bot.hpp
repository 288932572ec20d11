#pragma once

#include "client_sim/bots/climber.hpp"
#include "client_sim/bots/referee/damage_ledger.hpp"
#include "client_sim/bots/referee/hit_tally.hpp"
#include "client_sim/bots/scenario.hpp"
#include "client_sim/link/random.hpp"

#include <unordered_map>

namespace ambit::sim {

/// What a group of bots got out of the server, by the server's own word.
struct GroupTally {
    double metres = 0;
    double seconds = 0;
    std::uint64_t shots_fired = 0;
    std::uint64_t shots_refused = 0;
    double rewind_ms = 0;
    double longest_rewind_ms = 0;
    double round_trip_ms = 0;
};

/// What the bots of a run can find out only by comparing notes.
struct Scoreboard {
    /// The node that each bot's entity is on, by that bot's own word.
    std::unordered_map<EntityId, std::uint32_t> nodes;
    /// Shots at a bot that was on another node than the shooter.
    HitTally hits_across_nodes;
    /// Empty unless damage is checked.
    std::optional<DamageLedger> damage;
    bool holds_fire = false;
};

/// A player of the stock game.
class ArenaBot final : public Player {
public:
    /// All that it is given must outlive it. `board` may be null.
    ArenaBot(const BotGroup& group, GroupTally& tally, HitTally& hits, std::uint64_t seed,
             Scoreboard* board = nullptr);
    ArenaBot(const ArenaBot&) = delete;
    ArenaBot& operator=(const ArenaBot&) = delete;
    ~ArenaBot() override;

    Blob input(Client& client) override;
    void on_event(Client& client, const Event& event) override;

    [[nodiscard]] Cheat cheat() const { return group_.cheat; }
    [[nodiscard]] const std::optional<Blob>& latest_input() const { return latest_input_; }

private:
    /// Shots that have waited longer than this many others for their verdict are forgotten.
    static constexpr std::size_t max_pending = 256;

    struct PendingShot {
        Tick input;
        ShotOnScreen screen;
        bool crosses_nodes;
    };

    Vec2 walk(const Client& client, float seconds);
    void steer_clear(const Client& client);
    void turn_if_blocked(const Client& client);
    /// A point at or near a body that the muzzle has a clear line to, if there is one.
    std::optional<Vec3> choose_crosshair(const Client& client, Vec3 muzzle);
    void shoot(const Client& client, arena::Controls3& controls);
    void note_distance(const Client& client);
    void update_board(const Client& client);
    [[nodiscard]] bool is_on_another_node(const Client& client, EntityId entity) const;

    const BotGroup& group_;
    GroupTally& tally_;
    HitTally& hits_;
    Scoreboard* board_;
    Random random_;
    float heading_;
    float aim_;
    float pitch_ = 0;
    Climber climber_;
    float turn_rate_ = 0;
    float until_turn_s_ = 0;
    /// A shot is due at 1.
    double shot_progress_;
    std::optional<Blob> latest_input_;
    std::optional<OwnState> last_own_;
    std::vector<Drawn3> bodies_;
    std::vector<PendingShot> pending_;
    Tick last_judged_input_ = 0;
};

}  // namespace ambit::sim
