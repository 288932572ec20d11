#pragma once

#include "server/journal/recording/recording.hpp"

#include <functional>
#include <string>

// Whom and when a question is about.

namespace ambit::inspector {

/// An observer, by its own id or its client's. With neither, everyone.
struct Who {
    std::optional<ObserverId> observer;
    std::optional<std::string> client_id;
};

/// A tick, by number or by time. With neither, the last.
struct When {
    std::optional<Tick> tick;
    std::optional<UtcTime> time;
    /// How long a stretch the time names: a minute for 21:40, and a second for 21:40:07.
    std::chrono::seconds precision{0};
};

/// Told now and then how much of some long work is done, from 0 to 1. It may be empty.
using Progress = std::function<void(double)>;

/// How far through a recording a tick is, for `Progress`.
[[nodiscard]] inline double share_read(const journal::Recording& recording, Tick tick) {
    return static_cast<double>(tick - recording.first_tick()) /
           (static_cast<double>(recording.last_tick() - recording.first_tick()) + 1);
}

/// At least 1. The recording must not be empty.
[[nodiscard]] inline Tick ticks_in(const journal::Recording& recording, double seconds) {
    return static_cast<Tick>(std::clamp(seconds * recording.info().tick_rate, 1.0, 1e15));
}

/// Reads a date and time as `parse_utc` does, or a time of day alone, which means the most recent
/// such time at or before `latest`. Throws std::invalid_argument.
[[nodiscard]] UtcTime parse_time(const std::string& text, UtcTime latest);

/// The `When::precision` of such a text.
[[nodiscard]] std::chrono::seconds precision_of(std::string_view text);

struct RunAndTime {
    std::filesystem::path run;
    When when;
};

/// What `--time` means in a LOGDIR: the run that was going at some moment of that minute or second.
/// With `who`, a run in which they were there is preferred.
[[nodiscard]] RunAndTime find_time(const std::filesystem::path& logdir, const std::string& text,
                                   const Who& who = {});

/// The recorded ticks from one time up to, but without, another. Empty if there are none.
[[nodiscard]] std::optional<std::pair<Tick, Tick>> ticks_between(
    const journal::Recording& recording, UtcTime from, UtcTime to);

struct RunSpan {
    std::filesystem::path run;
    Tick first_tick = 0;
    Tick last_tick = 0;
};

/// Those ticks in each run of a LOGDIR where `who` was there in them, or else in the latest run
/// that has any. Throws std::invalid_argument if no run does.
[[nodiscard]] std::vector<RunSpan> find_spans(const std::filesystem::path& logdir, UtcTime from,
                                              UtcTime to, const Who& who);

/// Moves a replay to the tick; false if the recording does not hold it. Within the precision of a
/// time, it goes to the first tick at which `who` is there.
[[nodiscard]] bool go_to(const journal::Recording& recording, const When& when,
                         journal::Replay& replay, const Who& who = {});

/// Those of the observer or the client; none if `who` is everyone.
[[nodiscard]] std::vector<journal::Visit> visits_of(const journal::Recording& recording,
                                                    const Who& who);
/// For a message: when they were there.
[[nodiscard]] std::string whereabouts(const journal::Recording& recording, const Who& who);

/// "tick 412 (2026-12-25T21:40:13.733Z)".
[[nodiscard]] std::string tick_in_words(Tick tick, std::optional<UtcTime> time);
/// A sentence on what thinning has left out at this state's tick, or nothing. It ends with a space.
[[nodiscard]] std::string thinning_in_words(const journal::RunState& state);

/// For a message: the ticks and times that a recording holds, and any damage.
[[nodiscard]] std::string extent_of(const journal::Recording& recording);
/// For a message: "tick 412", or a time.
[[nodiscard]] std::string name_of(const When& when);

[[nodiscard]] std::optional<ObserverId> find_observer(const Who& who,
                                                      const journal::RunState& state);
/// Throws std::invalid_argument if there is no such observer or client at the state's tick. With a
/// recording, the message says when there was.
[[nodiscard]] ObserverId observer_of(const Who& who, const journal::RunState& state,
                                     const journal::Recording* recording = nullptr);

}  // namespace ambit::inspector
