#pragma once

#include "server/notes.hpp"
#include "server/places.hpp"
#include "server/roll.hpp"

namespace island {

struct Scene;

/// A party is a hidden entity, whose id its members have as their property `party`. It alone says
/// who may join, and which dungeon is theirs, so members on different nodes cannot disagree. While
/// it has a dungeon it stands inside, and so is on that dungeon's node.
class Party {
public:
    /// A crash can undo a join on one side only. So members check in this often, and either side
    /// gives up on the other after a longer silence.
    static constexpr double check_in_s = 5;
    static constexpr double patience_s = 15;

    /// Spawns a party of one, at a place on the island.
    static std::pair<EntityId, Party> spawn(World& world, EntityId player, Vec2 place);

    void tick(World& world, Scene& scene, EntityId self);
    void hear(World& world, Scene& scene, EntityId self, Verb verb, const Note& note);

private:
    void send_to_dungeon(World& world, Scene& scene, EntityId self, Note note);
    void close_dungeon_if_empty(World& world, EntityId self);

    Roll members_;
    /// Those who have been sent to the dungeon, and are not yet seen in it.
    Roll entering_;
    Tick ticks_empty_ = 0;
};

}  // namespace island
