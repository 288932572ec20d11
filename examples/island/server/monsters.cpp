#include "server/monsters.hpp"

#include "server/things.hpp"

namespace island {
namespace {

constexpr float notice_range = 10;
/// A monster gives up on a player who is this far from its home.
constexpr float leash = 20;
constexpr float bite_range = 1.2F;
constexpr Tick ticks_between_choices = 8;

}  // namespace

std::pair<EntityId, Monster> Monster::spawn(World& world, const MapObject& area, SpaceId space) {
    const Vec2 home = place_in(world, area, space);
    const EntityId id =
        world.spawn({.kind = "monster", .position = home, .rules = {.space = space}});
    world.set(id, "health", area.properties.integer("health"));
    return {id, {area.id, static_cast<float>(area.properties.number("speed")), home}};
}

void Monster::tick(World& world, Scene& /*scene*/, EntityId self) {
    if (!world.is_seen(self)) {
        return;  // It sleeps.
    }
    if ((world.tick() + self) % ticks_between_choices == 0) {
        choose_target(world, self);
    }
    act(world, self);
}

void Monster::hear(World& world, Scene& scene, EntityId self, Verb /*verb*/,
                   const Note& /*note*/) const {
    const double health = world.get(self, "health").number - 1;
    world.set(self, "health", health);
    if (health > 0) {
        return;
    }
    const SpaceId space = world.space_of(self);
    const MapProperties& properties = world.map(space)->object(area).properties;
    if (properties.has("respawn_s")) {
        const Tick opens_at = world.tick() + world.ticks_in(properties.number("respawn_s"));
        scene.things[spawn_hidden(world, "grave", home, space)] = Grave{area, opens_at};
    }
    world.despawn(self);
    ++scene.totals["monsters killed"];
}

void Monster::choose_target(World& world, EntityId self) const {
    const auto player =
        nearest_player(world, {world.position_of(self), notice_range}, world.space_of(self));
    const bool chases = player && distance(world.position_of(*player), home) <= leash;
    world.set(self, "target", chases ? *player : 0);
}

void Monster::act(World& world, EntityId self) {
    const SpaceId space = world.space_of(self);
    // Just after a handoff, the target's ghost may not have reached this node.
    const std::optional<EntityId> target = world.get(self, "target").entity();
    const bool chases = target && world.exists(*target) && world.space_of(*target) == space;
    const Vec2 here = world.position_of(self);
    const Vec2 goal = chases ? world.position_of(*target) : home;
    if (distance(here, goal) > bite_range) {
        world.walk(self, normalised(goal - here) * (speed * world.tick_seconds()), body_radius);
    } else if (chases && world.tick() >= next_bite && !world.walls().blocks(here, goal, space)) {
        tell(world, *target, Verb::bite);
        next_bite = world.tick() + world.ticks_in(1);
    }
}

void Grave::tick(World& world, Scene& scene, EntityId self) const {
    if (world.tick() >= opens_at) {
        const SpaceId space = world.space_of(self);
        scene.things.insert(Monster::spawn(world, world.map(space)->object(area), space));
        world.despawn(self);
    }
}

}  // namespace island
