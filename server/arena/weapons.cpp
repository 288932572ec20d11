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

void send_verdict(World& world, ClientId client, Tick input, const Shot& shot) {
    const ClientInfo* const shooter = world.find_client(client);
    if (shooter == nullptr) {
        return;
    }
    // A shooter is not told the id of someone that they could not see.
    const bool names_target =
        !shot.hits.empty() && world.interest().sees(shooter->observer, shot.hits[0].entity);
    const double rewind_s = (static_cast<Moment>(world.tick()) - shot.used) * world.tick_seconds();
    const Verdict verdict{input, names_target ? shot.hits[0].entity : 0, outcome_of(shot),
                          static_cast<float>(1000 * rewind_s)};
    world.send(To::Client{client}, Verdict::type, bytes_of(verdict));
}

}  // namespace

Shot Weapons::aim(const World& world, const Input& input, Weapon weapon) const {
    const Vec2 muzzle = input.pose.position;
    const Vec2 direction = direction_of(input.pose.heading);
    if (weapon == Weapon::melee) {
        const float half_angle = settings_.melee.arc_degrees / 720 * turn;
        const Cone cone{muzzle, direction, half_angle, settings_.melee.range};
        return sparing_newcomers(world, world.judge(input, cone, SIZE_MAX), SIZE_MAX);
    }
    const Ray ray{muzzle, direction, weapon == Weapon::rifle ? settings_.rifle.range : 0};
    return sparing_newcomers(world, world.judge(input, ray, SIZE_MAX), 1);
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
    Tick& ready_at = ready_at_[input.client];
    if (!Fighters::is_alive(world, shooter)) {
        overrule("refused", "shooter_dead");
    } else if (input.number < ready_at) {
        overrule("refused", "too_soon");
    } else if (weapon == Weapon::rocket) {
        overrule("launched", "rocket");
        const EntityId rocket =
            world.spawn({"rocket", input.pose.position, input.pose.heading, {.group = team}});
        rockets_.push_back({rocket, shooter, input.client, input.number, team,
                            direction_of(input.pose.heading), settings_.rocket.range});
    } else {
        const bool is_rifle = weapon == Weapon::rifle;
        land(world, shot, team, is_rifle ? settings_.rifle.damage : settings_.melee.damage);
        // Where a body stopped it would give away someone that a viewer may not see.
        const float range = is_rifle ? settings_.rifle.range : settings_.melee.range;
        const float reach = shot.wall ? shot.wall->distance : range;
        const Tracer tracer{
            static_cast<std::uint16_t>(std::lround(input.pose.heading / turn * 65536)),
            static_cast<std::uint16_t>(std::lround(reach * 10))};
        world.send(To::Viewers{shooter}, Tracer::type, bytes_of(tracer), Delivery::unreliable);
    }
    if (shot.verdict != "refused") {
        ready_at = input.number + world.ticks_in(interval_of(weapon));
    }
    world.record(shot, name_of(weapon));
    send_verdict(world, input.client, input.number, shot);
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
    std::erase_if(rockets_, [&](Rocket& rocket) { return !fly(world, rocket); });
}

bool Weapons::fly(World& world, Rocket& rocket) {
    const Vec2 from = world.position_of(rocket.entity);
    const float step = std::min(settings_.rocket.speed * world.tick_seconds(), rocket.range_left);
    const Shot sweep =
        world.judge_now(rocket.shooter, Ray{from, rocket.direction, step, rocket_radius});
    const Vec2 to = from + rocket.direction * reach_of(sweep, step);
    rocket.range_left -= step;
    if (sweep.hits.empty() && !sweep.wall && rocket.range_left > 0 && world.bounds().contains(to)) {
        world.move(rocket.entity, {to, angle_of(rocket.direction)});
        return true;
    }
    const float radius = settings_.rocket.blast_radius;
    Shot blast = world.judge_now(rocket.shooter, Circle{to, radius}, SIZE_MAX);
    land(world, blast, rocket.team, settings_.rocket.damage, radius);
    world.record(blast, "blast");
    send_verdict(world, rocket.client, rocket.input, blast);
    world.send(To::Place{to}, Explosion::type, bytes_of(Explosion{to, radius}),
               Delivery::unreliable);
    world.despawn(rocket.entity);
    return false;
}

}  // namespace ambit::arena
