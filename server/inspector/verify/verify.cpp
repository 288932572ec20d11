#include "server/inspector/verify/verify.hpp"

#include "server/inspector/questions/recorded_model.hpp"
#include "server/inspector/verify/compare_changes.hpp"
#include "server/inspector/verify/verify_log.hpp"
#include "server/journal/files/run_folder.hpp"
#include "server/text/utc.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace ambit::inspector {
namespace {

using journal::Frame;
using journal::RunState;

/// Works out each tick's changes again from the recorded positions and rules.
class Recomputer {
public:
    Recomputer(const journal::RunInfo& info, const Who& only, const RunState& state,
               Verification& verification)
        : info_(info), only_(only), state_(state), verification_(verification), recorded_(info) {
        if (info.uses_filter) {
            // The game's filter cannot be asked again, so it is taken to refuse whatever is not in
            // the recorded set. The other rules must still allow whatever is.
            recorded_.model.options.filter = [this](ObserverId observer, EntityId entity) {
                took_filter_on_trust = true;
                return state_.sees(observer, entity);
            };
        }
    }

    /// Takes the state on trust.
    void load() {
        for (const auto& [id, entity] : state_.entities) {
            recorded_.put_entity(id, entity.position, entity.z, entity.rules);
        }
        for (const auto& [id, entity] : state_.entities) {
            recorded_.check_ancestors(id);
        }
        load_walls();
        bool any_sight = false;
        for (const auto& [id, observer] : state_.observers) {
            if (is_wanted(id)) {
                recorded_.put_observer(id, observer);
                any_sight = any_sight || observer.rules.sight_margin;
            }
        }
        if (any_sight && info_.uses_walls && info_.linger_steps > 0) {
            unsure_steps_ = info_.linger_steps;
            verification_.unjudged.add(fmt::format("For {} ticks after tick {}, leaves behind "
                                                   "walls: how long those had lingered is "
                                                   "not recorded.",
                                                   unsure_steps_, state_.tick),
                                       state_.tick);
        }
    }

    void step(const Frame& frame) {
        edit(frame);
        std::vector<Change> expected = recorded_.model.step();
        std::vector<Change> found = frame.changes;
        std::erase_if(found, [&](const Change& each) { return !judged_.contains(each.observer); });
        ++verification_.ticks_recomputed;
        verification_.changes_recomputed += found.size();

        const bool unsure = unsure_steps_ > 0;
        unsure_steps_ -= unsure ? 1 : 0;
        const auto is_sure_of = [&](ObserverId observer) {
            const ObserverRules* rules = rules_of(observer);
            return !unsure || rules == nullptr || !rules->sight_margin;
        };
        const auto reason_matters = [&](ObserverId observer) {
            const ObserverRules* rules = rules_of(observer);
            return rules == nullptr || !rules->filtered || !info_.uses_filter;
        };
        const std::uint64_t failures = verification_.failures.count;
        compare_changes(
            expected, found, reason_matters, [&](const Change& change, bool in_expected) {
                if (is_sure_of(change.observer)) {
                    verification_.failures.add(
                        in_expected
                            ? difference(frame.tick, change, "brute force", "the recording")
                            : difference(frame.tick, change, "the recording", "brute force"),
                        frame.tick);
                }
            });
        follow_recording(!unsure && failures == verification_.failures.count);
    }

    [[nodiscard]] bool has_judged_anyone() const { return !judged_.empty(); }

    bool took_filter_on_trust = false;

private:
    [[nodiscard]] bool is_wanted(ObserverId observer) {
        const bool wanted = only_.client_id ? state_.client_id_of(observer) == only_.client_id
                                            : only_.observer.value_or(observer) == observer;
        if (wanted) {
            judged_.insert(observer);
        }
        return judged_.contains(observer);
    }

    [[nodiscard]] const ObserverRules* rules_of(ObserverId observer) const {
        const auto found = state_.observers.find(observer);
        return found != state_.observers.end() ? &found->second.rules : nullptr;
    }

    void load_walls() {
        walls_loaded_ = true;
        recorded_.load_walls(state_);
    }

