#pragma once

#include "server/arena/arena_settings.hpp"

#include <ambit/world/world.hpp>

#include <unordered_map>

namespace ambit::arena {

/// Told to a fighter that another node owns.
struct Wound {
    static constexpr std::uint32_t type = 100;

    float damage = 0;
};

/// Players and NPCs alike: their teams, health, deaths and respawns.
class Fighters {
public:
    explicit Fighters(const ArenaSettings& settings) : settings_(settings) {}

    EntityId spawn_player(World& world, const ClientInfo& client);
    EntityId spawn_npc(World& world);
    /// A fighter has come from another node, with its `respawn_of` there; or is no longer here.
    void adopt(const World& world, EntityId fighter, Tick respawn_at);
    void forget(const World& world, EntityId fighter);
    /// 0 if it is alive.
    [[nodiscard]] Tick respawn_of(EntityId fighter) const;

    /// False if the hit does no harm because the victim is a teammate.
    bool hurt(World& world, EntityId victim, GroupId attacking_team, float damage);
    void take(World& world, EntityId victim, Wound wound);
    void respawn_due(World& world);

    [[nodiscard]] static bool is_alive(const World& world, EntityId fighter);
    [[nodiscard]] static GroupId team_of(const World& world, EntityId fighter);

private:
    void count_player(const World& world, EntityId fighter, int change);
    void schedule_respawn(EntityId fighter, Tick tick);
    void equip(World& world, EntityId fighter) const;

    const ArenaSettings& settings_;
    /// Of the players on this node.
    std::vector<int> team_sizes_;
    GroupId npcs_ = 0;
    std::unordered_map<EntityId, Tick> dead_;
    /// In order of tick. One that is no longer in `dead_` with that tick is skipped.
    std::multimap<Tick, EntityId> respawns_;
};

}  // namespace ambit::arena
