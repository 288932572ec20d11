/// Interest: who needs to know about whom, and what changed. docs/library.md explains the rules.
#ifndef AMBIT_C_INTEREST_H
#define AMBIT_C_INTEREST_H

#include <ambit/c/walls.h>

/// Make any edits, then call `ambit_interest_step`: sets change only there.
typedef struct ambit_interest ambit_interest;

/// An entity enters a set at a distance of `enter` or less, and leaves it beyond `leave`.
typedef struct ambit_radii {
    float enter, leave;
} ambit_radii;

/// A set of observers, relative to an entity. Each includes those before it.
typedef uint8_t ambit_audience;
enum { AMBIT_NOBODY = 0, AMBIT_OWNER = 1, AMBIT_GROUP = 2, AMBIT_EVERYONE = 3 };

typedef uint8_t ambit_view_shape;
enum { AMBIT_VIEW_CIRCLE = 0, AMBIT_VIEW_BOX = 1, AMBIT_VIEW_CONE = 2 };

/// A column ignores height. A cylinder also needs an entity to be within `half_height` above or
/// below the viewpoint. A sphere counts height in every distance.
typedef uint8_t ambit_view_measure;
enum { AMBIT_MEASURE_COLUMN = 0, AMBIT_MEASURE_CYLINDER = 1, AMBIT_MEASURE_SPHERE = 2 };

/// The rule that put an entity in a set or kept it out. Later releases may add more.
typedef uint8_t ambit_reason;
enum {
    AMBIT_REASON_IN_RANGE = 0,
    AMBIT_REASON_IN_SIGHT = 1,
    AMBIT_REASON_ALWAYS = 2,
    AMBIT_REASON_WITH_PARENT = 3,
    AMBIT_REASON_SELF = 4,
    AMBIT_REASON_OTHER_SPACE = 5,
    AMBIT_REASON_OTHER_LAYER = 6,
    AMBIT_REASON_HIDDEN = 7,
    AMBIT_REASON_FILTERED = 8,
    AMBIT_REASON_OUT_OF_RANGE = 9,
    AMBIT_REASON_OCCLUDED = 10,
    AMBIT_REASON_CROWDED_OUT = 11,
    AMBIT_REASON_DESTROYED = 12,
    AMBIT_REASON_OBSERVER_REMOVED = 13
};

/// The reason as the interest log spells it, such as "in_range".
AMBIT_API const char* ambit_reason_name(ambit_reason reason);

/// Returns false to keep the entity out of the observer's set. It runs within a step, on its
/// workers, and within `ambit_interest_explain`. It may not use the index.
typedef bool ambit_filter_fn(void* context, ambit_id observer, ambit_id entity);

/// For your job system: call `task(step, part)` once for each part below `count`, in any order and
/// on any threads, and return when all are done.
typedef void ambit_task_fn(void* step, uint32_t part);
typedef void ambit_run_tasks_fn(void* context, ambit_task_fn* task, void* step, uint32_t count);

typedef struct ambit_interest_def {
    uint32_t size;
    /// How many steps an entity stays in a set after walls have hidden it (10).
    uint32_t linger_steps;
    /// For line of sight; may be null. They may change between steps.
    ambit_walls* walls;
    /// Passed to the two callbacks, either of which may be null.
    void* context;
    /// Applies to the observers that are `filtered`.
    ambit_filter_fn* filter;
    ambit_run_tasks_fn* run_tasks;
    /// With `run_tasks`, how many parts to split a step into: from 1 to 256. The result is the
    /// same.
    uint32_t task_count;
} ambit_interest_def;

/// A member with a `has_` flag counts only if the flag is set.
typedef struct ambit_entity_def {
    uint32_t size;
    uint32_t space;
    uint32_t layers;
    uint32_t group;
    /// An observer.
    ambit_id owner;
    /// A child is in every set that its parent is in.
    ambit_id parent;
    /// The distances at which this entity is seen, in place of every view's radii.
    ambit_radii range;
    bool has_group, has_owner, has_parent, has_range;
    ambit_audience always_for;
    ambit_audience only_for;
} ambit_entity_def;

typedef struct ambit_view_def {
    uint32_t size;
    ambit_view_shape shape;
    ambit_view_measure measure;
    bool has_follows;
    /// The viewpoint moves with this entity, and sees nothing while the entity does not exist.
    ambit_id follows;
    /// The viewpoint. If it follows an entity, only z counts, as a height above that entity.
    ambit_vec3 position;
    /// 50 and 55 by default. For a box, half its width.
    ambit_radii radii;
    /// For a box, its size along y divided by its width.
    float aspect;
    /// An entity enters a cone within `enter_angle` of `facing`, and leaves beyond `leave_angle`.
    ambit_vec2 facing;
    float enter_angle, leave_angle;
    ambit_radii half_height;
} ambit_view_def;