    void edit(const Frame& frame) {
        reference::InterestModel& model = recorded_.model;
        for (const EntityId entity : frame.removed_entities) {
            model.remove_entity(entity);
        }
        for (const ObserverId observer : frame.removed_observers) {
            model.remove_observer(observer);
        }
        for (const Frame::Entity& entity : frame.entities) {
            recorded_.put_entity(entity.id, entity.position, entity.z, entity.rules);
        }
        for (const Frame::Entity& entity : frame.entities) {
            recorded_.check_ancestors(entity.id);
        }
        for (const auto& [entity, position] : frame.moves) {
            if (const auto found = model.entities.find(entity); found != model.entities.end()) {
                found->second.position = position;
            }
        }
        for (const Frame::Observer& observer : frame.observers) {
            if (is_wanted(observer.id)) {
                model.observers[observer.id].rules = observer.rules;
            }
        }
        for (const auto& [observer, members] : frame.inherited) {
            if (const auto heir = model.observers.find(observer); heir != model.observers.end()) {
                heir->second.inherited = {members.begin(), members.end()};
            }
        }
        if (walls_loaded_) {
            recorded_.edit_walls(frame, state_);
        } else {
            load_walls();
        }
    }

    /// Gives the model the recorded sets, so that one fault is reported once. Where the changes
    /// agreed, a set that differs comes from a wrong snapshot.
    void follow_recording(bool changes_agreed) {
        for (const auto& [id, observer] : recorded_.model.observers) {
            const auto found = state_.observers.find(id);
            const RunState::Observer none{.rules = observer.rules};
            const RunState::Observer& recorded =
                found != state_.observers.end() ? found->second : none;
            if (std::ranges::equal(observer.set, recorded.set, {},
                                   [](const auto& member) { return member.first; })) {
                continue;
            }
            if (changes_agreed) {
                verification_.failures.add(
                    fmt::format(
                        "Tick {}: the recorded set of observer {} is not the sum of its changes.",
                        state_.tick, id),
                    state_.tick);
            }
            recorded_.put_observer(id, recorded);
        }
    }

    const journal::RunInfo& info_;
    const Who& only_;
    const RunState& state_;
    Verification& verification_;
    RecordedModel recorded_;
    std::set<ObserverId> judged_;
    bool walls_loaded_ = false;
    std::uint32_t unsure_steps_ = 0;
};

void compare_with_log(const Frame& frame, LogCheck& log, Verification& verification) {
    std::vector<Change> logged;
    if (!log.changes_at(frame.tick, logged)) {
        return;
    }
    ++verification.ticks_compared;
    std::vector<Change> recorded = frame.changes;
    std::erase_if(recorded, [&](const Change& change) { return !log.filter().keeps(change); });
    compare_changes(
        recorded, logged, [](ObserverId) { return true; },
        [&](const Change& change, bool in_recording) {
            verification.failures.add(
                in_recording ? difference(frame.tick, change, "the recording", "the log")
                             : difference(frame.tick, change, "the log", "the recording"),
                frame.tick);
        });
}

/// Takes a recording's frames in order.
class RecordingCheck {
public:
    RecordingCheck(const journal::Recording& recording, const Who& only, LogCheck& log,
                   Verification& verification)
        : recording_(recording), only_(only), log_(log), verification_(verification) {}

    /// A block that is damaged is a failure, and the check goes on with the next.
    void run(const Progress& progress) {
        for (std::size_t block = 0; block < recording_.blocks().size(); ++block) {
            check_block(block);
            if (progress) {
                progress(share_read(recording_, recording_.blocks()[block].last_tick));
            }
        }
        end_thinned_stretch();
        verification_.lacks_subject = !has_judged_ && (only_.observer || only_.client_id) &&
                                      verification_.passed() &&
                                      visits_of(recording_, only_).empty();
        if (took_filter_on_trust_) {
            verification_.unjudged.add(
                "Whether the game's own filter was right: an entity missing from a filtered "
                "observer's set is taken to have been refused by it.");
        }
    }

private:
    void check_block(std::size_t index) {
        const journal::BlockInfo& block = recording_.blocks()[index];
        bool follows = block.starts_run || (block.continues && is_intact_);
        is_intact_ = read([&] { replay_.stand_before(index); });
        for (bool is_first = true; is_intact_ && (is_first || last_tick_ < block.last_tick);
             is_first = false) {
            is_intact_ = read([&] {
                if (!replay_.next()) {
                    throw std::invalid_argument("a block of the recording lacks its last ticks");
                }
            });
            if (is_intact_) {
                check_frame(replay_.frame(), std::exchange(follows, true), block);
            }
        }
        if (is_intact_) {
            read([&] { recording_.check_indexes(index); });
        }
    }

    template <class Read>
    bool read(const Read& step) {
        try {
            step();
            return true;
        } catch (const std::invalid_argument& error) {
            verification_.failures.add(std::string(error.what()) + ".");
            return false;
        }
    }

