// What the page is told about a stretch of ticks, and about shots.

#include "server/inspector/page/page_json.hpp"
#include "server/inspector/page/page_replies.hpp"
#include "server/inspector/questions/shot.hpp"

namespace ambit::inspector::page {
namespace {

/// A timeline ends early at either of these, and the page asks again for the rest.
constexpr std::size_t max_ticks = 256;
constexpr std::size_t max_work = 300'000;

constexpr std::size_t max_phases = 32;
constexpr std::size_t max_events = 5000;
constexpr std::size_t max_bodies = 64;
constexpr std::size_t max_hitboxes = 64;

// Angles are not rounded: over a shot's range, a thousandth is the width of a near miss.
Json shape_json(const Ray& ray) {
    return {{"kind", "ray"},
            {"origin", point_json(ray.origin)},
            {"angle", angle_of(ray.direction)},
            {"length", rounded(ray.length)},
            {"radius", rounded(ray.radius)}};
}

Json shape_json(const Cone& cone) {
    return {{"kind", "cone"},
            {"origin", point_json(cone.apex)},
            {"angle", angle_of(cone.facing)},
            {"half_angle", cone.half_angle},
            {"radius", rounded(cone.radius)}};
}

Json shape_json(const Circle& circle) {
    return {{"kind", "circle"},
            {"origin", point_json(circle.centre)},
            {"radius", rounded(circle.radius)}};
}

/// How far along a ray its target was.
Json reach_json(const ShotRecord& shot) {
    const auto* ray = std::get_if<Ray>(&shot.shape);
    for (const JudgedBody& body : shot.bodies) {
        if (ray != nullptr && body.entity == shot.target) {
            const float ahead = dot(body.pose.position - ray->origin, normalised(ray->direction));
            return rounded(std::max(ahead, 0.0F));
        }
    }
    return nullptr;
}

Json body_json(const ShotAnswer::Body& rewound) {
    const JudgedBody& body = rewound.body;
    Json::array_t hitboxes;
    for (const Hitbox& hitbox : first_of(body.hitboxes, max_hitboxes)) {
        hitboxes.push_back({{"centre", point_json(hitbox.centre)},
                            {"half_size", point_json(hitbox.half_size)},
                            {"radius", rounded(hitbox.radius)},
                            {"angle", rounded(hitbox.angle)}});
    }
    return {{"entity", id_json(body.entity)},
            {"position", point_json(body.pose.position)},
            {"heading", rounded(body.pose.heading)},
            {"hitboxes", std::move(hitboxes)},
            {"hit", body.hit},
            {"judged", rewound.judged},
            {"miss", rounded(rewound.miss)}};
}

Json sample_json(const journal::Replay& replay, std::optional<ObserverId> selected) {
    const journal::RunState& state = replay.state();
    Json::array_t phases;
    for (const auto& [name, ms] : first_of(replay.frame().phases, max_phases)) {
        phases.push_back(Json::array({clipped(name), rounded(ms)}));
    }
    std::size_t total = 0;
    std::size_t largest = 0;
    for (const auto& [id, observer] : state.observers) {
        total += observer.set.size();
        largest = std::max(largest, observer.set.size());
    }
    const std::size_t observers = std::max<std::size_t>(state.observers.size(), 1);
    const auto* own = find_in(state.observers, selected);
    return {{"tick", state.tick},
            {"phases", std::move(phases)},
            {"mean_set", rounded(static_cast<double>(total) / static_cast<double>(observers))},
            {"largest_set", largest},
            {"own_set", own ? Json(own->set.size()) : Json()},
            {"bytes", replay.frame().bytes_sent},
            {"clients", state.clients.size()}};
}

Json change_json(Tick tick, const Change& change) {
    return {{"tick", tick},
            {"observer", id_json(change.observer)},
            {"entity", id_json(change.entity)},
            {"entered", change.entered},
            {"reason", name_of(change.reason)},
            {"distance", rounded(change.distance)}};
}

/// The changes to the selection's set, or to those that it is in if it has none, and its shots.
struct Events {
    Party selected;
    Json::array_t changes;
    Json::array_t shots;
    std::size_t left_out = 0;

    void take(const journal::Frame& frame) {
        const auto& [entity, observer] = selected;
        for (const Change& change : frame.changes) {
            const bool ours = observer ? change.observer == observer : change.entity == entity;
            if (ours && has_room()) {
                changes.push_back(change_json(frame.tick, change));
            }
        }
        for (const ShotRecord& shot : frame.shots) {
            if (entity && (shot.shooter == entity || shot.target == entity) && has_room()) {
                shots.push_back(shot_json(frame.tick, shot));
            }
        }
    }

    bool has_room() {
        const bool room = changes.size() + shots.size() < max_events;
        left_out += room ? 0 : 1;
        return room;
    }
};

}  // namespace

Json shot_json(Tick tick, const ShotRecord& shot, std::optional<float> distance_to_wall) {
    return {{"id", id_json(shot.id)},
            {"tick", tick},
            {"shooter", id_json(shot.shooter)},
            {"target", id_json(shot.target)},
            {"space", shot.space},
            {"weapon", clipped(shot.weapon)},
            {"verdict", clipped(shot.verdict)},
            {"shape", std::visit([](const auto& shape) { return shape_json(shape); }, shot.shape)},
            {"reach", distance_to_wall ? Json(rounded(*distance_to_wall)) : reach_json(shot)}};
}

std::string shot_reply(PageCursor& cursor, const PageQuery& query) {
    const std::uint64_t id = query.number("id");
    const std::optional<ShotAnswer> answer = ask_shot(cursor.recording(), id);
    if (!answer) {
        throw PageError(404, "the recording has no shot " + std::to_string(id));
    }
    Json::array_t bodies;
    for (const ShotAnswer::Body& body : first_of(answer->bodies, max_bodies)) {
        bodies.push_back(body_json(body));
    }
    const auto& [tick, time, shot] = answer->recorded;
    cursor.go_to(tick);
    Json reply = shot_json(tick, shot, cursor.distance_to_wall(shot));
    reply.update({{"sentence", answer->sentence},
                  {"used", shot.used},
                  {"rewind_ms", rounded(answer->rewind_ms)},
                  {"clamped_ms", rounded(answer->clamped_ms)},
                  {"bodies", std::move(bodies)},
                  {"body_count", answer->bodies.size()}});
    return dump(reply);
}

std::string timeline_reply(const journal::Recording& recording, journal::Replay& replay,
                           const PageQuery& query) {
    const Tick from = query.number("from");
    Tick through = std::min(query.number("to"), recording.last_tick());
    Events events{.selected = {query.optional_number("entity"), query.optional_number("observer")}};
    Json::array_t samples;
    if (from <= through) {
        seek_onward(recording, replay, from);
        std::size_t work = 0;
        while (replay.state().tick <= through) {
            const journal::RunState& state = replay.state();
            samples.push_back(sample_json(replay, events.selected.observer));
            events.take(replay.frame());
            work += state.entities.size() + state.observers.size() + replay.frame().changes.size();
            if (state.tick == through || samples.size() == max_ticks || work >= max_work) {
                through = state.tick;
                break;
            }
            if (!replay.next()) {
                break;
            }
        }
    }
    return dump({{"through", through},
                 {"samples", std::move(samples)},
                 {"changes", std::move(events.changes)},
                 {"shots", std::move(events.shots)},
                 {"left_out", events.left_out}});
}

}  // namespace ambit::inspector::page
