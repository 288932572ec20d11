#include "server/inspector/questions/shot.hpp"

#include "server/inspector/questions/log_search.hpp"
#include "server/spatial/shapes.hpp"
#include "server/text/text.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace ambit::inspector {
namespace {

using journal::RunState;
using spatial::RoundedBox;
using spatial::unturned;

/// The recording does not mark teleports, and a blend across one would put a body where it never
/// was. A body that goes further than this in a tick is left at the earlier place.
constexpr float longest_blend = 5;

/// A shot's shape in a hitbox's own frame.
struct Local {
    Vec2 origin;
    Vec2 turn;

    [[nodiscard]] Vec2 point(Vec2 world) const { return unturned(world - origin, turn); }
    [[nodiscard]] Vec2 direction(Vec2 world) const { return unturned(normalised(world), turn); }

    [[nodiscard]] bool touches(const Ray& ray, RoundedBox box) const {
        box.radius += ray.radius;
        return box.cast(point(ray.origin), direction(ray.direction), ray.length).has_value();
    }
    [[nodiscard]] bool touches(const Cone& cone, const RoundedBox& box) const {
        Vec2 towards;
        const Cone local{point(cone.apex), direction(cone.facing), cone.half_angle, cone.radius};
        return box.nearest_in(local, towards).has_value();
    }
    [[nodiscard]] bool touches(const Circle& circle, const RoundedBox& box) const {
        return box.nearest_to(point(circle.centre)).distance <= circle.radius;
    }
};

/// By how much the hitbox would have to grow to be hit, found with the tests that judge shots.
float miss_of(const ShotRecord& shot, const Pose& pose, const Hitbox& hitbox) {
    const Local local{pose.position + spatial::turned(hitbox.centre, direction_of(pose.heading)),
                      direction_of(pose.heading + hitbox.angle)};
    const auto touches = [&](float growth) {
        const RoundedBox box{{-hitbox.half_size, hitbox.half_size}, hitbox.radius + growth};
        return std::visit([&](const auto& shape) { return local.touches(shape, box); }, shot.shape);
    };
    if (touches(0)) {
        return 0;
    }
    float too_little = 0;
    float enough = 1;
    while (!touches(enough)) {
        if (enough > max_coordinate) {
            return std::numeric_limits<float>::infinity();
        }
        enough *= 2;
    }
    for (int step = 0; step < 20; ++step) {
        const float middle = (too_little + enough) / 2;
        (touches(middle) ? enough : too_little) = middle;
    }
    return enough;
}

ShotAnswer::Body measure(const ShotRecord& shot, JudgedBody body, bool judged) {
    ShotAnswer::Body measured{std::move(body), judged, std::numeric_limits<float>::infinity()};
    // A refused shot may have any shape at all.
    if (std::visit([](const auto& shape) { return spatial::check(shape); }, shot.shape) !=
        Status::ok) {
        return measured;
    }
    if (measured.body.hitboxes.empty()) {
        measured.miss = miss_of(shot, measured.body.pose, {});
    }
    for (const Hitbox& hitbox : measured.body.hitboxes) {
        if (const float miss = miss_of(shot, measured.body.pose, hitbox); miss < measured.miss) {
            measured.miss = miss;
            measured.nearest_hitbox = hitbox.name;
        }
    }
    return measured;
}

/// Those whom the shooter could see or, for a shot with no observer, all in its space.
std::vector<EntityId> bystanders(const ShotRecord& shot, const RunState& state) {
    const auto observer =
        shot.observer ? state.observers.find(*shot.observer) : state.observers.end();
    std::vector<EntityId> ids =
        observer != state.observers.end() ? observer->second.set : sorted_ids(state.entities);
    std::erase_if(ids, [&](EntityId id) {
        return id == shot.shooter ||
               std::ranges::find(shot.bodies, id, &JudgedBody::entity) != shot.bodies.end();
    });
    return ids;
}

std::vector<JudgedBody> bodies_at_used_moment(const journal::RecordedShot& recorded,
                                              std::span<const EntityId> ids,
                                              journal::Replay& replay) {
    const ShotRecord& shot = recorded.shot;
    const bool in_past = shot.used >= 0 && shot.used < static_cast<double>(recorded.tick);
    const Tick tick = in_past ? static_cast<Tick>(shot.used) : recorded.tick;
    std::vector<JudgedBody> bodies;
    if (!replay.seek(tick)) {
        return bodies;
    }
    const auto& entities = replay.state().entities;
    for (const EntityId id : ids) {
        const auto found = entities.find(id);
        if (found != entities.end() && found->second.rules.space == shot.space) {
            const auto& look = found->second.look;
            bodies.push_back(
                {id, {found->second.position}, look ? look->hitboxes : std::vector<Hitbox>()});
        }
    }
    if (in_past && replay.seek(tick + 1)) {
        const auto share = static_cast<float>(shot.used - static_cast<double>(tick));
        for (JudgedBody& body : bodies) {
            Vec2& position = body.pose.position;
            const auto later = entities.find(body.entity);
            if (later != entities.end() &&
                distance(position, later->second.position) <= longest_blend) {
                position = lerp(position, later->second.position, share);
            }
        }
    }
    return bodies;
}

std::string outcome(const ShotAnswer& answer) {
    const ShotRecord& shot = answer.recorded.shot;
    if (shot.target) {
        return fmt::format(" Its target was entity {}{}.", *shot.target,
                           shot.hitbox.empty() ? "" : ", in the " + text::json_string(shot.hitbox));
    }
    // The server's own poses are exact, so they speak first.
    const auto judged = std::ranges::find_if(answer.bodies, &ShotAnswer::Body::judged);
    const auto nearest = judged != answer.bodies.end() ? judged : answer.bodies.begin();
    if (nearest == answer.bodies.end() || !std::isfinite(nearest->miss)) {
        return "";
    }
    return nearest->miss > 0 ? fmt::format(" It missed entity {} by {:.2f} m.",
                                           nearest->body.entity, nearest->miss)
                             : fmt::format(" Entity {} was in its path.", nearest->body.entity);
}

void conclude(ShotAnswer& answer, double tick_rate) {
    const auto& [tick, time, shot] = answer.recorded;
    answer.rewind_ms = (static_cast<double>(tick) - shot.used) / tick_rate * 1000;
    answer.clamped_ms = (shot.used - shot.claimed) / tick_rate * 1000;
    answer.sentence = fmt::format(
        "Shot {} ({}) by entity {} at tick {}: {}{}.{} It was judged at moment {:.2f}, {:.0f} ms "
        "back, {}.",
        shot.id, text::json_string(shot.weapon), shot.shooter, tick,
        text::json_string(shot.verdict),
        shot.reason.empty() ? "" : ", reason " + text::json_string(shot.reason), outcome(answer),
        shot.used, answer.rewind_ms,
        shot.used == shot.claimed ? "as claimed"
                                  : fmt::format("and not at {:.2f} as claimed", shot.claimed));
}

}  // namespace

