#include "server/arena/arena_game.hpp"

namespace ambit::arena {
namespace {

/// What a fighter takes to another node, beside what the world holds. A rocket takes a `Rocket`.
struct FighterState {
    /// 0 for none.
    Tick respawn_at = 0;
    Tick ready_at = 0;
    float turn_rate = 0;
    std::uint32_t walks = 0;
};

}  // namespace

GameRules ArenaGame::rules() const {
    GameRules rules = settings_.height ? rules_with_height() : arena::rules();
    rules.movement_is_thread_safe = true;
    rules.runs_in_a_cluster = true;
    rules.constants = {{"health", settings_.health},
                       {"friendly_fire", settings_.friendly_fire ? 1 : 0},
                       {"rifle.range", settings_.rifle.range},
                       {"melee.range", settings_.melee.range},
                       {"rifle.interval_s", settings_.rifle.interval_s},
                       {"rocket.interval_s", settings_.rocket.interval_s},
                       {"melee.interval_s", settings_.melee.interval_s}};
    return rules;
}

void ArenaGame::on_fill(World& world, const Box& /*region*/) {
    // One NPC in ten walks, and the rest stand.
    for (std::uint32_t count = 0; count < world.settings().world.npcs; ++count) {
        const EntityId npc = fighters_.spawn_npc(world);
        if (count % 10 == 0) {
            walkers_[npc] = 0;
        }
    }
}

void ArenaGame::on_ready(World& world, const ClientInfo& client) {
    fighters_.spawn_player(world, client);
}

void ArenaGame::on_quit(World& world, const ClientInfo& client) {
    if (const std::optional<EntityId> player = world.entity_of(client.id)) {
        fighters_.forget(world, *player);
        weapons_.forget(*player);
    }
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
    for (auto& [npc, turn_rate] : walkers_) {
        walk(world, npc, turn_rate);
    }
    drop_the_silent(world);
    weapons_.fly_rockets(world);
    fighters_.respawn_due(world);
}

void ArenaGame::on_tell(World& world, EntityId entity, std::uint32_t type, std::string_view data) {
    if (const auto wound = from_bytes<Wound>(data); wound && type == Wound::type) {
        fighters_.take(world, entity, *wound);
    } else if (const auto verdict = from_bytes<Verdict3>(data); verdict && type == Verdict::type) {
        weapons_.send_verdict(world, entity, *verdict);
    }
}

std::string ArenaGame::on_pack(const World& /*world*/, const Traveller& traveller) {
    if (traveller.type != Traveller::Type::entity) {
        return {};
    }
    if (const Rocket* const rocket = weapons_.find_rocket(traveller.id)) {
        return std::string(bytes_of(*rocket));
    }
    const auto walker = walkers_.find(traveller.id);
    const bool walks = walker != walkers_.end();
    const FighterState state{fighters_.respawn_of(traveller.id), weapons_.ready_at(traveller.id),
                             walks ? walker->second : 0, walks ? 1U : 0};
    return std::string(bytes_of(state));
}

void ArenaGame::on_arrive(World& world, const Arrival& arrival) {
    const EntityId entity = arrival.traveller.id;
    if (arrival.traveller.type == Traveller::Type::client && settings_.height) {
        last_inputs_[arrival.traveller.id] = world.tick();
    } else if (const auto rocket = from_bytes<Rocket>(arrival.data)) {
        // One from a checkpoint has probably burst since.
        arrival.is_restored ? world.despawn(entity) : weapons_.add_rocket(entity, *rocket);
    } else if (const auto state = from_bytes<FighterState>(arrival.data)) {
        fighters_.adopt(world, entity, state->respawn_at);
        weapons_.set_ready_at(entity, state->ready_at);
        if (state->walks != 0) {
            walkers_[entity] = state->turn_rate;
        }
    }
}

void ArenaGame::on_depart(World& world, const Traveller& traveller) {
    if (traveller.type == Traveller::Type::client) {
        last_inputs_.erase(traveller.id);
    } else if (traveller.type == Traveller::Type::entity) {
        fighters_.forget(world, traveller.id);
        weapons_.forget(traveller.id);
        walkers_.erase(traveller.id);
    }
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

void ArenaGame::walk(World& world, EntityId npc, float& turn_rate) const {
    const Motion motion = world.motion_of(npc);
    const float seconds = world.tick_seconds();
    if (settings_.height) {
        stride(world, npc, direction_of(motion.heading));
    }
    if (motion.state.as<Dead>()) {
        return;
    }
    if (world.random(0, 1.25F) < seconds) {
        turn_rate = world.random(-1.57F, 1.57F);
    }
    const Vec2 step = direction_of(motion.heading) * (top_speed * seconds);
    const Vec2 to = settings_.height
                        ? world.position_of(npc)
                        : world.surroundings().slide({motion.position, body_radius}, step);
    const bool blocked = distance(to, motion.position) < 0.7F * length(step);
    const float turn = blocked ? world.random(2, 4) : turn_rate * seconds;
    world.move(npc, {to, turn_between(0, motion.heading + turn)});
}

}  // namespace ambit::arena
