#include "server/core/connection/due_inputs.hpp"

#include "server/world/footing.hpp"

namespace ambit::core {

std::size_t DueInputs::move(const world::ReadOnlyWorld& world) {
    slot = count != 0 ? seat->entity : no_slot;
    if (slot == no_slot) {
        return 0;
    }
    slot = seat->vehicle != no_slot ? seat->vehicle : slot;
    motion = world::local_motion(world, slot);
    const std::size_t given = std::exchange(count, 0);
    for (std::size_t at = 0; at < given; ++at) {
        if (world::apply_input(world, *seat, motion, inputs[at])) {
            inputs[count++] = inputs[at];
        }
    }
    return given - count;
}

}  // namespace ambit::core
