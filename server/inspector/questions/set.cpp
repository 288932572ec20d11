#include "server/inspector/questions/set.hpp"

#include "server/inspector/questions/log_search.hpp"
#include "server/journal/files/run_folder.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace ambit::inspector {
namespace {

using journal::EventKind;
using journal::LogEvent;
using journal::RunState;

SetAnswer set_in(const RunState& state, const Who& who,
                 const journal::Recording* recording = nullptr) {
    const ObserverId observer = observer_of(who, state, recording);
    return {state.tick, observer, state.client_id_of(observer), state.observers.at(observer).set};
}

std::vector<float> heights_of(std::span<const EntityId> entities, const RunState& state) {
    std::vector<float> heights;
    for (const EntityId entity : entities) {
        const auto found = state.entities.find(entity);
        heights.push_back(found != state.entities.end() ? found->second.z : 0);
    }
    const bool is_flat = std::ranges::all_of(heights, [](float z) { return z == 0; });
    return is_flat ? std::vector<float>() : heights;
}

/// Follows the sets and clients that `who` could mean.
void follow(const LogEvent& event, const Who& who, RunState& state) {
    if (event.kind == EventKind::gap) {
        state.observers.clear();
        state.clients.clear();
    }
    if (event.kind > EventKind::quit) {
        return;
    }
    const ObserverId observer = *event.observer;
    const bool names_client = event.kind == EventKind::join || event.kind == EventKind::set;
    const bool wanted = who.observer
                            ? observer == *who.observer
                            : state.observers.contains(observer) ||
                                  (names_client && event.details.client_id == who.client_id);
    if (!wanted) {
        return;
    }
    std::vector<EntityId>& set = state.observers[observer].set;
    if (names_client && !event.details.client_id.empty()) {
        state.clients[observer].client_id = event.details.client_id;
    }
    if (event.is_change()) {
        journal::update_set(set, event.entity, event.kind == EventKind::enter);
    } else if (event.kind == EventKind::set) {
        set = event.details.entities;
    } else if (event.kind == EventKind::quit) {
        state.clients.erase(observer);
    }
    const bool going = event.kind == EventKind::quit || event.reason == "observer_removed";
    if (going && set.empty() && !state.clients.contains(observer)) {
        state.observers.erase(observer);
    }
}

[[noreturn]] void refuse(Tick tick, const std::string& cause) {
    throw std::invalid_argument(fmt::format("the set at tick {} is not known: {}", tick, cause));
}

}  // namespace

SetAnswer ask_logged_set(const std::filesystem::path& run, const Who& who, Tick tick,
                         const Progress& progress) {
    journal::LogReader reader(run);
    std::vector<LogEvent> starts = reader.starts();
    if (starts.empty() || starts.front().tick > tick) {
        refuse(tick, starts.empty() ? "the log is empty"
                                    : fmt::format("the log starts at tick {}", starts[0].tick));
    }
    const journal::LogFilter filter = starts.front().details.filter;
    if (!filter.keeps(EventKind::enter) || !filter.keeps(EventKind::leave) ||
        (who.observer && !filter.keeps_observer(*who.observer))) {
        refuse(tick, "the log's filter leaves it out");
    }
    // With no `set` lines, only the run's first file starts from sets that are known.
    const bool has_sets = filter.keeps(EventKind::set);
    std::erase_if(starts, [&](const LogEvent& start) { return start.tick > tick; });
    std::uint32_t part = (has_sets ? starts.back() : starts.front()).details.part;
    reader.open_part(part);

    RunState state{.tick = tick};
    bool known = has_sets || part == 1;
    Tick last_tick = 0;
    LogClock clock;
    read_log(reader, progress, [&](const LogEvent& event) {
        clock.see(event);
        const journal::Gap& gap = event.details.gap;
        if (event.kind == EventKind::gap && gap.first_tick <= tick && tick < event.tick) {
            refuse(tick,
                   fmt::format("the log skips ticks {} to {}", gap.first_tick, gap.last_tick));
        }
        if (event.kind == EventKind::start) {
            if (event.details.part > part + 1 && last_tick < tick) {
                refuse(tick, "the file that held it is missing");
            }
            part = event.details.part;
            return true;
        }
        last_tick = event.tick;
        if (event.tick <= tick) {
            known = known && (has_sets || event.kind != EventKind::gap);
            follow(event, who, state);
        }
        return event.tick <= tick;
    });
    if (last_tick < tick) {
        refuse(tick, fmt::format("the log ends at tick {}", last_tick));
    }
    if (!known) {
        refuse(tick, "the log's filter leaves out the `set` lines that it needs");
    }
    SetAnswer answer = set_in(state, who);
    answer.time = clock.time_at(tick);
    return answer;
}

SetAnswer ask_set(const std::filesystem::path& run, const Who& who, const When& when,
                  const Progress& progress) {
    const journal::Recording recording(run);
    journal::Replay replay(recording);
    if (go_to(recording, when, replay, who)) {
        const RunState& state = replay.state();
        SetAnswer answer = set_in(state, who, &recording);
        answer.time = state.time;
        answer.node = own_node(state);
        answer.sampled_tick = state.sampled_tick;
        if (const auto client = state.clients.find(answer.observer);
            client != state.clients.end()) {
            answer.name = client->second.name;
        }
        for (const EntityId entity : answer.entities) {
            answer.members.push_back(identify(state, entity));
        }
        answer.events = events_up_to(recording, state.tick, answer.observer, answer.entities);
        answer.from_recording = true;
        answer.heights = heights_of(answer.entities, state);
        for (const journal::Frame::Undelivered& pair : replay.frame().undelivered) {
            if (pair.observer == answer.observer) {
                journal::update_set(answer.undelivered, pair.entity, true);
            }
        }
        return answer;
    }
    const bool is_past_the_end = when.time && recording.stopped() && !recording.empty() &&
                                 *when.time > recording.blocks().back().last_time;
    if (is_past_the_end || journal::files_of(run, journal::FileKind::log).empty()) {
        throw std::invalid_argument(name_of(when) + " is not recorded: " + extent_of(recording));
    }
    if (!when.tick && !when.time) {
        throw std::invalid_argument("give --tick or --time, since " + extent_of(recording));
    }
    const Tick tick = when.time ? logged_tick_at(run, *when.time, progress) : *when.tick;
    return ask_logged_set(run, who, tick, progress);
}

}  // namespace ambit::inspector
