#include "server/inspector/nodes/node_questions.hpp"

#include "server/inspector/nodes/stays.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace ambit::inspector {
namespace {

std::vector<const journal::Recording*> recordings_of(const NodeRuns& nodes) {
    std::vector<const journal::Recording*> recordings;
    for (const NodeRun& run : nodes) {
        if (!run.recording.empty()) {
            recordings.push_back(&run.recording);
        }
    }
    return recordings;
}

ClusterRecord::Node node_numbered(const NodeRuns& nodes, std::uint32_t number) {
    const auto found =
        std::ranges::find(nodes, number, [](const NodeRun& run) { return run.node.number; });
    return found != nodes.end() ? found->node : ClusterRecord::Node{number};
}

/// Goes back through the stays before the last, to the pair's last change that was no handoff.
std::optional<Why::Earlier> earlier_change(std::span<const Stay> stays, EntityId entity) {
    for (std::size_t at = stays.size() - 1; at > 0 && stays[at].follows(stays[at - 1]); --at) {
        const auto& [run, visit] = stays[at - 1];
        const journal::PairHistory history =
            run->recording.history_of(visit.observer, entity, visit.last_tick);
        if (history.change && history.tick >= visit.first_tick + (visit.arrival ? 1 : 0)) {
            return Why::Earlier{run->node, history};
        }
    }
    return {};
}

std::optional<Why::Elsewhere> find_elsewhere(const NodeRuns& nodes, EntityId entity, Tick tick) {
    for (const NodeRun& run : nodes) {
        journal::Replay replay(run.recording);
        if (!replay.seek(tick)) {
            continue;
        }
        const auto found = replay.state().entities.find(entity);
        if (found != replay.state().entities.end() && found->second.node == 0) {
            return Why::Elsewhere{identify(replay.state(), entity), found->second.rules.space,
                                  found->second.position};
        }
    }
    return {};
}

/// Lists the part of each stay that is in the span, and the outages between them.
void add_stays(const NodeRuns& nodes, std::span<const Stay> stays, const UnseenQuestion& question,
               Unseen& unseen) {
    for (std::size_t at = 0; at < stays.size(); ++at) {
        const auto& [run, visit] = stays[at];
        const Tick first = std::max(visit.first_tick, question.first_tick);
        const Tick last = std::min(visit.last_tick, question.last_tick);
        if (first <= last) {
            unseen.stays.push_back({run->node, first, last});
        }
        if (at == 0 || !visit.arrival || !visit.arrival->is_restored || visit.first_tick == 0) {
            continue;
        }
        const Tick since = std::max(stays[at - 1].visit.last_tick + 1, question.first_tick);
        const Tick until = std::min(visit.first_tick - 1, question.last_tick);
        if (since <= until) {
            const double seconds =
                static_cast<double>(until - since + 1) / run->recording.info().tick_rate;
            unseen.deaths.push_back(
                {node_numbered(nodes, visit.arrival->from), run->node, since, until, seconds});
            unseen.outage_seconds += seconds;
        }
    }
}

}  // namespace

Why ask_why(const NodeRuns& nodes, const Who& who, const When& when, EntityId entity) {
    std::vector<Stay> stays = stays_of(nodes, who);
    const std::optional<Whereabouts> found = locate(nodes, stays, who, when);
    if (!found) {
        refuse_absent(nodes, stays, who, when, "at " + name_of(when));
    }
    const journal::Recording& recording = found->run->recording;
    journal::Replay replay(recording);
    replay.seek(found->tick);

    Why::OtherNodes others;
    std::erase_if(stays, [&](const Stay& stay) { return stay.visit.first_tick > found->tick; });
    if (!stays.empty() && stays.back().run == found->run && stays.back().visit.arrival) {
        const journal::Visit& visit = stays.back().visit;
        others.arrival = {visit.first_tick, node_numbered(nodes, visit.arrival->from),
                          visit.arrival->is_restored};
        others.earlier = earlier_change(stays, entity);
    }
    if (!replay.state().entities.contains(entity)) {
        others.elsewhere = find_elsewhere(nodes, entity, found->tick);
    }
    return ask_why(recording, replay, observer_of(who, replay.state()), entity, std::move(others));
}

SetAnswer ask_set(const NodeRuns& nodes, const Who& who, const When& when,
                  const Progress& progress) {
    const std::vector<Stay> stays = stays_of(nodes, who);
    if (const std::optional<Whereabouts> found = locate(nodes, stays, who, when)) {
        return ask_set(found->run->folder, who, {found->tick}, progress);
    }
    // A node whose recording lacks the tick may have it in its log.
    for (const NodeRun& run : when.tick || when.time ? nodes : std::span<const NodeRun>()) {
        try {
            SetAnswer answer = ask_set(run.folder, who, when, progress);
            answer.node = run.node;
            return answer;
        } catch (const std::invalid_argument&) {
            continue;
        }
    }
    refuse_absent(nodes, stays, who, when, "at " + name_of(when));
}

ShotAnswer ask_shot(const NodeRuns& nodes, std::uint64_t id, const Progress& progress) {
    const std::vector<const journal::Recording*> recordings = recordings_of(nodes);
    for (const journal::Recording* recording : recordings) {
        if (std::optional<ShotAnswer> answer = ask_shot(*recording, id, recordings)) {
            return std::move(*answer);
        }
    }
    for (const NodeRun& run : nodes) {
        if (std::optional<ShotAnswer> answer = ask_logged_shot(run.folder, id, progress)) {
            return std::move(*answer);
        }
    }
    throw std::invalid_argument(
        fmt::format("no node has a shot {}: their logs' `shot` lines give the ids", id));
}

Unseen ask_unseen(const NodeRuns& nodes, const UnseenQuestion& question, const Progress& progress) {
    const std::vector<Stay> stays = stays_of(nodes, question.who);
    const std::vector<const journal::Recording*> recordings = recordings_of(nodes);
    std::vector<RecordedVisit> visits;
    visits.reserve(stays.size());
    for (const auto& [run, visit] : stays) {
        visits.push_back({&run->recording, visit});
    }
    // An observer that has no client is looked for on every node.
    for (std::size_t at = 0; stays.empty() && question.who.observer && at < recordings.size();
         ++at) {
        visits.push_back({recordings[at], {*question.who.observer, "", "", 0, UINT64_MAX}});
    }
    Unseen unseen = UnseenSearch(recordings, std::move(visits), question).finish(progress);
    if (unseen.seconds == 0) {
        refuse_absent(nodes, stays, question.who, {question.first_tick}, "in that span");
    }
    add_stays(nodes, stays, question, unseen);
    return unseen;
}

}  // namespace ambit::inspector
