#include "server/arena/weapons.hpp"

namespace ambit::arena {

using Outcome = Verdict::Outcome;

namespace {

constexpr float turn = 6.2831853F;
constexpr float rocket_radius = 0.15F;

std::string_view name_of(Weapon weapon) {
    return std::array{"none", "rifle", "rocket", "melee"}[static_cast<std::size_t>(weapon)];
}

Outcome outcome_of(const Shot& shot) {
    if (shot.verdict == "miss") {
        return shot.hits.empty() ? Outcome::miss : Outcome::already_dead;
    }
    if (shot.verdict == "hit") {
        return Outcome::hit;
    }
    return shot.verdict == "launched" ? Outcome::launched : Outcome::refused;
}

/// How far a ray got.
float reach_of(const Shot& shot, float range) {
    if (!shot.hits.empty()) {
        return shot.hits[0].distance;
    }
    return shot.wall ? shot.wall->distance : range;
}

/// `World::judge` tests a body that the shooter was not shown at the present. One that has spawned
/// since the shot's moment was nowhere when the shot was made, so the shot passes through it.
Shot sparing_newcomers(const World& world, Shot shot, std::size_t max_hits) {
    if (shot.hits.empty()) {
        return shot;
    }
    std::erase_if(shot.hits,
                  [&](const Hit& hit) { return !world.history().pose_at(hit.entity, shot.used); });
    shot.hits.resize(std::min(shot.hits.size(), max_hits));
    if (std::none_of(shot.hits.begin(), shot.hits.end(), std::mem_fn(&Hit::alive))) {
        shot.verdict = "miss";
        shot.reason = shot.hits.empty() ? "not_yet_spawned" : "already_dead";
    }
    return shot;
}

/// A shot that goes down ends at the ground.
Ray3 ray_of(Vec3 from, const Angles& aim, float range, float radius = 0) {
    const Vec3 direction = Vec3::towards(aim.heading, aim.pitch);
    const float to_ground = direction.z < 0 ? std::max(from.z, 0.0F) / -direction.z : range;
    return {from, direction, std::min(range, to_ground), radius};
}

ShotShape flattened(const ShotShape3& shape) {
    if (const auto* ray = std::get_if<Ray3>(&shape)) {
        return Ray{ray->origin.xy(), ray->direction.xy(), ray->length, ray->radius};
    }
    if (const auto* cone = std::get_if<Cone3>(&shape)) {
        return Cone{cone->apex.xy(), cone->facing.xy(), cone->half_angle, cone->radius};
    }
    return Circle{std::get<Sphere>(shape).centre.xy(), std::get<Sphere>(shape).radius};
}

Vec3 muzzle_of(const Input& input) {
    return {input.pose.position, input.eye.z};
}

Ray3 ray_of(const Input& input, float range) {
    return ray_of(muzzle_of(input), {input.pose.heading, input.pitch}, range);
}

Verdict3 verdict_on(const World& world, Tick input, const Shot& shot) {
    const double rewind_s = (static_cast<Moment>(world.tick()) - shot.used) * world.tick_seconds();
    const Hit first = shot.hits.empty() ? Hit() : shot.hits[0];
    return {{input, first.entity, outcome_of(shot), static_cast<float>(1000 * rewind_s)},
            first.hitbox};
}

}  // namespace

void Weapons::send_verdict(World& world, EntityId shooter, Verdict3 verdict) const {
    if (!world.is_local(shooter)) {
        world.tell(shooter, Verdict::type, bytes_of(verdict));
    } else if (const std::optional<ClientId> client = world.controller_of(shooter)) {
        // A shooter is not told the id of someone that they could not see.
        if (!world.interest().sees(world.find_client(*client)->observer, verdict.flat.target)) {
            verdict.flat.target = verdict.hitbox = 0;
        }
        world.send(To::Client{*client}, Verdict::type, bytes_for(verdict));
    }
}

Tick Weapons::ready_at(EntityId fighter) const {
    const auto found = ready_at_.find(fighter);
    return found != ready_at_.end() ? found->second : 0;
}

const Rocket* Weapons::find_rocket(EntityId entity) const {
    const auto found = rockets_.find(entity);
    return found != rockets_.end() ? &found->second : nullptr;
}

void Weapons::forget(EntityId entity) {
    ready_at_.erase(entity);
    rockets_.erase(entity);
}

void Weapons::send_tracer(World& world, const Input& input, const Shot& shot, float range) const {
    // Where a body stopped it would give away someone that a viewer may not see.
    const float reach = shot.wall ? shot.wall->distance : ray_of(input, range).length;
    const auto in_steps = [](float angle) { return std::lround(angle / turn * 65536); };
    const Tracer3 tracer{{static_cast<std::uint16_t>(in_steps(input.pose.heading)),
                          static_cast<std::uint16_t>(std::lround(reach * 10))},
                         static_cast<std::int16_t>(in_steps(input.pitch))};
    world.send(To::Viewers{*input.entity}, Tracer::type, bytes_for(tracer), Delivery::unreliable);
}

Shot Weapons::aim(const World& world, const Input& input, Weapon weapon) const {
    const Ray3 ray = ray_of(input, weapon == Weapon::rifle ? settings_.rifle.range : 0);
    const Cone3 swing{ray.origin, ray.direction, settings_.melee.arc_degrees / 720 * turn,
                      settings_.melee.range};
    const ShotShape3 shape = weapon == Weapon::melee ? ShotShape3(swing) : ray;
    return sparing_newcomers(world,
                             settings_.height ? world.judge3(input, shape, {}, SIZE_MAX)
                                              : world.judge(input, flattened(shape), SIZE_MAX),
                             weapon == Weapon::melee ? SIZE_MAX : 1);
}

Shot Weapons::judge_now(const World& world, EntityId shooter, const ShotShape3& shape,
                        std::size_t max_hits) const {
    return settings_.height ? world.judge_now3(shooter, shape, {}, max_hits)
                            : world.judge_now(shooter, flattened(shape), max_hits);
}

double Weapons::interval_of(Weapon weapon) const {
    if (weapon == Weapon::rifle) {
        return settings_.rifle.interval_s;
    }
    return weapon == Weapon::rocket ? settings_.rocket.interval_s : settings_.melee.interval_s;
}

void Weapons::fire(World& world, const Input& input, Weapon weapon) {
    const EntityId shooter = *input.entity;
    const GroupId team = Fighters::team_of(world, shooter);
    Shot shot = aim(world, input, weapon);
    const auto overrule = [&](const char* verdict, const char* reason) {
        shot.hits.clear();
        shot.verdict = verdict;
        shot.reason = reason;
    };
    Tick& ready_at = ready_at_[shooter];
    Rocket* launched = nullptr;
    if (!Fighters::is_alive(world, shooter)) {
        overrule("refused", "shooter_dead");
    } else if (input.number < ready_at) {
        overrule("refused", "too_soon");
    } else if (weapon == Weapon::rocket) {
        overrule("launched", "rocket");
        const EntityId rocket = world.spawn(
            {"rocket", input.pose.position, input.pose.heading, {.group = team}, input.eye.z});
        launched = &(rockets_[rocket] = {shooter, input.number, 0, team, input.pose.heading,
                                         input.pitch, settings_.rocket.range});
    } else if (weapon == Weapon::rifle) {
        const bool is_head_shot = !shot.hits.empty() && shot.hits[0].hitbox_name == "head";
        land(world, shot, team,
             is_head_shot ? settings_.rifle.head_damage : settings_.rifle.damage);
        send_tracer(world, input, shot, settings_.rifle.range);
    } else {
        land(world, shot, team, settings_.melee.damage);
        send_tracer(world, input, shot, settings_.melee.range);
    }
    if (shot.verdict != "refused") {
        ready_at = input.number + world.ticks_in(interval_of(weapon));
    }
    const std::uint64_t id = world.record(shot, name_of(weapon));
    if (launched != nullptr) {
        launched->launch_shot = id;
    }
    send_verdict(world, shooter, verdict_on(world, input.number, shot));
}

void Weapons::land(World& world, Shot& shot, GroupId team, float damage, float fade) {
    bool harmed = false;
    for (const Hit& hit : shot.hits) {
        const float share = fade > 0 ? 1 - hit.distance / fade / 2 : 1;
        harmed = (hit.alive && fighters_.hurt(world, hit.entity, team, damage * share)) || harmed;
    }
    if (shot.verdict == "hit" && !harmed) {
        shot.reason = "teammate";
    }
}

void Weapons::fly_rockets(World& world) {
    for (auto next = rockets_.begin(); next != rockets_.end();) {
        next = fly(world, next->first, next->second) ? std::next(next) : rockets_.erase(next);
    }
}

bool Weapons::fly(World& world, EntityId entity, Rocket& rocket) {
    const Angles aim{rocket.heading, rocket.pitch};
    const float step = std::min(settings_.rocket.speed * world.tick_seconds(), rocket.range_left);
    const Ray3 ray = ray_of(world.motion_of(entity).figure().position, aim, step, rocket_radius);
    const Shot sweep = judge_now(world, rocket.shooter, ray, 1);
    Vec3 to = ray.origin + ray.direction * reach_of(sweep, ray.length);
    to.z = std::max(to.z, 0.0F);
    rocket.range_left -= step;
    const bool is_stopped = !sweep.hits.empty() || sweep.wall || ray.length < step;
    if (!is_stopped && rocket.range_left > 0 && world.bounds().contains(to.xy())) {
        settings_.height ? world.move3(entity, to, aim)
                         : world.move(entity, {to.xy(), ray.direction.heading()});
        return true;
    }
    const float radius = settings_.rocket.blast_radius;
    Shot blast = judge_now(world, rocket.shooter, Sphere{to, radius}, SIZE_MAX);
    land(world, blast, rocket.team, settings_.rocket.damage, radius);
    blast.launched_by = rocket.launch_shot;
    world.record(blast, "blast");
    send_verdict(world, rocket.shooter, verdict_on(world, rocket.input, blast));
    world.send(To::Place{.position = to.xy(), .z = to.z}, Explosion::type,
               bytes_for(Explosion3{{to.xy(), radius}, to.z}), Delivery::unreliable);
    world.despawn(entity);
    return false;
}

}  // namespace ambit::arena
