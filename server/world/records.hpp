#pragma once

#include "server/base/id_table.hpp"
#include "server/world/collection.hpp"

#include <ambit/world/world.hpp>

// What the world holds about an entity and about a client. Outside this folder they are only ever
// seen as const.

namespace ambit::world {

/// Where counts that may wrap begin, so that every run tries the wrap at once, not after years.
inline constexpr std::uint32_t first_count = UINT32_MAX - 3;

/// Which node of a cluster owns something.
struct Deed {
    /// 0 for this one.
    std::uint32_t node = 0;
    /// Rises at each change of owner.
    std::uint64_t generation = 0;
};

struct HeldValue {
    Value value;
    /// The entity's `revision` at the last change that clients would notice; 0 for none.
    std::uint32_t revision = 0;
    /// In place of those, for a collection that has been used. Replication may keep it for longer
    /// than the entity lasts.
    std::shared_ptr<Collection> collection;
};

struct Entity {
    EntityId id = 0;
    std::uint32_t kind = 0;
    /// A despawned entity keeps its slot until the end of the tick whose news lists it.
    bool alive = false;
    bool hittable = false;
    /// Whether it is already listed in this tick's `News::moves` and `News::revisions`.
    bool moved = false;
    bool revised = false;
    /// Spawned in this tick.
    bool is_new = true;
    /// A reliable event is about it, or its descendant, in the tick of that one's spawn. If it is
    /// despawned in this tick, it stays in the interest index for one step, which finds who would
    /// have seen it.
    bool must_be_seen = false;
    /// It is attached to its `parent`.
    bool rides = false;
    /// It is of a solid kind, or has ridden or carried, and so is in `ReadOnlyWorld::paths`.
    bool has_path = false;
    /// Another node owns it.
    bool is_ghost = false;
    /// Copies of its rules, which outlast it in the interest index.
    SpaceId space = 0;
    std::optional<ObserverId> owner;
    std::optional<GroupId> group;
    std::optional<EntityId> parent;
    /// Counts teleports.
    std::uint32_t jumps = 0;
    /// Counts changes to properties, and to who may see them.
    std::uint32_t revision = first_count;
    std::optional<ClientId> controller;
    std::vector<HeldValue> values;
    /// In the world's coordinates.
    Motion motion;

    [[nodiscard]] Pose pose() const { return {motion.position, motion.heading}; }
};

/// What few entities need, kept apart so that the rest do not load it.
struct Stance {
    /// While it rides: its pose in the carrier's coordinates, and its height above the carrier.
    Pose local;
    float local_z = 0;
    std::uint32_t riders = 0;
    /// How far from its centre its riders, and theirs, may be.
    float reach = 0;
    bool passable = false;
    /// Counts changes of carrier and of `passable`.
    std::uint32_t changes = 0;
    Tick teleported_at = 0;
    std::optional<ClientId> driver;
};

/// What an entity needs in order to pass between nodes.
struct Tenure {
    Deed deed;
    /// The walls that it keeps.
    std::vector<WallId> walls;
    /// A ghost's clients, which are on its own node.
    std::optional<ClientId> controller;
    std::optional<ClientId> driver;
    /// How many other nodes have a ghost of it.
    std::uint32_t holders = 0;
    /// It was despawned in an earlier tick.
    bool is_buried = false;
    /// It was a ghost, and only this node's copy of it was despawned.
    bool lives_on = false;
};

struct Projectile {
    /// Holds all that stays the same from one stretch of its flight to the next.
    Shot shot;
    /// The number of the input that launched it, or 0.
    Tick input = 0;
    Tick launched_at = 0;
    Figure origin;
};

/// A space that the game has opened.
struct OpenSpace {
    std::shared_ptr<const Map> map;
    /// The walls that it does not share.
    std::set<WallId> own_walls;
    /// The first of the ids by which its clients know the walls that it shares.
    WallId first_wall = 0;
    Deed deed;
};

/// A client, as the game knows it. It outlives a lost connection.
struct Seat {
    ClientInfo info;
    bool accepted = false;
    bool observing = false;
    bool has_spawned = false;
    /// The slots of the entity that it controls, and of the one that it steers.
    Slot entity = no_slot;
    Slot vehicle = no_slot;
    std::vector<GroupId> groups;
    /// Counts changes to `groups`.
    std::uint32_t revision = 0;
    std::vector<View> views;
    /// Where it is, and where the game has said that it is while it has no entity.
    SpaceId space = 0;
    std::optional<SpaceId> given_space;
    /// When its entity, carrier, vehicle, space or views last changed.
    Tick refreshed_at = 0;
    /// The number of its latest connection to come into play.
    std::uint32_t connection = 0;
    Layers layers = all_layers;
    float sight_margin = 0;
    /// As in a `Deed`.
    std::uint64_t generation = 0;
};

}  // namespace ambit::world
