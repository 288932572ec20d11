#include "server/inspector/questions/subject.hpp"

#include "server/text/text.hpp"
#include "server/text/utc.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace ambit::inspector {

using text::format_utc;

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

bool go_to(const journal::Recording& recording, const When& when, journal::Replay& replay) {
    if (recording.empty()) {
        return false;
    }
    // Times are printed cut to the millisecond, and each must lead back to its own tick.
    constexpr std::chrono::nanoseconds cut_off(999'999);
    const std::optional<Tick> tick = when.time ? recording.tick_at(*when.time + cut_off)
                                               : when.tick.value_or(recording.last_tick());
    return tick && replay.seek(*tick);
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

ObserverId observer_of(const Who& who, const journal::RunState& state) {
    if (who.observer) {
        if (!state.observers.contains(*who.observer)) {
            throw std::invalid_argument(
                fmt::format("there is no observer {0} at tick {1}: `tail --observer {0}` shows "
                            "when it was there",
                            *who.observer, state.tick));
        }
        return *who.observer;
    }
    if (!who.client_id) {
        throw std::invalid_argument("give --observer or --client");
    }
    for (const ObserverId observer : journal::sorted_ids(state.clients)) {
        if (state.client_id_of(observer) == who.client_id && state.observers.contains(observer)) {
            return observer;
        }
    }
    throw std::invalid_argument(fmt::format(
        "client {} has no observer at tick {}: `tail --client` shows when it joined and quit",
        text::json_string(*who.client_id), state.tick));
}

}  // namespace ambit::inspector
