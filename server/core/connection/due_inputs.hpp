#pragma once

#include "server/world/read_only_world.hpp"

namespace ambit::core {

/// One client's inputs for this tick, from its queue, through the movement rule, to the game.
struct DueInputs {
    /// A client that was held up catches up at this pace.
    static constexpr std::size_t most = 2;

    const world::Seat* seat = nullptr;
    std::uint32_t count = 0;
    /// The entity that they move, or `no_slot`; and where they leave it, on its carrier if it
    /// has one.
    Slot slot = no_slot;
    Motion motion;
    std::array<Input, most> inputs;

    /// Runs the movement rule, and drops the inputs that it refuses. Returns how many those were.
    std::size_t move(const world::ReadOnlyWorld& world);
};

}  // namespace ambit::core
