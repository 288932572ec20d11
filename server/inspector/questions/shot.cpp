#include "server/inspector/questions/shot.hpp"

#include "server/inspector/number_text.hpp"
#include "server/inspector/questions/log_search.hpp"
#include "server/inspector/questions/recorded_model.hpp"
#include "server/text/text.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace ambit::inspector {
namespace {

using journal::RunState;

/// The recording does not mark teleports, and a blend across one would put a body where it never
/// was. A body that goes further than this in a tick is left at the earlier place.
constexpr float longest_blend = 5;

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

Vec3 place_of(const RunState::Entity& entity) {
    return {entity.position, entity.z};
}

void place(JudgedBody& body, Vec3 position) {
    body.pose.position = position.xy();
    body.pose3.position = position;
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
            JudgedBody& body = bodies.emplace_back(JudgedBody{.entity = id});
            place(body, place_of(found->second));
            if (const auto& look = found->second.look) {
                body.hitboxes = look->hitboxes;
                body.hitboxes3 = look->hitboxes3;
            }
        }
    }
    if (in_past && replay.seek(tick + 1)) {
        const auto share = static_cast<float>(shot.used - static_cast<double>(tick));
        for (JudgedBody& body : bodies) {
            const Vec3 position = body.pose3.position;
            const auto later = entities.find(body.entity);
            if (later != entities.end() &&
                distance(position, place_of(later->second)) <= longest_blend) {
                place(body, lerp(position, place_of(later->second), share));
            }
        }
    }
    return bodies;
}

std::optional<BlockingWall> wall_that_stopped(const ShotRecord& shot, const journal::RunInfo& info,
                                              const RunState& state) {
    const Ray3* ray = shot.shape3 ? std::get_if<Ray3>(&*shot.shape3) : nullptr;
    if (ray == nullptr || shot.reason != "wall") {
        return {};
    }
    RecordedModel recorded(info);
    recorded.load_walls(state);
    return BlockingWall::along(*ray, recorded.walls, shot.space);
}

std::string stop_at_wall(const std::optional<BlockingWall>& wall) {
    return wall ? fmt::format(" It was stopped after {}, at a height of {}, by {}.",
                              metres(wall->hit.distance), metres(wall->hit.point.z),
                              wall->in_words())
                : "";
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
    if (nearest == answer.bodies.end() || !std::isfinite(nearest->miss.distance)) {
        return "";
    }
    const EntityId entity = nearest->body.entity;
    const auto& [gap, hitbox, passed] = nearest->miss;
    if (gap == 0) {
        return fmt::format(" Entity {} was in its path.", entity);
    }
    if (passed.empty() || hitbox.empty()) {
        return fmt::format(" It missed entity {} by {:.2f} m.", entity, gap);
    }
    return fmt::format(" {} {:.2f} m {} the {} of entity {}.",
                       answer.wall ? "Its line passes" : "It passed", gap, passed,
                       text::json_string(hitbox), entity);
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
        shot.reason.empty() ? "" : ", reason " + text::json_string(shot.reason),
        stop_at_wall(answer.wall) + outcome(answer), shot.used, answer.rewind_ms,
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
    answer.wall = wall_that_stopped(shot, recording.info(), replay.state());
    for (const JudgedBody& body : shot.bodies) {
        answer.bodies.push_back({body, true, miss_of(shot, body)});
    }
    const std::vector<EntityId> others = bystanders(shot, replay.state());
    for (const JudgedBody& body : bodies_at_used_moment(answer.recorded, others, replay)) {
        answer.bodies.push_back({body, false, miss_of(shot, body)});
    }
    std::ranges::sort(answer.bodies, {}, [](const ShotAnswer::Body& each) {
        return std::pair(each.miss.distance, each.body.entity);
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
