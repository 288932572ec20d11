#include "server/arena/arena_game.hpp"

namespace ambit::arena {

GameRules ArenaGame::rules() const {
    GameRules rules = settings_.height ? rules_with_height() : arena::rules();
    rules.movement_is_thread_safe = true;
    rules.constants = {{"health", settings_.health},
                       {"friendly_fire", settings_.friendly_fire ? 1 : 0},
                       {"rifle.range", settings_.rifle.range},
                       {"melee.range", settings_.melee.range},
                       {"rifle.interval_s", settings_.rifle.interval_s},
                       {"rocket.interval_s", settings_.rocket.interval_s},
                       {"melee.interval_s", settings_.melee.interval_s}};
    return rules;
}

void ArenaGame::on_start(World& world) {
    // One NPC in ten walks, and the rest stand.
    for (std::uint32_t count = 0; count < world.settings().world.npcs; ++count) {
        const EntityId npc = fighters_.spawn_npc(world);
        if (count % 10 == 0) {
            walkers_.push_back({npc});
        }
    }
}

void ArenaGame::on_ready(World& world, const ClientInfo& client) {
    fighters_.spawn_player(world, client);
}

void ArenaGame::on_quit(World& world, const ClientInfo& client) {
    if (const std::optional<EntityId> player = world.entity_of(client.id)) {
        fighters_.leave_team(Fighters::team_of(world, *player));
    }
    weapons_.forget(client.id);
}

void ArenaGame::on_input(World& world, const Input& input) {
    if (input.entity) {
        if (const Weapon weapon = Controls3::of(input.data)->flat.fire; weapon != Weapon::none) {
            weapons_.fire(world, input, weapon);
        }
    }
}

void ArenaGame::on_tick(World& world) {
    for (Walker& walker : walkers_) {
        walk(world, walker);
    }
    weapons_.fly_rockets(world);
    fighters_.respawn_due(world);
}

void ArenaGame::walk(World& world, Walker& walker) const {
    const Motion motion = world.motion_of(walker.npc);
    const float seconds = world.tick_seconds();
    if (motion.state.as<Dead>()) {
        return;
    }
    if (world.random(0, 1.25F) < seconds) {
        walker.turn_rate = world.random(-1.57F, 1.57F);
    }
    Motion next = motion;
    if (settings_.height) {
        movement_(next, Blob::of(Controls{direction_of(motion.heading)}), world.surroundings());
    } else {
        next.position = world.surroundings().slide(
            {motion.position, body_radius}, direction_of(motion.heading) * (top_speed * seconds));
    }
    const bool blocked = distance(next.position, motion.position) < 0.7F * top_speed * seconds;
    const float turn = blocked ? world.random(2, 4) : walker.turn_rate * seconds;
    const float heading = turn_between(0, motion.heading + turn);
    if (settings_.height) {
        world.move3(walker.npc, {next.position, next.z}, {heading});
        world.set_rise(walker.npc, next.rise);
    } else {
        world.move(walker.npc, {next.position, heading});
    }
}

}  // namespace ambit::arena
