#pragma once

#include "server/notes.hpp"
#include "server/places.hpp"

namespace island {

struct Scene;

/// A map object of class `door` is an entity and, while shut, a wall that this entity keeps.
struct Door {
    /// Opens or shuts it.
    void hear(World& world, Scene& scene, EntityId self, Verb verb, const Note& note);

    MapObjectId object = 0;
    std::optional<WallId> wall;
};

}  // namespace island
