#include "server/rules/movement.hpp"

#include <tuple>

namespace ambit::rules {
namespace {

constexpr int max_deflections = 4;

/// Clients know other bodies to the nearest 1/64 m, so both ends stop at the same place.
Vec2 as_sent(Vec2 position) {
    return {std::rint(position.x * 64) / 64, std::rint(position.y * 64) / 64};
}

/// The share of a step at which it comes within `gap` of a point; over 1 if it does not.
float share_until(Vec2 from, Vec2 step, Vec2 point, float gap) {
    const Vec2 away = from - point;
    const float closing = -dot(away, step);
    const float spare = dot(away, away) - gap * gap;
    const float discriminant = closing * closing - dot(step, step) * spare;
    if (closing <= 0 || discriminant < 0) {
        return 2;
    }
    return std::max(spare, 0.0F) / (closing + std::sqrt(discriminant));
}

/// Where a step ends among solid bodies. `slide(from, step)` says where walls let a step end.
template <class Slide>
Vec2 blocked(Vec2 from, Vec2 to, float z, const Footing& footing, Slide slide) {
    Vec2 rest = to - from;
    const float margin = footing.solid_radius + solid_skin_m;
    std::vector<Circle> obstacles;
    footing.find_obstacles({from, length(rest) + margin + solid_skin_m}, z, obstacles);
    for (int deflection = 0; deflection < max_deflections; ++deflection) {
        // Ties go by position, so that the order of the obstacles does not matter.
        std::tuple<float, float, float> first{2, 0, 0};
        for (const Circle& obstacle : obstacles) {
            const Vec2 centre = as_sent(obstacle.centre);
            first = std::min(first, {share_until(from, rest, centre, margin + obstacle.radius),
                                     centre.x, centre.y});
        }
        const auto [share, x, y] = first;
        if (share > 1) {
            return deflection == 0 ? to : from + rest;
        }
        from = from + rest * share;
        const Vec2 normal = normalised(from - Vec2{x, y});
        rest = rest * (1 - share);
        rest = rest - normal * dot(rest, normal);
        // Without this nudge, rounding would have it meet the same body again.
        rest = rest + normal * (length(rest) / 1000);
        rest = slide(from, rest) - from;
    }
    return from;
}

/// A rider that the game has put outside the deck may walk onto it, but no further off.
Vec2 kept_to(const Box& deck, Vec2 from, Vec2 to) {
    return {std::clamp(to.x, std::min(deck.min.x, from.x), std::max(deck.max.x, from.x)),
            std::clamp(to.y, std::min(deck.min.y, from.y), std::max(deck.max.y, from.y))};
}

bool apply_on_carrier(const MovementRule& rule, Motion& motion, const Blob& input,
                      const Surroundings& around, const Footing& footing) {
    static const Walls no_walls;
    const Pose shown = to_world(*footing.carrier, {motion.position, motion.heading});
    Motion next = placed(motion, shown, motion.z);
    if (!apply_input(rule, next, input,
                     {no_walls, around.constants, Box::around({}, max_coordinate), around.space,
                      around.tick_seconds, around.kind, around.has_height})) {
        return false;
    }
    // Only the change is converted back, so that a rider who stands still does not drift.
    const Pose change =
        to_local({{}, footing.carrier->heading}, {next.position - shown.position, next.heading});
    const Vec2 from = motion.position;
    motion = placed(next,
                    {footing.deck ? kept_to(*footing.deck, from, from + change.position) : from,
                     next.heading != shown.heading ? change.heading : motion.heading},
                    footing.deck ? next.z : motion.z);
    motion.rise = footing.deck ? motion.rise : 0;
    return true;
}

}  // namespace

bool apply_input(const MovementRule& rule, Motion& motion, const Blob& input,
                 const Surroundings& around, const Footing& footing) {
    const Vec3 from{motion.position, motion.z};
    if (!(footing.carrier ? apply_on_carrier(rule, motion, input, around, footing)
                          : apply_input(rule, motion, input, around))) {
        return false;
    }
    if (footing.solid_radius == 0 || motion.position == from.xy()) {
        return true;
    }
    const bool is_among_prisms = around.has_height && around.kind != nullptr && !footing.carrier;
    const auto body_at = [&](Vec2 at, float z) {
        return Cylinder{{at, z}, footing.solid_radius, around.kind->height};
    };
    const Vec2 to = motion.position;
    motion.position = blocked(from.xy(), to, from.z, footing, [&](Vec2 at, Vec2 step) {
        if (is_among_prisms) {
            return around.walk(body_at(at, from.z), {step, 0}, {0, from.z}).feet.xy();
        }
        return footing.carrier ? kept_to(*footing.deck, at, at + step)
                               : around.slide({at, footing.solid_radius}, step);
    });
    if (is_among_prisms && motion.position != to) {
        // The rule's height was for a step that has not been taken, as onto a stair or off a roof.
        const float climb =
            motion.rise != 0 ? motion.z - from.z : std::min(motion.z - from.z, 0.0F);
        const Gait gait{.ground = std::min(from.z, motion.z) >= 0 ? 0 : -HUGE_VALF};
        const Stride end =
            around.walk(body_at(from.xy(), from.z), {motion.position - from.xy(), climb}, gait);
        motion.position = end.feet.xy();
        motion.z = end.feet.z;
        motion.rise = end.is_grounded ? 0 : motion.rise;
    }
    return true;
}

}  // namespace ambit::rules
