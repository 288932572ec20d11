#pragma once

#include "bots/dice.hpp"
#include "bots/senses.hpp"

namespace island {

/// Finds a bot's way without a map. Each call gives the `Controls::move` for one tick.
class Walker {
public:
    explicit Walker(std::uint64_t seed) : dice_(seed) {}

    /// Goes straight, and sidesteps for a moment when blocked.
    Vec2 toward(const Client& client, Vec2 goal);
    Vec2 wander(const Client& client);
    /// Follows the trail back to where it starts. Empty once the bot is there.
    std::optional<Vec2> retrace(const Client& client);
    void forget_trail() { trail_.clear(); }

private:
    Dice dice_;
    std::vector<Vec2> trail_;
    Vec2 last_position_;
    float heading_ = 0;
    int blocked_ticks_ = 0;
    int sidestep_ticks_ = 0;
};

}  // namespace island
