#pragma once

#include "server/boats.hpp"
#include "server/chests.hpp"
#include "server/doors.hpp"
#include "server/heroes.hpp"
#include "server/monsters.hpp"
#include "server/parties.hpp"
#include "server/saves/characters.hpp"

#include <variant>

namespace island {

/// What the server knows of an entity, besides its properties. Each of these holds no pointer, so
/// its bytes mean the same on any node. It may have a `tick`, and a `hear` for notes.
using Thing = std::variant<Hero, Party, Monster, Grave, Chest, Door, Boat>;
using Things = std::map<EntityId, Thing>;

std::string pack(const Thing& thing);
Thing unpack(std::string_view kind, std::string_view data);

/// Spawns what a map puts in a space: the island, or one party's dungeon.
struct Level {
    Level(World& world, SpaceId space, double monster_share);

    Things things;
};

/// How many times each thing has happened on this node, such as "dungeons opened".
using Totals = std::map<std::string_view, std::uint64_t>;

/// What the parts of the game share. Each node has its own.
struct Scene {
    explicit Scene(Saves& saves) : characters(saves) {}

    /// New and fainted players start in one of these.
    std::vector<const MapObject*> camps;
    std::shared_ptr<const Map> dungeon;
    /// Those of the entities that this node owns.
    Things things;
    Characters characters;
    Totals totals;
};

}  // namespace island
