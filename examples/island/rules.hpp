// The island: what the server and its clients share. docs/island.md is the guide.
#pragma once

#include <ambit/rules/game_rules.hpp>

namespace island {

using namespace ambit;

inline constexpr float body_radius = 0.5F;
inline constexpr float walk_speed = 6;
inline constexpr float boat_radius = 3.5F;
inline constexpr float boat_speed = 10;
/// In radians a second.
inline constexpr float boat_turn_rate = 1.5F;
inline constexpr float arrow_range = 20;
/// How far a player's words carry, and from how far a party can be joined.
inline constexpr float earshot = 12;
inline constexpr std::uint32_t inventory_slots = 40;
inline constexpr std::uint32_t full_health = 100;

struct Controls {
    /// On foot, the way to walk. At the helm, x is the throttle and y the rudder, from -1 to 1.
    Vec2 move;
    float aim = 0;
    std::uint32_t fire = 0;
};

/// The shore is a wall with no thickness, so it keeps walkers in and boats out.
inline bool apply_controls(Motion& motion, const Blob& input, const Surroundings& around) {
    const std::optional<Controls> controls = input.as<Controls>();
    if (!controls || !Box::around({}, 1).contains(controls->move) ||
        !(std::abs(controls->aim) <= 7)) {
        return false;
    }
    if (around.kind->name == "boat") {
        const float turn = controls->move.y * (boat_turn_rate * around.tick_seconds);
        const float way = controls->move.x * (boat_speed * around.tick_seconds);
        motion.heading = turn_between(0, motion.heading + turn);
        motion.position =
            around.slide({motion.position, boat_radius}, direction_of(motion.heading) * way);
    } else {
        const Vec2 step = normalised(controls->move) * (walk_speed * around.tick_seconds);
        motion.heading = controls->aim;
        motion.position = around.slide({motion.position, body_radius}, step);
    }
    return true;
}

/// Both ends count the reload in input numbers, so they agree on which inputs loose an arrow.
class Bow {
public:
    bool try_shoot(Tick input_number, float tick_seconds) {
        if (input_number < ready_at_) {
            return false;
        }
        ready_at_ = input_number + static_cast<Tick>(std::lround(reload_s / tick_seconds));
        return true;
    }

private:
    static constexpr float reload_s = 0.6F;

    Tick ready_at_ = 0;
};

/// From how far a player can use something of this kind.
inline float reach_of(const Kind& kind) {
    return kind.name == "boat" || kind.name == "jetty" ? 9 : 4.5F;
}

/// A 16:9 screen that shows 48 by 27 m.
inline View camera(EntityId player) {
    return {.follows = player, .radii = {24, 28}, .shape = ViewShape::box, .aspect = 9.0F / 16};
}

inline GameRules shared_rules() {
    const std::vector<Hitbox> body{Hitbox::circle("body", body_radius)};
    const Property inventory{.name = "inventory",
                             .type = PropertyType::bytes,
                             .audience = Audience::owner,
                             .max_entries = inventory_slots};
    const Property health{.name = "health", .recorded = true};
    const Property target{.name = "target", .type = PropertyType::entity, .recorded = true};
    const Property open{.name = "open", .type = PropertyType::flag, .recorded = true};
    const Flight flight{.speed = 30, .range = arrow_range, .targets = {"monster"}};
    return {.name = "island",
            .movement = apply_controls,
            .top_speed = boat_speed + walk_speed,
            .kinds = {{.name = "player",
                       .properties = {health, {.name = "party", .recorded = true}, inventory},
                       .importance = 2,
                       .solid_radius = body_radius},
                      {.name = "monster", .properties = {health, target}, .hitboxes = body},
                      {.name = "boat", .importance = 2, .deck = Box{{-3, -1.5F}, {3, 1.5F}}},
                      {.name = "arrow", .flight = flight},
                      {.name = "chest", .properties = {open}},
                      {.name = "door", .properties = {open}},
                      {.name = "jetty"},
                      {.name = "gate"},
                      {.name = "exit"},
                      // No client is sent these two.
                      {.name = "party"},
                      {.name = "grave"}},
            .runs_in_a_cluster = true};
}

}  // namespace island
