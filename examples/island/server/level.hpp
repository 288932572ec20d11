#pragma once

#include "server/chests.hpp"
#include "server/doors.hpp"
#include "server/monsters.hpp"

namespace island {

/// What a map puts in a space: the island, or one party's dungeon.
struct Level {
    Level(World& world, SpaceId space, double monster_share)
        : doors(world, space), chests(world, space), monsters(world, space, monster_share) {
        for (const char* kind : {"gate", "exit"}) {
            for (const MapObject* object : world.map(space)->objects_of(kind)) {
                spawn_object(world, *object, space);
            }
        }
    }

    void tick(World& world) {
        chests.tick(world);
        monsters.tick(world);
    }

    Doors doors;
    Chests chests;
    Monsters monsters;
};

}  // namespace island
