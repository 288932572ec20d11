#include "server/inspector/answers/answers.hpp"
#include "server/text/text.hpp"

#include "server/inspector/number_text.hpp"
#include "server/inspector/questions/set.hpp"
#include "server/inspector/questions/shot.hpp"
#include "server/inspector/questions/stats.hpp"
#include "server/inspector/questions/tail.hpp"
#include "server/inspector/questions/why.hpp"
#include "server/inspector/unseen/unseen.hpp"
#include "server/inspector/verify/verify.hpp"
#include "server/text/utc.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ambit::inspector {
namespace {

constexpr std::size_t line_width = 100;
constexpr std::size_t most_bodies = 8;

std::string observer_name(ObserverId observer, const std::string& client_id,
                          const std::string& name = {}) {
    return fmt::format(
        "{}{}", observer,
        client_id.empty()
            ? ""
            : " (client " + word(client_id) + (name.empty() ? "" : ", " + text::cited(name)) + ")");
}

/// As 21:40:02.133.
std::string time_of_day(UtcTime time) {
    return text::format_utc(time, true).substr(sizeof("2026-12-25"), sizeof("21:40:02.133") - 1);
}

/// Each is NAME=VALUE.
std::vector<std::string> values_of(const Identity& identity) {
    std::vector<std::string> values;
    for (const auto& [name, value] : identity.values) {
        const auto* const words = std::get_if<std::string>(&value);
        values.push_back(
            text::escaped(name) + '=' +
            (words != nullptr
                 ? text::cited(*words)
                 : std::visit([](const auto& each) { return fmt::format("{}", each); }, value)));
    }
    return values;
}

/// Its kind, its name and its first few values, for one row of a table.
std::string label_of(const Identity& identity) {
    constexpr std::size_t most_values = 6;
    std::string label = identity.kind.empty() ? "" : "  " + word(identity.kind);
    label += identity.name.empty() ? "" : " " + text::cited(identity.name);
    label += identity.is_ghost ? fmt::format(" (ghost from node {})", identity.owner->number) : "";
    const std::vector<std::string> values = values_of(identity);
    for (const std::string& value : std::span(values).first(std::min(values.size(), most_values))) {
        label += ' ' + value;
    }
    return values.size() > most_values
               ? fmt::format("{} and {} more", label, values.size() - most_values)
               : label;
}

std::string event_lines(const NearbyEvents& events) {
    if (events.count == 0) {
        return "";
    }
    std::string text =
        events.count > events.latest.size()
            ? fmt::format("\nThe game's last {} events, of {}:", events.latest.size(), events.count)
            : "\nThe game's events:";
    for (const auto& [tick, time, event] : events.latest) {
        text += fmt::format("\n{:>10} {} {}{}{} {}", tick, time_of_day(time), word(event.name),
                            event.entity ? fmt::format(" entity={}", *event.entity) : "",
                            event.observer ? fmt::format(" observer={}", *event.observer) : "",
                            text::json_string(event.text));
    }
    return text;
}

/// Ids or words, on as many indented lines as they need.
template <typename Item>
std::string wrapped(const std::vector<Item>& items) {
    std::string text;
    std::size_t column = line_width;
    for (const Item& item : items) {
        const std::string next = fmt::format(" {}", item);
        if (column + next.size() > line_width) {
            text += "\n ";
            column = 1;
        }
        text += next;
        column += next.size();
    }
    return text;
}

std::vector<std::string> raised_members(const SetAnswer& answer) {
    std::vector<std::string> phrases;
    for (std::size_t i = 0; i < answer.heights.size(); ++i) {
        if (answer.heights[i] != 0) {
            phrases.push_back(
                fmt::format("{} at {},", answer.entities[i], metres(answer.heights[i])));
        }
    }
    phrases.back().pop_back();
    return phrases;
}

std::string link_line(const std::optional<LinkRecord>& link) {
    if (!link) {
        return "";
    }
    return fmt::format(
        "\nThe client's link: round trip {:.0f} ms, loss {:.1f}%, {} bytes a second, "
        "{} updates starved.",
        link->rtt_ms, link->loss * 100, link->bytes_per_second, link->starved);
}

/// Puts each sentence of an answer on a line of its own. What is in quotes is a player's, and
/// stays.
std::string sentence_lines(std::string text) {
    bool is_quoted = false;
    for (std::size_t at = 0; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
        const std::string_view rest = std::string_view(text).substr(at);
        is_quoted = is_quoted != (text[at] == '"');
        if (!is_quoted && (rest.starts_with(". It ") || rest.starts_with(". A wall "))) {
            text[at + 1] = '\n';
        }
    }
    return text;
}

std::string breakdown(const decltype(Stats::verdicts)& counts) {
    std::string text;
    for (const auto& [name, count] : counts) {
        text += fmt::format("{}{} {}", text.empty() ? " (" : ", ", word(name), count);
    }
    return text.empty() ? text : text + ")";
}

std::string findings(std::string_view title, const Sentences& list) {
    std::string text = list.count > 0 ? fmt::format("\n{}:", title) : "";
    for (const std::string& sentence : list.first) {
        text += "\n  " + sentence;
    }
    if (list.count > list.first.size()) {
        text += fmt::format("\n  And {} more.", list.count - list.first.size());
    }
    return text;
}

std::string stay_lines(const Unseen& unseen) {
    constexpr std::size_t most_stays = 10;
    const std::size_t shown = std::min(unseen.stays.size(), most_stays);
    std::string text;
    for (const auto& [node, first, last] : std::span(unseen.stays).first(shown)) {
        text += fmt::format("\nOn {} for ticks {} to {}.", node_in_words(node), first, last);
    }
    if (shown < unseen.stays.size()) {
        text += fmt::format("\n--json lists its other {} stays.", unseen.stays.size() - shown);
    }
    for (const auto& [node, restored_on, first, last, seconds] : unseen.deaths) {
        text += fmt::format(
            "\nOn no node for {:.1f} s, ticks {} to {}: {} had died, and {} restored the client.",
            seconds, first, last, node_in_words(node), node_in_words(restored_on));
    }
    return text;
}

std::string across_lines(const Verification::Across& across) {
    std::string text = fmt::format("\nCompared across nodes: {} ticks, with {} moves of ghosts.",
                                   across.ticks, across.ghost_moves);
    for (const auto& [node, run, passed] : across.nodes) {
        text += fmt::format("\n  The run of {} {}: {}", node_in_words(node),
                            passed ? "passed" : "FAILED", run.string());
    }
    return text;
}

std::string value_text(const nlohmann::ordered_json& value) {
    if (value.is_string()) {
        return word(value.get_ref<const std::string&>());
    }
    // What a later release may nest is left to --json, so that no depth of it can hurt.
    const bool flat = std::ranges::all_of(value, &nlohmann::ordered_json::is_primitive);
    return flat ? value.dump(-1, ' ', true) : "...";
}

}  // namespace

