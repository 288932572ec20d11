#pragma once

#include "client_sim/bots/referee/npc_judge.hpp"
#include "client_sim/link/random.hpp"

#include <deque>
#include <unordered_map>

namespace ambit::sim {

/// Works out by brute force what a sample of the bots should be shown, from each bot's own exact
/// state and never from the server's index, and compares that with what they are shown.
class Referee {
public:
    static constexpr std::size_t max_observers = 100;

    explicit Referee(const BotGame& game) : game_(game) {}

    /// The client must last until `remove`. Gives the bot's number with the referee.
    std::size_t add(const Client& client);
    void remove(std::size_t bot, double now);

    /// Call when the bot has received something, and when it has made an input.
    void hear(std::size_t bot, double now);
    void judge(std::size_t bot, double now);

    /// The entity of the bot that is furthest from this one.
    [[nodiscard]] EntityId furthest_from(std::size_t bot) const;

    Findings findings;

private:
    /// What is remembered of a pair between two judgements.
    struct Case {
        Fault fault = Fault::none;
        bool counted = false;
        bool excused = false;
        std::optional<bool> in_sight;
        double fault_since = 0;
        double in_range_since = HUGE_VAL;
        double seen_at = 0;
        /// What the target's own values hashed to when the fault began.
        std::size_t values = 0;
    };
    struct Contestant {
        const Client* client = nullptr;
        bool is_observer = false;
        Truth truth;
        std::unordered_map<EntityId, Case> cases;
        std::map<EntityId, NpcJudge::Case> npc_cases;
    };
    struct Neighbour {
        float distance;
        const Contestant* bot;
    };

    void list_neighbours(const Contestant& observer, const Views& views);
    float surely_kept_within(std::size_t places);
    void judge_pair(Contestant& observer, const Views& views, const Neighbour& target,
                    bool required, double now);
    Fault fault_of(const Contestant& observer, const Views& views, const Contestant& target,
                   const Replica* shown, bool required);
    void pursue(const Contestant& observer, const Neighbour& target, Case& pair, double now);
    void measure(const Contestant& observer, const Contestant& target, const Replica& shown,
                 double now);
    void follow_sight(const Contestant& observer, const Views& views, const Contestant& target,
                      const Replica* shown, Case& pair, double now);
    void judge_strays(Contestant& observer, const Views& views, double now);
    bool is_hidden_from_all_near(const Contestant& observer, Vec3 from, Vec3 to, int rays);
    bool has_stayed_hidden(const Contestant& observer, const Truth& target);

    const BotGame& game_;
    NpcJudge npcs_{game_, findings};
    Random random_{1};
    std::deque<Contestant> contestants_;
    std::vector<std::size_t> spare_;
    std::size_t observers_ = 0;
    /// Apart from the rest, since every judgement reads them all.
    std::vector<Vec2> positions_;
    std::unordered_map<EntityId, std::size_t> by_entity_;
    std::unordered_map<EntityId, double> departed_at_;
    std::vector<Neighbour> neighbours_;
};

}  // namespace ambit::sim
