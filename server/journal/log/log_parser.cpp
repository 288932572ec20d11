#include "server/journal/log/log_reader.hpp"
#include "server/text/utc.hpp"

#include <nlohmann/json.hpp>

#include <charconv>
#include <stdexcept>

namespace ambit::journal {
namespace {

using Json = nlohmann::json;

bool skip(std::string_view& text, std::string_view wanted) {
    const bool found = text.starts_with(wanted);
    text.remove_prefix(found ? wanted.size() : 0);
    return found;
}

bool take_number(std::string_view& text, std::uint64_t& out) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), out);
    text.remove_prefix(end - text.data());
    return error == std::errc();
}

/// Reads an enter or a leave just as the writer spells it, many times faster than a JSON parser.
bool parse_plain_change(std::string_view text, LogEvent& out) {
    if (!skip(text, R"({"tick":)") || !take_number(text, out.tick)) {
        return false;
    }
    if (skip(text, R"(,"event":"enter","observer":)")) {
        out.kind = EventKind::enter;
    } else if (skip(text, R"(,"event":"leave","observer":)")) {
        out.kind = EventKind::leave;
    } else {
        return false;
    }
    if (!take_number(text, out.observer.emplace()) || !skip(text, R"(,"entity":)") ||
        !take_number(text, out.entity) || !skip(text, R"(,"reason":")")) {
        return false;
    }
    const auto in_word = [](char letter) {
        return (letter >= 'a' && letter <= 'z') || letter == '_';
    };
    out.reason = {text.begin(), std::ranges::find_if_not(text, in_word)};
    text.remove_prefix(out.reason.size());
    std::uint64_t digits = 0;
    return text == "\"}" || (skip(text, R"(","distance":)") && take_number(text, digits) &&
                             skip(text, ".") && take_number(text, digits) && text == "}");
}

[[noreturn]] void refuse_field(const char* key, const char* wanted) {
    throw std::invalid_argument(std::string("its \"") + key + "\" is not " + wanted);
}

std::uint64_t whole_number(const Json& line, const char* key) {
    const auto found = line.find(key);
    if (found == line.end() || !found->is_number_unsigned()) {
        refuse_field(key, "a whole number");
    }
    return found->get<std::uint64_t>();
}

std::optional<std::uint64_t> optional_number(const Json& line, const char* key) {
    return line.contains(key) ? std::optional(whole_number(line, key)) : std::nullopt;
}

double real_number(const Json& line, const char* key) {
    const auto found = line.find(key);
    return found != line.end() && found->is_number() ? found->get<double>() : std::nan("");
}

std::string text_of(const Json& line, const char* key) {
    const auto found = line.find(key);
    if (found != line.end() && !found->is_string()) {
        refuse_field(key, "a string");
    }
    return found != line.end() ? found->get<std::string>() : "";
}

UtcTime time_of(const Json& line) {
    const std::optional<UtcTime> time = parse_utc(text_of(line, "time"));
    if (!time) {
        refuse_field("time", "a UTC time");
    }
    return *time;
}

/// Sorted.
std::vector<std::uint64_t> ids_of(const Json& line, const char* key) {
    const auto found = line.find(key);
    if (found == line.end() || !found->is_array() ||
        !std::ranges::all_of(*found, &Json::is_number_unsigned)) {
        refuse_field(key, "a list of ids");
    }
    auto ids = found->get<std::vector<std::uint64_t>>();
    std::ranges::sort(ids);
    return ids;
}

void parse_start(const Json& line, LogEvent::Details& out) {
    if (const std::uint64_t format = whole_number(line, "format"); format > log_format) {
        throw std::invalid_argument("it is in format " + std::to_string(format) +
                                    ", and this release reads up to " + std::to_string(log_format) +
                                    ": use a newer ambit-inspect");
    }
    // The log of a trace has neither a time nor a rate.
    out.time = line.contains("time") ? time_of(line) : UtcTime();
    out.tick_rate = real_number(line, "tick_rate");
    out.part = static_cast<std::uint32_t>(optional_number(line, "part").value_or(1));
    if (line.contains("only_observers")) {
        out.filter.observers = ids_of(line, "only_observers");
    }
    if (const auto names = line.find("only_events"); names != line.end()) {
        for (const Json& name : *names) {
            out.filter.events.push_back(name.is_string() ? event_kind(name.get<std::string>())
                                                         : EventKind::unknown);
        }
    }
}

ShotRecord parse_shot(const Json& line) {
    return {.id = whole_number(line, "id"),
            .shooter = whole_number(line, "shooter"),
            .observer = optional_number(line, "observer"),
            .weapon = text_of(line, "weapon"),
            .claimed = real_number(line, "claimed"),
            .used = real_number(line, "used"),
            .verdict = text_of(line, "verdict"),
            .reason = text_of(line, "reason"),
            .target = optional_number(line, "target"),
            .hitbox = text_of(line, "hitbox")};
}

void parse_any(const Json& line, LogEvent& out) {
    LogEvent::Details& details = out.details;
    details = {};
    out.tick = whole_number(line, "tick");
    out.kind = event_kind(text_of(line, "event"));
    out.observer.reset();
    out.reason = {};
    if (out.kind == EventKind::unknown) {
        return;
    }
    out.observer = out.kind <= EventKind::quit ? whole_number(line, "observer")
                                               : optional_number(line, "observer");
    details.client_id = text_of(line, "client_id");
    out.reason = details.reason = text_of(line, "reason");
    if (out.is_change()) {
        out.entity = whole_number(line, "entity");
    } else if (out.kind == EventKind::set) {
        details.entities = ids_of(line, "entities");
    } else if (out.kind == EventKind::shot) {
        details.shot = parse_shot(line);
    } else if (out.kind == EventKind::clock) {
        details.time = time_of(line);
    } else if (out.kind == EventKind::start) {
        parse_start(line, details);
    } else if (out.kind == EventKind::gap) {
        details.gap = {whole_number(line, "first_tick"), whole_number(line, "last_tick"),
                       whole_number(line, "changes"), whole_number(line, "shots"),
                       out.reason == "write_failed"};
    }
}

}  // namespace

void parse_log_line(std::string_view line, LogEvent& out) {
    out.line = line;
    if (parse_plain_change(line, out)) {
        return;
    }
    const Json parsed = Json::parse(line, nullptr, false);
    if (!parsed.is_object() || !parsed.contains("event")) {
        throw std::invalid_argument("it is not a JSON object with an \"event\"");
    }
    parse_any(parsed, out);
}

}  // namespace ambit::journal
