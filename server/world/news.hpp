#pragma once

#include "server/base/id_table.hpp"

#include <ambit/world/world.hpp>

#include <memory>

namespace ambit::world {

/// An event that the game has sent. All its recipients share one copy.
struct GameEvent {
    /// A longer one would not fit a datagram.
    static constexpr std::size_t max_unreliable_bytes = 900;

    std::uint32_t type = 0;
    std::string data;
    bool reliable = false;
    /// 0 for none.
    EntityId about = 0;
    /// The number of the request that it answers, or 0.
    std::uint64_t request = 0;
    bool rejected = false;
};

/// A message for an entity, or an event for a client that is on another node.
struct Letter {
    static constexpr std::size_t max_waiting = 65536;

    Traveller to;
    GameEvent event;
    /// For an answer, the connection that its request came on.
    std::uint32_t connection = 0;
};

/// Where and when an event was sent in a cluster, and the nodes that it reached.
struct Origin {
    std::uint32_t node = 0;
    Tick tick = 0;
    std::vector<std::uint32_t> nodes;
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
        /// Counts its teleports, and its changes of stance.
        std::uint32_t jumps = 0;
        EntityId entity = 0;
        /// Where it began the tick, or was spawned.
        Vec2 from;
        Pose to;
        bool despawned = false;
    };
    /// Goes with each move in a game with height. A rider's z is above its carrier.
    struct Height {
        float z = 0;
        float rise = 0;
        float pitch = 0;
        float roll = 0;
        std::uint32_t posture = 0;

        friend bool operator==(const Height&, const Height&) = default;
    };
    /// Goes with the move of an entity that has a path.
    struct Placed {
        Slot slot = no_slot;
        bool passable = false;
        float reach = 0;
        /// 0 for none.
        EntityId carrier = 0;
        Pose local;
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
        /// Null if it was sent here, in this tick.
        std::shared_ptr<const Origin> origin;
        /// If not 0, it is a repeat for that observer alone, who was between nodes when it was
        /// sent.
        ObserverId repeated_for = 0;
    };
    struct Animation {
        Slot slot = no_slot;
        std::vector<Pose3> poses;
    };
    /// A wall that was added or removed.
    struct WallChange {
        WallId wall = 0;
        SpaceId space = 0;
    };
    struct OpenedSpace {
        SpaceId space = 0;
        std::shared_ptr<const Map> map;
        /// The space that holds the map's walls, and the first of their ids, which are in a row.
        SpaceId source = 0;
        WallId first_wall = 0;
        /// What is added to those ids for this space's clients.
        WallId shift = 0;
    };
    struct FiredShot {
        std::uint64_t id = 0;
        std::string weapon;
        Shot shot;
    };
    /// A change to a property that is `recorded`, or to one of its entries.
    struct RecordedChange {
        EntityId entity = 0;
        const Property* property = nullptr;
        std::optional<EntryKey> key;
        /// Empty if the entry was erased.
        std::optional<Value> value;
    };
    /// An event of one of `GameRules::recorded_events`.
    struct DescribedEvent {
        const RecordedEvent* type = nullptr;
        std::string text;
        /// Each is 0 for none.
        EntityId about = 0;
        ObserverId observer = 0;
    };

    Tick tick = 0;
    /// A spawned entity is also in `moves` and `revisions`, which give its pose and revision.
    std::vector<Spawned> spawns;
    std::vector<Move> moves;
    /// In step with `moves`, or empty in a flat game.
    std::vector<Height> heights;
    std::vector<Placed> placings;
    std::vector<Revision> revisions;
    /// The entities whose collections, or who may see them, have changed. One may be repeated.
    std::vector<Slot> collections;
    std::vector<OpenedSpace> opened;
    std::vector<SpaceId> closed;
    std::vector<WallChange> walls;
    std::vector<AddressedEvent> events;
    std::vector<FiredShot> shots;
    std::vector<RecordedChange> recorded_changes;
    std::vector<DescribedEvent> described_events;
    std::vector<Slot> despawns;
    /// These four are kept only in a cluster, and may have repeats. The first has the local
    /// entities that have changed in a way that no other list tells of, and the last the clients
    /// whose views or groups may have.
    std::vector<Slot> edits;
    std::vector<Animation> animations;
    std::vector<Slot> new_owners;
    std::vector<ClientId> refreshed;
    /// The enters and leaves of the interest step.
    std::span<const Change> set_changes;

    /// Empties the lists, and keeps their memory.
    void clear() {
        spawns.clear();
        moves.clear();
        heights.clear();
        placings.clear();
        revisions.clear();
        collections.clear();
        opened.clear();
        closed.clear();
        walls.clear();
        events.clear();
        shots.clear();
        recorded_changes.clear();
        described_events.clear();
        despawns.clear();
        edits.clear();
        animations.clear();
        new_owners.clear();
        refreshed.clear();
        set_changes = {};
    }
};

}  // namespace ambit::world
