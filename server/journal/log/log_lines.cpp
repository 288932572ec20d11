#include "server/journal/log/log_lines.hpp"

#include "server/text/text.hpp"
#include "server/text/utc.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstring>
#include <utility>

namespace ambit::journal {
namespace {

constexpr std::size_t most_digits = 20;

char* put(char* at, std::string_view text) {
    std::memcpy(at, text.data(), text.size());
    return at + text.size();
}

char* put(char* at, std::uint64_t number) {
    return std::to_chars(at, at + most_digits, number).ptr;
}

char* put_distance(char* at, float metres) {
    const std::uint64_t whole = centimetres(metres);
    at = put(at, whole / 100);
    *at++ = '.';
    *at++ = static_cast<char>('0' + whole / 10 % 10);
    *at = static_cast<char>('0' + whole % 10);
    return whole % 10 == 0 ? at : at + 1;
}

std::string line_head(Tick tick, EventKind kind) {
    return fmt::format(R"({{"tick":{},"event":"{}")", tick, name_of(kind));
}

void add_text(std::string_view key, std::string_view text, std::string& out) {
    out += fmt::format(R"(,"{}":{})", key, text::json_string(text));
}

template <typename Number>
void add_number(std::string_view key, Number number, std::string& out) {
    // JSON cannot spell the NaN that a cheating client may claim.
    out += std::isfinite(static_cast<double>(number)) ? fmt::format(R"(,"{}":{})", key, number)
                                                      : fmt::format(R"(,"{}":null)", key);
}

void add_ids(std::string_view key, std::span<const std::uint64_t> ids, std::string& out) {
    out += fmt::format(R"(,"{}":[)", key);
    const std::size_t before = out.size();
    out.resize(before + ids.size() * (most_digits + 1));
    char* at = out.data() + before;
    for (const std::uint64_t id : ids) {
        at = put(put(at, id), ",");
    }
    out.resize(at - out.data() - (ids.empty() ? 0 : 1));
    out += ']';
}

void add_shot(Tick tick, const ShotRecord& shot, std::string& out) {
    out += line_head(tick, EventKind::shot);
    add_number("id", shot.id, out);
    add_number("shooter", shot.shooter, out);
    if (shot.observer) {
        add_number("observer", *shot.observer, out);
    }
    add_text("weapon", shot.weapon, out);
    add_number("claimed", shot.claimed, out);
    add_number("used", shot.used, out);
    add_text("verdict", shot.verdict, out);
    add_text("reason", shot.reason, out);
    if (shot.target) {
        add_number("target", *shot.target, out);
        add_text("hitbox", shot.hitbox, out);
    }
    if (shot.launched_by) {
        add_number("launched_by", *shot.launched_by, out);
    }
    out += "}\n";
}

bool is_removal(const Change& change) {
    return change.reason == Reason::destroyed || change.reason == Reason::observer_removed;
}

}  // namespace

LogLines::LogLines(LogFilter filter, std::function<void(std::string_view)> write)
    : filter_(std::move(filter)), write_(std::move(write)) {}

void LogLines::start(const RunInfo& info, Tick tick, UtcTime time, std::uint32_t part) {
    out_ += line_head(tick, EventKind::start);
    add_number("format", log_format, out_);
    add_text("time", text::format_utc(time), out_);
    add_number("tick_rate", info.tick_rate, out_);
    add_number("enter_radius", info.radii.enter, out_);
    add_number("leave_radius", info.radii.leave, out_);
    if (part > 1) {
        add_number("part", part, out_);
    }
    if (!filter_.observers.empty()) {
        add_ids("only_observers", filter_.observers, out_);
    }
    if (!filter_.events.empty()) {
        out_ += R"(,"only_events":[)";
        for (const EventKind kind : filter_.events) {
            out_ += text::json_string(name_of(kind)) + ',';
        }
        out_.back() = ']';
    }
    out_ += "}\n";
}

void LogLines::cluster(Tick tick, const ClusterRecord& cluster) {
    out_ += line_head(tick, EventKind::cluster);
    add_text("world", cluster.world, out_);
    // As text, since jq and JavaScript would round it.
    add_text("life", std::to_string(cluster.life), out_);
    add_number("node", cluster.node, out_);
    out_ += R"(,"nodes":[)";
    for (const char* comma = ""; const ClusterRecord::Node& node : cluster.nodes) {
        out_ += fmt::format(R"({}{{"number":{},"name":{}}})", std::exchange(comma, ","),
                            node.number, text::json_string(node.name));
    }
    out_ += R"(],"regions":[)";
    for (const char* comma = ""; const ClusterRecord::Region& region : cluster.regions) {
        out_ += fmt::format(R"({}{{"node":{})", std::exchange(comma, ","), region.node);
        add_number("min_x", region.bounds.min.x, out_);
        add_number("min_y", region.bounds.min.y, out_);
        add_number("max_x", region.bounds.max.x, out_);
        add_number("max_y", region.bounds.max.y, out_);
        out_ += '}';
    }
    out_ += cluster.is_paused ? "],\"paused\":true}\n" : "]}\n";
}

void LogLines::sets(const RunState& state) {
    if (!filter_.keeps(EventKind::set)) {
        return;
    }
    for (const ObserverId observer : sorted_ids(state.observers)) {
        if (!filter_.keeps_observer(observer)) {
            continue;
        }
        out_ += line_head(state.tick, EventKind::set);
        add_number("observer", observer, out_);
        add_ids("entities", state.observers.at(observer).set, out_);
        if (state.clients.contains(observer)) {
            add_text("client_id", state.client_id_of(observer), out_);
        }
        out_ += "}\n";
        flush_if_full();
    }
}

void LogLines::events(const Frame& frame) {
    const auto second = std::chrono::floor<std::chrono::seconds>(frame.time);
    if (last_clock_ != second && filter_.keeps(EventKind::clock)) {
        last_clock_ = second;
        out_ += line_head(frame.tick, EventKind::clock);
        add_text("time", text::format_utc(frame.time, true), out_);
        out_ += "}\n";
    }

    for (const Frame::Command& each : frame.commands) {
        command(frame.tick, frame.time, each);
    }
    if (frame.cluster) {
        cluster(frame.tick, *frame.cluster);
    }

    // The leaves of removals lead the list, so a quit follows its leaves and a join precedes its
    // enters.
    const auto rest = std::ranges::find_if_not(frame.changes, is_removal);
    changes(frame.tick, {frame.changes.begin(), rest});
    for (const Frame::Presence& each : frame.presences) {
        presence(frame.tick, each);
    }
    for (const Frame::Handoff& each : frame.handoffs) {
        handoff(frame.tick, each);
    }
    changes(frame.tick, {rest, frame.changes.end()});

    for (const ShotRecord& shot : frame.shots) {
        const bool kept =
            shot.observer ? filter_.keeps_observer(*shot.observer) : filter_.observers.empty();
        if (kept && filter_.keeps(EventKind::shot)) {
            add_shot(frame.tick, shot, out_);
        }
    }
    flush_if_full();
}

void LogLines::command(Tick tick, UtcTime time, const Frame::Command& command) {
    out_ += line_head(tick, EventKind::command);
    add_text("time", text::format_utc(time, true), out_);
    add_text("command", command.text, out_);
    if (!command.error.empty()) {
        add_text("error", command.error, out_);
    }
    out_ += "}\n";
}

void LogLines::presence(Tick tick, const Frame::Presence& presence) {
    const EventKind kind = presence.joined ? EventKind::join : EventKind::quit;
    if (!filter_.keeps(kind) || !filter_.keeps_observer(presence.observer)) {
        return;
    }
    out_ += line_head(tick, kind);
    add_number("observer", presence.observer, out_);
    add_text("client_id", presence.client_id, out_);
    if (presence.joined) {
        add_text("name", presence.name, out_);
    } else {
        add_text("reason", presence.reason, out_);
    }
    out_ += "}\n";
}

void LogLines::handoff(Tick tick, const Frame::Handoff& handoff) {
    const bool is_kept = filter_.keeps(EventKind::join) || filter_.keeps(EventKind::quit);
    if (!is_kept || !filter_.keeps_observer(handoff.observer)) {
        return;
    }
    out_ += line_head(tick, EventKind::handoff);
    add_number("observer", handoff.observer, out_);
    add_number("from", handoff.from, out_);
    add_number("to", handoff.to, out_);
    out_ += handoff.is_restored ? ",\"restored\":true}\n" : "}\n";
}

// Nearly all of the log is these lines, so they are put together by hand.
void LogLines::changes(Tick tick, std::span<const Change> changes) {
    if (changes.empty()) {
        return;
    }
    const bool filtered = !filter_.observers.empty() || !filter_.events.empty();
    // "enter" and "leave" are of one length, so every line of the tick shares this much.
    std::array<char, 256> line{};
    char* const event = put(put(put(line.data(), R"({"tick":)"), tick), R"(,"event":")");
    char* const observer = put(event, R"(enter","observer":)");
    for (const Change& change : changes) {
        if (filtered && !filter_.keeps(change)) {
            continue;
        }
        put(event, {change.entered ? "enter" : "leave", 5});
        char* at = put(put(observer, change.observer), R"(,"entity":)");
        at = put(put(put(at, change.entity), R"(,"reason":")"), name_of(change.reason));
        if (std::isfinite(change.distance)) {
            at = put(put_distance(put(at, R"(","distance":)"), change.distance), "}\n");
        } else {
            at = put(at, "\"}\n");
        }
        out_.append(line.data(), at - line.data());
        flush_if_full();
    }
}

void LogLines::gap(Tick tick, const Gap& gap) {
    out_ += line_head(tick, EventKind::gap);
    add_number("first_tick", gap.first_tick, out_);
    add_number("last_tick", gap.last_tick, out_);
    add_number("changes", gap.changes, out_);
    add_number("shots", gap.shots, out_);
    add_text("reason", gap.failed ? "write_failed" : "slow_disk", out_);
    out_ += "}\n";
}

void LogLines::close_all(const RunState& state) {
    std::vector<Change> leaves;
    for (const ObserverId observer : sorted_ids(state.observers)) {
        leaves.clear();
        for (const EntityId entity : state.observers.at(observer).set) {
            leaves.push_back({observer, entity, std::numeric_limits<float>::infinity(), false,
                              Reason::observer_removed});
        }
        changes(state.tick + 1, leaves);
    }
    for (const ObserverId observer : sorted_ids(state.clients)) {
        presence(state.tick + 1, {observer, false, state.client_id_of(observer), "", "stopped"});
    }
}

void LogLines::stop(Tick tick, UtcTime time) {
    out_ += line_head(tick, EventKind::stop);
    add_text("time", text::format_utc(time), out_);
    out_ += "}\n";
}

void LogLines::flush() {
    if (!out_.empty()) {
        write_(out_);
        out_.clear();
    }
}

void LogLines::flush_if_full() {
    if (out_.size() >= piece_bytes) {
        flush();
    }
}

}  // namespace ambit::journal
