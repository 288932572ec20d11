#pragma once

#include <ambit/rules/game_rules.hpp>

// What the stock game's server and clients share. docs/protocol.md gives the same layouts.

namespace ambit::arena {

inline constexpr float body_radius = 0.5F;
inline constexpr float top_speed = 6;

enum class Weapon : std::uint32_t { none, rifle, rocket, melee };

struct Controls {
    /// The velocity as a fraction of `top_speed`. A vector longer than 1 is scaled to length 1.
    Vec2 move;
    float aim = 0;
    Weapon fire = Weapon::none;
};

/// The input with `arena.height`.
struct Controls3 {
    static constexpr std::uint32_t jump = 1;
    static constexpr std::uint32_t crouch = 2;

    Controls flat;
    /// How far up the player looks, within ±π/2.
    float pitch = 0;
    std::uint32_t buttons = 0;

    /// Reads either kind of input. Empty for any other size.
    static std::optional<Controls3> of(const Blob& input) {
        const std::optional<Controls> flat = input.as<Controls>();
        return flat ? Controls3{*flat} : input.as<Controls3>();
    }
};

/// The `Motion::state` of a dead player, who cannot move. A living player's state is empty.
struct Dead {
    std::uint8_t dead = 1;
};

/// The event that tells a shooter the outcome of each shot, sent reliably. A rocket gets two: one
/// at its launch and one when it explodes.
struct Verdict {
    static constexpr std::uint32_t type = 1;
    enum class Outcome : std::uint32_t { miss, hit, already_dead, refused, launched };

    std::uint64_t input = 0;
    EntityId target = 0;
    Outcome outcome = Outcome::miss;
    float rewind_ms = 0;
};

/// The event for drawing a rifle shot or a melee swing, sent to the clients that see the shooter.
/// The event's entity is the shooter.
struct Tracer {
    static constexpr std::uint32_t type = 2;

    /// The shot's direction, in 65,536ths of a turn.
    std::uint16_t aim = 0;
    /// The shot's length, in tenths of a metre. A wall shortens it, but a body does not.
    std::uint16_t reach = 0;
};

/// The event for a rocket's explosion, sent to the clients that can see its centre.
struct Explosion {
    static constexpr std::uint32_t type = 3;

    Vec2 centre;
    float radius = 0;
};

/// With `arena.height`, these take the places of the three events above, under the same types.
struct Verdict3 {
    Verdict flat;
    /// Where the target was hit: an index into its `hitboxes3`.
    std::uint32_t hitbox = 0;
    std::uint32_t unused = 0;
};
struct Tracer3 {
    Tracer flat;
    /// In 65,536ths of a turn.
    std::int16_t pitch = 0;
};
struct Explosion3 {
    Explosion flat;
    float z = 0;
};

/// The stock game's rules. The kinds are "player" and "npc", both with the properties team, health
/// and name, and "rocket". The server adds the constants "health", "rifle.range", "melee.range" and
/// an interval for each weapon, such as "rifle.interval_s".
GameRules rules();
/// The server's rules with `arena.height`. A client can use either, since the server says which
/// applies. Bodies have the hitboxes "head", "torso" and "legs", and the posture "crouched".
GameRules rules_with_height();

}  // namespace ambit::arena
