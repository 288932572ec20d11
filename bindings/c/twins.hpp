#pragma once

#include "bindings/c/call.hpp"

#include <ambit/c/interest.h>
#include <ambit/spatial/history.hpp>
#include <ambit/spatial/interest_rules.hpp>
#include <ambit/spatial/walls.hpp>

#include <bit>

// The C structs that have the layout of a C++ one, and other small conversions.

namespace ambit::c {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define AMBIT_TWINS(C, Cpp)               \
    inline Cpp from_c(const C& value) {   \
        return std::bit_cast<Cpp>(value); \
    }                                     \
    inline C to_c(const Cpp& value) {     \
        return std::bit_cast<C>(value);   \
    }
// NOLINTEND(bugprone-macro-parentheses)

AMBIT_TWINS(ambit_vec2, Vec2)
AMBIT_TWINS(ambit_vec3, Vec3)
AMBIT_TWINS(ambit_pose, Pose)
AMBIT_TWINS(ambit_pose3, Pose3)
AMBIT_TWINS(ambit_box, Box)
AMBIT_TWINS(ambit_circle, Circle)
AMBIT_TWINS(ambit_sphere, Sphere)
AMBIT_TWINS(ambit_cone, Cone)
AMBIT_TWINS(ambit_cone3, Cone3)
AMBIT_TWINS(ambit_ray, Ray)
AMBIT_TWINS(ambit_ray3, Ray3)
AMBIT_TWINS(ambit_cylinder, Cylinder)
AMBIT_TWINS(ambit_gait, Gait)
AMBIT_TWINS(ambit_radii, Radii)

#undef AMBIT_TWINS

inline ambit_stride to_c(const Stride& stride) {
    return {to_c(stride.feet), stride.is_grounded, stride.hit_ceiling};
}

/// A caller's array as its C++ twins, without a copy.
template <class C>
auto given_twins(const C* first, std::size_t count, const char* name) {
    using Cpp = decltype(from_c(*first));
    return std::span(reinterpret_cast<const Cpp*>(given(first, count, name).data()), count);
}

template <class T>
std::optional<T> if_set(bool is_set, const T& value) {
    return is_set ? std::optional(value) : std::nullopt;
}

/// A moment is a double, which can count no further.
inline Tick given_tick(std::uint64_t tick, const char* name) {
    if (tick >= std::uint64_t{1} << 52) {
        refuse_argument(name, "must be below 2^52");
    }
    return tick;
}

}  // namespace ambit::c
