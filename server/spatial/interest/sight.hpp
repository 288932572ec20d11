#pragma once

#include "server/base/id_table.hpp"
#include "server/spatial/shapes.hpp"

#include <ambit/spatial/interest_rules.hpp>

namespace ambit::spatial {

/// A bit for each observer of a cohort.
using ObserverBits = std::uint32_t;

inline bool are_radii(Radii radii) {
    return is_size(radii.enter) && is_size(radii.leave) && radii.enter <= radii.leave;
}

/// A view in the form that the tests of many entities need.
struct Sight {
    Sight() = default;
    explicit Sight(const View& view)
        : viewpoint(view.position),
          z(view.z),
          raise(view.z),
          radii(view.radii),
          shape(view.shape),
          measure(view.measure),
          follows(view.follows.has_value()),
          facing(normalised(view.facing)),
          half_height(view.half_height) {
        limits = shape == ViewShape::box
                     ? Radii{radii.enter * view.aspect, radii.leave * view.aspect}
                     : Radii{radii.enter * radii.enter, radii.leave * radii.leave};
        if (shape == ViewShape::cone) {
            enter_cosine = direction_of(view.enter_angle).x;
            leave_cosine = direction_of(view.leave_angle).x;
        }
    }

    [[nodiscard]] float distance_squared_to(Vec2 point, float height) const {
        const float flat = distance_squared(point, viewpoint);
        return measure == ViewMeasure::sphere ? flat + (height - z) * (height - z) : flat;
    }

    [[nodiscard]] float radius_for(const std::optional<Radii>& range, bool member) const {
        const Radii used = range.value_or(radii);
        return member ? used.leave : used.enter;
    }

    /// The scalar twin of the kernel `test_tiles`.
    [[nodiscard]] bool holds(Vec2 point, float height, const std::optional<Radii>& range,
                             bool member) const {
        const Vec2 offset = point - viewpoint;
        const float rise = std::abs(height - z);
        const float radius = radius_for(range, member);
        if (measure == ViewMeasure::cylinder &&
            rise > (member ? half_height.leave : half_height.enter)) {
            return false;
        }
        if (shape == ViewShape::box && !range) {
            return std::abs(offset.x) <= radius &&
                   std::abs(offset.y) <= (member ? limits.leave : limits.enter) &&
                   (measure != ViewMeasure::sphere || rise <= radius);
        }
        return distance_squared_to(point, height) <= radius * radius &&
               (shape != ViewShape::cone ||
                within_angle(offset, facing, member ? leave_cosine : enter_cosine));
    }

    /// `nowhere` while the entity that it follows does not exist.
    Vec2 viewpoint;
    float z = 0;
    /// How far `z` is above the entity that it follows.
    float raise = 0;
    Radii radii;
    ViewShape shape = ViewShape::circle;
    ViewMeasure measure = ViewMeasure::column;
    bool follows = false;
    /// The entity that it follows, as of the last step.
    Slot anchor = no_slot;
    /// Its observer's bit in their cohort.
    ObserverBits observer = 0;
    /// A box's half size along y; for another shape, the squares of its radii.
    Radii limits;
    Vec2 facing;
    float enter_cosine = 0;
    float leave_cosine = 0;
    Radii half_height;
};

}  // namespace ambit::spatial
