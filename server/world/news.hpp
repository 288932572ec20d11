#pragma once

#include "server/base/id_table.hpp"

#include <ambit/world/world.hpp>

#include <memory>

namespace ambit::world {

/// An event that the game has sent. All its recipients share one copy.
struct GameEvent {
    std::uint32_t type = 0;
    std::string data;
    bool reliable = false;
    /// 0 for none.
    EntityId about = 0;
};

/// Everything that happened in the world in one tick. It is published after the interest step, and
/// stays as it is until the tick ends. Each list is in the order of first occurrence.
struct News {
    struct Spawned {
        Slot slot = no_slot;
        EntityId entity = 0;
        std::uint32_t kind = 0;
    };
    /// However often an entity moved, turned or teleported, it has one of these.
    struct Move {
        Slot slot = no_slot;
        std::uint32_t jumps = 0;
        EntityId entity = 0;
        /// Where it began the tick, or was spawned.
        Vec2 from;
        Pose to;
        bool despawned = false;
    };
    /// A change to an entity's properties, or to who may see them.
    struct Revision {
        Slot slot = no_slot;
        std::uint32_t revision = 0;
    };
    struct AddressedEvent {
        To::Any to;
        /// Of the client, if it is to one.
        ObserverId observer = 0;
        std::shared_ptr<const GameEvent> event;
    };
    /// A wall that was added or removed.
    struct WallChange {
        WallId wall = 0;
        SpaceId space = 0;
    };
    struct FiredShot {
        std::uint64_t id = 0;
        std::string weapon;
        Shot shot;
    };

    Tick tick = 0;
    /// A spawned entity is also in `moves` and `revisions`, which give its pose and revision.
    std::vector<Spawned> spawns;
    std::vector<Move> moves;
    std::vector<Revision> revisions;
    std::vector<WallChange> walls;
    std::vector<AddressedEvent> events;
    std::vector<FiredShot> shots;
    std::vector<Slot> despawns;
    /// The enters and leaves of the interest step.
    std::span<const Change> set_changes;

    /// Empties the lists, and keeps their memory.
    void clear() {
        spawns.clear();
        moves.clear();
        revisions.clear();
        walls.clear();
        events.clear();
        shots.clear();
        despawns.clear();
        set_changes = {};
    }
};

}  // namespace ambit::world
