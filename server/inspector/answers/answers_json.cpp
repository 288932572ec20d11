#include "server/inspector/answers/answers.hpp"

#include "server/inspector/answers/json_parts.hpp"
#include "server/inspector/measure_names.hpp"
#include "server/inspector/questions/set.hpp"
#include "server/inspector/questions/shot.hpp"
#include "server/inspector/questions/stats.hpp"
#include "server/inspector/questions/why.hpp"
#include "server/inspector/unseen/unseen.hpp"
#include "server/inspector/verify/verify.hpp"
#include "server/text/utc.hpp"

#include <nlohmann/json.hpp>

namespace ambit::inspector {
namespace {

using namespace json_parts;

Json identity_json(const Identity& identity) {
    // An ordered object is searched from its start for each key that is added.
    std::map<std::string, Json> values;
    for (const auto& [name, value] : identity.values) {
        values[name] = recorded_value_json(value);
    }
    Json json = {{"entity", identity.entity},
                 {"kind", or_null(identity.kind)},
                 {"name", or_null(identity.name)},
                 {"client_id", or_null(identity.client_id)},
                 {"heading", identity.heading ? number(*identity.heading) : Json()},
                 {"values", Json::object_t(values.begin(), values.end())}};
    if (identity.owner) {
        json.update({{"owner", node_json(*identity.owner)}, {"ghost", identity.is_ghost}});
    }
    return json;
}

Json events_json(const NearbyEvents& events) {
    Json list = Json::array();
    for (const auto& [tick, time, event] : events.latest) {
        list.push_back({{"tick", tick},
                        {"time", time_json(time)},
                        {"name", event.name},
                        {"text", event.text},
                        {"entity", or_null(event.entity)},
                        {"observer", or_null(event.observer)}});
    }
    return {{"count", events.count}, {"latest", list}};
}

double tenths(double seconds) {
    return std::round(seconds * 10) / 10;
}

Json link_json(const std::optional<LinkRecord>& link) {
    if (!link) {
        return {};
    }
    return {{"rtt_ms", number(link->rtt_ms)},
            {"loss", number(link->loss)},
            {"bytes_per_second", link->bytes_per_second},
            {"starved", link->starved}};
}

template <typename AnyRay>
    requires requires { AnyRay::origin; }
Json shape_json(const AnyRay& ray) {
    return {{"kind", "ray"},
            {"origin", point(ray.origin)},
            {"direction", point(ray.direction)},
            {"length", number(ray.length)},
            {"radius", number(ray.radius)}};
}

template <typename AnyCone>
    requires requires { AnyCone::apex; }
Json shape_json(const AnyCone& cone) {
    return {{"kind", "cone"},
            {"apex", point(cone.apex)},
            {"facing", point(cone.facing)},
            {"half_angle", number(cone.half_angle)},
            {"radius", number(cone.radius)}};
}

Json shape_json(const Circle& circle) {
    return {
        {"kind", "circle"}, {"centre", point(circle.centre)}, {"radius", number(circle.radius)}};
}

Json shape_json(const Sphere& sphere) {
    return {
        {"kind", "sphere"}, {"centre", point(sphere.centre)}, {"radius", number(sphere.radius)}};
}

Json wall_json(const BlockingWall& wall) {
    return {{"id", wall.hit.wall},
            {"base", number(wall.base)},
            {"top", number(wall.top)},
            {"point", point(wall.hit.point)},
            {"distance", number(wall.hit.distance)}};
}

Json heights_json(const Why::Heights& heights) {
    const bool is_cylinder = heights.measure == ViewMeasure::cylinder;
    return {{"entity", number(heights.entity)},
            {"viewpoint", number(heights.viewpoint)},
            {"measure", measure_name(heights.measure)},
            {"half_height", is_cylinder ? number(heights.half_height) : Json()}};
}

Json body_json(const ShotAnswer::Body& each, bool has_height) {
    const auto& [body, judged, miss, identity] = each;
    Json json = {{"entity", body.entity},
                 {"position", point(body.pose.position)},
                 {"heading", judged ? number(body.pose.heading) : Json()},
                 {"judged", judged},
                 {"hit", body.hit},
                 {"miss", number(std::round(miss.distance * 1000) / 1000)},
                 {"hitbox", or_null(miss.hitbox)},
                 {"identity", identity_json(identity)}};
    if (has_height) {
        const auto [x, y, z, w] = body.pose3.rotation;
        json["z"] = number(body.pose3.position.z);
        json["rotation"] = judged ? Json{number(x), number(y), number(z), number(w)} : Json();
        json["passed"] = or_null(miss.passed);
    }
    return json;
}

Json last_change_json(const journal::PairHistory& history) {
    if (!history.change) {
        return {};
    }
    return {{"tick", history.tick},
            {"time", text::format_utc(history.time, true)},
            {"event", history.change->entered ? "enter" : "leave"},
            {"reason", name_of(history.change->reason)},
            {"distance", number(history.change->distance)}};
}

void add_other_nodes(const Why::OtherNodes& others, Json& json) {
    if (others.arrival) {
        json["arrival"] = {{"tick", others.arrival->tick},
                           {"from", node_json(others.arrival->from)},
                           {"restored", others.arrival->is_restored}};
    }
    if (others.earlier) {
        json["earlier_change"] = last_change_json(others.earlier->history);
        json["earlier_change"]["node"] = node_json(others.earlier->node);
    }
}

void add_stays_and_deaths(const Unseen& unseen, Json& json) {
    for (const auto& [node, first, last] : unseen.stays) {
        json["stays"].push_back(
            {{"node", node_json(node)}, {"first_tick", first}, {"last_tick", last}});
    }
    for (const auto& [node, restored_on, first, last, seconds] : unseen.deaths) {
        json["deaths"].push_back({{"node", node_json(node)},
                                  {"restored_on", node_json(restored_on)},
                                  {"first_tick", first},
                                  {"last_tick", last},
                                  {"seconds", tenths(seconds)}});
    }
}

Json across_json(const Verification::Across& across) {
    Json nodes = Json::array();
    for (const auto& [node, run, passed] : across.nodes) {
        nodes.push_back({{"node", node_json(node)}, {"run", run.string()}, {"ok", passed}});
    }
    return {{"ticks", across.ticks}, {"ghost_moves", across.ghost_moves}, {"nodes", nodes}};
}

}  // namespace

std::string to_json(const SetAnswer& answer) {
    Json json = {{"tick", answer.tick},
                 {"observer", answer.observer},
                 {"client_id", or_null(answer.client_id)},
                 {"entities", answer.entities},
                 {"undelivered", answer.from_recording ? Json(answer.undelivered) : Json()},
                 {"source", source(answer.from_recording)},
                 {"time", time_json(answer.time)}};
    if (answer.from_recording) {
        json["members"] = Json::array();
        for (const Identity& member : answer.members) {
            json["members"].push_back(identity_json(member));
        }
        json["events"] = events_json(answer.events);
        json["sampled_tick"] = answer.sampled_tick;
    }
    put_node(json, "node", answer.node);
    for (const float z : answer.heights) {
        json["heights"].push_back(number(z));
    }
    return dump(json);
}

std::string to_json(const Why& why) {
    const Json holdup = why.undelivered == Holdup::budget ? "budget" : "unacknowledged";
    Json json = {
        {"tick", why.tick},
        {"time", text::format_utc(why.time, true)},
        {"observer", why.observer},
        {"client_id", or_null(why.client_id)},
        {"entity", why.entity},
        {"visible", why.visible},
        {"reason", why.reason},
        {"distance", number(why.distance)},
        {"radius", number(why.radius)},
        {"enter_radius", number(why.radii.enter)},
        {"leave_radius", number(why.radii.leave)},
        {"last_change", last_change_json(why.history)},
        {"unchanged_since", why.history.change ? why.history.tick : why.history.known_since},
        {"undelivered", why.undelivered ? holdup : Json()},
        {"link", link_json(why.link)},
        {"sentence", why.sentence},
        {"lingering", why.lingering},
        {"outage", why.outage ? Json(outage_name(*why.outage)) : Json()},
        {"sampled_tick", why.sampled_tick},
        {"identity", identity_json(why.subject)},
        {"events", events_json(why.events)}};
    put_node(json, "node", why.node);
    add_other_nodes(why.others, json);
    if (why.heights) {
        json["heights"] = heights_json(*why.heights);
    }
    if (why.wall) {
        json["wall"] = wall_json(*why.wall);
    }
    return dump(json);
}

std::string to_json(const ShotAnswer& answer) {
    const auto& [tick, time, shot] = answer.recorded;
    Json bodies = Json::array();
    for (const ShotAnswer::Body& body : answer.bodies) {
        bodies.push_back(body_json(body, shot.shape3.has_value()));
    }
    const auto json_of = [](const auto& shape) { return shape_json(shape); };
    const bool recorded = answer.from_recording;
    Json json = {{"id", shot.id},
                 {"tick", tick},
                 {"time", time_json(answer.time)},
                 {"shooter", shot.shooter},
                 {"observer", or_null(shot.observer)},
                 {"client_id", or_null(answer.client_id)},
                 {"weapon", shot.weapon},
                 {"claimed", shot.claimed},
                 {"used", shot.used},
                 {"rewind_ms", answer.rewind_ms},
                 {"clamped_ms", answer.clamped_ms},
                 {"verdict", shot.verdict},
                 {"reason", shot.reason},
                 {"target", or_null(shot.target)},
                 {"hitbox", or_null(shot.hitbox)},
                 {"shape", recorded ? std::visit(json_of, shot.shape) : Json()},
                 {"bodies", bodies},
                 {"link", link_json(answer.link)},
                 {"source", source(recorded)},
                 {"sentence", answer.sentence},
                 {"shooter_identity", identity_json(answer.shooter)},
                 {"launched_by", or_null(shot.launched_by)},
                 {"impact", answer.impact ? Json(answer.impact->shot.id) : Json()},
                 {"events", events_json(answer.events)},
                 {"thinned", answer.is_thinned}};
    put_node(json, "node", answer.node);
    put_node(json, "target_node", answer.target_node);
    if (shot.shape3) {
        json["shape3"] = std::visit(json_of, *shot.shape3);
    }
    if (shot.shape3 || answer.wall) {
        json["wall"] = answer.wall ? wall_json(*answer.wall) : Json();
    }
    return dump(json);
}

std::string to_json(const Unseen& unseen, std::size_t most) {
    Json cases = Json::array();
    for (const Unseen::Case& each :
         std::span(unseen.cases).first(std::min(unseen.cases.size(), most))) {
        Json json = identity_json(each.identity);
        json.erase("heading");
        json.update({{"cause", each.cause},
                     {"because", each.because()},
                     {"seconds", std::round(each.seconds * 100) / 100},
                     {"spells", each.spells},
                     {"first_tick", each.first_tick},
                     {"first_time", time_json(each.first_time)},
                     {"last_tick", each.last_tick},
                     {"last_time", time_json(each.last_time)},
                     {"nearest", number(each.nearest)},
                     {"nearest_tick", each.nearest_tick},
                     {"nearest_time", time_json(each.nearest_time)},
                     {"hits", each.hits}});
        cases.push_back(std::move(json));
    }
    Json json = {{"observer", unseen.observer},
                 {"client_id", or_null(unseen.client_id)},
                 {"name", or_null(unseen.name)},
                 {"first_tick", unseen.first_tick},
                 {"first_time", time_json(unseen.first_time)},
                 {"last_tick", unseen.last_tick},
                 {"last_time", time_json(unseen.last_time)},
                 {"seconds", tenths(unseen.seconds)},
                 {"thinned_seconds", tenths(unseen.thinned_seconds)},
                 {"outage_seconds", tenths(unseen.outage_seconds)},
                 {"unrecorded_seconds", tenths(unseen.unrecorded_seconds)},
                 {"absent_kinds", unseen.absent_kinds},
                 {"count", unseen.cases.size()},
                 {"unseen", cases}};
    add_stays_and_deaths(unseen, json);
    return dump(json);
}

std::string to_json(const Stats& stats) {
    Json busiest = Json::array();
    for (const Stats::Observer& each : stats.busiest) {
        busiest.push_back({{"observer", each.observer},
                           {"client_id", or_null(each.client_id)},
                           {"changes", each.changes},
                           {"largest_set", each.largest_set}});
    }
    Json flickering = Json::array();
    for (const Stats::Pair& each : stats.flickering) {
        flickering.push_back(
            {{"observer", each.observer}, {"entity", each.entity}, {"flickers", each.flickers}});
    }
    Json json = {{"run", stats.run.string()},
                 {"state", stats.state},
                 {"source", source(stats.from_recording)},
                 {"filtered", stats.filtered},
                 {"first_tick", stats.first_tick},
                 {"last_tick", stats.last_tick},
                 {"time", text::format_utc(stats.first_time)},
                 {"seconds", stats.seconds},
                 {"gaps", stats.gaps},
                 {"skipped_ticks", stats.skipped_ticks},
                 {"observers", stats.observers},
                 {"joins", stats.joins},
                 {"quits", stats.quits},
                 {"enters", stats.enters},
                 {"leaves", stats.leaves},
                 {"enter_reasons", stats.enter_reasons},
                 {"leave_reasons", stats.leave_reasons},
                 {"shots", stats.shots},
                 {"verdicts", stats.verdicts},
                 {"set_size",
                  {{"mean", stats.mean_set_size},
                   {"p50", stats.median_set_size},
                   {"p99", stats.p99_set_size},
                   {"max", stats.largest_set}}},
                 {"churn", stats.churn},
                 {"busiest", busiest},
                 {"flickers", stats.flickers},
                 {"flickering", flickering},
                 {"thinned", stats.thinned ? Json{{"first_tick", stats.thinned->first.first_tick},
                                                  {"last_tick", stats.thinned->second.last_tick}}
                                           : Json()}};
    put_node(json, "node", stats.node);
    return dump(json);
}

std::string to_json(const Verification& verification) {
    Json json = {{"ok", verification.passed()},
                 {"ticks_recomputed", verification.ticks_recomputed},
                 {"changes_recomputed", verification.changes_recomputed},
                 {"ticks_compared", verification.ticks_compared},
                 {"log_changes", verification.log_changes},
                 {"log_sets", verification.log_sets},
                 {"failure_count", verification.failures.count},
                 {"failures", verification.failures.first},
                 {"unjudged_count", verification.unjudged.count},
                 {"unjudged", verification.unjudged.first}};
    if (verification.across) {
        json["across_nodes"] = across_json(*verification.across);
    }
    return dump(json);
}

}  // namespace ambit::inspector
