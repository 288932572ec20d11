#include "server/spatial/walls/searches.hpp"

// Rays and swept spheres among walls with height. A wall's surface is its sides, one for each edge,
// and, if it is solid, two caps: its top and its underside.

namespace ambit {

using namespace spatial;

namespace {

/// Where a ray first reaches a side or a cap.
struct SurfaceHit {
    float distance = 0;
    Vec3 normal;
};

/// A ray of unit direction, and its shadow on the plane.
class Beam {
public:
    explicit Beam(const Ray3& unit) : ray_(unit) {
        if (is_direction(unit.direction.xy())) {
            run_ = length(unit.direction.xy());
            shadow_.direction = normalised(unit.direction.xy());
        }
        shadow_.origin = unit.origin.xy();
        shadow_.length = run_for(unit.length);
        shadow_.radius = unit.radius;
    }

    [[nodiscard]] Probe probe() const { return Probe::along(shadow_); }
    /// How far the shadow goes while the ray goes `distance`.
    [[nodiscard]] float run_for(float distance) const { return distance * run_; }

    [[nodiscard]] std::optional<SurfaceHit> at_side(const Edge& edge, const Wall& wall) const {
        return ray_.radius == 0 ? ray_at_side(edge, wall) : sphere_at_side(edge, wall);
    }

    /// Also finds a start inside the wall.
    [[nodiscard]] std::optional<SurfaceHit> at_caps(const Wall& wall) const {
        const auto [enter, leave] = level_with(wall);
        if (enter > leave || !is_over(wall, enter)) {
            return std::nullopt;
        }
        const float z = ray_.origin.z;
        if (z >= wall.base && z < wall.top) {
            return SurfaceHit{0, -ray_.direction};
        }
        return SurfaceHit{enter, {0, 0, z < wall.base ? -1.0F : 1.0F}};
    }

    /// Whether the shadow is inside the wall's outline when the ray has gone `distance`. It counts
    /// the crossings that lie ahead, with the same arithmetic as `ray_at_side`, so no ray slips in
    /// between a side and a cap.
    [[nodiscard]] bool is_over(const Wall& wall, float distance) const {
        const auto along = [&](Vec2 point) {
            return dot(point - shadow_.origin, shadow_.direction);
        };
        bool inside = false;
        Vec2 from = wall.points.back();
        for (const Vec2 to : wall.points) {
            const double first = side_of(from, shadow_.origin, shadow_.direction);
            const double second = side_of(to, shadow_.origin, shadow_.direction);
            if ((first > 0) != (second > 0)) {
                inside ^=
                    crossing_between(along(from), along(to), first, second) > run_for(distance);
            }
            from = to;
        }
        return inside;
    }

private:
    /// The distances between which the ray, or some of the sphere, is at the wall's heights. The
    /// first is the greater if it never is.
    [[nodiscard]] std::pair<float, float> level_with(const Wall& wall) const {
        const float below = wall.base - ray_.radius - ray_.origin.z;
        const float above = wall.top + ray_.radius - ray_.origin.z;
        const float rise = ray_.direction.z;
        if ((above <= 0 && rise >= 0) || (below > 0 && rise <= 0)) {
            return {infinity, 0};
        }
        if (rise == 0) {
            return {0, ray_.length};
        }
        return {std::max((rise > 0 ? below : above) / rise, 0.0F),
                std::min((rise > 0 ? above : below) / rise, ray_.length)};
    }

    [[nodiscard]] std::optional<SurfaceHit> ray_at_side(const Edge& edge, const Wall& wall) const {
        const auto contact = cast_thin(edge, shadow_);
        if (!contact) {
            return std::nullopt;
        }
        const auto [enter, leave] = level_with(wall);
        if (enter > leave || contact->distance < run_for(enter) ||
            contact->distance > run_for(leave)) {
            return std::nullopt;
        }
        const float distance =
            run_ > 0 ? std::clamp(contact->distance / run_, enter, leave) : enter;
        return SurfaceHit{distance, {contact->normal, 0}};
    }

