#pragma once

#include "client_sim/bots/referee/truth.hpp"

#include <ambit/sim/simulator.hpp>

namespace ambit::sim {

/// What one bot should see at present, by plain geometry that shares no code with the server's.
class Views {
public:
    /// A fault counts once it is this far past the edge of a view.
    static constexpr float slack_m = 1;

    /// The bot must have an entity. Both references must last as long as this.
    Views(const BotGame& game, const Client& client, const Truth& truth);

    /// False if the server's game has set views that the referee cannot work out. The calls below
    /// then answer for the default circle.
    [[nodiscard]] bool are_known() const { return are_known_; }
    /// Whether every viewpoint is the bot's own body.
    [[nodiscard]] bool are_from_body() const;

    /// Within the size at which entities enter some view.
    [[nodiscard]] bool contain(Vec3 point) const;
    /// Well within that size, with no wall on the straight line if the server has line of sight.
    [[nodiscard]] bool must_show(Vec3 point) const;
    /// Well beyond the size at which entities leave, for every view.
    [[nodiscard]] bool must_not_show(Vec3 point) const;

    /// From the nearest viewpoint, which is how a cap ranks entities.
    [[nodiscard]] float distance_to(Vec3 point) const;
    /// `must_not_show` holds for all that is further than this from the bot's body.
    [[nodiscard]] float reach() const { return reach_; }

private:
    [[nodiscard]] bool place(View& view) const;

    const Client& client_;
    const Truth& truth_;
    /// Each has its `position` filled in, and its `z` from 0.
    std::vector<View> views_;
    bool are_known_ = false;
    float reach_ = 0;
};

}  // namespace ambit::sim