typedef struct ambit_observer_def {
    uint32_t size;
    uint32_t space;
    uint32_t layers;
    /// Caps how many entities the views put in the set; the nearest are kept.
    uint32_t max_visible;
    /// The observer's own entity, which is never in its set.
    ambit_id self;
    /// Up to 64.
    const ambit_view_def* views;
    size_t view_count;
    const uint32_t* groups;
    size_t group_count;
    /// Turns line of sight on, past the index's `walls`. They keep an entity out only if it would
    /// stay hidden however it and the viewpoint each moved, by up to this distance.
    float sight_margin;
    /// For walls that have heights: how far above its own height an entity may show (2).
    float sight_stature;
    bool has_self, has_sight_margin;
    bool filtered;
} ambit_observer_def;

/// A new position and facing for `views[view]` of an observer. A facing of zero keeps the old one.
typedef struct ambit_view_move {
    ambit_id observer;
    uint32_t view;
    ambit_vec3 position;
    ambit_vec2 facing;
} ambit_view_move;

/// An entity entered or left an observer's set.
typedef struct ambit_change {
    ambit_id observer, entity;
    /// From the nearest viewpoint. Infinite if there is none, or if either was removed.
    float distance;
    bool entered;
    ambit_reason reason;
} ambit_change;

typedef struct ambit_explanation {
    /// From the nearest viewpoint, and the radius that applies there.
    float distance, radius;
    bool visible;
    ambit_reason reason;
} ambit_explanation;

AMBIT_API ambit_status ambit_default_interest_def(ambit_interest_def* def, size_t size);
AMBIT_API ambit_status ambit_default_entity_def(ambit_entity_def* def, size_t size);
AMBIT_API ambit_status ambit_default_view_def(ambit_view_def* def, size_t size);
AMBIT_API ambit_status ambit_default_observer_def(ambit_observer_def* def, size_t size);

AMBIT_API ambit_status ambit_interest_create(const ambit_interest_def* def, ambit_interest** out);
AMBIT_API void ambit_interest_destroy(ambit_interest* interest);

/// In a flat game, z is 0.
AMBIT_API ambit_status ambit_interest_add_entity(ambit_interest* interest, ambit_id entity,
                                                 ambit_vec3 position, const ambit_entity_def* def);
AMBIT_API ambit_status ambit_interest_set_entity(ambit_interest* interest, ambit_id entity,
                                                 const ambit_entity_def* def);
AMBIT_API ambit_status ambit_interest_remove_entity(ambit_interest* interest, ambit_id entity);
/// Fastest if each call lists the entities in the same order. The first leaves heights as they are.
AMBIT_API ambit_status ambit_interest_move_entities(ambit_interest* interest,
                                                    const ambit_id* entities,
                                                    const ambit_vec2* positions, size_t count);
AMBIT_API ambit_status ambit_interest_move_entities3(ambit_interest* interest,
                                                     const ambit_id* entities,
                                                     const ambit_vec3* positions, size_t count);

AMBIT_API ambit_status ambit_interest_add_observer(ambit_interest* interest, ambit_id observer,
                                                   const ambit_observer_def* def);
/// Adds the usual observer: a player who sees a circle around their own entity.
AMBIT_API ambit_status ambit_interest_add_observer_around(ambit_interest* interest,
                                                          ambit_id observer, ambit_id entity,
                                                          ambit_radii radii);
AMBIT_API ambit_status ambit_interest_set_observer(ambit_interest* interest, ambit_id observer,
                                                   const ambit_observer_def* def);
/// The next step reports a leave for each entity that was in its set.
AMBIT_API ambit_status ambit_interest_remove_observer(ambit_interest* interest, ambit_id observer);
/// Stops at the first move that is refused, and the error gives its index. Those before it stay.
AMBIT_API ambit_status ambit_interest_move_views(ambit_interest* interest,
                                                 const ambit_view_move* moves, size_t count);

/// Brings every set up to date. `*changes` is valid until the next step, and is the same, order
/// included, on every system. Leaves caused by a removal come first. The rest are grouped by
/// observer, with parents before their children.
AMBIT_API ambit_status ambit_interest_step(ambit_interest* interest, const ambit_change** changes,
                                           size_t* count);

/// These three read the sets as of the last step. The first is false for an unknown id, and the
/// others give sorted ids.
AMBIT_API ambit_status ambit_interest_sees(const ambit_interest* interest, ambit_id observer,
                                           ambit_id entity, bool* out);
AMBIT_API ambit_status ambit_interest_set_of(const ambit_interest* interest, ambit_id observer,
                                             ambit_id* out, size_t capacity, size_t* count);
AMBIT_API ambit_status ambit_interest_observers_of(const ambit_interest* interest, ambit_id entity,
                                                   ambit_id* out, size_t capacity, size_t* count);
/// Whether an entity with no special rules would be seen there, as for a sound or an explosion.
AMBIT_API ambit_status ambit_interest_sees_place(const ambit_interest* interest, ambit_id observer,
                                                 uint32_t space, ambit_vec3 place, bool* out);
/// Says why the entity is in or out of the observer's set, at their present positions.
AMBIT_API ambit_status ambit_interest_explain(const ambit_interest* interest, ambit_id observer,
                                              ambit_id entity, ambit_explanation* out);
AMBIT_API ambit_status ambit_interest_position_of(const ambit_interest* interest, ambit_id entity,
                                                  ambit_vec3* out);

#endif
