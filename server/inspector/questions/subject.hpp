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
};

/// Told now and then how much of some long work is done, from 0 to 1. It may be empty.
using Progress = std::function<void(double)>;

/// How far through a recording a tick is, for `Progress`.
[[nodiscard]] inline double share_read(const journal::Recording& recording, Tick tick) {
    return static_cast<double>(tick - recording.first_tick()) /
           (static_cast<double>(recording.last_tick() - recording.first_tick()) + 1);
}

/// Reads a date and time as `parse_utc` does, or a time of day alone: its last coming at or before
/// `latest`. Throws std::invalid_argument.
[[nodiscard]] UtcTime parse_time(const std::string& text, UtcTime latest);

/// Moves a replay to the tick; false if the recording does not hold it.
[[nodiscard]] bool go_to(const journal::Recording& recording, const When& when,
                         journal::Replay& replay);

/// For a message: the ticks and times that a recording holds, and any damage.
[[nodiscard]] std::string extent_of(const journal::Recording& recording);
/// For a message: "tick 412", or a time.
[[nodiscard]] std::string name_of(const When& when);

/// Throws std::invalid_argument if there is no such observer or client at the state's tick.
[[nodiscard]] ObserverId observer_of(const Who& who, const journal::RunState& state);

}  // namespace ambit::inspector
