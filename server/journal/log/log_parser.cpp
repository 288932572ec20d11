#include "server/journal/log/log_reader.hpp"
#include "server/text/text_file.hpp"
#include "server/text/utc.hpp"

#include <simdjson.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>

namespace ambit::journal {
namespace {

using Line = simdjson::dom::object;

[[noreturn]] void refuse_field(std::string_view key, const char* wanted) {
    throw std::invalid_argument(std::string("its \"").append(key) + "\" is not " + wanted);
}

bool has_field(Line line, std::string_view key) {
    return line[key].error() == simdjson::SUCCESS;
}

/// Empty if the field is missing or of another type.
template <class Type>
std::optional<Type> field_as(Line line, std::string_view key) {
    Type value{};
    return line[key].get(value) == simdjson::SUCCESS ? std::optional(value) : std::nullopt;
}

std::uint64_t whole_number(Line line, std::string_view key) {
    const auto number = field_as<std::uint64_t>(line, key);
    if (!number) {
        refuse_field(key, "a whole number");
    }
    return *number;
}

std::optional<std::uint64_t> optional_number(Line line, std::string_view key) {
    return has_field(line, key) ? std::optional(whole_number(line, key)) : std::nullopt;
}

double real_number(Line line, std::string_view key) {
    return field_as<double>(line, key).value_or(std::nan(""));
}

/// Empty for a missing field. It lasts until the next line is parsed.
std::string_view text_of(Line line, std::string_view key) {
    const auto found = field_as<std::string_view>(line, key);
    if (!found && has_field(line, key)) {
        refuse_field(key, "a string");
    }
    return found.value_or("");
}

UtcTime time_of(Line line) {
    const std::optional<UtcTime> time = text::parse_utc(text_of(line, "time"));
    if (!time) {
        refuse_field("time", "a UTC time");
    }
    return *time;
}

/// Sorted.
std::vector<std::uint64_t> ids_of(Line line, const char* key) {
    const auto list = field_as<simdjson::dom::array>(line, key);
    if (!list) {
        refuse_field(key, "a list of ids");
    }
    std::vector<std::uint64_t> ids;
    for (const simdjson::dom::element id : *list) {
        if (id.get(ids.emplace_back()) != simdjson::SUCCESS) {
            refuse_field(key, "a list of ids");
        }
    }
    std::ranges::sort(ids);
    return ids;
}

void parse_start(Line line, LogEvent::Details& out) {
    if (const std::uint64_t format = whole_number(line, "format"); format > log_format) {
        throw std::invalid_argument("it is in format " + std::to_string(format) +
                                    ", and this release reads up to " + std::to_string(log_format) +
                                    ": use a newer ambit-inspect");
    }
    // The log of a trace has neither a time nor a rate.
    out.time = has_field(line, "time") ? time_of(line) : UtcTime();
    out.tick_rate = real_number(line, "tick_rate");
    out.part = static_cast<std::uint32_t>(optional_number(line, "part").value_or(1));
    if (has_field(line, "only_observers")) {
        out.filter.observers = ids_of(line, "only_observers");
    }
    if (const auto names = field_as<simdjson::dom::array>(line, "only_events")) {
        for (const simdjson::dom::element name : *names) {
            std::string_view word;
            out.filter.events.push_back(name.get(word) == simdjson::SUCCESS ? event_kind(word)
                                                                            : EventKind::unknown);
        }
    }
}

ShotRecord parse_shot(Line line) {
    return {.id = whole_number(line, "id"),
            .shooter = whole_number(line, "shooter"),
            .observer = optional_number(line, "observer"),
            .weapon = std::string(text_of(line, "weapon")),
            .claimed = real_number(line, "claimed"),
            .used = real_number(line, "used"),
            .verdict = std::string(text_of(line, "verdict")),
            .reason = std::string(text_of(line, "reason")),
            .target = optional_number(line, "target"),
            .hitbox = std::string(text_of(line, "hitbox")),
            .launched_by = optional_number(line, "launched_by")};
}

ClusterRecord parse_cluster(Line line) {
    ClusterRecord cluster{.world = std::string(text_of(line, "world")),
                          .node = static_cast<std::uint32_t>(whole_number(line, "node"))};
    const std::string_view life = text_of(line, "life");
    if (std::from_chars(life.data(), life.data() + life.size(), cluster.life).ec != std::errc()) {
        refuse_field("life", "a whole number in a string");
    }
    const auto nodes = field_as<simdjson::dom::array>(line, "nodes");
    if (!nodes) {
        refuse_field("nodes", "a list of nodes");
    }
    for (const simdjson::dom::element element : *nodes) {
        Line node;
        if (element.get(node) != simdjson::SUCCESS) {
            refuse_field("nodes", "a list of nodes");
        }
        cluster.nodes.push_back({static_cast<std::uint32_t>(whole_number(node, "number")),
                                 std::string(text_of(node, "name"))});
    }
    return cluster;
}

void parse_details(Line line, EventKind kind, LogEvent::Details& out) {
    out = {.client_id = std::string(text_of(line, "client_id"))};
    if (kind == EventKind::set) {
        out.entities = ids_of(line, "entities");
    } else if (kind == EventKind::shot) {
        out.shot = parse_shot(line);
    } else if (kind == EventKind::clock) {
        out.time = time_of(line);
    } else if (kind == EventKind::start) {
        parse_start(line, out);
    } else if (kind == EventKind::cluster) {
        out.cluster = parse_cluster(line);
    } else if (kind == EventKind::gap) {
        out.gap = {whole_number(line, "first_tick"), whole_number(line, "last_tick"),
                   whole_number(line, "changes"), whole_number(line, "shots"),
                   text_of(line, "reason") == "write_failed"};
    }
}

}  // namespace

struct LogParser::State {
    simdjson::dom::parser parser;
};

LogParser::LogParser() : state_(std::make_unique<State>()) {}
LogParser::LogParser(LogParser&&) noexcept = default;
LogParser& LogParser::operator=(LogParser&&) noexcept = default;
LogParser::~LogParser() = default;

void LogParser::parse(std::string_view text, LogEvent& out) {
    out.line = text;
    text = text::without_mark(text);
    Line line;
    if (state_->parser.parse(text.data(), text.size()).get(line) != simdjson::SUCCESS ||
        !has_field(line, "event")) {
        throw std::invalid_argument("it is not a JSON object with an \"event\"");
    }
    out.tick = whole_number(line, "tick");
    out.kind = event_kind(text_of(line, "event"));
    if (out.kind == EventKind::unknown) {
        out.observer.reset();
        out.reason = {};
        out.details = {};
        return;
    }
    out.observer = out.kind <= EventKind::quit ? whole_number(line, "observer")
                                               : optional_number(line, "observer");
    out.reason = text_of(line, "reason");
    if (out.is_change()) {
        out.entity = whole_number(line, "entity");
    } else {
        parse_details(line, out.kind, out.details);
    }
}

}  // namespace ambit::journal
