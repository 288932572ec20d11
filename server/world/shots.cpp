#include "server/world/shots.hpp"

#include "server/world/state.hpp"

#include <stdexcept>

namespace ambit::world {
namespace {

Status search(const History& history, const ShotShape& shape, const HitQuery& query,
              std::vector<Hit>& out) {
    if (const auto* ray = std::get_if<Ray>(&shape)) {
        return history.cast(*ray, query, out);
    }
    if (const auto* cone = std::get_if<Cone>(&shape)) {
        return history.arc(*cone, query, out);
    }
    return history.blast(std::get<Circle>(shape), query, out);
}

void drop_sheltered(const Walls& walls, Shot& shot) {
    if (const auto* ray = std::get_if<Ray>(&shot.shape)) {
        shot.wall = walls.cast(*ray, shot.space);
        std::erase_if(shot.hits, [&](const Hit& hit) {
            return shot.wall && hit.distance >= shot.wall->distance;
        });
        return;
    }
    const auto* cone = std::get_if<Cone>(&shot.shape);
    const Vec2 origin = cone != nullptr ? cone->apex : std::get<Circle>(shot.shape).centre;
    std::erase_if(shot.hits,
                  [&](const Hit& hit) { return walls.blocks(origin, hit.point, shot.space); });
}

Shot judge(const ReadOnlyWorld& world, Shot shot, std::size_t max_hits) {
    if (!find_bodies(world, shot, shot.shape, shot.hits)) {
        shot.verdict = "refused";
        shot.reason = "bad_aim";
        return shot;
    }
    const bool met_a_body = !shot.hits.empty();
    drop_sheltered(world.walls, shot);
    shot.hits.resize(std::min(shot.hits.size(), max_hits));
    const bool hit = std::any_of(shot.hits.begin(), shot.hits.end(), std::mem_fn(&Hit::alive));
    shot.verdict = hit ? "hit" : "miss";
    if (!shot.hits.empty()) {
        shot.reason = hit ? "body" : "already_dead";
    } else {
        shot.reason = met_a_body || shot.wall ? "wall" : "nothing";
    }
    return shot;
}

bool has_just_spawned(const ReadOnlyWorld& world, const Shot& shot) {
    return !world.history.pose_at(shot.shooter, shot.used) &&
           world.history.pose_at(shot.shooter, static_cast<Moment>(world.tick()));
}

/// A client draws its own body as soon as it has it, among others as they were a few ticks before.
/// So a shooter that has spawned since the moment was shown its new set at that moment.
bool was_in_set(const ReadOnlyWorld& world, const Shot& shot, EntityId entity) {
    const std::optional<bool> held =
        world.recent_changes.held_at(*shot.observer, entity, shot.used);
    return held ? *held || has_just_spawned(world, shot)
                : world.interest.sees(*shot.observer, entity);
}

}  // namespace

Moment moment_for(const ReadOnlyWorld& world, const Shot& shot, EntityId entity) {
    const bool was_shown = shot.observer && was_in_set(world, shot, entity);
    return was_shown ? shot.used : static_cast<Moment>(world.tick());
}

bool find_bodies(const ReadOnlyWorld& world, const Shot& shot, const ShotShape& shape,
                 std::vector<Hit>& out) {
    out.clear();
    std::vector<Hit> found;
    const auto now = static_cast<Moment>(world.tick());
    for (const Moment moment : {shot.used, now}) {
        if (search(world.history, shape, {moment, shot.space, all_layers, shot.shooter}, found) !=
            Status::ok) {
            return false;
        }
        std::copy_if(found.begin(), found.end(), std::back_inserter(out),
                     [&](const Hit& hit) { return moment_for(world, shot, hit.entity) == moment; });
        if (moment == now) {
            break;
        }
    }
    std::sort(out.begin(), out.end(), [](const Hit& a, const Hit& b) {
        return a.distance != b.distance ? a.distance < b.distance : a.entity < b.entity;
    });
    return true;
}

}  // namespace ambit::world

namespace ambit {

Shot World::judge(const Input& input, const ShotShape& shape, std::size_t max_hits) const {
    if (!input.entity) {
        throw std::invalid_argument("a client that controls no entity cannot shoot");
    }
    return world::judge(state_.read_only,
                        {.shooter = *input.entity,
                         .observer = state_.seat_of(input.client).info.observer,
                         .space = state_.entities[state_.slot_of(*input.entity)].space,
                         .shape = shape,
                         .claimed = input.claimed,
                         .used = input.moment},
                        max_hits);
}

Shot World::judge_now(EntityId shooter, const ShotShape& shape, std::size_t max_hits,
                      SpaceId space) const {
    const auto now = static_cast<Moment>(tick());
    return world::judge(
        state_.read_only,
        {.shooter = shooter, .space = space, .shape = shape, .claimed = now, .used = now},
        max_hits);
}

std::uint64_t World::record(const Shot& shot, std::string_view weapon) {
    state_.news.shots.push_back({state_.next_shot, std::string(weapon), shot});
    return state_.next_shot++;
}

}  // namespace ambit
