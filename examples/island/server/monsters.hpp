#pragma once

#include "server/notes.hpp"
#include "server/places.hpp"

namespace island {

struct Scene;

/// A map object of class `monsters` is an area with a `count` of them, their `health` and `speed`
/// and, if they come back, `respawn_s`.
struct Monster {
    static std::pair<EntityId, Monster> spawn(World& world, const MapObject& area, SpaceId space);

    void tick(World& world, Scene& scene, EntityId self);
    /// Takes a wound.
    void hear(World& world, Scene& scene, EntityId self, Verb verb, const Note& note) const;

    MapObjectId area = 0;
    float speed = 0;
    Vec2 home;
    Tick next_bite = 0;

private:
    void choose_target(World& world, EntityId self) const;
    void act(World& world, EntityId self);
};

/// A hidden entity that stands in for a dead monster until that comes back.
struct Grave {
    void tick(World& world, Scene& scene, EntityId self) const;

    MapObjectId area = 0;
    Tick opens_at = 0;
};

}  // namespace island
