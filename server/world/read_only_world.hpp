#pragma once

#include "server/world/recent_changes.hpp"
#include "server/world/records.hpp"

#include <unordered_map>

namespace ambit::world {

/// The world as it is now, for everything outside this folder. `News` says what changed; this gives
/// the rest, such as the whole of an entity that enters a set. Workers may share it, since the
/// world does not change while they run.
struct ReadOnlyWorld {
    const Settings& settings;
    const GameRules& rules;
    const Box& bounds;
    const Walls& walls;
    const Interest& interest;
    const History& history;
    const RecentChanges& recent_changes;
    /// Gives an entity's index in `entities`.
    const IdTable& slots;
    const std::vector<Entity>& entities;
    const std::unordered_map<ClientId, Seat>& seats;

    [[nodiscard]] Tick tick() const { return history.now(); }

    [[nodiscard]] SpaceId space_of(const Seat& seat) const {
        return seat.entity != no_slot ? entities[seat.entity].space : seat.space;
    }

    /// Null if there is no such client.
    [[nodiscard]] const Seat* find_seat(ClientId client) const {
        const auto seat = seats.find(client);
        return seat != seats.end() ? &seat->second : nullptr;
    }
};

}  // namespace ambit::world
