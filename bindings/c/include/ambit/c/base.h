/// Statuses, ids and geometry. <ambit/ambit.h> gives the rules that every call follows.
#ifndef AMBIT_C_BASE_H
#define AMBIT_C_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define AMBIT_LINKAGE extern "C"
#else
#define AMBIT_LINKAGE extern
#endif

#if defined(_WIN32) && defined(AMBIT_BUILDING_LIBRARY)
#define AMBIT_API AMBIT_LINKAGE __declspec(dllexport)
#elif defined(_WIN32)
#define AMBIT_API AMBIT_LINKAGE __declspec(dllimport)
#else
#define AMBIT_API AMBIT_LINKAGE __attribute__((visibility("default")))
#endif

/// Rises with each release that adds to the API.
enum { AMBIT_API_VERSION = 1 };

/// The `AMBIT_API_VERSION` of the library that is loaded.
AMBIT_API uint32_t ambit_api_version(void);

/// Later releases may add statuses, so take any but `AMBIT_OK` as a failure.
typedef int32_t ambit_status;
enum {
    AMBIT_OK = 0,
    AMBIT_UNKNOWN_ID = 1,
    AMBIT_DUPLICATE_ID = 2,
    /// A coordinate is not a number within 16,777,216 of zero.
    AMBIT_BAD_COORDINATE = 3,
    AMBIT_BAD_SIZE = 4,
    AMBIT_BAD_DIRECTION = 5,
    AMBIT_BAD_PARENT = 6,
    AMBIT_BAD_MOMENT = 7,
    AMBIT_TOO_MANY = 8,
    AMBIT_BAD_LENGTH = 9,
    AMBIT_BAD_ROTATION = 10,

    AMBIT_BAD_ARGUMENT = 100,
    AMBIT_BUFFER_TOO_SMALL = 101,
    /// The call is not possible now, as when a client is not in play.
    AMBIT_BAD_STATE = 102,
    /// After this, a handle that the call could change is fit only to be destroyed.
    AMBIT_OUT_OF_MEMORY = 103,
    AMBIT_SYSTEM_ERROR = 104
};

/// Why this thread's latest failed call failed, with the function's name. Never null, and valid
/// until the thread's next failure.
AMBIT_API const char* ambit_last_error(void);

/// You choose the ids of entities, observers and walls, and any value is valid.
typedef uint64_t ambit_id;

/// A time in ticks: 103.5 is half way from tick 103 to tick 104.
typedef double ambit_moment;

/// A mask with a bit for each of the 32 layers.
#define AMBIT_ALL_LAYERS UINT32_MAX
#define AMBIT_NO_LIMIT UINT32_MAX

/// Bytes that the library owns. `data` is never null, and a zero byte follows the last.
typedef struct ambit_bytes {
    const char* data;
    size_t size;
} ambit_bytes;

typedef struct ambit_vec2 {
    float x, y;
} ambit_vec2;

typedef struct ambit_vec3 {
    float x, y, z;
} ambit_vec3;

/// A rotation. Its length must be within 1% of 1; {0, 0, 0, 1} is no turn.
typedef struct ambit_quat {
    float x, y, z, w;
} ambit_quat;

/// A body faces along its own +x.
typedef struct ambit_pose {
    ambit_vec2 position;
    float heading;
} ambit_pose;

typedef struct ambit_pose3 {
    ambit_vec3 position;
    ambit_quat rotation;
} ambit_pose3;

/// Like every shape, a box includes its edge. A point is a box whose corners are equal.
typedef struct ambit_box {
    ambit_vec2 min, max;
} ambit_box;

typedef struct ambit_circle {
    ambit_vec2 centre;
    float radius;
} ambit_circle;

typedef struct ambit_sphere {
    ambit_vec3 centre;
    float radius;
} ambit_sphere;

/// The points within `radius` of `apex`, and within `half_angle` (0 to π) of `facing`, which may
/// have any length but 0.
typedef struct ambit_cone {
    ambit_vec2 apex, facing;
    float half_angle, radius;
} ambit_cone;

typedef struct ambit_cone3 {
    ambit_vec3 apex, facing;
    float half_angle, radius;
} ambit_cone3;

/// With a radius, a circle or sphere swept along the ray. `direction` may have any length but 0.
typedef struct ambit_ray {
    ambit_vec2 origin, direction;
    float length, radius;
} ambit_ray;

typedef struct ambit_ray3 {
    ambit_vec3 origin, direction;
    float length, radius;
} ambit_ray3;

/// An upright body. `feet` is the centre of its underside.
typedef struct ambit_cylinder {
    ambit_vec3 feet;
    float radius, height;
} ambit_cylinder;

/// An angle's cosine and sine, and the reverse. Unlike a C library's, they give the same bits on
/// every system, so use them in a movement rule.
AMBIT_API ambit_vec2 ambit_direction_of(float angle);
AMBIT_API float ambit_angle_of(ambit_vec2 direction);

#endif