std::string to_text(const SetAnswer& answer) {
    std::string text = fmt::format(
        "At {}{} the set of observer {} holds {} {}{}", tick_in_words(answer.tick, answer.time),
        answer.node ? ", on " + node_in_words(*answer.node) + "," : "",
        observer_name(answer.observer, answer.client_id, answer.name), answer.entities.size(),
        answer.entities.size() == 1 ? "entity" : "entities", answer.entities.empty() ? "." : ":");
    if (!answer.from_recording) {
        return text + wrapped(answer.entities);
    }
    for (const Identity& member : answer.members) {
        text += fmt::format("\n{:>10}{}", member.entity, label_of(member));
    }
    if (answer.sampled_tick != answer.tick) {
        text += fmt::format("\nThe recording is thinned here, so the values are those of tick {}.",
                            answer.sampled_tick);
    }
    if (!answer.heights.empty()) {
        text += "\nHeights other than 0:" + wrapped(raised_members(answer));
    }
    if (!answer.undelivered.empty()) {
        text += "\nNot yet delivered:" + wrapped(answer.undelivered);
    }
    return text + event_lines(answer.events);
}

std::string to_text(const Why& why) {
    const std::vector<std::string> values = values_of(why.subject);
    return sentence_lines(why.sentence) + link_line(why.link) +
           (values.empty() ? "" : "\nIts values:" + wrapped(values)) + event_lines(why.events);
}

