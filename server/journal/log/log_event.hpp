#pragma once

#include <ambit/journal/records.hpp>
#include <ambit/spatial/interest_rules.hpp>

#include <array>
#include <string_view>

namespace ambit::journal {

inline constexpr int log_format = 1;

enum class EventKind : std::uint8_t {
    enter,
    leave,
    set,
    join,
    quit,
    shot,
    clock,
    start,
    gap,
    stop,
    command,
    cluster,
    handoff,
    /// From a later release.
    unknown,
};

[[nodiscard]] std::string_view name_of(EventKind kind);
[[nodiscard]] EventKind event_kind(std::string_view name);

/// Which lines a log holds. `start`, `gap`, `command`, `cluster` and `stop` are in every
/// log, and `handoff` is in those that have `join` or `quit`.
struct LogFilter {
    /// Sorted. Each list keeps everything if it is empty.
    std::vector<ObserverId> observers;
    std::vector<EventKind> events;

    [[nodiscard]] bool keeps(EventKind kind) const;
    [[nodiscard]] bool keeps_observer(ObserverId observer) const;
    [[nodiscard]] bool keeps(const Change& change) const {
        return keeps(change.entered ? EventKind::enter : EventKind::leave) &&
               keeps_observer(change.observer);
    }
};

}  // namespace ambit::journal
