#include "server/world/shots.hpp"

#include "server/world/helm.hpp"

namespace ambit::world {
namespace {

Status search(const ReadOnlyWorld& world, const ShotShape& shape, const HitQuery& query,
              std::vector<Hit>& out) {
    const History& history = world.history;
    if (const auto* ray = std::get_if<Ray>(&shape)) {
        return history.cast(*ray, query, out);
    }
    if (const auto* cone = std::get_if<Cone>(&shape)) {
        return history.arc(*cone, query, out);
    }
    return history.blast(std::get<Circle>(shape), query, out);
}

Status search(const ReadOnlyWorld& world, const ShotShape3& shape, const HitQuery& query,
              std::vector<Hit>& out) {
    std::vector<Hit3> hits;
    Status status = Status::ok;
    if (const auto* ray = std::get_if<Ray3>(&shape)) {
        status = world.history3.cast(*ray, query, hits);
    } else if (const auto* cone = std::get_if<Cone3>(&shape)) {
        status = world.history3.arc(*cone, query, hits);
    } else {
        status = world.history3.blast(std::get<Sphere>(shape), query, hits);
    }
    out.clear();
    for (const Hit3& hit : hits) {
        out.push_back({hit.entity, hit.hitbox, hit.hitbox_name, hit.point.xy(), hit.normal.xy(),
                       hit.distance, hit.alive, hit.point.z, hit.normal.z});
    }
    return status;
}

/// Whether a wall is between a hit and the middle of the shot's cone or blast.
bool is_shielded(const Walls& walls, const Shot& shot, const Hit& hit) {
    if (shot.shape3) {
        const auto* cone = std::get_if<Cone3>(&*shot.shape3);
        return walls.blocks3(cone != nullptr ? cone->apex : std::get<Sphere>(*shot.shape3).centre,
                             {hit.point, hit.z}, shot.space);
    }
    const auto* cone = std::get_if<Cone>(&shot.shape);
    return walls.blocks(cone != nullptr ? cone->apex : std::get<Circle>(shot.shape).centre,
                        hit.point, shot.space);
}

void drop_sheltered(const Walls& walls, Shot& shot) {
    const auto* ray = shot.shape3 ? nullptr : std::get_if<Ray>(&shot.shape);
    const auto* ray3 = shot.shape3 ? std::get_if<Ray3>(&*shot.shape3) : nullptr;
    if (ray != nullptr) {
        shot.wall = walls.cast(*ray, shot.space);
    } else if (ray3 != nullptr) {
        shot.wall3 = walls.cast3(*ray3, shot.space);
    }
    if (const std::optional<WallHit3>& wall = shot.wall3) {
        shot.wall = {wall->wall, wall->point.xy(), wall->normal.xy(), wall->distance};
    }
    std::erase_if(shot.hits, [&](const Hit& hit) {
        return ray != nullptr || ray3 != nullptr ? shot.wall && hit.distance >= shot.wall->distance
                                                 : is_shielded(walls, shot, hit);
    });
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

/// Whether a shot passes through this entity because of who fired it.
bool is_shooters_own(const ReadOnlyWorld& world, EntityId shooter, EntityId entity) {
    const Slot from = world.slots.find(shooter);
    Slot slot = world.slots.find(entity);
    if (from != no_slot && slot != no_slot && world.rides_on(from, slot)) {
        return true;
    }
    // A despawned entity keeps its parent, which may since have become its child.
    for (bool is_first = true; slot != no_slot && world.entities[slot].parent &&
                               (std::exchange(is_first, false) || world.entities[slot].alive);) {
        if (world.entities[slot].parent == shooter) {
            return true;
        }
        slot = world.slots.find(*world.entities[slot].parent);
    }
    return false;
}

template <class Shape>
bool find_in(const ReadOnlyWorld& world, const Shot& shot, const Shape& shape,
             std::vector<Hit>& out) {
    out.clear();
    std::vector<Hit> found;
    const auto collect = [&](const Shape& probe, Moment moment, auto counts) {
        const Status status =
            search(world, probe, {moment, shot.space, all_layers, shot.shooter}, found);
        std::ranges::copy_if(found, std::back_inserter(out), [&](const Hit& hit) {
            return counts(hit.entity) && world.passes(shot.search, hit.entity) &&
                   !is_shooters_own(world, shot.shooter, hit.entity);
        });
        return status == Status::ok;
    };
    const std::optional<Helm> helm = Helm::of(world, shot);
    const auto is_aboard = [&](EntityId entity) { return helm && helm->carries(world, entity); };
    if (helm) {
        collect(helm->taken_back(shape), shot.used, is_aboard);
        for (Hit& hit : out) {
            helm->bring_forward(hit);
        }
    }
    const auto now = static_cast<Moment>(world.tick());
    for (const Moment moment : {shot.used, now}) {
        const auto was_met_then = [&](EntityId entity) {
            return !is_aboard(entity) && moment_for(world, shot, entity) == moment;
        };
        if (!collect(shape, moment, was_met_then)) {
            return false;
        }
        if (moment == now) {
            break;
        }
    }
    std::sort(out.begin(), out.end(), [](const Hit& a, const Hit& b) {
        return a.distance != b.distance ? a.distance < b.distance : a.entity < b.entity;
    });
    return true;
}

auto pose_in(const auto& history, const ReadOnlyWorld& world, const Shot& shot, EntityId entity) {
    const std::optional<Helm> helm = Helm::of(world, shot);
    const bool is_aboard = helm && helm->carries(world, entity);
    const auto pose =
        history.pose_at(entity, is_aboard ? shot.used : moment_for(world, shot, entity));
    return pose && is_aboard ? helm->brought_forward(*pose) : pose;
}

}  // namespace

Moment moment_for(const ReadOnlyWorld& world, const Shot& shot, EntityId entity) {
    const bool was_shown = shot.is_flight || (shot.observer && was_in_set(world, shot, entity));
    return was_shown ? shot.used : static_cast<Moment>(world.tick());
}

std::optional<Pose> pose_for(const ReadOnlyWorld& world, const Shot& shot, EntityId entity) {
    return pose_in(world.history, world, shot, entity);
}

std::optional<Pose3> pose3_for(const ReadOnlyWorld& world, const Shot& shot, EntityId entity) {
    return pose_in(world.history3, world, shot, entity);
}

bool find_bodies(const ReadOnlyWorld& world, const Shot& shot, const ShotShape& shape,
                 std::vector<Hit>& out) {
    return find_in(world, shot, shape, out);
}

bool find_bodies(const ReadOnlyWorld& world, const Shot& shot, const ShotShape3& shape,
                 std::vector<Hit>& out) {
    return find_in(world, shot, shape, out);
}

Shot judge(const ReadOnlyWorld& world, Shot shot, std::size_t max_hits) {
    if (!(shot.shape3 ? find_bodies(world, shot, *shot.shape3, shot.hits)
                      : find_bodies(world, shot, shot.shape, shot.hits))) {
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

}  // namespace ambit::world
