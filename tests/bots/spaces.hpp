#pragma once

#include <ambit/world/world.hpp>

namespace ambit::test {

inline void send_to_space(World& world, EntityId entity, Vec2 position, SpaceId space) {
    EntityRules rules = world.rules_of(entity);
    rules.space = space;
    world.set_rules(entity, rules);
    world.teleport(entity, position);
}

}  // namespace ambit::test
