#pragma once

#include "server/notes.hpp"
#include "server/places.hpp"

namespace island {

struct Scene;

/// A map object of class `chest` has an `item`, its `count` and, if it fills again, `refill_s`.
struct Chest {
    void tick(World& world, Scene& scene, EntityId self);
    /// Hands its item to the first player who uses it, or takes it back from one with no room.
    void hear(World& world, Scene& scene, EntityId self, Verb verb, Note note);

    MapObjectId object = 0;
    std::optional<Tick> refills_at;
};

}  // namespace island
