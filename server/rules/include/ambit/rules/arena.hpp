#pragma once

#include <ambit/rules/game_rules.hpp>

// What the stock game's server and clients share. docs/protocol.md gives the same layouts.

namespace ambit::arena {

inline constexpr float body_radius = 0.5F;
inline constexpr float top_speed = 6;

enum class Weapon : std::uint32_t { none, rifle, rocket, melee };

struct Controls {
    /// A share of top speed; anything longer than 1 counts as 1.
    Vec2 move;
    float aim = 0;
    Weapon fire = Weapon::none;
};

/// The `Motion::state` of a dead player, who cannot move. A living one's is empty.
struct Dead {
    std::uint8_t dead = 1;
};

/// To the shooter, reliably, for each shot; and a second for a rocket, when it bursts.
struct Verdict {
    static constexpr std::uint32_t type = 1;
    enum class Outcome : std::uint32_t { miss, hit, already_dead, refused, launched };

    std::uint64_t input = 0;
    EntityId target = 0;
    Outcome outcome = Outcome::miss;
    float rewind_ms = 0;
};

/// About a shooter, to those who see them: a rifle shot or a swing to draw.
struct Tracer {
    static constexpr std::uint32_t type = 2;

    /// In 65,536ths of a turn, and in tenths of a metre. Only a wall cuts the reach short.
    std::uint16_t aim = 0;
    std::uint16_t reach = 0;
};

/// To those who see the place.
struct Explosion {
    static constexpr std::uint32_t type = 3;

    Vec2 centre;
    float radius = 0;
};

/// The kinds are "player" and "npc" (team, health, name) and "rocket". The server adds the
/// constants "rifle.range", "melee.range" and, for each weapon, its ".interval_s".
GameRules rules();

}  // namespace ambit::arena
