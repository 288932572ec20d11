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
constexpr double longest_flight_s = 60;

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
    std::optional<Ray3> ray;
    if (const Ray3* own = shot.shape3 ? std::get_if<Ray3>(&*shot.shape3) : nullptr) {
        ray = *own;
    } else if (const Ray* flat = shot.shape3 ? nullptr : std::get_if<Ray>(&shot.shape)) {
        ray = Ray3{{flat->origin, 0}, {flat->direction, 0}, flat->length, flat->radius};
    }
    if (!ray || shot.reason != "wall") {
        return {};
    }
    RecordedModel recorded(info);
    recorded.load_walls(state);
    return BlockingWall::along(*ray, recorded.walls, shot.space);
}

std::optional<journal::RecordedShot> impact_of(const journal::RecordedShot& launch,
                                               const journal::Recording& recording) {
    std::optional<journal::RecordedShot> impact;
    const Tick last = launch.tick + ticks_in(recording, longest_flight_s);
    recording.for_events(launch.tick, last, [&](const journal::Frame& frame) {
        const auto found = std::ranges::find(frame.shots, launch.shot.id, &ShotRecord::launched_by);
        if (found != frame.shots.end()) {
            impact = {frame.tick, frame.time, *found};
        }
        return !impact;
    });
    return impact;
}

std::string name_in(const ShotAnswer& answer, EntityId entity) {
    const auto body = std::ranges::find(
        answer.bodies, entity, [](const ShotAnswer::Body& each) { return each.body.entity; });
    return (body != answer.bodies.end() ? body->identity : Identity{entity}).in_words();
}

std::string stop_at_wall(const ShotAnswer& answer) {
    const std::optional<BlockingWall>& wall = answer.wall;
    if (!wall) {
        return answer.recorded.shot.reason == "wall" ? " A wall stopped it." : "";
    }
    if (!answer.recorded.shot.shape3) {
        return fmt::format(" A wall stopped it after {} (wall {}).", metres(wall->hit.distance),
                           wall->hit.wall);
    }
    return fmt::format(" A wall stopped it after {}, at a height of {}: {}.",
                       metres(wall->hit.distance), metres(wall->hit.point.z), wall->in_words());
}

std::string flight(const ShotAnswer& answer) {
    if (!answer.impact) {
        return fmt::format(
            " It launched a projectile, whose impact is a later shot: `tail --entity {}` lists "
            "them.",
            answer.recorded.shot.shooter);
    }
    const auto& [tick, time, impact] = *answer.impact;
    return fmt::format(
        " It launched a projectile, which ended at {} in a {} ({}): see `shot --id {}`.",
        tick_in_words(tick, time), text::json_string(impact.weapon),
        text::json_string(impact.verdict), impact.id);
}

std::string on_target(const ShotAnswer& answer) {
    const ShotRecord& shot = answer.recorded.shot;
    const std::string target = name_in(answer, *shot.target);
    if (shot.reason == "already_dead") {
        return fmt::format(" It was stopped by {}, which had died since the moment judged.",
                           target);
    }
    return fmt::format(" It {} {}{}{}.", shot.verdict == "hit" ? "hit" : "met", target,
                       shot.hitbox.empty() ? "" : ", in the " + text::json_string(shot.hitbox),
                       shot.reason == "teammate" ? ", but that is a teammate" : "");
}

/// How far past the wall that stopped the shot a body is, along the shot; 0 if it is before it.
float beyond_wall(const ShotAnswer& answer, const JudgedBody& body) {
    const Ray* const ray = std::get_if<Ray>(&answer.recorded.shot.shape);
    if (!answer.wall || ray == nullptr) {
        return 0;
    }
    const Vec2 from_wall = body.pose.position - answer.wall->hit.point.xy();
    return std::max(0.0F, dot(from_wall, normalised(ray->direction)));
}

std::string outcome(const ShotAnswer& answer) {
    const ShotRecord& shot = answer.recorded.shot;
    if (shot.verdict == "launched") {
        return flight(answer);
    }
    if (shot.target) {
        return on_target(answer);
    }
    // The server's own poses are exact, so they speak first.
    const auto judged = std::ranges::find_if(answer.bodies, &ShotAnswer::Body::judged);
    const auto nearest = judged != answer.bodies.end() ? judged : answer.bodies.begin();
    if (shot.verdict == "refused" || nearest == answer.bodies.end() ||
        !std::isfinite(nearest->miss.distance)) {
        return "";
    }
    const std::string entity = nearest->identity.in_words();
    const auto& [gap, hitbox, passed] = nearest->miss;
    if (const float short_by = beyond_wall(answer, nearest->body); short_by > 0) {
        return fmt::format(" It ended {} short of {}, which was nearest to its line.",
                           metres(short_by), entity);
    }
    if (answer.wall && gap >= answer.wall->hit.distance) {
        return "";
    }
    if (gap == 0) {
        return fmt::format(" It had {} in its path.", entity);
    }
    if (passed.empty() || hitbox.empty()) {
        return fmt::format(" It missed {} by {:.2f} m.", entity, gap);
    }
    return fmt::format(" It passed {:.2f} m {} the {} of {}.", gap, passed,
                       text::json_string(hitbox), entity);
}

std::string judging_node(const ShotAnswer& answer) {
    if (!answer.node) {
        return "";
    }
    const std::optional<ClusterRecord::Node>& owner = answer.target_node;
    return fmt::format(" It was judged on {}{}.", node_in_words(*answer.node),
                       !owner ? ""
                       : owner->number == answer.node->number
                           ? ", which owned the target"
                           : ", against a ghost: " + node_in_words(*owner) + " owned the target");
}

