#pragma once

#include <ambit/journal/records.hpp>

#include <span>

// Shapes with height, as seen from above. A recording holds these beside the shapes themselves, for
// the map and for readers that know nothing of height.

namespace ambit::journal {

/// The result is exact for spheres, capsules and upright boxes, and contains a tilted box. The
/// hitboxes are first turned by `tilt`.
[[nodiscard]] std::vector<Hitbox> from_above(std::span<const Hitbox3> hitboxes,
                                             const Quat& tilt = {});

/// Takes a shot that has a `shape3`, and fills in its `shape` and each body's `pose` and
/// `hitboxes`.
[[nodiscard]] ShotRecord with_flat_fields(ShotRecord shot);

}  // namespace ambit::journal
