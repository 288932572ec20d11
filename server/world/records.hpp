#pragma once

#include "server/base/id_table.hpp"

#include <ambit/world/world.hpp>

// What the world holds about an entity and about a client. Outside this folder they are only ever
// seen as const.

namespace ambit::world {

/// Where counts that may wrap begin, so that every run tries the wrap at once, not after years.
inline constexpr std::uint32_t first_count = UINT32_MAX - 3;

struct HeldValue {
    Value value;
    /// The entity's `revision` at the last change that clients would notice; 0 for none.
    std::uint32_t revision = 0;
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
    Motion motion;
};

/// A client, as the game knows it. It outlives a lost connection.
struct Seat {
    ClientInfo info;
    bool accepted = false;
    bool observing = false;
    bool has_spawned = false;
    /// The slot of the entity that it controls.
    Slot entity = no_slot;
    std::vector<GroupId> groups;
    /// Counts changes to `groups`.
    std::uint32_t revision = 0;
    std::vector<View> views;
    SpaceId space = 0;
    Layers layers = all_layers;
    float sight_margin = 0;
};

}  // namespace ambit::world
