#include "server/world/shots.hpp"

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

/// A driver is shown their vehicle as it is now, and its riders on it as they stood in the past.
struct Helm {
    static std::optional<Helm> of(const ReadOnlyWorld& world, const Shot& shot) {
        const Slot body = shot.observer ? world.slots.find(shot.shooter) : no_slot;
        if (body == no_slot || !world.entities[body].controller) {
            return std::nullopt;
        }
        const Slot vehicle = world.find_seat(*world.entities[body].controller)->vehicle;
        const std::optional<Pose> then =
            vehicle != no_slot ? world.paths.pose_at(world.entities[vehicle].id, shot.used)
                               : std::nullopt;
        return then ? std::optional(Helm{vehicle, *then, world.entities[vehicle].pose()})
                    : std::nullopt;
    }

    [[nodiscard]] bool carries(const ReadOnlyWorld& world, EntityId entity) const {
        const Slot slot = world.slots.find(entity);
        return slot != no_slot && world.entities[slot].alive && world.rides_on(slot, vehicle);
    }

    /// Takes a pose from beside the vehicle as it was to beside it as it is; and a shape, back.
    [[nodiscard]] Pose brought_forward(const Pose& pose) const {
        return to_world(now, to_local(then, pose));
    }
    [[nodiscard]] ShotShape taken_back(ShotShape shape) const {
        const auto take_back = [&](Vec2& point, Vec2 direction) {
            point = to_world(then, to_local(now, {point})).position;
            return to_world({{}, then.heading - now.heading}, {direction}).position;
        };
        if (auto* ray = std::get_if<Ray>(&shape)) {
            ray->direction = take_back(ray->origin, ray->direction);
        } else if (auto* cone = std::get_if<Cone>(&shape)) {
            cone->facing = take_back(cone->apex, cone->facing);
        } else {
            take_back(std::get<Circle>(shape).centre, {});
        }
        return shape;
    }

    Slot vehicle;
    Pose then;
    Pose now;
};

}  // namespace

Moment moment_for(const ReadOnlyWorld& world, const Shot& shot, EntityId entity) {
    const bool was_shown = shot.observer && was_in_set(world, shot, entity);
    return was_shown ? shot.used : static_cast<Moment>(world.tick());
}

std::optional<Pose> pose_for(const ReadOnlyWorld& world, const Shot& shot, EntityId entity) {
    const std::optional<Helm> helm = Helm::of(world, shot);
    const bool is_aboard = helm && helm->carries(world, entity);
    const std::optional<Pose> pose =
        world.history.pose_at(entity, is_aboard ? shot.used : moment_for(world, shot, entity));
    return pose && is_aboard ? helm->brought_forward(*pose) : pose;
}

bool find_bodies(const ReadOnlyWorld& world, const Shot& shot, const ShotShape& shape,
                 std::vector<Hit>& out) {
    out.clear();
    std::vector<Hit> found;
    const auto collect = [&](const ShotShape& probe, Moment moment, auto counts) {
        const Status status =
            search(world.history, probe, {moment, shot.space, all_layers, shot.shooter}, found);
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
            const Pose touch = helm->brought_forward({hit.point, angle_of(hit.normal)});
            hit.point = touch.position;
            hit.normal = direction_of(touch.heading) * length(hit.normal);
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

}  // namespace ambit::world
