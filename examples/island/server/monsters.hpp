#pragma once

#include "server/places.hpp"

namespace island {

/// The monsters of one space. Each map object of class `monsters` is an area with a `count` of
/// them, their `health` and `speed` and, if they come back, `respawn_s`.
class Monsters {
public:
    /// `share` scales every count.
    Monsters(World& world, SpaceId space, double share);

    void tick(World& world);
    /// Takes one from a monster's health. True if that kills it.
    bool wound(World& world, EntityId monster);

private:
    struct Monster {
        const MapObject* area = nullptr;
        Vec2 home;
        float speed = 0;
        Tick next_bite = 0;
    };

    void spawn(World& world, const MapObject& area);
    void choose_target(World& world, EntityId id, const Monster& monster) const;
    void act(World& world, EntityId id, Monster& monster) const;

    SpaceId space_;
    PropertyId target_;
    std::map<EntityId, Monster> monsters_;
    std::multimap<Tick, const MapObject*> respawns_;
};

}  // namespace island
