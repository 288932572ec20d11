#include "client_sim/client/projectiles.hpp"

#include "server/rules/schema.hpp"
#include "server/spatial/shapes.hpp"

#include <stdexcept>

namespace ambit::client {
namespace {

/// Beyond a round trip, which covers an enter that has to be sent again.
constexpr double match_patience_s = 0.25;

/// The server's copy has missed a body once it is this far past it.
constexpr float overshoot_m = 1;

/// Whether the first rides on the second, as they are drawn.
bool rides_on(const Projectiles::Sky& sky, EntityId rider, EntityId carrier) {
    for (int depth = 0; rider != 0 && depth < rules::max_riding_depth; ++depth) {
        rider = sky.prediction.placed(rider, sky.frame).value_or(Placed()).carrier;
        if (rider == carrier) {
            return true;
        }
    }
    return false;
}

bool is_target(const Projectiles::Sky& sky, const Flight& flight, const Replica& entity) {
    return !entity.kind().hitboxes.empty() && !entity.launched_as() &&
           (flight.targets.empty() ||
            std::ranges::count(flight.targets, entity.kind().name) != 0) &&
           sky.prediction.own() != nullptr && entity.id() != sky.prediction.own()->entity;
}

/// How far a ray gets before it meets a hitbox of a body at this pose.
std::optional<float> distance_to(const Kind& kind, const Pose& pose, const Ray& ray) {
    std::optional<float> nearest;
    for (const Hitbox& box : kind.hitboxes) {
        const Pose frame = to_world(pose, {box.centre, box.angle});
        const Vec2 turn = direction_of(frame.heading);
        const spatial::RoundedBox shape{{-box.half_size, box.half_size}, box.radius + ray.radius};
        if (const auto contact = shape.cast(spatial::unturned(ray.origin - frame.position, turn),
                                            spatial::unturned(ray.direction, turn), ray.length)) {
            nearest = std::min(nearest.value_or(ray.length), contact->distance);
        }
    }
    return nearest;
}

std::optional<float> distance_to_target(const Projectiles::Sky& sky, const Flight& flight,
                                        const Ray& ray) {
    std::optional<float> nearest;
    for (const Replica* entity : sky.replicas.in_view()) {
        const std::optional<Pose> pose = is_target(sky, flight, *entity)
                                             ? sky.prediction.drawn(*entity, sky.frame)
                                             : std::nullopt;
        const std::optional<float> met =
            pose ? distance_to(entity->kind(), *pose, ray) : std::nullopt;
        if (met && !rides_on(sky, entity->id(), sky.prediction.own()->entity) &&
            !rides_on(sky, sky.prediction.own()->entity, entity->id())) {
            nearest = std::min(nearest.value_or(*met), *met);
        }
    }
    return nearest;
}

/// How far along a line the server's copy had got at its last known tick.
float progress_of(const Replica& copy, const Pose& origin, Tick tick) {
    const std::optional<Pose> pose = copy.pose_at(static_cast<Moment>(tick));
    return pose ? to_local(origin, *pose).position.x : 0;
}

}  // namespace

Pose Projectiles::Flying::pose() const {
    return {origin.position + direction_of(origin.heading) * distance + error, origin.heading};
}

void Projectiles::Flying::aim(const Pose& from, const Walls& walls) {
    const Flight& flight = *stand_in->kind().flight;
    origin = from;
    const std::optional<WallHit> wall =
        walls.cast({from.position, direction_of(from.heading), flight.range, flight.radius}, space);
    limit = wall ? wall->distance : flight.range;
}

EntityId Projectiles::launch(const ServerInfo& info, std::string_view kind, float heading) {
    const std::uint32_t index = rules::index_of_kind(info.kinds, kind);
    if (!info.kinds[index].flight) {
        throw std::invalid_argument("kind \"" + std::string(kind) + "\" has no flight");
    }
    require(std::isfinite(heading) ? Status::ok : Status::bad_direction);
    if (flying_.size() < most) {
        flying_.push_back({.stand_in = ReplicaTable::stand_in(next_id_, info.kinds, index),
                           .origin = {.heading = heading}});
    }
    return next_id_++;
}

void Projectiles::start(Tick input, const Sky& sky) {
    if (sky.prediction.own() == nullptr) {
        std::erase_if(flying_, [](const Flying& flying) { return flying.input == 0; });
    }
    for (auto next = flying_.rbegin(); next != flying_.rend() && next->input == 0; ++next) {
        next->input = input;
        next->space = sky.prediction.own()->space;
        next->launched_at = sky.frame.moment;
        next->aim({sky.prediction.motion().position, next->origin.heading}, sky.walls);
    }
}

void Projectiles::match(const Replica& copy, Tick input, const Pose& origin, ReplicaTable& replicas,
                        const Sky& sky) {
    const auto mismatch = [&](const Flying& flying) {
        const bool fits =
            flying.input == input && flying.copy == 0 && &flying.stand_in->kind() == &copy.kind();
        return fits ? std::abs(turn_between(flying.origin.heading, origin.heading)) : HUGE_VALF;
    };
    const auto best = std::ranges::min_element(flying_, {}, mismatch);
    if (best == flying_.end() || !std::isfinite(mismatch(*best)) || !is_valid(origin.position)) {
        return;
    }
    const Vec2 shown = best->pose().position;
    best->copy = copy.id();
    best->aim(origin, sky.walls);
    best->error = best->error + shown - best->pose().position;
    replicas.set_launched_as(copy, best->stand_in->id());
}

void Projectiles::end(const Replica& copy, bool destroyed, const Sky& sky) {
    const auto flying = std::ranges::find(flying_, copy.id(), &Flying::copy);
    if (flying != flying_.end()) {
        const std::optional<Pose> last = ReplicaTable::last_pose_of(copy);
        flying->has_copy_gone = true;
        flying->limit = destroyed && last ? to_local(flying->origin, *last).position.x : 0;
        advance(0, sky);
    }
}

void Projectiles::fly(Flying& flying, const Sky& sky) {
    const Flight& flight = *flying.stand_in->kind().flight;
    if (const Replica* copy = flying.stopped_at ? sky.replicas.find(flying.copy) : nullptr;
        copy != nullptr &&
        progress_of(*copy, flying.origin, sky.newest_tick) > *flying.stopped_at + overshoot_m) {
        flying.stopped_at.reset();
        flying.meets_bodies = false;
    }
    const auto age_s = static_cast<float>(sky.frame.moment - flying.launched_at) /
                       static_cast<float>(sky.info.tick_rate);
    const float reached = std::min(age_s * flight.speed, flying.limit);
    if (flying.stopped_at || reached <= flying.distance) {
        return;
    }
    const Ray stretch{flying.pose().position, direction_of(flying.origin.heading),
                      reached - flying.distance, flight.radius};
    if (const auto met =
            flying.meets_bodies ? distance_to_target(sky, flight, stretch) : std::nullopt) {
        flying.stopped_at = flying.distance + *met;
    }
    flying.distance = flying.stopped_at.value_or(reached);
}

void Projectiles::advance(double seconds, const Sky& sky) {
    constexpr double time_constant_s = 0.1;
    const OwnState* const own = sky.prediction.own();
    const std::span<const Prediction::PendingInput> pending = sky.prediction.pending();
    for (Flying& flying : flying_) {
        fly(flying, sky);
        flying.error = flying.error * static_cast<float>(std::exp(-seconds / time_constant_s));
        const bool is_applied =
            own == nullptr || pending.empty() || pending[0].number > flying.input;
        flying.unmatched_s += flying.copy == 0 && is_applied ? seconds : 0;
    }
    std::erase_if(flying_, [&](const Flying& flying) {
        const bool has_landed = flying.stopped_at || flying.distance >= flying.limit;
        return (flying.has_copy_gone && has_landed) ||
               flying.unmatched_s > sky.round_trip_s + match_patience_s ||
               (own != nullptr && own->space != flying.space);
    });
}

void Projectiles::draw(const ReplicaTable& replicas, std::vector<Drawn>& out) const {
    for (const Flying& flying : flying_) {
        if (flying.input != 0) {
            const Replica* const copy = replicas.find(flying.copy);
            out.push_back({copy != nullptr ? copy : flying.stand_in.get(), flying.pose()});
        }
    }
}

std::optional<Pose> Projectiles::pose_of(EntityId entity) const {
    const auto flying = std::ranges::find_if(flying_, [&](const Flying& each) {
        return each.input != 0 && (each.stand_in->id() == entity || each.copy == entity);
    });
    return flying != flying_.end() ? std::optional(flying->pose()) : std::nullopt;
}

}  // namespace ambit::client
