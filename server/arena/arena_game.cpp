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
    last_inputs_.erase(client.id);
}

void ArenaGame::on_input(World& world, const Input& input) {
    if (settings_.height) {
        last_inputs_[input.client] = world.tick();
    }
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
    drop_the_silent(world);
    weapons_.fly_rockets(world);
    fighters_.respawn_due(world);
}

/// Only inputs move a player, so one who sent none could hang in the air.
void ArenaGame::drop_the_silent(World& world) const {
    constexpr double patience_s = 0.5;
    const Tick patience = world.ticks_in(patience_s);
    for (const auto& [client, tick] : last_inputs_) {
        const std::optional<EntityId> player =
            world.tick() - tick > patience ? world.entity_of(client) : std::nullopt;
        if (player && world.motion_of(*player).z > 0) {
            stride(world, *player, {});
        }
    }
}

void ArenaGame::stride(World& world, EntityId fighter, Vec2 move) const {
    Motion motion = world.motion_of(fighter);
    const Angles angles = motion.figure().angles;
    const std::uint32_t buttons = motion.posture != 0 ? Controls3::crouch : 0;
    movement_(motion, Blob::of(Controls3{{move}, 0, buttons}), world.surroundings());
    world.move3(fighter, motion.figure().position, angles);
    world.set_rise(fighter, motion.rise);
}

void ArenaGame::walk(World& world, Walker& walker) const {
    const Motion motion = world.motion_of(walker.npc);
    const float seconds = world.tick_seconds();
    if (settings_.height) {
        stride(world, walker.npc, direction_of(motion.heading));
    }
    if (motion.state.as<Dead>()) {
        return;
    }
    if (world.random(0, 1.25F) < seconds) {
        walker.turn_rate = world.random(-1.57F, 1.57F);
    }
    const Vec2 step = direction_of(motion.heading) * (top_speed * seconds);
    const Vec2 to = settings_.height
                        ? world.position_of(walker.npc)
                        : world.surroundings().slide({motion.position, body_radius}, step);
    const bool blocked = distance(to, motion.position) < 0.7F * length(step);
    const float turn = blocked ? world.random(2, 4) : walker.turn_rate * seconds;
    world.move(walker.npc, {to, turn_between(0, motion.heading + turn)});
}

}  // namespace ambit::arena