std::optional<ShotAnswer> ask_shot(const journal::Recording& recording, std::uint64_t id) {
    std::optional<journal::RecordedShot> recorded = recording.find_shot(id);
    journal::Replay replay(recording);
    if (!recorded || !replay.seek(recorded->tick)) {
        return {};
    }
    ShotAnswer answer{.recorded = std::move(*recorded), .from_recording = true};
    const ShotRecord& shot = answer.recorded.shot;
    if (shot.observer) {
        answer.client_id = replay.state().client_id_of(*shot.observer);
        answer.link = replay.state().link_of(*shot.observer);
    }
    for (const JudgedBody& body : shot.bodies) {
        answer.bodies.push_back(measure(shot, body, true));
    }
    const std::vector<EntityId> others = bystanders(shot, replay.state());
    for (JudgedBody& body : bodies_at_used_moment(answer.recorded, others, replay)) {
        answer.bodies.push_back(measure(shot, std::move(body), false));
    }
    std::ranges::sort(answer.bodies, {}, [](const ShotAnswer::Body& each) {
        return std::pair(each.miss, each.body.entity);
    });
    conclude(answer, recording.info().tick_rate);
    return answer;
}

ShotAnswer ask_shot(const std::filesystem::path& run, std::uint64_t id, const Progress& progress) {
    if (std::optional<ShotAnswer> answer = ask_shot(journal::Recording(run), id)) {
        return std::move(*answer);
    }
    std::optional<ShotAnswer> answer;
    double tick_rate = 0;
    journal::LogReader reader(run);
    read_log(reader, progress, [&](const journal::LogEvent& event) {
        if (event.kind == journal::EventKind::start) {
            tick_rate = event.details.tick_rate;
        } else if (event.kind == journal::EventKind::shot && event.details.shot.id == id) {
            answer = {.recorded = {.tick = event.tick, .shot = event.details.shot}};
        }
        return !answer;
    });
    if (!answer) {
        throw std::invalid_argument(
            fmt::format("the run has no shot {}: its log's `shot` lines give the ids", id));
    }
    conclude(*answer, tick_rate);
    return *answer;
}

}  // namespace ambit::inspector
