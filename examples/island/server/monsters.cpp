#include "server/monsters.hpp"

namespace island {
namespace {

constexpr float notice_range = 10;
/// A monster gives up on a player who is this far from its home.
constexpr float leash = 20;
constexpr float bite_range = 1.2F;
constexpr double bite_damage = 2;
constexpr Tick ticks_between_choices = 8;

}  // namespace

Monsters::Monsters(World& world, SpaceId space, double share)
    : space_(space), target_(world.property("monster", "target")) {
    for (const MapObject* area : world.map(space)->objects_of("monsters")) {
        for (auto left = std::lround(area->properties.number("count") * share); left > 0; --left) {
            spawn(world, *area);
        }
    }
}

void Monsters::tick(World& world) {
    while (!respawns_.empty() && respawns_.begin()->first <= world.tick()) {
        spawn(world, *respawns_.begin()->second);
        respawns_.erase(respawns_.begin());
    }
    for (auto& [id, monster] : monsters_) {
        if (!world.is_seen(id)) {
            continue;  // It sleeps.
        }
        if ((world.tick() + id) % ticks_between_choices == 0) {
            choose_target(world, id, monster);
        }
        act(world, id, monster);
    }
}

bool Monsters::wound(World& world, EntityId monster) {
    const double health = world.get(monster, "health").number - 1;
    world.set(monster, "health", health);
    if (health > 0) {
        return false;
    }
    const MapObject* area = monsters_.at(monster).area;
    if (area->properties.has("respawn_s")) {
        const Tick wait = world.ticks_in(area->properties.number("respawn_s"));
        respawns_.emplace(world.tick() + wait, area);
    }
    monsters_.erase(monster);
    world.despawn(monster);
    return true;
}

void Monsters::spawn(World& world, const MapObject& area) {
    const Vec2 home = place_in(world, area, space_);
    const EntityId id =
        world.spawn({.kind = "monster", .position = home, .rules = {.space = space_}});
    world.set(id, "health", area.properties.integer("health"));
    monsters_[id] = {&area, home, static_cast<float>(area.properties.number("speed"))};
}

void Monsters::choose_target(World& world, EntityId id, const Monster& monster) const {
    const auto player = nearest_player(world, {world.position_of(id), notice_range}, space_);
    const bool chases = player && distance(world.position_of(*player), monster.home) <= leash;
    world.set(id, target_, chases ? *player : 0);
}

void Monsters::act(World& world, EntityId id, Monster& monster) const {
    const std::optional<EntityId> target = world.get(id, target_).entity();
    const bool chases = target && world.space_of(*target) == space_;
    const Vec2 here = world.position_of(id);
    const Vec2 goal = chases ? world.position_of(*target) : monster.home;
    if (distance(here, goal) > bite_range) {
        const Vec2 step = normalised(goal - here) * (monster.speed * world.tick_seconds());
        world.walk(id, step, body_radius);
    } else if (chases && world.tick() >= monster.next_bite &&
               !world.walls().blocks(here, goal, space_)) {
        world.set(*target, "health", world.get(*target, "health").number - bite_damage);
        monster.next_bite = world.tick() + world.ticks_in(1);
    }
}

}  // namespace island
