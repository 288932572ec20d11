#pragma once

#include "client_sim/bots/referee/truth.hpp"
#include "client_sim/link/random.hpp"
#include "server/base/percentiles.hpp"

#include <ambit/sim/simulator.hpp>

#include <deque>
#include <unordered_map>

namespace ambit::sim {

struct Findings {
    std::uint64_t pairs_judged = 0;
    /// Each fault counts once, however long it lasts.
    std::uint64_t ghosts = 0;
    std::uint64_t missing = 0;
    /// A value that stayed wrong for over a second, or one that was for its owner alone.
    std::uint64_t wrong_properties = 0;
    /// What would have been a fault, had the server not been short of bandwidth for that client.
    std::uint64_t late_for_budget = 0;
    /// Pairs in which distance and walls were not judged, since the observer's views are unknown.
    std::uint64_t pairs_with_custom_views = 0;
    Percentiles position_error_m{0.001};
    /// The longest that an entity in view moved with no news of it.
    double longest_silence_s = 0;

    /// With line of sight: pairs in range, and those of them that the client did not hold.
    std::uint64_t pairs_in_range = 0;
    std::uint64_t withheld = 0;
    /// Entities that stepped into sight after a second in range, and those that it could draw.
    std::uint64_t came_into_sight = 0;
    std::uint64_t already_held = 0;

    /// The first few faults, for a person.
    std::vector<std::string> examples;
};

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
    enum class Fault : std::uint8_t {
        none,
        /// Shown, though too far away or in another space.
        ghost,
        /// Shown, though behind walls.
        hidden,
        missing,
        property,
        /// Shown with a property that is for its owner alone.
        leak,
    };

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
    };
    struct Neighbour {
        float distance;
        const Contestant* bot;
    };

    void list_neighbours(const Contestant& observer);
    void judge_pair(Contestant& observer, const Neighbour& target, bool required, double now);
    Fault fault_of(const Contestant& observer, const Neighbour& target, const Replica* shown,
                   bool required);
    void pursue(const Contestant& observer, const Neighbour& target, Case& pair, double now);
    void measure(const Contestant& observer, const Contestant& target, const Replica& shown,
                 double now);
    void follow_sight(const Contestant& observer, const Neighbour& target, const Replica* shown,
                      Case& pair, double now);
    void judge_strays(Contestant& observer, double now);
    bool is_hidden_from_all_near(const Contestant& observer, Vec2 from, Vec2 to, int rays);
    bool has_stayed_hidden(const Contestant& observer, const Truth& target);
    void count(Fault fault, const Contestant& observer, EntityId target, float distance);

    const BotGame& game_;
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
