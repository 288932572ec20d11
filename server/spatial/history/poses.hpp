#pragma once

#include <ambit/spatial/geometry3.hpp>
#include <ambit/spatial/history.hpp>

// All that `Trails` needs to know of a pose, in the plane and with height.

namespace ambit::spatial {

inline Vec2 in_plane(Vec2 position) {
    return position;
}

inline Vec2 in_plane(Vec3 position) {
    return position.xy();
}

inline Pose blend(const Pose& from, const Pose& to, float share) {
    return {lerp(from.position, to.position, share),
            from.heading + turn_between(from.heading, to.heading) * share};
}

inline Pose3 blend(const Pose3& from, const Pose3& to, float share) {
    return {lerp(from.position, to.position, share), slerp(from.rotation, to.rotation, share)};
}

/// Checks a caller's pose, and makes it fit to be stored.
inline Status admit(const Pose& pose) {
    return is_valid(pose.position) && std::isfinite(pose.heading) ? Status::ok
                                                                  : Status::bad_coordinate;
}

inline Status admit(Pose3& pose) {
    if (!is_valid(pose.position)) {
        return Status::bad_coordinate;
    }
    if (!is_valid(pose.rotation)) {
        return Status::bad_rotation;
    }
    pose.rotation = normalised(pose.rotation);
    return Status::ok;
}

}  // namespace ambit::spatial
