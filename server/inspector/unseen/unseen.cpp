#include "server/inspector/unseen/unseen.hpp"

#include "server/inspector/unseen/unseen_watch.hpp"
#include "server/text/text.hpp"

#include <fmt/format.h>

#include <set>
#include <stdexcept>
#include <utility>

namespace ambit::inspector {
namespace {

using journal::RunState;

/// Work is counted in entities, and reading an empty tick costs about as much as this many.
constexpr std::size_t tick_overhead = 50;
constexpr std::size_t work_between_reports = 50'000;

/// An observer with no client is looked for throughout.
std::vector<RecordedVisit> visits_in(const journal::Recording& recording, const Who& who) {
    std::vector<RecordedVisit> visits;
    for (journal::Visit& visit : visits_of(recording, who)) {
        visits.push_back({&recording, std::move(visit)});
    }
    if (visits.empty() && who.observer) {
        visits.push_back({&recording, {*who.observer, "", "", 0, UINT64_MAX}});
    }
    return visits;
}

std::vector<RecordedVisit> cut_to_span(std::vector<RecordedVisit> visits,
                                       const UnseenQuestion& question) {
    for (auto& [recording, visit] : visits) {
        visit.first_tick =
            std::max({visit.first_tick, question.first_tick, recording->first_tick()});
        visit.last_tick = std::min({visit.last_tick, question.last_tick, recording->last_tick()});
    }
    std::erase_if(visits, [](const RecordedVisit& each) {
        return each.visit.first_tick > each.visit.last_tick;
    });
    return visits;
}

/// Null past the end of the recording.
const journal::BlockInfo* block_reaching(const journal::Recording& recording, Tick tick) {
    const auto blocks = recording.blocks();
    const auto found = std::ranges::lower_bound(blocks, tick, {}, &journal::BlockInfo::last_tick);
    return found != blocks.end() ? &*found : nullptr;
}

/// Goes to the first recorded tick that is not before this one, which a stall may have skipped.
bool seek_from(const journal::Recording& recording, journal::Replay& replay, Tick tick) {
    const journal::BlockInfo* const block = block_reaching(recording, tick);
    return block != nullptr &&
           (replay.seek(std::max(tick, block->first_tick)) || replay.state().tick > tick);
}

}  // namespace

struct UnseenSearch::State {
    /// Goes to the visit's next tick; false if it has no more.
    bool step(const journal::Recording& recording, const journal::Visit& visit) {
        if (watch) {
            return replay->next() && replay->state().tick <= visit.last_tick;
        }
        unseen.observer = visit.observer;
        unseen.client_id = visit.client_id;
        unseen.name = visit.name;
        if (visits_done == 0 || visits[visits_done - 1].recording != &recording) {
            replay.emplace(recording);
        }
        watch = std::make_unique<UnseenWatch>(recording, recordings, question, visit.observer,
                                              replay->state(), cases);
        if (visit.arrival && !visit.arrival->is_restored && looked_at) {
            watch->go_on_from(*looked_at);
        }
        return seek_from(recording, *replay, visit.first_tick) &&
               replay->state().tick <= visit.last_tick;
    }

    void take_tick(const journal::Recording& recording, ObserverId observer) {
        const RunState& state = replay->state();
        const double tick_s = 1 / recording.info().tick_rate;
        unseen.outage_seconds += watch->step(replay->frame(), replay->continuous()) ? tick_s : 0;
        if (!state.observers.contains(observer)) {
            return;
        }
        if (state.cluster && replay->continuous() && unseen.seconds > 0) {
            // A node that stalls sends nothing, and skips the ticks that it missed.
            unseen.outage_seconds +=
                static_cast<double>(state.tick - unseen.last_tick - 1) * tick_s;
        }
        if (unseen.seconds == 0) {
            unseen.first_tick = state.tick;
            unseen.first_time = state.time;
        }
        const journal::BlockInfo* const block = block_reaching(recording, state.tick);
        unseen.last_tick = state.tick;
        unseen.last_time = state.time;
        unseen.seconds += tick_s;
        unseen.thinned_seconds += block != nullptr && block->is_thinned ? tick_s : 0;
        if (!question.kinds.empty() &&
            (!replay->continuous() || !replay->frame().descriptions.empty())) {
            for (const auto& [id, body] : state.entities) {
                if (body.look) {
                    kinds.insert(body.look->kind);
                }
            }
        }
    }

    [[nodiscard]] bool was_there(const journal::Recording& recording, Tick tick) const {
        return std::ranges::any_of(visits, [&](const RecordedVisit& each) {
            return each.recording == &recording && each.visit.last_tick == tick;
        });
    }

    /// The gaps in the span that the client's stay runs into.
    [[nodiscard]] double unrecorded_seconds(const journal::Recording& recording) const {
        const auto blocks = recording.blocks();
        Tick ticks = 0;
        for (std::size_t i = 1; i < blocks.size(); ++i) {
            const Tick before = blocks[i - 1].last_tick;
            const Tick after = blocks[i].first_tick;
            if (!blocks[i].continues && before >= question.first_tick &&
                after <= question.last_tick && after >= unseen.first_tick &&
                before <= unseen.last_tick &&
                (recordings.size() == 1 || was_there(recording, before))) {
                ticks += after - before - 1;
            }
        }
        return ticks == 0 ? 0 : static_cast<double>(ticks) / recording.info().tick_rate;
    }

