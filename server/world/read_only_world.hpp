#pragma once

#include "proto/features.hpp"
#include "server/world/recent_changes.hpp"
#include "server/world/records.hpp"

#include <unordered_map>

namespace ambit::world {

/// Each entity that has a parent, after that parent's id. The parent need not exist.
using Family = std::set<std::pair<EntityId, EntityId>>;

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
    /// In step with `entities`.
    const std::vector<Stance>& stances;
    const Family& family;
    /// The recent poses of the entities with `has_path`. One that blocks others has
    /// its solid circle as its shape, and the rest have none.
    const History& paths;
    const std::map<EntityId, Projectile>& projectiles;
    const std::unordered_map<SpaceId, OpenSpace>& open_spaces;
    const std::shared_ptr<const Map>& map;
    /// What a client must have to play this game, as far as it has gone.
    const protocol::Features& needed_features;
    /// In a game with height, these hold the same entities as `history` and `paths`.
    const History3& history3;
    const History3& paths3;
    /// In step with `entities`.
    const std::vector<Tenure>& tenures;
    /// Those that `World::share_map` has named.
    const std::vector<std::shared_ptr<const Map>>& shared_maps;

    [[nodiscard]] Tick tick() const { return history.now(); }
    [[nodiscard]] const Kind& kind_of(Slot slot) const { return rules.kinds[entities[slot].kind]; }

    /// `no_slot` if it does not exist, or has been despawned.
    [[nodiscard]] Slot find_alive(EntityId entity) const {
        const Slot slot = slots.find(entity);
        return slot != no_slot && entities[slot].alive ? slot : no_slot;
    }
    /// `no_slot` if it does not ride.
    [[nodiscard]] Slot carrier_of(Slot slot) const {
        return entities[slot].rides ? slots.find(*entities[slot].parent) : no_slot;
    }
    /// The carrier at the bottom of its stack, or itself.
    [[nodiscard]] Slot lowest_under(Slot slot) const {
        while (entities[slot].rides) {
            slot = carrier_of(slot);
        }
        return slot;
    }
    /// Whether the first rides on the second, perhaps by way of others.
    [[nodiscard]] bool rides_on(Slot rider, Slot carrier) const {
        do {
            rider = carrier_of(rider);
        } while (rider != no_slot && rider != carrier);
        return rider != no_slot;
    }
    /// Calls `visit(slot)` for each child, in order of id.
    template <class Visit>
    void for_children(EntityId parent, Visit visit) const {
        for (auto next = family.lower_bound({parent, 0});
             next != family.end() && next->first == parent; ++next) {
            visit(slots.find(next->second));
        }
    }

    /// An entity that is gone passes only a search that names no kind or layer.
    [[nodiscard]] bool passes(const Search& search, EntityId entity) const {
        if (std::ranges::count(search.ignore, entity) != 0) {
            return false;
        }
        if (search.kinds.empty() && search.layers == all_layers) {
            return true;
        }
        const EntityRules* const found = interest.entity_rules(entity);
        return found != nullptr &&
               (search.layers == all_layers || (found->layers & search.layers) != 0) &&
               (search.kinds.empty() ||
                std::ranges::count(search.kinds, kind_of(slots.find(entity)).name) != 0);
    }

    [[nodiscard]] const std::shared_ptr<const Map>& map_of(SpaceId space) const {
        const auto open = space != 0 ? open_spaces.find(space) : open_spaces.end();
        return open != open_spaces.end() ? open->second.map : map;
    }
    [[nodiscard]] Surroundings surroundings(SpaceId space, const Kind* kind = nullptr) const {
        return {walls,
                rules.constants,
                map_of(space)->bounds,
                space,
                1 / static_cast<float>(settings.server.tick_rate),
                kind,
                rules.has_height};
    }

    /// Null if there is no such client.
    [[nodiscard]] const Seat* find_seat(ClientId client) const {
        const auto seat = seats.find(client);
        return seat != seats.end() ? &seat->second : nullptr;
    }
};

}  // namespace ambit::world
