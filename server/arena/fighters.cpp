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
    if (world.is_local(victim)) {
        take(world, victim, {damage});
    } else {
        world.tell(victim, Wound::type, bytes_of(Wound{damage}));
    }
    return true;
}

void Fighters::take(World& world, EntityId victim, Wound wound) {
    if (settings_.damage && is_alive(world, victim)) {
        // Whole points, so that nobody is alive with a health that clients round to 0.
        const double health =
            std::max(std::round(world.get(victim, "health").number - wound.damage), 0.0);
        world.set(victim, "health", health);
        if (health == 0) {
            world.set_hittable(victim, false);
            world.set_state(victim, Blob::of(Dead{}));
            schedule_respawn(victim, world.tick() + world.ticks_in(settings_.respawn_s));
        }
    }
}

void Fighters::schedule_respawn(EntityId fighter, Tick tick) {
    dead_[fighter] = tick;
    respawns_.emplace(tick, fighter);
}

Tick Fighters::respawn_of(EntityId fighter) const {
    const auto found = dead_.find(fighter);
    return found != dead_.end() ? found->second : 0;
}

void Fighters::count_player(const World& world, EntityId fighter, int change) {
    team_sizes_.resize(settings_.teams);
    if (world.exists(fighter) && world.kind_of(fighter).name == "player") {
        team_sizes_[team_of(world, fighter) % settings_.teams] += change;
    }
}

void Fighters::adopt(const World& world, EntityId fighter, Tick respawn_at) {
    count_player(world, fighter, 1);
    if (respawn_at != 0) {
        schedule_respawn(fighter, respawn_at);
    }
}

void Fighters::forget(const World& world, EntityId fighter) {
    count_player(world, fighter, -1);
    dead_.erase(fighter);
}

void Fighters::respawn_due(World& world) {
    while (!respawns_.empty() && respawns_.begin()->first <= world.tick()) {
        const auto [tick, fighter] = *respawns_.begin();
        respawns_.erase(respawns_.begin());
        if (respawn_of(fighter) == tick && dead_.erase(fighter) != 0 && world.exists(fighter)) {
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
