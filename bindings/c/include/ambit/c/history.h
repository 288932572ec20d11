/// History: what a shot at a past moment hit, in the plane or against animated 3D hitboxes.
#ifndef AMBIT_C_HISTORY_H
#define AMBIT_C_HISTORY_H

#include <ambit/c/base.h>

/// Keeps the recent poses of every body. Edits apply to the current tick, and `_advance` starts the
/// next. Between ticks a body moves in a straight line, except that it stands still before a
/// teleport. Each `ambit_history3_` call does what its namesake does, with height and rotations.
typedef struct ambit_history ambit_history;
typedef struct ambit_history3 ambit_history3;

typedef struct ambit_history_def {
    uint32_t size;
    /// How many ticks back a query may go (32), up to 65,536.
    uint32_t ticks;
    uint64_t first_tick;
} ambit_history_def;

/// A box with rounded corners, in the body's coordinates. A circle has a zero `half_size`, and a
/// capsule has only `half_size.x`.
typedef struct ambit_hitbox {
    const char* name;
    ambit_pose pose;
    ambit_vec2 half_size;
    float radius;
} ambit_hitbox;

typedef struct ambit_hitbox3 {
    const char* name;
    ambit_pose3 pose;
    ambit_vec3 half_size;
    float radius;
} ambit_hitbox3;

typedef struct ambit_body_def {
    uint32_t size;
    /// From `_add_shape`.
    uint32_t shape;
    uint32_t space;
    uint32_t layers;
} ambit_body_def;

typedef struct ambit_hit_query_def {
    uint32_t size;
    uint32_t space;
    ambit_moment moment;
    /// With `has_ignore`, an entity that the query cannot hit: usually the shooter.
    ambit_id ignore;
    uint32_t mask;
    bool has_ignore;
} ambit_hit_query_def;

typedef struct ambit_hit {
    ambit_id entity;
    /// Valid for as long as the history exists.
    const char* hitbox_name;
    /// The index of the hitbox in the body's shape.
    uint32_t hitbox;
    /// In the plane, each z is 0.
    ambit_vec3 point, normal;
    float distance;
    /// False if the body has been removed since the query's moment.
    bool alive;
} ambit_hit;

AMBIT_API ambit_status ambit_default_history_def(ambit_history_def* def, size_t size);
AMBIT_API ambit_status ambit_default_body_def(ambit_body_def* def, size_t size);
AMBIT_API ambit_status ambit_default_hit_query_def(ambit_hit_query_def* def, size_t size);

AMBIT_API ambit_status ambit_history_create(const ambit_history_def* def, ambit_history** out);
AMBIT_API void ambit_history_destroy(ambit_history* history);

/// A shape is a list of hitboxes that many bodies can share.
AMBIT_API ambit_status ambit_history_add_shape(ambit_history* history, const ambit_hitbox* hitboxes,
                                               size_t count, uint32_t* shape);
AMBIT_API ambit_status ambit_history_add(ambit_history* history, ambit_id entity,
                                         const ambit_body_def* def, const ambit_pose* pose);
/// Stops at the first move that is refused, and the error gives its index. Those before it stay.
AMBIT_API ambit_status ambit_history_move(ambit_history* history, const ambit_id* entities,
                                          const ambit_pose* poses, size_t count);
AMBIT_API ambit_status ambit_history_teleport(ambit_history* history, ambit_id entity,
                                              const ambit_pose* pose, uint32_t space);
/// Gives the body other hitboxes from this tick on, as when it crouches.
AMBIT_API ambit_status ambit_history_reshape(ambit_history* history, ambit_id entity,
                                             uint32_t shape);
AMBIT_API ambit_status ambit_history_remove(ambit_history* history, ambit_id entity);
AMBIT_API ambit_status ambit_history_advance(ambit_history* history);

/// A query's moment must be from `*oldest` to `*now`, the current tick.
AMBIT_API ambit_status ambit_history_span(const ambit_history* history, uint64_t* oldest,
                                          uint64_t* now);
/// Fails with `AMBIT_UNKNOWN_ID` if the entity had no body then.
AMBIT_API ambit_status ambit_history_pose_at(const ambit_history* history, ambit_id entity,
                                             ambit_moment moment, ambit_pose* out);

/// These three find up to `most` bodies, nearest first: 1 for a shot that stops at the first.
AMBIT_API ambit_status ambit_history_cast(const ambit_history* history, const ambit_ray* ray,
                                          const ambit_hit_query_def* query, ambit_hit* out,
                                          size_t most, size_t* count);
AMBIT_API ambit_status ambit_history_arc(const ambit_history* history, const ambit_cone* cone,
                                         const ambit_hit_query_def* query, ambit_hit* out,
                                         size_t most, size_t* count);
AMBIT_API ambit_status ambit_history_blast(const ambit_history* history, const ambit_circle* circle,
                                           const ambit_hit_query_def* query, ambit_hit* out,
                                           size_t most, size_t* count);

AMBIT_API ambit_status ambit_history3_create(const ambit_history_def* def, ambit_history3** out);
AMBIT_API void ambit_history3_destroy(ambit_history3* history);

AMBIT_API ambit_status ambit_history3_add_shape(ambit_history3* history,
                                                const ambit_hitbox3* hitboxes, size_t count,
                                                uint32_t* shape);
AMBIT_API ambit_status ambit_history3_add(ambit_history3* history, ambit_id entity,
                                          const ambit_body_def* def, const ambit_pose3* pose);
AMBIT_API ambit_status ambit_history3_move(ambit_history3* history, const ambit_id* entities,
                                           const ambit_pose3* poses, size_t count);
/// Poses the hitboxes of `count` bodies that have `hitbox_count` each, in the bodies' coordinates.
/// `poses` holds the first body's, then the second's, and so on. It stops as `_move` does.
AMBIT_API ambit_status ambit_history3_animate(ambit_history3* history, const ambit_id* entities,
                                              const ambit_pose3* poses, size_t count,
                                              size_t hitbox_count);
AMBIT_API ambit_status ambit_history3_teleport(ambit_history3* history, ambit_id entity,
                                               const ambit_pose3* pose, uint32_t space);
AMBIT_API ambit_status ambit_history3_reshape(ambit_history3* history, ambit_id entity,
                                              uint32_t shape);
AMBIT_API ambit_status ambit_history3_remove(ambit_history3* history, ambit_id entity);
AMBIT_API ambit_status ambit_history3_advance(ambit_history3* history);

AMBIT_API ambit_status ambit_history3_span(const ambit_history3* history, uint64_t* oldest,
                                           uint64_t* now);
AMBIT_API ambit_status ambit_history3_pose_at(const ambit_history3* history, ambit_id entity,
                                              ambit_moment moment, ambit_pose3* out);

AMBIT_API ambit_status ambit_history3_cast(const ambit_history3* history, const ambit_ray3* ray,
                                           const ambit_hit_query_def* query, ambit_hit* out,
                                           size_t most, size_t* count);
AMBIT_API ambit_status ambit_history3_arc(const ambit_history3* history, const ambit_cone3* cone,
                                          const ambit_hit_query_def* query, ambit_hit* out,
                                          size_t most, size_t* count);
AMBIT_API ambit_status ambit_history3_blast(const ambit_history3* history,
                                            const ambit_sphere* sphere,
                                            const ambit_hit_query_def* query, ambit_hit* out,
                                            size_t most, size_t* count);

#endif
