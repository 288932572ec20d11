#pragma once

#include "client_sim/link/random.hpp"

#include <ambit/client/client.hpp>

namespace ambit::sim {

/// Chooses when a bot of the stock game jumps and crouches, and finds stairs for it. It knows only
/// the walls that its client was sent.
class Climber {
public:
    /// The heading of the next stair up, or empty if the bot is to wander.
    std::optional<float> heading_up(const Client& client, Random& random);
    /// As in `arena::Controls3`.
    std::uint32_t buttons(const Client& client, Random& random);
    /// Has the bot wander for a while, since it cannot get where it was going.
    void give_up(Random& random);

private:
    std::optional<Vec2> stair_;
    /// The height from which `stair_` was chosen.
    float chosen_at_z_ = 0;
    float wander_s_ = 0;
    float crouch_s_ = 0;
};

}  // namespace ambit::sim
