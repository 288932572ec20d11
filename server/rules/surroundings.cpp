#include <ambit/rules/game_rules.hpp>

namespace ambit {

Vec2 Surroundings::slide(const Circle& body, Vec2 step) const {
    const Vec2 end = walls.slide(body, bounds.clamp(body.centre + step) - body.centre, space);
    const Vec2 inside = bounds.clamp(end);
    // Where a slanted wall leads out of the bounds, coming back in would press the body into it.
    const auto is_in_a_wall = [&](Vec2 centre) {
        return walls.overlaps({centre, 0.99F * body.radius}, space);
    };
    const bool wedged = inside != end && is_in_a_wall(inside) && !is_in_a_wall(body.centre);
    return wedged ? body.centre : inside;
}

Stride Surroundings::walk(const Cylinder& body, Vec3 step, const Gait& gait) const {
    const Vec2 start = body.feet.xy();
    Stride stride =
        walls.walk(body, {bounds.clamp(start + step.xy()) - start, step.z}, gait, space);
    const Vec3 inside{bounds.clamp(stride.feet.xy()), stride.feet.z};
    const auto is_in_a_wall = [&](Vec3 feet) {
        return walls.overlaps3({feet, 0.98F * body.radius, body.height}, space);
    };
    if (inside != stride.feet && is_in_a_wall(inside) && !is_in_a_wall(body.feet)) {
        return walls.walk(body, {0, 0, step.z}, gait, space);
    }
    stride.feet = inside;
    return stride;
}

}  // namespace ambit