    std::vector<const journal::Recording*> recordings;
    std::vector<RecordedVisit> visits;
    UnseenQuestion question;
    std::size_t visits_done = 0;
    std::optional<journal::Replay> replay;
    UnseenWatch::Cases cases;
    /// Null between visits.
    std::unique_ptr<UnseenWatch> watch;
    /// The last look of the visit before.
    std::optional<Tick> looked_at;
    /// Those that have existed, if the question names any.
    std::set<std::string> kinds;
    /// All but its cases.
    Unseen unseen;
};

UnseenSearch::UnseenSearch(const journal::Recording& recording, const UnseenQuestion& question)
    : UnseenSearch({&recording}, visits_in(recording, question.who), question) {}

UnseenSearch::UnseenSearch(std::vector<const journal::Recording*> recordings,
                           std::vector<RecordedVisit> visits, const UnseenQuestion& question)
    : state_(std::make_unique<State>(
          State{std::move(recordings), cut_to_span(std::move(visits), question), question})) {}

UnseenSearch::~UnseenSearch() = default;

bool UnseenSearch::advance(std::size_t work) {
    State& state = *state_;
    for (std::size_t done = 0; done < work && state.visits_done < state.visits.size();) {
        const auto& [recording, visit] = state.visits[state.visits_done];
        if (state.step(*recording, visit)) {
            state.take_tick(*recording, visit.observer);
        } else {
            state.looked_at = state.watch->looked_at();
            state.watch.reset();
            ++state.visits_done;
        }
        done += state.replay->state().entities.size() + tick_overhead;
    }
    return state.visits_done < state.visits.size();
}

double UnseenSearch::share_done() const {
    const State& state = *state_;
    if (state.visits_done == state.visits.size()) {
        return 1;
    }
    const journal::Visit& visit = state.visits[state.visits_done].visit;
    const Tick read = state.watch ? state.replay->state().tick - visit.first_tick : 0;
    const double of_visit =
        static_cast<double>(read) / (static_cast<double>(visit.last_tick - visit.first_tick) + 1);
    return (static_cast<double>(state.visits_done) + of_visit) /
           static_cast<double>(state.visits.size());
}

Unseen UnseenSearch::answer() const {
    Unseen unseen = state_->unseen;
    for (const journal::Recording* recording : state_->recordings) {
        unseen.unrecorded_seconds += state_->unrecorded_seconds(*recording);
    }
    for (const std::string& kind : state_->question.kinds) {
        if (!state_->kinds.contains(kind)) {
            unseen.absent_kinds.push_back(kind);
        }
    }
    for (const auto& [key, each] : state_->cases) {
        unseen.cases.push_back(each);
    }
    std::ranges::sort(unseen.cases, {}, [](const Unseen::Case& each) {
        return std::tuple(each.hits == 0, -each.badness, each.identity.entity,
                          std::string_view(each.cause));
    });
    return unseen;
}

Unseen UnseenSearch::finish(const Progress& progress) {
    while (advance(work_between_reports)) {
        if (progress) {
            progress(share_done());
        }
    }
    return answer();
}

std::string_view Unseen::Case::because() const {
    static constexpr auto words = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"occluded", "a wall hid it"},
        {"crowded_out", "the set was at its cap, max_visible"},
        {"budget", "the bandwidth budget held it back"},
        {"lost_link", "packets were not reaching the client"},
        {"loading", "the client was loading"},
        {"no_ghost", "it was on another node, and the client's had no ghost of it"},
        {"frozen_ghost", "its ghost stood still while it moved on another node"},
        {"out_of_range", "it was outside the view's shape, or its own range"},
        {"other_layer", "it was on another layer"},
        {"hidden", "it is shown only to others"},
        {"filtered", "the game's filter refused it"},
        {"with_parent", "its parent was not in the set"},
    });
    const auto* const found = std::ranges::find(words, cause, &decltype(words)::value_type::first);
    return found != words.end() ? found->second : "the recording does not explain it; run `verify`";
}

Unseen ask_unseen(const journal::Recording& recording, const UnseenQuestion& question,
                  const Progress& progress) {
    const Who& who = question.who;
    if (!who.observer && !who.client_id) {
        throw std::invalid_argument("give --observer or --client");
    }
    if (recording.empty()) {
        throw std::invalid_argument(extent_of(recording));
    }
    Unseen unseen = UnseenSearch(recording, question).finish(progress);
    if (unseen.seconds == 0) {
        throw std::invalid_argument(fmt::format("{} was not there in that span: {}",
                                                who.observer
                                                    ? fmt::format("observer {}", *who.observer)
                                                    : "client " + text::cited(*who.client_id),
                                                whereabouts(recording, who)));
    }
    return unseen;
}

}  // namespace ambit::inspector
