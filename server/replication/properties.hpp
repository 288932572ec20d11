#pragma once

#include "server/replication/pairs.hpp"
#include "server/world/read_only_world.hpp"

namespace ambit::replication {

/// The narrowest audience of the entity that the client is in.
Audience access_to(const world::Entity& entity, const world::Seat& seat);

/// The properties of an entity that a client may see, and has not acknowledged. For the client
/// that launched a projectile, its enter also says how.
class OwedProperties {
public:
    /// With `whole`, the client is taken to have none.
    OwedProperties(const world::ReadOnlyWorld& world, Slot slot, const Pair& pair, bool whole)
        : entity_(world.entities[slot]),
          properties_(world.rules.kinds[entity_.kind].properties),
          access_(pair.access),
          // Comparing ages stays right when the revisions wrap.
          acked_age_(whole ? UINT64_MAX : std::uint64_t{entity_.revision - pair.acked_revision}),
          launched_(whole && access_ == Audience::owner ? find_launch(world, entity_.id)
                                                        : nullptr) {}

    /// What they add to a `wire::Entity`; 0 if there are none.
    [[nodiscard]] std::size_t bytes() const;
    void write(wire::Entity& out) const;

private:
    static const world::Projectile* find_launch(const world::ReadOnlyWorld& world, EntityId entity);
    [[nodiscard]] bool is_owed(std::uint32_t index) const;

    const world::Entity& entity_;
    std::span<const Property> properties_;
    Audience access_;
    std::uint64_t acked_age_;
    const world::Projectile* launched_;
};

}  // namespace ambit::replication
