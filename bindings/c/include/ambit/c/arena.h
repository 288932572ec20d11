/// The stock game's inputs and messages, as they are on the wire.
#ifndef AMBIT_C_ARENA_H
#define AMBIT_C_ARENA_H

#include <ambit/c/base.h>

enum {
    AMBIT_ARENA_NO_WEAPON = 0,
    AMBIT_ARENA_RIFLE = 1,
    AMBIT_ARENA_ROCKET = 2,
    AMBIT_ARENA_MELEE = 3
};
enum { AMBIT_ARENA_JUMP = 1, AMBIT_ARENA_CROUCH = 2 };

typedef struct ambit_arena_controls {
    /// The velocity as a share of the top speed. A vector longer than 1 is scaled to length 1.
    ambit_vec2 move;
    float aim;
    /// The weapon to fire in this tick.
    uint32_t fire;
} ambit_arena_controls;

/// Only for a server that `has_height`.
typedef struct ambit_arena_controls3 {
    ambit_arena_controls flat;
    /// How far up the player looks, within ±π/2.
    float pitch;
    uint32_t buttons;
} ambit_arena_controls3;

/// The types of its messages. From a server that `has_height`, each struct is followed by more: a
/// verdict by the `uint32_t` index of the hitbox, a tracer by an `int16_t` pitch, and an explosion
/// by a `float` z.
enum { AMBIT_ARENA_VERDICT = 1, AMBIT_ARENA_TRACER = 2, AMBIT_ARENA_EXPLOSION = 3 };

enum {
    AMBIT_ARENA_MISS = 0,
    AMBIT_ARENA_HIT = 1,
    AMBIT_ARENA_ALREADY_DEAD = 2,
    AMBIT_ARENA_REFUSED = 3,
    AMBIT_ARENA_LAUNCHED = 4
};

/// Tells a shooter how a shot ended. A rocket gets one at its launch and one when it explodes.
typedef struct ambit_arena_verdict {
    uint64_t input;
    ambit_id target;
    uint32_t outcome;
    float rewind_ms;
} ambit_arena_verdict;

/// A rifle shot or a melee swing to draw. The event's entity is the shooter.
typedef struct ambit_arena_tracer {
    /// In 65,536ths of a turn.
    uint16_t aim;
    /// In tenths of a metre.
    uint16_t reach;
} ambit_arena_tracer;

typedef struct ambit_arena_explosion {
    ambit_vec2 centre;
    float radius;
} ambit_arena_explosion;

#endif
