#include <ambit/rules/arena.hpp>

namespace ambit::arena {
namespace {

bool move(Motion& motion, const Blob& input, const Surroundings& around) {
    const std::optional<Controls> controls = input.as<Controls>();
    if (!controls || !is_valid(controls->move) || !(std::abs(controls->aim) <= 1000) ||
        controls->fire > Weapon::melee) {
        return false;
    }
    if (motion.state.as<Dead>()) {
        return true;
    }
    const Vec2 share = length(controls->move) > 1 ? normalised(controls->move) : controls->move;
    motion.position =
        around.slide({motion.position, body_radius}, share * (top_speed * around.tick_seconds));
    motion.heading = controls->aim;
    return true;
}

}  // namespace

GameRules rules() {
    const std::vector<Property> properties{
        {.name = "team"}, {.name = "health"}, {.name = "name", .type = PropertyType::text}};
    const std::vector<Hitbox> body{Hitbox::circle("body", body_radius)};
    return {
        .name = "arena",
        .movement = move,
        .top_speed = top_speed,
        .kinds = {{.name = "player", .properties = properties, .hitboxes = body},
                  {.name = "npc", .properties = properties, .hitboxes = body, .importance = 0.5F},
                  {.name = "rocket", .importance = 2}}};
}

}  // namespace ambit::arena
