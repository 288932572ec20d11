#include "client_sim/client/projectiles.hpp"

#include "server/rules/schema.hpp"
#include "server/spatial/history/shapes3.hpp"

#include <ambit/spatial/quadtree.hpp>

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

/// The furthest that any of a body's hitboxes is from its position.
float reach_of(const Kind& kind, const Figure& figure) {
    float reach = 0;
    for (const Hitbox& box : kind.hitboxes) {
        reach = std::max(reach, length(box.centre) + length(box.half_size) + box.radius);
    }
    for (const Hitbox3& box : kind.hitboxes_of(figure)) {
        reach = std::max(reach, length(box.pose.position) + length(box.half_size) + box.radius);
    }
    return reach;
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

std::optional<float> distance_to(const Kind& kind, const Figure& figure, const Ray3& ray) {
    std::optional<float> nearest;
    for (const Hitbox3& box : kind.hitboxes_of(figure)) {
        const Pose3 frame = kind.pose_of(figure).to_world(box.pose);
        const Ray3 local{frame.to_local({ray.origin}).position,
                         frame.rotation.inverse() * ray.direction, ray.length, ray.radius};
        if (const auto contact =
                spatial::RoundedBox3{box.half_size, box.radius}.first_contact(local)) {
            nearest = std::min(nearest.value_or(ray.length), contact->distance);
        }
    }
    return nearest;
}

Ray flattened(const Ray3& ray) {
    return {ray.origin.xy(), ray.direction.xy(), ray.length, ray.radius};
}

}  // namespace

/// The bodies that the client's projectiles may hit in one frame, where they are drawn.
class Projectiles::Targets {
public:
    explicit Targets(const Sky& sky) : has_height_(sky.info.has_height) {
        const OwnState* const own = sky.prediction.own();
        for (const Replica* entity : sky.replicas.in_view()) {
            const bool is_spared = own == nullptr || entity->id() == own->entity ||
                                   entity->launched_as() ||
                                   rides_on(sky, entity->id(), own->entity) ||
                                   rides_on(sky, own->entity, entity->id());
            const auto figure = is_spared ? std::nullopt : sky.prediction.drawn(*entity, sky.frame);
            const float reach = figure ? reach_of(entity->kind(), *figure) : 0;
            if (reach > 0 && tree_.insert(bodies_.size(), Box::around(figure->position.xy(),
                                                                      reach)) == Status::ok) {
                bodies_.push_back({entity, *figure});
            }
        }
    }

    /// How far a ray gets before it meets one.
    [[nodiscard]] std::optional<float> first_on(const Ray3& ray, const Flight& flight) const {
        std::vector<EntityId> near;
        static_cast<void>(tree_.query(Circle{ray.origin.xy(), ray.length + ray.radius}, near));
        std::optional<float> nearest;
        for (const EntityId index : near) {
            const auto& [entity, figure] = bodies_[index];
            const Kind& kind = entity->kind();
            const std::optional<float> met = has_height_
                                                 ? distance_to(kind, figure, ray)
                                                 : distance_to(kind, figure.pose(), flattened(ray));
            if (met &&
                (flight.targets.empty() || std::ranges::count(flight.targets, kind.name) != 0)) {
                nearest = std::min(nearest.value_or(*met), *met);
            }
        }
        return nearest;
    }

private:
    bool has_height_;
    std::vector<Drawn3> bodies_;
    /// By index in `bodies_`.
    Quadtree tree_;
};

Figure Projectiles::Flying::figure() const {
    return {origin.position + direction * distance + error, origin.angles};
}

void Projectiles::Flying::aim(const Figure& from, const Sky& sky) {
    const Flight& flight = *stand_in->kind().flight;
    origin = from;
    direction = Vec3::towards(from.angles.heading, from.angles.pitch);
    const Ray3 ray{from.position, direction, rules::range_of(flight, from.position, direction),
                   flight.radius};
    const auto reach = [&](const auto& wall) { return wall ? wall->distance : ray.length; };
    limit = sky.info.has_height ? reach(sky.walls.cast3(ray, space))
                                : reach(sky.walls.cast(flattened(ray), space));
}