void conclude(ShotAnswer& answer, double tick_rate) {
    const auto& [tick, time, shot] = answer.recorded;
    answer.rewind_ms = (static_cast<double>(tick) - shot.used) / tick_rate * 1000;
    answer.clamped_ms = (shot.used - shot.claimed) / tick_rate * 1000;
    const std::string origin =
        shot.launched_by ? fmt::format(" It was launched by shot {}.", *shot.launched_by) : "";
    answer.sentence = fmt::format(
        "Shot {} ({}) by {} at {}: {}{}.{} It was judged at moment {:.2f}, {:.0f} ms "
        "back, {}.",
        shot.id, text::json_string(shot.weapon), answer.shooter.in_words(),
        tick_in_words(tick, answer.time), text::json_string(shot.verdict),
        shot.reason.empty() ? "" : ", reason " + text::json_string(shot.reason),
        origin + stop_at_wall(answer) + outcome(answer), shot.used, answer.rewind_ms,
        shot.used == shot.claimed ? "as claimed"
                                  : fmt::format("and not at {:.2f} as claimed", shot.claimed));
    answer.sentence += judging_node(answer);
}

/// `replay` stands at the shot's tick.
void add_bodies(const journal::Recording& recording, journal::Replay& replay, ShotAnswer& answer) {
    const ShotRecord& shot = answer.recorded.shot;
    for (const JudgedBody& body : shot.bodies) {
        answer.bodies.push_back({body, true, inspector::miss_of(shot, body)});
    }
    const std::vector<EntityId> others = bystanders(shot, replay.state());
    for (const JudgedBody& body : bodies_at_used_moment(answer.recorded, others, replay)) {
        answer.bodies.push_back({body, false, inspector::miss_of(shot, body)});
    }
    std::ranges::sort(answer.bodies, {}, [&](const ShotAnswer::Body& each) {
        return std::tuple(each.body.entity != shot.target, each.miss.distance, each.body.entity);
    });
    // The tick before has the values that the shot met, and any body that it destroyed.
    const Tick tick = answer.recorded.tick;
    for (const Tick at : {tick - std::min<Tick>(tick, 1), tick}) {
        for (ShotAnswer::Body& each :
             replay.seek(at) ? std::span(answer.bodies) : std::span<ShotAnswer::Body>()) {
            if (each.identity.kind.empty()) {
                each.identity = identify(replay.state(), each.body.entity);
            }
        }
        if (shot.target && !answer.target_node && replay.seek(at)) {
            answer.target_node = identify(replay.state(), *shot.target).owner;
        }
    }
    answer.is_thinned =
        std::ranges::any_of(recording.blocks(), [&](const journal::BlockInfo& block) {
            return block.is_thinned && block.first_tick <= tick && tick <= block.last_tick;
        });
}

}  // namespace

std::optional<ShotAnswer> ask_shot(const journal::Recording& recording, std::uint64_t id,
                                   std::span<const journal::Recording* const> others) {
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
    answer.time = answer.recorded.time;
    answer.node = own_node(replay.state());
    answer.shooter = identify(replay.state(), shot.shooter);
    answer.wall = wall_that_stopped(shot, recording.info(), replay.state());
    if (shot.verdict == "launched") {
        answer.impact = impact_of(answer.recorded, recording);
        for (std::size_t at = 0; !answer.impact && at < others.size(); ++at) {
            answer.impact = impact_of(answer.recorded, *others[at]);
        }
    }
    answer.events = events_up_to(recording, answer.recorded.tick + ticks_in(recording, 1),
                                 shot.observer, {shot.shooter, shot.target.value_or(shot.shooter)});
    add_bodies(recording, replay, answer);
    conclude(answer, recording.info().tick_rate);
    return answer;
}

std::optional<ShotAnswer> ask_logged_shot(const std::filesystem::path& run, std::uint64_t id,
                                          const Progress& progress) {
    std::optional<ShotAnswer> answer;
    double tick_rate = 0;
    std::optional<ClusterRecord::Node> node;
    journal::LogReader reader(run);
    LogClock clock;
    read_log(reader, progress, [&](const journal::LogEvent& event) {
        clock.see(event);
        if (event.kind == journal::EventKind::start) {
            tick_rate = event.details.tick_rate;
        } else if (event.kind == journal::EventKind::cluster) {
            node = node_in(event.details.cluster, event.details.cluster.node);
        } else if (event.kind == journal::EventKind::shot && event.details.shot.id == id) {
            answer = {.recorded = {.tick = event.tick, .shot = event.details.shot},
                      .time = clock.time_at(event.tick),
                      .shooter = {event.details.shot.shooter},
                      .node = node};
        }
        return !answer;
    });
    if (answer) {
        conclude(*answer, tick_rate);
    }
    return answer;
}

ShotAnswer ask_shot(const std::filesystem::path& run, std::uint64_t id, const Progress& progress) {
    if (std::optional<ShotAnswer> answer = ask_shot(journal::Recording(run), id)) {
        return std::move(*answer);
    }
    std::optional<ShotAnswer> answer = ask_logged_shot(run, id, progress);
    if (!answer) {
        throw std::invalid_argument(
            fmt::format("the run has no shot {}: its log's `shot` lines give the ids", id));
    }
    return std::move(*answer);
}

}  // namespace ambit::inspector
