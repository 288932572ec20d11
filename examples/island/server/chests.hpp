#pragma once

#include "island.pb.h"
#include "server/places.hpp"

namespace island {

/// The chests of one space. Each map object of class `chest` has an `item`, its `count` and, if it
/// fills again, `refill_s`.
class Chests {
public:
    Chests(World& world, SpaceId space);

    void tick(World& world);
    /// Moves what the chest holds to the player's inventory, and returns it.
    Item loot(World& world, EntityId chest, EntityId player);

private:
    std::map<EntityId, const MapObject*> chests_;
    std::multimap<Tick, EntityId> refills_;
};

}  // namespace island
