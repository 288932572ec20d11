#pragma once

#include "server/places.hpp"

namespace island {

using PartyId = std::uint64_t;

/// Every player is in a party, at first alone. Clients read it in the property `party`.
class Parties {
public:
    /// Puts the player in a new party, alone.
    void start(World& world, EntityId player);
    void join(World& world, EntityId player, EntityId member);
    void leave(World& world, EntityId player);
    void forget(EntityId player) { parties_.erase(player); }

    [[nodiscard]] PartyId of(EntityId player) const { return parties_.at(player); }

private:
    void put(World& world, EntityId player, PartyId party);
    [[nodiscard]] std::ptrdiff_t size(PartyId party) const;

    std::map<EntityId, PartyId> parties_;
    PartyId last_party_ = 0;
};

}  // namespace island
