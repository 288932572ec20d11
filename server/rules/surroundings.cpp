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

}  // namespace ambit
