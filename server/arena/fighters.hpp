#pragma once

#include "server/arena/arena_settings.hpp"

#include <ambit/world/world.hpp>

#include <deque>

namespace ambit::arena {

/// Players and NPCs alike: their teams, health, deaths and respawns.
class Fighters {
public:
    explicit Fighters(const ArenaSettings& settings) : settings_(settings) {}

    EntityId spawn_player(World& world, const ClientInfo& client);
    EntityId spawn_npc(World& world);
    void leave_team(GroupId team) { --team_sizes_[team]; }

    /// False if the hit does no harm because the victim is a teammate.
    bool hurt(World& world, EntityId victim, GroupId attacking_team, float damage);
    void respawn_due(World& world);

    [[nodiscard]] static bool is_alive(const World& world, EntityId fighter);
    [[nodiscard]] static GroupId team_of(const World& world, EntityId fighter);

private:
    struct Respawn {
        Tick tick;
        EntityId fighter;
    };

    void equip(World& world, EntityId fighter) const;

    const ArenaSettings& settings_;
    std::vector<std::size_t> team_sizes_;
    GroupId npcs_ = 0;
    std::deque<Respawn> respawns_;
};

}  // namespace ambit::arena
