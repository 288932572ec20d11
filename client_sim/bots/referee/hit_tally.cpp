#include "client_sim/bots/referee/hit_tally.hpp"

namespace ambit::sim {

using Outcome = arena::Verdict::Outcome;

namespace {

constexpr float clearly_m = 0.1F;
constexpr float near_miss_m = 0.5F;

/// How a ray passes a hitbox.
struct Pass {
    /// The least distance from its surface; negative inside it.
    float gap = HUGE_VALF;
    /// How far along the ray it is entered, if it is.
    float entry = HUGE_VALF;
};

/// This shares no code with the server's exact tests. The signed distance from a convex shape has
/// one lowest point along a line, so plain searches find that point and the entry before it.
Pass pass_of(const Ray3& ray, const Pose3& frame, const Hitbox3& box) {
    const Vec3 origin = frame.to_local({ray.origin}).position;
    const Vec3 direction = frame.rotation.inverse() * ray.direction;
    const auto gap_at = [&](float along) {
        const Vec3 at = origin + direction * along;
        const Vec3 out = Vec3{std::abs(at.x), std::abs(at.y), std::abs(at.z)} - box.half_size;
        return length(Vec3{std::max(out.x, 0.0F), std::max(out.y, 0.0F), std::max(out.z, 0.0F)}) +
               std::min(std::max({out.x, out.y, out.z}), 0.0F) - box.radius;
    };
    const float abreast = std::clamp(-dot(origin, direction), 0.0F, ray.length);
    const float reach = length(box.half_size) + box.radius + near_miss_m;
    if (length(origin + direction * abreast) > reach) {
        return {};
    }
    constexpr float precision_m = 0.0005F;
    const float start = std::max(abreast - reach, 0.0F);
    float low = start;
    float high = std::min(abreast + reach, ray.length);
    while (high - low > 10 * precision_m) {
        const float third = (high - low) / 3;
        gap_at(low + third) < gap_at(high - third) ? high -= third : low += third;
    }
    const float gap = gap_at(high);
    for (low = start; gap <= 0 && high - low > precision_m;) {
        const float middle = (low + high) / 2;
        (gap_at(middle) <= 0 ? high : low) = middle;
    }
    return {gap, gap <= 0 ? high : HUGE_VALF};
}

}  // namespace

ShotOnScreen judge_on_screen(const Ray3& ray, std::span<const Drawn3> bodies) {
    // A flat game's shots stay in the plane, where this sphere is the body's circle.
    const std::array flat_body{Hitbox3::sphere({}, arena::body_radius)};
    ShotOnScreen first;
    float first_entry = HUGE_VALF;
    float least_gap = HUGE_VALF;
    EntityId nearest = 0;
    for (const auto& [entity, figure] : bodies) {
        const Kind& kind = entity->kind();
        const Pose3 pose = kind.pose_of(figure);
        const std::span<const Hitbox3> hitboxes =
            kind.hitboxes3.empty() ? flat_body : kind.hitboxes_of(figure);
        for (std::uint32_t index = 0; index < hitboxes.size(); ++index) {
            const Pass pass = pass_of(ray, pose.to_world(hitboxes[index].pose), hitboxes[index]);
            nearest = pass.gap < least_gap ? entity->id() : nearest;
            least_gap = std::min(least_gap, pass.gap);
            if (pass.entry < first_entry) {
                first_entry = pass.entry;
                first = {pass.gap <= -clearly_m ? ShotOnScreen::Clarity::clear_hit
                                                : ShotOnScreen::Clarity::unclear,
                         entity->id(), index};
            }
        }
    }
    if (least_gap >= clearly_m && least_gap < near_miss_m) {
        return {ShotOnScreen::Clarity::clear_miss, nearest};
    }
    return first;
}

void HitTally::add(const ShotOnScreen& screen, const arena::Verdict& verdict,
                   std::uint32_t hitbox) {
    // A shot that was never fired, because the shooter had died, says nothing of the rewinding.
    if (verdict.outcome == Outcome::refused) {
        return;
    }
    const bool hit = verdict.outcome == Outcome::hit;
    if (screen.clarity == ShotOnScreen::Clarity::clear_hit) {
        ++clear_hits;
        confirmed += hit && verdict.target == screen.target && hitbox == screen.hitbox ? 1 : 0;
        already_dead += verdict.outcome == Outcome::already_dead ? 1 : 0;
    } else if (screen.clarity == ShotOnScreen::Clarity::clear_miss) {
        ++clear_misses;
        wrongly_confirmed += hit ? 1 : 0;
    }
}

}  // namespace ambit::sim
