#include "server/inspector/questions/subject.hpp"

#include "server/journal/files/run_folder.hpp"
#include "server/text/text.hpp"
#include "server/text/utc.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace ambit::inspector {

using text::format_utc;

namespace {

/// Times are printed cut to the millisecond, and each must lead back to its own tick.
constexpr std::chrono::nanoseconds cut_off(999'999);

/// The first of these ticks at which `who` is there.
std::optional<Tick> first_tick_with(const journal::Recording& recording,
                                    std::pair<Tick, Tick> ticks, const Who& who) {
    for (const journal::Visit& visit : visits_of(recording, who)) {
        if (visit.last_tick >= ticks.first && visit.first_tick <= ticks.second) {
            return std::max(visit.first_tick, ticks.first);
        }
    }
    return {};
}

/// The same, in the stretch that a time names.
std::optional<Tick> first_tick_with(const journal::Recording& recording, const When& when,
                                    const Who& who) {
    const auto ticks = ticks_between(recording, *when.time, *when.time + when.precision);
    return ticks ? first_tick_with(recording, *ticks, who) : std::nullopt;
}

}  // namespace

std::chrono::seconds precision_of(std::string_view text) {
    const std::string_view clock = text.substr(std::min(text.find(':'), text.size()));
    const std::string_view fields = clock.substr(0, clock.find_first_of("Z+-"));
    if (fields.find('.') != std::string_view::npos) {
        return {};
    }
    return std::chrono::seconds(std::ranges::count(fields, ':') == 1 ? 60 : 1);
}

UtcTime parse_time(const std::string& text, UtcTime latest) {
    if (const std::optional<UtcTime> time = text::parse_utc(text)) {
        return *time;
    }
    constexpr std::chrono::days day(1);
    // A time with an offset may fall on the day after.
    const std::string tomorrow = format_utc(latest + day).substr(0, sizeof("2026-12-25"));
    std::optional<UtcTime> time = text::parse_utc(tomorrow + text);
    if (!time) {
        throw std::invalid_argument(text::json_string(text) +
                                    " is not a time: write 2026-12-25T21:40:00Z, or 21:40 in UTC");
    }
    while (*time > latest) {
        *time -= day;
    }
    return *time;
}

RunAndTime find_time(const std::filesystem::path& logdir, const std::string& text, const Who& who) {
    const journal::Recording latest(journal::find_run(logdir));
    const UtcTime end = latest.empty() ? std::chrono::system_clock::now()
                                       : latest.blocks().back().last_time + std::chrono::seconds(1);
    const When when{.time = parse_time(text, end), .precision = precision_of(text)};
    const UtcTime last = *when.time + std::max(when.precision - std::chrono::seconds(1), {});
    const std::array runs{journal::find_run(logdir, when.time), journal::find_run(logdir, last)};
    const std::array recordings{journal::Recording(runs[0]), journal::Recording(runs[1])};
    for (const bool needs_who : {true, false}) {
        for (std::size_t i = 0; i < runs.size(); ++i) {
            if (needs_who
                    ? first_tick_with(recordings[i], when, who).has_value()
                    : recordings[i].tick_at(*when.time) ||
                          ticks_between(recordings[i], *when.time, *when.time + when.precision)) {
                return {runs[i], when};
            }
        }
    }
    // A time of day that is just past the end of the latest run does not mean yesterday's.
    if (const UtcTime nearest = parse_time(text, end + std::chrono::hours(12));
        nearest != when.time && !latest.empty()) {
        return {journal::find_run(logdir), {.time = nearest, .precision = when.precision}};
    }
    return {runs[0], when};
}

std::optional<std::pair<Tick, Tick>> ticks_between(const journal::Recording& recording,
                                                   UtcTime from, UtcTime to) {
    const auto overlaps = [&](const journal::BlockInfo& block) {
        return block.last_time >= from && block.first_time < to;
    };
    const auto blocks = recording.blocks();
    const auto first = std::find_if(blocks.begin(), blocks.end(), overlaps);
    const auto last = std::find_if(blocks.rbegin(), blocks.rend(), overlaps);
    if (first == blocks.end() || from >= to) {
        return {};
    }
    const auto tick_in = [&](const journal::BlockInfo& block, UtcTime time) {
        const Tick tick = time <= block.first_time
                              ? block.first_tick
                              : recording.tick_at(time).value_or(block.last_tick);
        return std::clamp(tick, block.first_tick, block.last_tick);
    };
    return std::pair(tick_in(*first, from + cut_off), tick_in(*last, to - cut_off));
}

std::vector<RunSpan> find_spans(const std::filesystem::path& logdir, UtcTime from, UtcTime to,
                                const Who& who) {
    std::vector<RunSpan> with_who;
    std::optional<RunSpan> latest;
    std::string extent;
    for (const std::filesystem::path& run : journal::runs_in(logdir)) {
        try {
            const journal::Recording recording(run);
            extent = extent_of(recording);
            if (const auto ticks = ticks_between(recording, from, to)) {
                latest = {run, ticks->first, ticks->second};
                if (first_tick_with(recording, *ticks, who)) {
                    with_who.push_back(*latest);
                }
            }
        } catch (const std::invalid_argument& error) {
            // A run that cannot be opened must not hide the others.
            extent = error.what();
        }
    }
    if (!latest) {
        throw std::invalid_argument(fmt::format("nothing is recorded from {} to {}: {}",
                                                format_utc(from), format_utc(to), extent));
    }
    return with_who.empty() ? std::vector{*latest} : with_who;
}

bool go_to(const journal::Recording& recording, const When& when, journal::Replay& replay,
           const Who& who) {
    if (recording.empty()) {
        return false;
    }
    if (!when.time) {
        return replay.seek(when.tick.value_or(recording.last_tick()));
    }
    const std::optional<Tick> exact = recording.tick_at(*when.time + cut_off);
    if (exact && replay.seek(*exact) && find_observer(who, replay.state())) {
        return true;
    }
    const auto ticks = ticks_between(recording, *when.time, *when.time + when.precision);
    const std::optional<Tick> with_who = first_tick_with(recording, when, who);
    const std::optional<Tick> tick = with_who ? with_who : ticks && !exact ? ticks->first : exact;
    return tick && replay.seek(*tick);
}

std::vector<journal::Visit> visits_of(const journal::Recording& recording, const Who& who) {
    std::vector<journal::Visit> visits =
        recording.visits([&](const std::string& id, const std::string&) {
            return who.observer || id == who.client_id;
        });
    std::erase_if(visits, [&](const journal::Visit& visit) {
        return who.observer && visit.observer != who.observer;
    });
    return visits;
}

std::string whereabouts(const journal::Recording& recording, const Who& who) {
    constexpr std::size_t most = 3;
    const std::vector<journal::Visit> visits = visits_of(recording, who);
    if (visits.empty()) {
        return "no such client is in this run, and " + extent_of(recording);
    }
    std::string text = "it was there";
    for (const journal::Visit& visit : std::span(visits).last(std::min(most, visits.size()))) {
        text += fmt::format("{} from {} to {}", text.ends_with(')') ? ", and" : "",
                            tick_in_words(visit.first_tick, recording.time_at(visit.first_tick)),
                            tick_in_words(visit.last_tick, recording.time_at(visit.last_tick)));
    }
    return visits.size() > most ? fmt::format("{}, and {} times before", text, visits.size() - most)
                                : text;
}

std::string tick_in_words(Tick tick, std::optional<UtcTime> time) {
    return fmt::format("tick {}{}", tick, time ? " (" + format_utc(*time, true) + ")" : "");
}

std::string thinning_in_words(const journal::RunState& state) {
    return state.sampled_tick == state.tick
               ? ""
               : fmt::format(
                     "It is in a thinned part of the recording, so positions, rules and values are "
                     "those of tick {}. ",
                     state.sampled_tick);
}

std::string extent_of(const journal::Recording& recording) {
    std::string text = "the run has no recording";
    if (!recording.empty()) {
        const auto blocks = recording.blocks();
        const bool whole = std::ranges::all_of(blocks.subspan(1), &journal::BlockInfo::continues);
        text =
            fmt::format("the recording holds ticks {} to {} ({} to {}){}", recording.first_tick(),
                        recording.last_tick(), format_utc(blocks.front().first_time),
                        format_utc(blocks.back().last_time), whole ? "" : ", with gaps");
    }
    for (const std::string& damage : recording.damage()) {
        text += "; " + damage;
    }
    return text;
}

std::string name_of(const When& when) {
    if (when.time) {
        return format_utc(*when.time);
    }
    return when.tick ? fmt::format("tick {}", *when.tick) : "the last tick";
}

std::optional<ObserverId> find_observer(const Who& who, const journal::RunState& state) {
    if (who.observer) {
        return state.observers.contains(*who.observer) ? who.observer : std::nullopt;
    }
    std::optional<ObserverId> least;
    for (const auto& [observer, client] : state.clients) {
        if (client.client_id == who.client_id && state.observers.contains(observer)) {
            least = std::min(observer, least.value_or(observer));
        }
    }
    return least;
}

ObserverId observer_of(const Who& who, const journal::RunState& state,
                       const journal::Recording* recording) {
    if (!who.observer && !who.client_id) {
        throw std::invalid_argument("give --observer or --client");
    }
    if (const std::optional<ObserverId> observer = find_observer(who, state)) {
        return *observer;
    }
    const bool has_visits =
        recording != nullptr && (who.client_id || !visits_of(*recording, who).empty());
    const std::string advice =
        has_visits     ? whereabouts(*recording, who)
        : who.observer ? fmt::format("`tail --observer {}` shows when it was there", *who.observer)
                       : "`tail --client` shows when it joined and quit";
    throw std::invalid_argument(fmt::format(
        "{} at {}: {}",
        who.observer ? fmt::format("there is no observer {}", *who.observer)
                     : fmt::format("client {} has no observer", text::json_string(*who.client_id)),
        tick_in_words(state.tick, recording != nullptr ? std::optional(state.time) : std::nullopt),
        advice));
}

}  // namespace ambit::inspector
