#include "server/rules/movement.hpp"
#include "server/rules/schema.hpp"
#include "server/world/shots.hpp"
#include "server/world/state.hpp"

#include <stdexcept>

// The parts of `World` that judge shots and fly projectiles.

namespace ambit::world {
namespace {

/// A target stands still during a stretch of flight, so shorter ones meet it more exactly.
constexpr int stretches_per_tick = 2;

Shot shot_by(State& state, const Input& input, Call call = Call::current()) {
    if (!input.entity) {
        throw std::invalid_argument("a client that controls no entity cannot shoot");
    }
    const SpaceId present = state.entity_at(*input.entity, call).space;
    return {.shooter = *input.entity,
            .observer = state.seat_of(input.client, call).info.observer,
            .space = input.space && !state.is_closed(*input.space) ? *input.space : present,
            .claimed = input.claimed,
            .used = input.moment};
}

Shot shot_by(const State& state, EntityId shooter, std::optional<SpaceId> space) {
    const auto now = static_cast<Moment>(state.tick());
    const SpaceId own_space = state.world.exists(shooter) ? state.world.space_of(shooter) : 0;
    return {.shooter = shooter, .space = space.value_or(own_space), .claimed = now, .used = now};
}

template <class Shape>
Shot judge_with(const State& state, Shot shot, const Shape& shape, const Search& search,
                std::size_t max_hits) {
    for (const std::string& kind : search.kinds) {
        rules::index_of_kind(state.rules.kinds, kind);
    }
    if constexpr (std::is_same_v<Shape, ShotShape3>) {
        state.check_height("a shot with height");
        shot.shape3 = shape;
    } else {
        shot.shape = shape;
    }
    shot.search = search;
    return judge(state.read_only, std::move(shot), max_hits);
}

EntityId launch_as(State& state, Shot shot, std::string_view kind, const Figure& origin,
                   Tick input) {
    const std::optional<Flight>& flight =
        state.rules.kinds[rules::index_of_kind(state.rules.kinds, kind)].flight;
    if (!flight) {
        throw std::invalid_argument("kind \"" + std::string(kind) + "\" has no flight");
    }
    if (origin.angles.pitch != 0) {
        state.check_height("a projectile's pitch");
        require(std::isfinite(origin.angles.pitch) ? Status::ok : Status::bad_direction);
    }
    const EntityId entity = state.world.spawn(
        {kind,
         origin.position.xy(),
         origin.angles.heading,
         {.space = shot.space, .owner = shot.observer, .always_for = Audience::owner},
         origin.position.z});
    if (state.rules.has_height) {
        state.world.move3(entity, origin.position, origin.angles);
    }
    shot.search = {.kinds = flight->targets, .ignore = {entity}};
    shot.is_flight = true;
    state.projectiles[entity] = {std::move(shot), input, state.tick(), origin};
    return entity;
}

/// Gives the last stretch of the flight, if it ends in this tick.
std::optional<Shot> fly_on(State& state, EntityId entity, const Projectile& projectile) {
    const Flight& flight = *state.world.kind_of(entity).flight;
    const auto& [start, angles, posture] = projectile.origin;
    const Vec3 direction = Vec3::towards(angles.heading, angles.pitch);
    const float range = rules::range_of(flight, start, direction);
    const auto distance_at = [&](double age) {
        return std::min(static_cast<float>(age) * flight.speed * state.world.tick_seconds(), range);
    };
    const auto move_to = [&, &origin = projectile.origin](float distance) {
        const Vec3 far = origin.position + direction * distance;
        const Vec2 position = Box::around({}, max_coordinate).clamp(far.xy());
        if (state.rules.has_height) {
            state.world.move3(entity, {position, std::min(far.z, max_coordinate)}, origin.angles);
        } else {
            state.world.move(entity, {position, origin.angles.heading});
        }
    };
    constexpr double stretch = 1.0 / stretches_per_tick;
    const auto age_now = static_cast<double>(state.tick() - projectile.launched_at);
    for (int left = stretches_per_tick; left != 0; --left) {
        const double age = age_now - left * stretch;
        const float from = distance_at(age);
        const float to = distance_at(age + stretch);
        Shot shot = projectile.shot;
        shot.space = state.world.space_of(entity);
        const Ray3 ray{start + direction * from, direction, to - from, flight.radius};
        if (state.rules.has_height) {
            shot.shape3 = ray;
        } else {
            shot.shape = Ray{ray.origin.xy(), direction.xy(), ray.length, ray.radius};
        }
        shot.claimed += age + stretch / 2;
        shot.used =
            std::max(shot.used + age + stretch / 2, static_cast<Moment>(state.history.oldest()));
        shot = judge(state.read_only, std::move(shot), 1);
        if (!shot.hits.empty() || shot.wall) {
            move_to(from + (shot.hits.empty() ? shot.wall->distance : shot.hits[0].distance));
            return shot;
        }
        if (to == range) {
            move_to(to);
            return shot;
        }
    }
    move_to(distance_at(age_now));
    return std::nullopt;
}

}  // namespace

void State::fly(const std::function<void(EntityId, const Shot&)>& on_impact) {
    // The game may launch more meanwhile, but none is erased before the tick ends.
    for (const auto& [entity, projectile] : projectiles) {
        if (projectile.launched_at == tick() || !world.is_local(entity)) {
            continue;
        }
        if (const std::optional<Shot> shot = fly_on(*this, entity, projectile)) {
            on_impact(entity, *shot);
            if (world.exists(entity)) {
                world.despawn(entity);
            }
        }
    }
}

}  // namespace ambit::world

