#include "server/spatial/walls/searches.hpp"

namespace ambit {

using namespace spatial;

namespace {

/// Standard libraries round `std::lerp` differently, and this decides what is in a set.
float part_way(float from, float to, float share) {
    return from + (to - from) * share;
}

/// The sight lines from near an eye to near an upright target. A share t of the way along, each is
/// within `margin` of the upright segment that is the same share of the way from eye to target.
class SightFan {
public:
    SightFan(Vec3 eye, Vec3 feet, float stature, float margin)
        : eye_(eye),
          feet_(feet),
          head_(feet.z + stature),
          margin_(margin),
          centre_line_(ray_between(eye.xy(), feet.xy())) {}

    /// Whether every sight line that crosses an edge in the plane does so between the wall's base
    /// and its top. The wall then hides as much as an endless one would.
    [[nodiscard]] bool is_spanned_by(const Edge& edge, const Wall& wall) const {
        if (wall.base <= std::min(eye_.z, feet_.z) - margin_ &&
            wall.top > std::max(eye_.z, head_) + margin_) {
            return true;
        }
        const auto [first, last] = shares_near(edge);
        const auto low = [&](float share) { return part_way(eye_.z, feet_.z, share) - margin_; };
        const auto high = [&](float share) { return part_way(eye_.z, head_, share) + margin_; };
        return wall.base <= std::min(low(first), low(last)) &&
               wall.top > std::max(high(first), high(last));
    }

    /// Whether every sight line passes through a solid wall's cap, at height `z`. The lines reach
    /// that height within a capsule, which must lie inside the outline. If either end could itself
    /// reach that height, the capsule holds all of its margin, so it cannot get round the cap.
    [[nodiscard]] bool is_cut_by(const Wall& wall, float z) const {
        if ((eye_.z < z) == (feet_.z < z) || (eye_.z < z) == (head_ < z)) {
            return false;
        }
        const auto place_at = [&](float share) {
            return lerp(eye_.xy(), feet_.xy(), std::clamp(share, 0.0F, 1.0F));
        };
        const Vec2 lowest = place_at((z + margin_ - eye_.z) / (feet_.z - eye_.z));
        const Vec2 highest = place_at((z - margin_ - eye_.z) / (head_ - eye_.z));
        const float slack = rounding_slack(Entry{eye_.xy(), feet_.xy()}.bounds());
        const Ray capsule = ray_between(lowest, highest, margin_ + slack);
        Vec2 from = wall.points.back();
        for (const Vec2 to : wall.points) {
            if (cast_at({std::exchange(from, to), to}, capsule)) {
                return false;
            }
        }
        return encloses(wall, lowest);
    }

private:
    /// The least and the greatest share of the way at which a sight line may meet an edge.
    [[nodiscard]] std::pair<float, float> shares_near(const Edge& edge) const {
        const Vec2 a = unturned(edge.from - centre_line_.origin, centre_line_.direction);
        const Vec2 b = unturned(edge.to - centre_line_.origin, centre_line_.direction);
        const float reach = margin_ + rounding_slack(Entry{a, b}.bounds());
        // Only the part of the edge that is within reach of the centre line can be met.
        const auto along_at = [&](float aside, float otherwise) {
            const float part = a.y == b.y ? otherwise : (aside - a.y) / (b.y - a.y);
            return part_way(a.x, b.x, std::clamp(part, 0.0F, 1.0F));
        };
        const auto [least, most] = std::minmax({along_at(-reach, 0), along_at(reach, 1)});
        return {std::clamp((least - reach) / centre_line_.length, 0.0F, 1.0F),
                std::clamp((most + reach) / centre_line_.length, 0.0F, 1.0F)};
    }

    Vec3 eye_;
    Vec3 feet_;
    float head_;
    float margin_;
    Ray centre_line_;
};

}  // namespace

bool Walls::hides3(Vec3 from, Vec3 to, float stature, float margin, SpaceId space) const {
    const SpaceWalls walls = state_->spaces.walls_in(space);
    // An eye is a height plus an offset, so it may be beyond the range of a coordinate.
    if (walls.empty() || !is_valid(from.xy()) || !is_valid(to.xy()) || !std::isfinite(from.z) ||
        !std::isfinite(to.z) || !is_size(stature) || !is_size(margin)) {
        return false;
    }
    if (!walls.have_height()) {
        return hides(from.xy(), to.xy(), margin, space);
    }
    const SightFan fan(from, to, stature, margin);
    const auto spans = [&](const Edge& edge, Slot slot) {
        return fan.is_spanned_by(edge, state_->wall_of(slot));
    };
    bool hidden = from.xy() != to.xy() && edges_hide(walls, from.xy(), to.xy(), margin, spans);
    if (!hidden && may_be_parted_by_a_floor(from.z, to.z, stature)) {
        walls.for_solids(Probe::along(ray_between(from.xy(), to.xy())), [&](Slot slot) {
            const Wall& wall = state_->records[slot].wall;
            hidden = hidden || fan.is_cut_by(wall, wall.base) || fan.is_cut_by(wall, wall.top);
        });
    }
    return hidden;
}

}  // namespace ambit