std::string to_text(const Unseen& unseen, std::size_t most) {
    std::string text =
        fmt::format("Observer {}, for {:.1f} s from {} to {}.",
                    observer_name(unseen.observer, unseen.client_id, unseen.name), unseen.seconds,
                    tick_in_words(unseen.first_tick, unseen.first_time),
                    tick_in_words(unseen.last_tick, unseen.last_time));
    text += stay_lines(unseen);
    if (unseen.outage_seconds > 0) {
        text += fmt::format("\nFor {:.1f} s nothing reached the client.", unseen.outage_seconds);
    }
    if (unseen.thinned_seconds > 0) {
        text += fmt::format("\n{:.1f} s of this is thinned, and was looked at only twice a second.",
                            unseen.thinned_seconds);
    }
    if (unseen.unrecorded_seconds > 0) {
        text +=
            fmt::format("\nThe recording lacks another {:.1f} s of the span; `verify` says why.",
                        unseen.unrecorded_seconds);
    }
    for (const std::string& kind : unseen.absent_kinds) {
        text += "\nNo entity had the kind " + text::cited(kind) + " in that time.";
    }
    if (unseen.cases.empty()) {
        return text + (unseen.absent_kinds.empty() ? "\nAll that was near was on its screen." : "");
    }
    text += "\nNear it and not on its screen, worst first:";
    const std::size_t shown = std::min(unseen.cases.size(), most);
    for (const Unseen::Case& each : std::span(unseen.cases).first(shown)) {
        text += fmt::format(
            "\n  {} for {:.1f} s{}: {} ({}).\n    From {} to {}; nearest {} at {}, tick {}.{}",
            each.identity.in_words(), each.seconds,
            each.spells > 1 ? fmt::format(" in {} spells", each.spells) : "", each.because(),
            each.cause, time_of_day(each.first_time), time_of_day(each.last_time),
            metres(each.nearest), time_of_day(each.nearest_time), each.nearest_tick,
            each.hits == 0
                ? ""
                : fmt::format(" It hit the client {}.",
                              each.hits == 1 ? "once" : fmt::format("{} times", each.hits)));
    }
    if (shown < unseen.cases.size()) {
        text += fmt::format("\n-n 0 lists the other {}.", unseen.cases.size() - shown);
    }
    return text;
}

std::string to_text(const ShotAnswer& answer) {
    std::string text = sentence_lines(answer.sentence) + link_line(answer.link);
    if (!answer.from_recording) {
        return text +
               "\nThe recording does not hold this shot, so where everyone was is not known.";
    }
    const bool has_height = answer.recorded.shot.shape3.has_value();
    // A launch has no path of its own that could miss anyone.
    if (answer.recorded.shot.verdict == "launched") {
        return text + event_lines(answer.events);
    }
    // A cluster's ids have eleven digits or more.
    const int id_width = answer.node ? 13 : 10;
    if (!answer.bodies.empty()) {
        text += fmt::format("\n{:>{}} {:>10} {:>10}{} {:>10}  {}", "entity", id_width, "x", "y",
                            has_height ? fmt::format(" {:>10}", "z") : "", "miss (m)", "place");
    }
    std::size_t shown = 0;
    for (const ShotAnswer::Body& each : answer.bodies) {
        if (shown >= most_bodies && !each.body.hit) {
            continue;
        }
        ++shown;
        const Vec2 position = each.body.pose.position;
        const std::string z =
            has_height ? fmt::format(" {:>10.2f}", each.body.pose3.position.z) : "";
        text += fmt::format(
            "\n{:>{}} {:>10.2f} {:>10.2f}{} {:>10.2f}  {:<14}{}", each.body.entity, id_width,
            position.x, position.y, z, each.miss.distance,
            std::string(each.judged ? "as judged" : "as recorded") + (each.body.hit ? ", hit" : ""),
            label_of(each.identity));
        text.erase(text.find_last_not_of(' ') + 1);
    }
    if (shown < answer.bodies.size()) {
        text += fmt::format("\n--json lists the other {}.", answer.bodies.size() - shown);
    }
    if (answer.is_thinned) {
        text +=
            "\nThe recording is thinned here, so values, and places as recorded, are up to half a "
            "second old.";
    }
    return text + event_lines(answer.events);
}

