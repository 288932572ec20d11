#include "server/world/setup.hpp"

#include "server/world/state.hpp"

namespace ambit::world {

Map map_for(const Settings& settings, const GameRules& rules) {
    const Settings::World& world = settings.world;
    if (world.map.empty()) {
        return {.bounds = {{0, 0}, {world.size, world.size}}};
    }
    return load_map(world.map, {world.wall_layers, world.tile_size, {}, rules.has_height});
}

void check_setup(const Settings& settings, GameRules rules, Map map) {
    const State trial(settings, std::move(rules), std::move(map), 1);
}

}  // namespace ambit::world
