#pragma once

#include "server/world/read_only_world.hpp"

namespace ambit::core {

/// One client's inputs for this tick, from its queue, through the movement rule, to the game.
struct DueInputs {
    /// A client that was held up catches up at this pace.
    static constexpr std::size_t most = 2;

    const world::Seat* seat = nullptr;
    std::size_t count = 0;
    std::array<Input, most> inputs;
    /// Where they leave the seat's entity.
    Motion motion;

    /// Runs the movement rule, and drops the inputs that it refuses. Returns how many those were.
    std::size_t move(const world::ReadOnlyWorld& world);
};

}  // namespace ambit::core