    void check_frame(const Frame& frame, bool follows, const journal::BlockInfo& block) {
        if (follows) {
            compare_with_log(frame, log_, verification_);
        } else {
            end_thinned_stretch();
            verification_.unjudged.add(
                last_tick_
                    ? fmt::format("The recording skips ticks {} to {}.", *last_tick_ + 1,
                                  frame.tick)
                    : fmt::format("Up to tick {}, where the recording starts, the sets could "
                                  "not be recomputed.",
                                  frame.tick),
                frame.tick);
        }
        if (block.is_thinned) {
            thinned_since_ = thinned_since_.value_or(frame.tick);
            recomputer_.reset();
        } else {
            end_thinned_stretch();
            recompute(frame, follows && (recomputer_ || (block.starts_run && !last_tick_)));
        }
        last_tick_ = frame.tick;
    }

    void recompute(const Frame& frame, bool follows) {
        if (!recomputer_ || !follows) {
            recomputer_.emplace(recording_.info(), only_, replay_.state(), verification_);
        }
        follows ? recomputer_->step(frame) : recomputer_->load();
        took_filter_on_trust_ = took_filter_on_trust_ || recomputer_->took_filter_on_trust;
        has_judged_ = has_judged_ || recomputer_->has_judged_anyone();
    }

    void end_thinned_stretch() {
        if (const std::optional<Tick> first = std::exchange(thinned_since_, {})) {
            verification_.unjudged.add(fmt::format("The recording is thinned for ticks {} to {}, "
                                                   "so those sets were compared with the "
                                                   "log but not recomputed.",
                                                   *first, *last_tick_),
                                       last_tick_);
        }
    }

    const journal::Recording& recording_;
    const Who& only_;
    LogCheck& log_;
    Verification& verification_;
    journal::Replay replay_{recording_};
    std::optional<Recomputer> recomputer_;
    std::optional<Tick> last_tick_;
    std::optional<Tick> thinned_since_;
    bool is_intact_ = false;
    bool took_filter_on_trust_ = false;
    bool has_judged_ = false;
};

void add_times(const journal::Recording& recording, Sentences& sentences) {
    for (const auto& [index, tick] : sentences.ticks) {
        if (const std::optional<UtcTime> time = recording.time_at(tick)) {
            sentences.first[index] +=
                fmt::format(" Tick {} is at {}.", tick, text::format_utc(*time, true));
        }
    }
}

void note_limits(const std::filesystem::path& run, const journal::Recording& recording,
                 const LogCheck& log, Verification& verification) {
    if (recording.empty()) {
        verification.unjudged.add(
            "The run has no recording, so the log was checked only against itself.");
    } else if (log.last_tick() > recording.last_tick() + 1) {
        verification.unjudged.add(
            fmt::format(
                "After tick {}, where the recording ends, the log was checked only against itself.",
                recording.last_tick()),
            recording.last_tick());
    }
    if (recording.stopped() && !log.stopped() && !journal::is_live(run) &&
        !journal::files_of(run, journal::FileKind::log).empty()) {
        verification.failures.add(fmt::format("The run stopped cleanly, but its log ends at tick "
                                              "{} with no `stop`: it has been cut, "
                                              "or could not be written.",
                                              log.last_tick()),
                                  log.last_tick());
    }
    if (log.is_empty()) {
        verification.unjudged.add("The run has no log, so only the recording was checked.");
        return;
    }
    if (!log.filter().observers.empty() || !log.filter().events.empty()) {
        verification.unjudged.add(
            "The log is filtered: what it leaves out was not looked for in it.");
    }
    if (!log.stopped()) {
        verification.unjudged.add(
            fmt::format("The log {} at tick {}, so lines from there on were not looked for.",
                        journal::is_live(run) ? "is still being written" : "ends with no `stop`",
                        log.last_tick()),
            log.last_tick());
    }
}

}  // namespace

Verification verify_any(const std::filesystem::path& run, const Who& only,
                        const Progress& progress) {
    Verification verification;
    const journal::Recording recording(run);
    for (const std::string& damage : recording.damage()) {
        verification.failures.add(damage + ".");
    }
    LogCheck log(run, verification);
    if (!recording.empty()) {
        RecordingCheck(recording, only, log, verification).run(progress);
    }
    log.finish(progress);
    if (recording.empty() && log.is_empty() && verification.passed()) {
        throw std::invalid_argument("the run in " + run.string() + " has written no tick");
    }
    if (only.observer || only.client_id) {
        verification.unjudged.add("The sets of other observers were not recomputed.");
    }
    note_limits(run, recording, log, verification);
    add_times(recording, verification.failures);
    add_times(recording, verification.unjudged);
    return verification;
}

Verification verify(const std::filesystem::path& run, const Who& only, const Progress& progress) {
    Verification verification = verify_any(run, only, progress);
    if (verification.lacks_subject) {
        throw std::invalid_argument("the recording holds no such observer or client");
    }
    return verification;
}

}  // namespace ambit::inspector
