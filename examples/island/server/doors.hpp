#pragma once

#include "server/places.hpp"

namespace island {

/// The doors of one space. Each map object of class `door` is an entity and, while shut, a wall.
class Doors {
public:
    Doors(World& world, SpaceId space);

    void toggle(World& world, EntityId id);

private:
    struct Door {
        const MapObject* object = nullptr;
        std::optional<WallId> wall;
    };

    SpaceId space_;
    std::map<EntityId, Door> doors_;
};

}  // namespace island
