#include "server/chests.hpp"

#include "server/inventory.hpp"
#include "server/refusal.hpp"

namespace island {

Chests::Chests(World& world, SpaceId space) {
    for (const MapObject* object : world.map(space)->objects_of("chest")) {
        chests_[spawn_object(world, *object, space)] = object;
    }
}

void Chests::tick(World& world) {
    while (!refills_.empty() && refills_.begin()->first <= world.tick()) {
        world.set(refills_.begin()->second, "open", false);
        refills_.erase(refills_.begin());
    }
}

Item Chests::loot(World& world, EntityId chest, EntityId player) {
    refuse_if(world.walls().blocks(world.position_of(player), world.position_of(chest),
                                   world.space_of(chest)),
              "A wall is in the way.");
    refuse_if(world.get(chest, "open").flag(), "The chest is empty.");
    const MapProperties& properties = chests_.at(chest)->properties;
    Item item;
    item.set_name(properties.text("item"));
    item.set_count(static_cast<std::uint32_t>(properties.integer("count")));
    Inventory(world, player).add(item);
    world.set(chest, "open", true);
    if (properties.has("refill_s")) {
        refills_.emplace(world.tick() + world.ticks_in(properties.number("refill_s")), chest);
    }
    return item;
}

}  // namespace island
