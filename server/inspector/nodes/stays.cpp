#include "server/inspector/nodes/stays.hpp"

#include "server/inspector/questions/identity.hpp"
#include "server/text/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace ambit::inspector {
namespace {

/// A node that was frozen has skipped the ticks before the restore, and may have gone on after it.
void end_before(Stay& stay, Tick restored) {
    const journal::Recording& recording = stay.run->recording;
    journal::Visit& visit = stay.visit;
    const auto later =
        std::ranges::lower_bound(recording.blocks(), restored, {}, &journal::BlockInfo::first_tick);
    if (later == recording.blocks().begin()) {
        return;
    }
    const Tick last = std::min(visit.last_tick, restored - 1);
    recording.for_events(std::max(visit.first_tick, std::prev(later)->first_tick), last,
                         [&](const journal::Frame& frame) {
                             visit.last_tick = frame.tick;
                             return true;
                         });
}

bool holds(const Stay& stay, Tick tick) {
    return stay.visit.first_tick <= tick && tick <= stay.visit.last_tick;
}

std::string tick_on(const Stay& stay, Tick tick) {
    return tick_in_words(tick, stay.run->recording.time_at(tick));
}

std::string stay_in_words(const Stay& stay) {
    const journal::Visit& visit = stay.visit;
    const bool is_restored = visit.arrival && visit.arrival->is_restored;
    return fmt::format(
        "on {} from {} to {}{}", node_in_words(stay.run->node), tick_on(stay, visit.first_tick),
        tick_on(stay, visit.last_tick),
        is_restored ? fmt::format(", restored after node {} died", visit.arrival->from) : "");
}

/// The stays on either side of the moment asked about.
std::span<const Stay> stays_around(std::span<const Stay> stays, const When& when) {
    const auto next = std::ranges::find_if(stays, [&](const Stay& stay) {
        const Tick first = stay.visit.first_tick;
        return when.time ? stay.run->recording.time_at(first) > when.time
                         : first > when.tick.value_or(UINT64_MAX);
    });
    return {next - (next != stays.begin() ? 1 : 0), next + (next != stays.end() ? 1 : 0)};
}

}  // namespace

std::vector<Stay> stays_of(const NodeRuns& nodes, const Who& who) {
    if (!who.observer && !who.client_id) {
        throw std::invalid_argument("give --observer or --client");
    }
    std::vector<Stay> stays;
    for (const NodeRun& run : nodes) {
        for (journal::Visit& visit : visits_of(run.recording, who)) {
            stays.push_back({&run, std::move(visit)});
        }
    }
    std::ranges::sort(stays, {}, [](const Stay& stay) {
        return std::tuple(stay.visit.first_tick, stay.run->node.number, stay.visit.observer);
    });
    for (std::size_t i = 1; i < stays.size(); ++i) {
        if (stays[i].follows(stays[i - 1]) && stays[i].visit.arrival->is_restored) {
            end_before(stays[i - 1], stays[i].visit.first_tick);
        }
    }
    return stays;
}

std::optional<Whereabouts> locate(const NodeRuns& nodes, std::span<const Stay> stays,
                                  const Who& who, const When& when) {
    const std::span<const Stay> eligible =
        when.tick || when.time || stays.empty() ? stays : stays.last(1);
    std::optional<Whereabouts> best;
    UtcTime::duration least_error{};
    for (const NodeRun& run : nodes) {
        journal::Replay replay(run.recording);
        const auto is_here = [&](const Stay& stay) { return stay.run == &run; };
        // An observer that has no client has no stays, and may be anywhere.
        if ((!stays.empty() && std::ranges::none_of(eligible, is_here)) ||
            !go_to(run.recording, when, replay, who) || !find_observer(who, replay.state())) {
            continue;
        }
        const journal::RunState& state = replay.state();
        const bool is_disowned =
            std::ranges::any_of(stays, [&](const Stay& stay) { return holds(stay, state.tick); }) &&
            std::ranges::none_of(
                stays, [&](const Stay& stay) { return is_here(stay) && holds(stay, state.tick); });
        const auto error = std::chrono::abs(state.time - when.time.value_or(state.time));
        if (!is_disowned &&
            (!best || (when.time ? error < least_error : state.tick > best->tick))) {
            best = {&run, state.tick};
            least_error = error;
        }
    }
    return best;
}

void refuse_absent(const NodeRuns& nodes, std::span<const Stay> stays, const Who& who,
                   const When& when, std::string_view span) {
    std::string instead;
    for (const Stay& stay : stays_around(stays, when)) {
        instead += (instead.empty() ? "it was " : ", and ") + stay_in_words(stay);
        if (when.tick && holds(stay, *when.tick)) {
            instead += ", but that node skipped the tick";
            break;
        }
    }
    throw std::invalid_argument(fmt::format("no node recorded {} {}: {}",
                                            who.observer ? fmt::format("observer {}", *who.observer)
                                                         : "client " + text::cited(*who.client_id),
                                            span, stays.empty() ? extent_of(nodes) : instead));
}

}  // namespace ambit::inspector
