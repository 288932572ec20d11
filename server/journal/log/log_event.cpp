#include "server/journal/log/log_event.hpp"

#include <algorithm>

namespace ambit::journal {
namespace {

constexpr std::array<std::string_view, 14> event_names{
    "enter", "leave", "set",  "join",    "quit",    "shot",    "clock",
    "start", "gap",   "stop", "command", "cluster", "handoff", "unknown"};

}  // namespace

std::string_view name_of(EventKind kind) {
    return event_names.at(static_cast<std::size_t>(kind));
}

EventKind event_kind(std::string_view name) {
    return static_cast<EventKind>(std::find(event_names.begin(), event_names.end() - 1, name) -
                                  event_names.begin());
}

bool LogFilter::keeps(EventKind kind) const {
    return events.empty() || std::ranges::find(events, kind) != events.end();
}

bool LogFilter::keeps_observer(ObserverId observer) const {
    return observers.empty() || std::ranges::binary_search(observers, observer);
}

}  // namespace ambit::journal
