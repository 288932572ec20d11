#include "server/arena/fighters.hpp"

#include <ambit/rules/arena.hpp>

namespace ambit::arena {

EntityId Fighters::spawn_player(World& world, const ClientInfo& client) {
    team_sizes_.resize(settings_.teams);
    const auto smallest = std::min_element(team_sizes_.begin(), team_sizes_.end());
    ++*smallest;
    const auto team = static_cast<GroupId>(smallest - team_sizes_.begin());

    const EntityId player = world.spawn_for(
        client.id,
        {.kind = "player", .position = world.spawn_place(body_radius), .rules = {.group = team}});
    world.set_groups(client.id, {team});
    world.set(player, "name", client.name);
    equip(world, player);
    return player;
}

EntityId Fighters::spawn_npc(World& world) {
    const EntityId npc = world.spawn({.kind = "npc",
                                      .position = world.spawn_place(body_radius),
                                      .heading = world.random(0, 6.2831853F),
                                      .rules = {.group = npcs_++ % settings_.teams}});
    equip(world, npc);
    return npc;
}

void Fighters::equip(World& world, EntityId fighter) const {
    world.set(fighter, "team", team_of(world, fighter));
    world.set(fighter, "health", settings_.health);
}

bool Fighters::hurt(World& world, EntityId victim, GroupId attacking_team, float damage) {
    if (!settings_.friendly_fire && team_of(world, victim) == attacking_team) {
        return false;
    }
    if (settings_.damage && is_alive(world, victim)) {
        // Whole points, so that nobody is alive with a health that clients round to 0.
        const double health =
            std::max(std::round(world.get(victim, "health").number - damage), 0.0);
        world.set(victim, "health", health);
        if (health == 0) {
            world.set_hittable(victim, false);
            world.set_state(victim, Blob::of(Dead{}));
            respawns_.push_back({world.tick() + world.ticks_in(settings_.respawn_s), victim});
        }
    }
    return true;
}

void Fighters::respawn_due(World& world) {
    for (; !respawns_.empty() && respawns_.front().tick <= world.tick(); respawns_.pop_front()) {
        if (const EntityId fighter = respawns_.front().fighter; world.exists(fighter)) {
            const Vec2 place = world.spawn_place(body_radius);
            settings_.height ? world.teleport3(fighter, {place, 0})
                             : world.teleport(fighter, place);
            world.set_state(fighter, {});
            world.set_hittable(fighter, true);
            equip(world, fighter);
        }
    }
}

bool Fighters::is_alive(const World& world, EntityId fighter) {
    return !world.motion_of(fighter).state.as<Dead>();
}

GroupId Fighters::team_of(const World& world, EntityId fighter) {
    return *world.rules_of(fighter).group;
}

}  // namespace ambit::arena
