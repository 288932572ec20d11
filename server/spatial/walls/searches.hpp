#pragma once

#include "server/spatial/walls/outline.hpp"
#include "server/spatial/walls/sight_lines.hpp"
#include "server/spatial/walls/walls_state.hpp"

#include <tuple>
#include <utility>

// The searches in the plane that serve queries both with and without height. Each takes a test of
// which walls count, which a flat query passes for all of them.

namespace ambit {

template <class Counts>
std::optional<WallHit> Walls::State::first_hit(const spatial::SpaceWalls& walls, const Ray& ray,
                                               Counts counts) const {
    using namespace spatial;
    const auto rank = [](const Contact& contact) {
        return std::tie(contact.distance, contact.normal.x, contact.normal.y);
    };
    const auto id_of = [&](Slot edge) { return ids.id_of(owners[edge]); };
    Contact best{ray.length};
    Slot best_edge = no_slot;
    walls.for_touched_along(Probe::along(ray), best.distance, [&](const Edge& edge, Slot slot) {
        const auto contact = cast_at(edge, ray);
        if (!contact || contact->distance > best.distance || !counts(slot, *contact)) {
            return;
        }
        if (best_edge == no_slot || rank(*contact) < rank(best) ||
            (rank(*contact) == rank(best) && id_of(slot) < id_of(best_edge))) {
            best = *contact;
            best_edge = slot;
            prefetch(&owners[best_edge]);
        }
    });
    if (best_edge == no_slot) {
        return std::nullopt;
    }
    const Vec2 centre = ray.origin + ray.direction * best.distance;
    return WallHit{id_of(best_edge), centre - best.normal * ray.radius, best.normal, best.distance};
}

template <class Obstructs, class OnHit>
Vec2 Walls::State::slide(const spatial::SpaceWalls& walls, const Circle& body, Vec2 step,
                         Obstructs obstructs, OnHit on_hit) const {
    using namespace spatial;
    // A body that slides is nudged off the wall by this share of its step, and by no less than it
    // may be rounded. So it cannot creep in, or catch on the seam between two walls in a row.
    constexpr float lift = 1e-3F;
    constexpr int max_slides = 4;
    // In a gap of just its own width, each wall would nudge it into the other, and it could never
    // move again. So once it has met two that face each other, it goes on a little thinner.
    constexpr float facing = -0.9999F;
    constexpr float squeezed = 0.998F;

    Vec2 position = body.centre;
    Vec2 rest = step;
    Vec2 last_normal;
    const float full_radius = std::max(body.radius, thinnest_body);
    float radius = full_radius;
    for (int slide = 0; slide < max_slides && is_direction(rest) && dot(rest, step) > 0; ++slide) {
        const Ray ray{position, normalised(rest), length(rest), radius};
        // Any body may back off what it touches, and one that a door has closed on may walk out.
        const auto hit = first_hit(walls, ray, [&](Slot edge, const Contact& contact) {
            return dot(contact.normal, ray.direction) < 0 && obstructs(wall_of(edge)) &&
                   !encloses(wall_of(edge), body.centre);
        });
        if (!hit) {
            return position + rest;
        }
        on_hit(hit->wall);
        if (dot(std::exchange(last_normal, hit->normal), hit->normal) < facing) {
            radius = full_radius * squeezed;
        }
        position = position + ray.direction * hit->distance;
        rest = ray.direction * (ray.length - hit->distance);
        rest = rest - hit->normal * dot(rest, hit->normal);
        const float rounding = 2 * std::numeric_limits<float>::epsilon() *
                               std::max(std::abs(position.x), std::abs(position.y));
        rest = rest + hit->normal * std::max(length(rest) * lift, rounding);
    }
    return position;
}

namespace spatial {

/// Whether an eye is below or above all of a target.
inline bool may_be_parted_by_a_floor(float eye, float feet, float stature) {
    return eye < feet || feet + stature < eye;
}

/// Whether the edges that `count(edge, slot)` block every line between two discs, whose centres
/// must differ.
template <class Count>
bool edges_hide(const SpaceWalls& walls, Vec2 from, Vec2 to, float margin, Count count) {
    // Most pairs are settled by the line between them: it is clear, or one long wall lies across
    // it.
    SightLines lines(from, to, margin);
    Ray ray = ray_between(from, to);
    auto most = SightLines::Cover::none;
    float limit = ray.length;
    walls.for_touched_along(Probe::along(ray), limit, [&](const Edge& edge, Slot slot) {
        const auto cover = lines.cover_of(edge.from, edge.to);
        if (cover > most && count(edge, slot)) {
            most = cover;
        }
        if (most == SightLines::Cover::all) {
            limit = -infinity;
        }
    });
    if (most != SightLines::Cover::centre || !lines.are_far_enough_apart()) {
        return most == SightLines::Cover::all;
    }
    // The corridor has square ends, which a swept circle must be wider to cover.
    ray.radius = 1.5F * lines.half_width();
    walls.for_touched(Probe::along(ray), false, [&](const Edge& edge, Slot slot) {
        if (count(edge, slot)) {
            lines.add_edge(edge.from, edge.to);
        }
    });
    return lines.are_all_blocked();
}

}  // namespace spatial
}  // namespace ambit
