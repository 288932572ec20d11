#pragma once

#include "server/spatial/interest/index.hpp"

// The rules for one pair at a time, from the present positions. A step gives the same answers for
// many pairs at once.

namespace ambit::spatial {

[[nodiscard]] bool is_among(Audience audience, const EntityRules& entity, ObserverId id,
                            const ObserverRules& observer);

/// The first of rules 1 to 5 that keeps the entity out, if any does.
[[nodiscard]] std::optional<Reason> reason_to_exclude(const InterestIndex& index, Slot observer,
                                                      Slot entity);

/// Applies every rule but the cap. For a child, `visible` means only that rules 1 to 5 let it in. A
/// member that walls hide is visible, since the step decides how long it lingers.
[[nodiscard]] Explanation judge(const InterestIndex& index, Slot observer, Slot entity,
                                bool member);

/// Rules 8 and 9, for an entity with this range at a place.
[[nodiscard]] Explanation look(const InterestIndex& index, Slot observer, Vec2 place, float z,
                               const std::optional<Radii>& range, bool member);

}  // namespace ambit::spatial
