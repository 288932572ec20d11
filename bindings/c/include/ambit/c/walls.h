/// Walls: what blocks a move, a ray or a view.
#ifndef AMBIT_C_WALLS_H
#define AMBIT_C_WALLS_H

#include <ambit/c/base.h>

/// The walls of every space. The queries with no 3 in their name are asked at height 0.
typedef struct ambit_walls ambit_walls;

typedef struct ambit_wall_def {
    uint32_t size;
    uint32_t space;
    /// Up to 4,096.
    const ambit_vec2* points;
    size_t point_count;
    /// It fills the heights from `base` up to, but not including, `top`. Both default to infinite.
    float base, top;
    /// A filled polygon, by default; or else an open polyline with no thickness.
    bool solid;
} ambit_wall_def;

/// The rest is zero unless `found`. In the plane, each z is 0.
typedef struct ambit_wall_hit {
    ambit_id wall;
    ambit_vec3 point, normal;
    float distance;
    bool found;
} ambit_wall_hit;

typedef struct ambit_gait {
    /// The body steps up onto a top this high above its feet, and keeps to one this far below.
    float step_height;
    /// The height of a floor that is everywhere.
    float ground;
} ambit_gait;

typedef struct ambit_stride {
    ambit_vec3 feet;
    bool is_grounded;
    bool hit_ceiling;
} ambit_stride;

AMBIT_API ambit_status ambit_default_wall_def(ambit_wall_def* def, size_t size);

AMBIT_API ambit_status ambit_walls_create(ambit_walls** out);
AMBIT_API void ambit_walls_destroy(ambit_walls* walls);

AMBIT_API ambit_status ambit_walls_add(ambit_walls* walls, ambit_id wall,
                                       const ambit_wall_def* def);
AMBIT_API ambit_status ambit_walls_remove(ambit_walls* walls, ambit_id wall);
/// Gives `space` the walls of `source` besides its own, without copying them.
AMBIT_API ambit_status ambit_walls_share(ambit_walls* walls, uint32_t space, uint32_t source);
AMBIT_API ambit_status ambit_walls_unshare(ambit_walls* walls, uint32_t space);

/// Every wall's id, sorted.
AMBIT_API ambit_status ambit_walls_ids(const ambit_walls* walls, ambit_id* out, size_t capacity,
                                       size_t* count);
/// The points are valid until the walls next change.
AMBIT_API ambit_status ambit_walls_find(const ambit_walls* walls, ambit_id wall,
                                        ambit_wall_def* out, size_t size);

/// Whether the body touches a wall or lies inside one.
AMBIT_API ambit_status ambit_walls_overlaps(const ambit_walls* walls, uint32_t space,
                                            const ambit_circle* body, bool* out);
AMBIT_API ambit_status ambit_walls_overlaps3(const ambit_walls* walls, uint32_t space,
                                             const ambit_cylinder* body, bool* out);

/// The first wall that the ray hits.
AMBIT_API ambit_status ambit_walls_cast(const ambit_walls* walls, uint32_t space,
                                        const ambit_ray* ray, ambit_wall_hit* out);
AMBIT_API ambit_status ambit_walls_cast3(const ambit_walls* walls, uint32_t space,
                                         const ambit_ray3* ray, ambit_wall_hit* out);

/// Whether a wall crosses the line between two points.
AMBIT_API ambit_status ambit_walls_blocks(const ambit_walls* walls, uint32_t space, ambit_vec2 from,
                                          ambit_vec2 to, bool* out);
AMBIT_API ambit_status ambit_walls_blocks3(const ambit_walls* walls, uint32_t space,
                                           ambit_vec3 from, ambit_vec3 to, bool* out);

/// True only if walls would hide `to` from `from` however each moved, by up to `margin`. With
/// height, they must hide all that is up to `stature` above `to`.
AMBIT_API ambit_status ambit_walls_hides(const ambit_walls* walls, uint32_t space, ambit_vec2 from,
                                         ambit_vec2 to, float margin, bool* out);
AMBIT_API ambit_status ambit_walls_hides3(const ambit_walls* walls, uint32_t space, ambit_vec3 from,
                                          ambit_vec3 to, float stature, float margin, bool* out);

/// Where a body's centre ends up when it moves by `step`, sliding along any walls that it hits.
AMBIT_API ambit_status ambit_walls_slide(const ambit_walls* walls, uint32_t space,
                                         const ambit_circle* body, ambit_vec2 step,
                                         ambit_vec2* out);
/// The same with height: it also climbs stairs, lands on tops and stops under ceilings. The z of
/// `step` is your jump or fall.
AMBIT_API ambit_status ambit_walls_walk(const ambit_walls* walls, uint32_t space,
                                        const ambit_cylinder* body, ambit_vec3 step,
                                        ambit_gait gait, ambit_stride* out);

#endif
