#include "server/dungeons.hpp"

namespace island {

bool Dungeons::enter(World& world, EntityId player, PartyId party) {
    const bool is_new = !spaces_.contains(party);
    if (is_new) {
        const SpaceId space = world.open_space(map_);
        spaces_[party] = space;
        levels_.try_emplace(space, world, space, 1);
    }
    const SpaceId space = spaces_[party];
    world.teleport(player, place_in(world, map_->object("entrance"), space), space);
    return is_new;
}

void Dungeons::tick(World& world) {
    for (auto next = spaces_.begin(); next != spaces_.end();) {
        const SpaceId space = next->second;
        if (!world.clients_in(space).empty()) {
            level(space).tick(world);
            ++next;
        } else {
            world.close_space(space);
            levels_.erase(space);
            next = spaces_.erase(next);
        }
    }
}

}  // namespace island