std::string to_text(const Stats& stats) {
    std::string text;
    const auto row = [&](std::string_view name, const std::string& value) {
        text += fmt::format("{}{:<11}{}", text.empty() ? "" : "\n", name, value);
    };
    row("run", fmt::format("{}, {}", stats.run.string(),
                           stats.state == "cut_short" ? "cut short" : stats.state));
    if (stats.node) {
        row("node", fmt::format("{} {}", stats.node->number, text::cited(stats.node->name)));
    }
    if (stats.filtered) {
        row("filtered", "the log leaves out some observers or events, and so do these figures");
    }
    row("ticks", fmt::format("{} to {}: {:.1f} s from {}", stats.first_tick, stats.last_tick,
                             stats.seconds, text::format_utc(stats.first_time)));
    row("gaps", stats.gaps == 0
                    ? "none"
                    : fmt::format("{}, of {} ticks in all", stats.gaps, stats.skipped_ticks));
    if (stats.thinned) {
        const auto& [first, last] = *stats.thinned;
        row("thinned", fmt::format("the recording, from {} to {}",
                                   tick_in_words(first.first_tick, first.first_time),
                                   tick_in_words(last.last_tick, last.last_time)));
    }
    row("observers",
        fmt::format("{} (joins {}, quits {})", stats.observers, stats.joins, stats.quits));
    row("set size", fmt::format("mean {:.1f}, median {}, p99 {}, largest {}", stats.mean_set_size,
                                stats.median_set_size, stats.p99_set_size, stats.largest_set));
    row("enters", fmt::format("{}{}", stats.enters, breakdown(stats.enter_reasons)));
    row("leaves", fmt::format("{}{}", stats.leaves, breakdown(stats.leave_reasons)));
    row("churn", fmt::format("{:.1f} changes for each observer and second", stats.churn));
    row("shots", fmt::format("{}{}", stats.shots, breakdown(stats.verdicts)));
    for (const Stats::Observer& each : stats.busiest) {
        row(&each == stats.busiest.data() ? "busiest" : "",
            fmt::format("observer {}: {} changes, largest set {}",
                        observer_name(each.observer, each.client_id), each.changes,
                        each.largest_set));
    }
    row("flickers", fmt::format("{} (enters within a second of the pair's leave)", stats.flickers));
    for (const Stats::Pair& each : stats.flickering) {
        row("", fmt::format("observer {} and entity {}: {}", each.observer, each.entity,
                            each.flickers));
    }
    return text;
}

std::string to_text(const Verification& verification) {
    return fmt::format(
        "{}\nRecomputed by brute force: {} ticks, with {} changes.\n"
        "Compared with the log: {} ticks.\n"
        "Checked within the log: {} enters and leaves, and {} sets.{}{}{}",
        verification.passed() ? "Passed." : "FAILED.", verification.ticks_recomputed,
        verification.changes_recomputed, verification.ticks_compared, verification.log_changes,
        verification.log_sets, verification.across ? across_lines(*verification.across) : "",
        findings("Failures", verification.failures), findings("Not judged", verification.unjudged));
}

std::string to_text(const TailLine& line) {
    const auto event = nlohmann::ordered_json::parse(line.text);
    std::string text =
        fmt::format("{:>8} {}{:<5}", value_text(event.at("tick")),
                    line.time ? time_of_day(*line.time) + ' ' : "", value_text(event.at("event")));
    for (const auto& field : event.items()) {
        if (field.key() != "tick" && field.key() != "event") {
            text += fmt::format(" {}={}", word(field.key()), value_text(field.value()));
        }
    }
    return text;
}

}  // namespace ambit::inspector
