// Capture the flag: what the server and its clients share. docs/tutorial.md explains each part.
#pragma once

#include <ambit/rules/game_rules.hpp>

namespace ctf {

using namespace ambit;

inline constexpr float body_radius = 0.5F;
inline constexpr float run_speed = 6;
inline constexpr float dash_speed = 18;
inline constexpr float shot_range = 8;

struct Controls {
    Vec2 move;
    float aim = 0;
    std::uint16_t dash = 0;
    std::uint16_t fire = 0;
};

/// A dash starts this at 2 s, and lasts for the first 0.3 s of them.
struct Dash {
    float recharge_s = 0;
};

struct Captured {
    static constexpr std::uint32_t type = 1;

    ClientId client = 0;
    std::uint64_t score = 0;
};

inline bool move_player(Motion& motion, const Blob& input, const Surroundings& around) {
    const std::optional<Controls> controls = input.as<Controls>();
    if (!controls || !is_valid(controls->move) || !(std::abs(controls->aim) <= 7)) {
        return false;
    }
    Dash dash = motion.state.as<Dash>().value_or(Dash{});
    dash.recharge_s = std::max(dash.recharge_s - around.tick_seconds, 0.0F);
    if (controls->dash != 0 && dash.recharge_s == 0) {
        dash.recharge_s = 2;
    }
    const float speed = dash.recharge_s > 1.7F ? dash_speed : run_speed;
    const Vec2 step = normalised(controls->move) * (speed * around.tick_seconds);
    motion = {around.slide({motion.position, body_radius}, step), controls->aim, Blob::of(dash)};
    return true;
}

inline Vec2 base_of(GroupId team, const Surroundings& around) {
    const auto gap = static_cast<float>(around.constants.at("base_gap"));
    return around.bounds.centre() + Vec2{team == 0 ? -gap / 2 : gap / 2, 0};
}

inline GameRules shared_rules() {
    const std::vector<Property> properties{
        {.name = "team"}, {.name = "score"}, {.name = "ammo", .audience = Audience::owner}};
    const std::vector<Hitbox> body{Hitbox::circle("body", body_radius)};
    return {.name = "capture-the-flag",
            .movement = move_player,
            .top_speed = dash_speed,
            .kinds = {{.name = "runner", .properties = properties, .hitboxes = body},
                      {.name = "scout", .properties = properties, .hitboxes = body},
                      {.name = "flag", .properties = {{.name = "team"}}, .importance = 2},
                      {.name = "ammo"}}};
}

}  // namespace ctf
