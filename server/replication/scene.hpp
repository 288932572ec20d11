#pragma once

#include "server/replication/events/event_index.hpp"
#include "server/replication/tracks.hpp"
#include "server/replication/walls/wall_catalog.hpp"
#include "server/world/read_only_world.hpp"

namespace ambit::replication {

/// What a tick's packets are made from. Nothing in it changes while they are.
struct Scene {
    const world::ReadOnlyWorld& world;
    const Tracks& tracks;
    const EventIndex& events;
    const WallCatalog& walls;
    /// Under overload: far entities are updated half as often.
    bool thin_far_updates = false;
    /// Under more: each client is sent only every other snapshot.
    bool halve_snapshots = false;
};

}  // namespace ambit::replication