EntityId Projectiles::launch(const ServerInfo& info, std::string_view kind, const Angles& aim) {
    const std::uint32_t index = rules::index_of_kind(info.kinds, kind);
    if (!info.kinds[index].flight) {
        throw std::invalid_argument("kind \"" + std::string(kind) + "\" has no flight");
    }
    if (aim.pitch != 0 && !info.has_height) {
        throw std::invalid_argument("a projectile's pitch needs GameRules::has_height");
    }
    require(std::isfinite(aim.heading + aim.pitch) ? Status::ok : Status::bad_direction);
    if (flying_.size() < most) {
        flying_.push_back({.stand_in = ReplicaTable::stand_in(next_id_, info.kinds, index),
                           .origin = {.angles = aim}});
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
        next->aim({sky.prediction.eye_of(sky.prediction.motion()), next->origin.angles}, sky);
    }
}

void Projectiles::match(const Replica& copy, Tick input, const Figure& origin,
                        ReplicaTable& replicas, const Sky& sky) {
    const Vec3 direction = Vec3::towards(origin.angles.heading, origin.angles.pitch);
    const auto mismatch = [&](const Flying& flying) {
        const bool fits =
            flying.input == input && flying.copy == 0 && &flying.stand_in->kind() == &copy.kind();
        return fits ? distance(flying.direction, direction) : HUGE_VALF;
    };
    const auto best = std::ranges::min_element(flying_, {}, mismatch);
    if (best == flying_.end() || !std::isfinite(mismatch(*best)) || !is_valid(origin.position)) {
        return;
    }
    const Vec3 shown = best->figure().position;
    best->copy = copy.id();
    best->aim(origin, sky);
    best->error = best->error + shown - best->figure().position;
    replicas.set_launched_as(copy, best->stand_in->id());
}

void Projectiles::end(const Replica& copy, bool destroyed) {
    const auto flying = std::ranges::find(flying_, copy.id(), &Flying::copy);
    if (flying != flying_.end()) {
        const std::optional<Vec3> last = ReplicaTable::last_position_of(copy);
        flying->has_copy_gone = true;
        flying->limit = destroyed && last ? flying->progress_at(*last) : 0;
        std::erase_if(flying_, std::mem_fn(&Flying::is_over));
    }
}

void Projectiles::fly(Flying& flying, const Targets& targets, const Sky& sky) {
    const Flight& flight = *flying.stand_in->kind().flight;
    const Replica* const copy = flying.stopped_at ? sky.replicas.find(flying.copy) : nullptr;
    const std::optional<Figure> latest =
        copy != nullptr ? copy->figure_at(static_cast<Moment>(sky.newest_tick)) : std::nullopt;
    if (latest && flying.progress_at(latest->position) > *flying.stopped_at + overshoot_m) {
        flying.stopped_at.reset();
        flying.meets_bodies = false;
        // It goes on from where it stopped, and does not jump to make up the time.
        flying.launched_at =
            sky.frame.moment - double{flying.distance} / flight.speed * sky.info.tick_rate;
    }
    const auto age_s = static_cast<float>(sky.frame.moment - flying.launched_at) /
                       static_cast<float>(sky.info.tick_rate);
    const float reached = std::min(age_s * flight.speed, flying.limit);
    if (flying.stopped_at || reached <= flying.distance) {
        return;
    }
    const Ray3 stretch{flying.figure().position, flying.direction, reached - flying.distance,
                       flight.radius};
    if (const auto met = flying.meets_bodies ? targets.first_on(stretch, flight) : std::nullopt) {
        flying.stopped_at = flying.distance + *met;
    }
    flying.distance = flying.stopped_at.value_or(reached);
}

void Projectiles::advance(double seconds, const Sky& sky) {
    if (flying_.empty()) {
        return;
    }
    constexpr double time_constant_s = 0.1;
    const Targets targets(sky);
    const OwnState* const own = sky.prediction.own();
    const std::span<const Prediction::PendingInput> pending = sky.prediction.pending();
    for (Flying& flying : flying_) {
        fly(flying, targets, sky);
        flying.error = flying.error * static_cast<float>(std::exp(-seconds / time_constant_s));
        const bool is_applied =
            own == nullptr || pending.empty() || pending[0].number > flying.input;
        flying.unmatched_s += flying.copy == 0 && is_applied ? seconds : 0;
    }
    std::erase_if(flying_, [&](const Flying& flying) {
        return flying.is_over() || flying.unmatched_s > sky.round_trip_s + match_patience_s ||
               (own != nullptr && own->space != flying.space);
    });
}

std::optional<Figure> Projectiles::figure_of(EntityId entity) const {
    const auto flying = std::ranges::find_if(flying_, [&](const Flying& each) {
        return each.input != 0 && (each.stand_in->id() == entity || each.copy == entity);
    });
    return flying != flying_.end() ? std::optional(flying->figure()) : std::nullopt;
}

}  // namespace ambit::client
