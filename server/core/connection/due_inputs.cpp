#include "server/core/connection/due_inputs.hpp"

#include "server/rules/movement.hpp"

namespace ambit::core {

std::size_t DueInputs::move(const world::ReadOnlyWorld& world) {
    slot = count != 0 ? seat->entity : no_slot;
    if (slot == no_slot) {
        return 0;
    }
    const world::Entity& entity = world.entities[slot];
    const Surroundings around{world.walls, world.rules.constants, world.bounds, entity.space,
                              1 / static_cast<float>(world.settings.server.tick_rate)};
    motion = entity.motion;
    const std::size_t given = std::exchange(count, 0);
    for (std::size_t at = 0; at < given; ++at) {
        if (rules::apply_input(world.rules.movement, motion, inputs[at].data, around)) {
            Input& kept = inputs[count++] = inputs[at];
            kept.entity = entity.id;
            kept.pose = {motion.position, motion.heading};
        }
    }
    return given - count;
}

}  // namespace ambit::core
