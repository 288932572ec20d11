#include "server/inspector/questions/answers.hpp"
#include "server/text/text.hpp"

#include "server/inspector/number_text.hpp"
#include "server/inspector/questions/set.hpp"
#include "server/inspector/questions/shot.hpp"
#include "server/inspector/questions/stats.hpp"
#include "server/inspector/questions/why.hpp"
#include "server/inspector/verify/verify.hpp"
#include "server/text/utc.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace ambit::inspector {
namespace {

constexpr std::size_t line_width = 100;
constexpr std::size_t most_bodies = 8;

/// Bare if it is one plain word, and otherwise quoted.
std::string word(std::string_view text) {
    const bool plain = !text.empty() && std::ranges::all_of(text, [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= '0' && letter <= '9') ||
               std::string_view("_-.:").find(letter) != std::string_view::npos;
    });
    return plain ? std::string(text) : text::json_string(text);
}

std::string observer_name(ObserverId observer, const std::string& client_id) {
    return fmt::format("{}{}", observer,
                       client_id.empty() ? "" : " (client " + word(client_id) + ")");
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

/// Puts each sentence of an answer on a line of its own.
std::string sentence_lines(std::string text) {
    for (std::size_t at = 0; (at = text.find(". It ", at)) != std::string::npos; ++at) {
        text[at + 1] = '\n';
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
    std::string text =
        fmt::format("At tick {} the set of observer {} holds {} {}{}{}", answer.tick,
                    observer_name(answer.observer, answer.client_id), answer.entities.size(),
                    answer.entities.size() == 1 ? "entity" : "entities",
                    answer.entities.empty() ? "." : ":", wrapped(answer.entities));
    if (!answer.heights.empty()) {
        text += "\nHeights other than 0:" + wrapped(raised_members(answer));
    }
    if (!answer.undelivered.empty()) {
        text += "\nNot yet delivered:" + wrapped(answer.undelivered);
    }
    return text;
}

std::string to_text(const Why& why) {
    return sentence_lines(why.sentence) + link_line(why.link);
}

std::string to_text(const ShotAnswer& answer) {
    std::string text = sentence_lines(answer.sentence) + link_line(answer.link);
    if (!answer.from_recording) {
        return text +
               "\nThe recording does not hold this shot, so where everyone was is not known.";
    }
    const bool has_height = answer.recorded.shot.shape3.has_value();
    if (!answer.bodies.empty()) {
        text += fmt::format("\n{:>10} {:>10} {:>10}{} {:>10}  {}", "entity", "x", "y",
                            has_height ? fmt::format(" {:>10}", "z") : "", "miss (m)", "place");
    }
    const std::size_t shown = std::min(answer.bodies.size(), most_bodies);
    for (const ShotAnswer::Body& each : std::span(answer.bodies).first(shown)) {
        const Vec2 position = each.body.pose.position;
        const std::string z =
            has_height ? fmt::format(" {:>10.2f}", each.body.pose3.position.z) : "";
        text +=
            fmt::format("\n{:>10} {:>10.2f} {:>10.2f}{} {:>10.2f}  {}{}", each.body.entity,
                        position.x, position.y, z, each.miss.distance,
                        each.judged ? "as judged" : "as recorded", each.body.hit ? ", hit" : "");
    }
    if (shown < answer.bodies.size()) {
        text += fmt::format("\n--json lists the other {}.", answer.bodies.size() - shown);
    }
    return text;
}

std::string to_text(const Stats& stats) {
    std::string text;
    const auto row = [&](std::string_view name, const std::string& value) {
        text += fmt::format("{}{:<11}{}", text.empty() ? "" : "\n", name, value);
    };
    row("run", fmt::format("{}, {}", stats.run.string(),
                           stats.state == "cut_short" ? "cut short" : stats.state));
    if (stats.filtered) {
        row("filtered", "the log leaves out some observers or events, and so do these figures");
    }
    row("ticks", fmt::format("{} to {}: {:.1f} s from {}", stats.first_tick, stats.last_tick,
                             stats.seconds, text::format_utc(stats.first_time)));
    row("gaps", stats.gaps == 0
                    ? "none"
                    : fmt::format("{}, of {} ticks in all", stats.gaps, stats.skipped_ticks));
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
        "Checked within the log: {} enters and leaves, and {} sets.{}{}",
        verification.passed() ? "Passed." : "FAILED.", verification.ticks_recomputed,
        verification.changes_recomputed, verification.ticks_compared, verification.log_changes,
        verification.log_sets, findings("Failures", verification.failures),
        findings("Not judged", verification.unjudged));
}

std::string log_line_to_text(std::string_view line) {
    const auto event = nlohmann::ordered_json::parse(line);
    std::string text =
        fmt::format("{:>8} {:<5}", value_text(event.at("tick")), value_text(event.at("event")));
    for (const auto& field : event.items()) {
        if (field.key() != "tick" && field.key() != "event") {
            text += fmt::format(" {}={}", word(field.key()), value_text(field.value()));
        }
    }
    return text;
}

}  // namespace ambit::inspector