    /// The gap between the sphere and a side is a convex function of the distance flown. So
    /// Newton's method, from the start, closes in on the first touch and never passes it.
    [[nodiscard]] std::optional<SurfaceHit> sphere_at_side(const Edge& edge,
                                                           const Wall& wall) const {
        constexpr float touching = 1e-5F;
        const ThickEdge side(edge, 0);
        const Vec3 origin{unturned(shadow_.origin - edge.from, side.turn), ray_.origin.z};
        const Vec3 direction{unturned(ray_.direction.xy(), side.turn), ray_.direction.z};
        for (float flown = 0; flown <= ray_.length;) {
            const Vec3 centre = origin + direction * flown;
            const Vec3 away = centre - Vec3{side.shape.core.clamp(centre.xy()),
                                            std::clamp(centre.z, wall.base, wall.top)};
            const Vec3 normal = away == Vec3{} ? -direction : normalised(away);
            const float gap = length(away) - ray_.radius;
            const float closing = -dot(normal, direction);
            if (gap <= touching || (closing > 0 && flown + gap / closing == flown)) {
                return SurfaceHit{flown, {turned(normal.xy(), side.turn), normal.z}};
            }
            flown = closing > 0 ? flown + gap / closing : infinity;
        }
        return std::nullopt;
    }

    Ray3 ray_;
    Ray shadow_;
    /// The cosine of the ray's pitch.
    float run_ = 0;
};

bool has_direction(Vec3 v) {
    return dot(v, v) >= 1e-30F;
}

}  // namespace

std::optional<WallHit3> Walls::cast3(const Ray3& ray, SpaceId space) const {
    const SpaceWalls walls = state_->spaces.walls_in(space);
    if (walls.empty() || !is_valid(ray.origin) || !is_valid(ray.direction) ||
        !has_direction(ray.direction) || !is_size(ray.length) || !is_size(ray.radius)) {
        return std::nullopt;
    }
    const Vec3 direction = normalised(ray.direction);
    const Beam beam({ray.origin, direction, ray.length, ray.radius});
    const auto rank = [](const WallHit3& hit) {
        return std::tie(hit.distance, hit.wall, hit.normal.x, hit.normal.y, hit.normal.z);
    };
    std::optional<WallHit3> best;
    float limit = infinity;
    const auto keep_if_first = [&](const std::optional<SurfaceHit>& touch, Slot wall) {
        if (!touch) {
            return;
        }
        const Vec3 point = ray.origin + direction * touch->distance - touch->normal * ray.radius;
        const WallHit3 hit{state_->ids.id_of(wall), point, touch->normal, touch->distance};
        if (!best || rank(hit) < rank(*best)) {
            best = hit;
            // The slack keeps a tie in the search, whichever of the two is met first.
            limit = 1.001F * beam.run_for(hit.distance) + 0.001F;
        }
    };
    const Probe probe = beam.probe();
    walls.for_touched_along(probe, limit, [&](const Edge& edge, Slot slot) {
        keep_if_first(beam.at_side(edge, state_->wall_of(slot)), state_->owners[slot]);
    });
    for (const WallTrees* trees : walls) {
        trees->solids.for_touched_along(probe, limit, [&](const Entry& solid) {
            keep_if_first(beam.at_caps(state_->records[solid.slot].wall), solid.slot);
        });
    }
    return best;
}

bool Walls::blocks3(Vec3 from, Vec3 to, SpaceId space) const {
    const SpaceWalls walls = state_->spaces.walls_in(space);
    if (walls.empty() || !is_valid(from) || !is_valid(to)) {
        return false;
    }
    const Vec3 direction = has_direction(to - from) ? normalised(to - from) : Vec3{1, 0, 0};
    const Beam beam({from, direction, distance(from, to)});
    const Probe probe = beam.probe();
    bool blocked = false;
    walls.for_touched(probe, blocked, [&](const Edge& edge, Slot slot) {
        blocked = blocked || beam.at_side(edge, state_->wall_of(slot));
    });
    if (blocked || !walls.have_height()) {
        return blocked;
    }
    walls.for_solids(probe, [&](Slot slot) {
        const Wall& wall = state_->records[slot].wall;
        for (const float cap : {wall.base, wall.top}) {
            blocked = blocked || ((from.z < cap) != (to.z < cap) &&
                                  beam.is_over(wall, (cap - from.z) / direction.z));
        }
    });
    return blocked;
}

}  // namespace ambit