namespace ambit {

Shot World::judge(const Input& input, const ShotShape& shape, std::size_t max_hits) const {
    return judge(input, shape, Search(), max_hits);
}

Shot World::judge(const Input& input, const ShotShape& shape, const Search& search,
                  std::size_t max_hits) const {
    return world::judge_with(state_, world::shot_by(state_, input), shape, search, max_hits);
}

Shot World::judge_now(EntityId shooter, const ShotShape& shape, std::size_t max_hits) const {
    return judge_now(shooter, shape, Search(), max_hits);
}

Shot World::judge_now(EntityId shooter, const ShotShape& shape, std::size_t max_hits,
                      SpaceId space) const {
    return judge_now(shooter, shape, Search(), max_hits, space);
}

Shot World::judge_now(EntityId shooter, const ShotShape& shape, const Search& search,
                      std::size_t max_hits, std::optional<SpaceId> space) const {
    return world::judge_with(state_, world::shot_by(state_, shooter, space), shape, search,
                             max_hits);
}

Shot World::judge3(const Input& input, const ShotShape3& shape, const Search& search,
                   std::size_t max_hits) const {
    return world::judge_with(state_, world::shot_by(state_, input), shape, search, max_hits);
}

Shot World::judge_now3(EntityId shooter, const ShotShape3& shape, const Search& search,
                       std::size_t max_hits, std::optional<SpaceId> space) const {
    return world::judge_with(state_, world::shot_by(state_, shooter, space), shape, search,
                             max_hits);
}

EntityId World::launch(const Input& input, std::string_view kind, float heading, float pitch) {
    return world::launch_as(state_, world::shot_by(state_, input), kind,
                            {{input.pose.position, input.eye.z}, {heading, pitch}}, input.number);
}

EntityId World::launch(EntityId shooter, std::string_view kind, float heading, float pitch) {
    const Figure body = state_.entity_at(shooter).motion.figure();
    const Vec3 eye = state_.rules.has_height ? kind_of(shooter).eye_of(body) : body.position;
    return world::launch_as(state_, world::shot_by(state_, shooter, std::nullopt), kind,
                            {eye, {heading, pitch}}, 0);
}

std::uint64_t World::record(const Shot& shot, std::string_view weapon) {
    const std::uint64_t id = state_.take_ids(state_.next_shot);
    state_.news.shots.push_back({id, std::string(weapon), shot});
    return id;
}

}  // namespace ambit
