#include "client_sim/bots/referee/hit_tally.hpp"

namespace ambit::sim {

using Outcome = arena::Verdict::Outcome;

ShotOnScreen judge_on_screen(const Ray& ray, std::span<const Drawn> bodies) {
    constexpr float clearly_m = 0.1F;
    constexpr float near_miss_m = 0.5F;
    constexpr float radius = arena::body_radius;
    ShotOnScreen first;
    float first_entry = HUGE_VALF;
    float least_gap = HUGE_VALF;
    for (const Drawn& body : bodies) {
        const Vec2 offset = body.pose.position - ray.origin;
        const float along = dot(offset, ray.direction);
        const float gap =
            distance(offset, ray.direction * std::clamp(along, 0.0F, ray.length)) - radius;
        const float aside = cross(ray.direction, offset);
        const float entry = along - std::sqrt(std::max(radius * radius - aside * aside, 0.0F));
        least_gap = std::min(least_gap, gap);
        if (gap <= 0 && entry < first_entry) {
            first_entry = entry;
            first = {gap <= -clearly_m ? ShotOnScreen::Clarity::clear_hit
                                       : ShotOnScreen::Clarity::unclear,
                     body.entity->id()};
        }
    }
    if (least_gap >= clearly_m && least_gap < near_miss_m) {
        return {ShotOnScreen::Clarity::clear_miss};
    }
    return first;
}

void HitTally::add(const ShotOnScreen& screen, const arena::Verdict& verdict) {
    // A shot that was never fired, because the shooter had died, says nothing of the rewinding.
    if (verdict.outcome == Outcome::refused) {
        return;
    }
    const bool hit = verdict.outcome == Outcome::hit;
    if (screen.clarity == ShotOnScreen::Clarity::clear_hit) {
        ++clear_hits;
        confirmed += hit && verdict.target == screen.target ? 1 : 0;
        already_dead += verdict.outcome == Outcome::already_dead ? 1 : 0;
    } else if (screen.clarity == ShotOnScreen::Clarity::clear_miss) {
        ++clear_misses;
        wrongly_confirmed += hit ? 1 : 0;
    }
}

}  // namespace ambit::sim
