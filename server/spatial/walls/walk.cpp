#include "server/spatial/walls/searches.hpp"

// Upright bodies among walls. client_sim/web/heights/walker.ts follows the same steps.

namespace ambit {

using namespace spatial;

namespace {

/// A top or a base holds a body only within this share of its radius. So a body that has slid up
/// against a wall, and touches it give or take rounding, does not hang from it.
constexpr float footing = 0.99F;

/// A step is taken in pieces of half the body's radius, so that it meets stairs one at a time.
constexpr float max_pieces = 16;

/// The highest that a body's feet can be while it is under a wall. Every test of headroom uses this
/// one expression, so a body that was stopped by a base is never rounded into it.
float highest_under(const Wall& wall, float height) {
    return wall.base - height;
}

bool is_level_with(const Wall& wall, float feet, float height) {
    return feet < wall.top && (feet > highest_under(wall, height) || feet >= wall.base);
}

bool is_body(const Cylinder& body) {
    return is_valid(body.feet) && is_size(body.radius) && is_size(body.height);
}

}  // namespace

template <class Visit>
void Walls::State::for_overlapped(const SpaceWalls& walls, const Circle& circle,
                                  Visit visit) const {
    const Ray still{circle.centre, {1, 0}, 0, circle.radius};
    walls.for_touched(Probe::along(still), false, [&](const Edge& edge, Slot slot) {
        if (cast_at(edge, still)) {
            visit(wall_of(slot));
        }
    });
    walls.for_solids({{circle.centre, circle.centre}}, [&](Slot slot) {
        if (encloses(records[slot].wall, circle.centre)) {
            visit(records[slot].wall);
        }
    });
}

/// A body on its way. Each move is a sweep in the plane and then a sweep up or down, so it cannot
/// pass through anything.
class Walls::State::Walker {
public:
    Walker(const State& state, SpaceId space, const Cylinder& body, const Gait& gait)
        : state_(state), walls_(state.spaces.walls_in(space)), body_(body), gait_(gait) {
        body_.radius = std::max(body.radius, thinnest_body);
        room_ = find_room();
        body_.feet.z = std::max(body.feet.z, room_.floor);
    }

    Stride walk(Vec3 step) {
        const float needed = std::ceil(2 * length(step.xy()) / body_.radius);
        const float pieces = std::clamp(needed, 1.0F, max_pieces);
        const Vec3 piece{step.x / pieces, step.y / pieces, step.z / pieces};
        bool hit_ceiling = false;
        for (int taken = 0; taken < static_cast<int>(pieces); ++taken) {
            const float start = body_.feet.z;
            const bool keeps_to_floor = start <= room_.floor && step.z <= 0;
            move_across(piece.xy());
            const bool steps_down = keeps_to_floor && room_.floor >= start - gait_.step_height;
            const float wanted = steps_down ? room_.floor : start + piece.z;
            body_.feet.z = std::clamp(wanted, room_.floor, room_.ceiling);
            hit_ceiling = hit_ceiling || wanted > room_.ceiling;
        }
        return {body_.feet, step.z <= 0 && body_.feet.z <= room_.floor, hit_ceiling};
    }

private:
    /// The heights between which the feet can move straight up or down.
    struct Room {
        float floor = 0;
        float ceiling = infinity;
    };

    struct Slide {
        Vec3 end;
        /// The lowest top of the walls that it ran into.
        float ledge = infinity;
    };

    [[nodiscard]] Room find_room() const {
        const float feet = body_.feet.z;
        Room room{gait_.ground};
        const Circle sole{body_.feet.xy(), footing * body_.radius};
        state_.for_overlapped(walls_, sole, [&](const Wall& wall) {
            const float limit = highest_under(wall, body_.height);
            if (wall.top <= feet || (wall.top <= feet + gait_.step_height && feet > limit)) {
                room.floor = std::max(room.floor, wall.top);
            } else if (wall.base > feet) {
                room.ceiling = std::min(room.ceiling, std::max(limit, feet));
            }
        });
        room.floor = std::min(room.floor, room.ceiling);
        return room;
    }

    [[nodiscard]] Slide slide_at(float feet, Vec2 step) const {
        float ledge = infinity;
        const Vec2 end = state_.slide(
            walls_, {body_.feet.xy(), body_.radius}, step,
            [&](const Wall& wall) { return is_level_with(wall, feet, body_.height); },
            [&](WallId id) {
                ledge = std::min(ledge, state_.records[state_.ids.find(id)].wall.top);
            });
        return {{end, feet}, ledge};
    }

    /// Tries the step at the body's own height, and again from the top of each low wall that is in
    /// the way. The try that ends nearest to the goal wins.
    void move_across(Vec2 step) {
        const Vec2 goal = body_.feet.xy() + step;
        const float highest = std::min(body_.feet.z + gait_.step_height, room_.ceiling);
        Slide slide = slide_at(body_.feet.z, step);
        Vec3 best = slide.end;
        while (slide.ledge <= highest) {
            slide = slide_at(slide.ledge, step);
            if (distance_squared(slide.end.xy(), goal) < distance_squared(best.xy(), goal)) {
                best = slide.end;
            }
        }
        if (best != body_.feet) {
            body_.feet = best;
            room_ = find_room();
        }
    }

    const State& state_;
    SpaceWalls walls_;
    Cylinder body_;
    Gait gait_;
    Room room_;
};

bool Walls::overlaps3(const Cylinder& body, SpaceId space) const {
    if (!is_body(body)) {
        return false;
    }
    bool found = false;
    state_->for_overlapped(
        state_->spaces.walls_in(space), {body.feet.xy(), body.radius},
        [&](const Wall& wall) { found = found || is_level_with(wall, body.feet.z, body.height); });
    return found;
}

Stride Walls::walk(const Cylinder& body, Vec3 step, const Gait& gait, SpaceId space) const {
    // The ground may be at minus infinity, which is no ground at all.
    const bool is_gait = is_size(gait.step_height) && gait.ground <= max_coordinate;
    if (!is_body(body) || !is_valid(body.feet + step) || !is_gait) {
        return {body.feet};
    }
    return State::Walker(*state_, space, body, gait).walk(step);
}

}  // namespace ambit
