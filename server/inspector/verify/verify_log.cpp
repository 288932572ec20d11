#include "server/inspector/verify/verify_log.hpp"

#include "server/inspector/questions/log_search.hpp"

#include <fmt/format.h>

#include <utility>

namespace ambit::inspector {
namespace {

using journal::EventKind;
using journal::LogEvent;

/// A name that this release does not know gives the number after the last that it does.
Reason reason_named(std::string_view name) {
    std::uint8_t number = 0;
    while (name_of(Reason{number}) != name && name_of(Reason{number}) != name_of(Reason{255})) {
        ++number;
    }
    return Reason{number};
}

}  // namespace

LogCheck::LogCheck(const std::filesystem::path& run, Verification& verification)
    : reader_(run), verification_(verification) {}

bool LogCheck::changes_at(Tick tick, std::vector<Change>& out) {
    out.clear();
    while ((ahead_ = ahead_ != nullptr ? ahead_ : reader_.next()) != nullptr) {
        // These two may speak of ticks before their own.
        const bool looks_back = ahead_->kind == EventKind::start || ahead_->kind == EventKind::gap;
        if (ahead_->tick > tick && !looks_back) {
            break;
        }
        const LogEvent& event = *std::exchange(ahead_, nullptr);
        check(event);
        if (event.is_change() && event.tick == tick) {
            out.push_back({*event.observer, event.entity, 0, event.kind == EventKind::enter,
                           reason_named(event.reason)});
        }
    }
    std::erase_if(holes_, [&](const auto& hole) { return hole.second < tick; });
    // Only a later line shows that the tick's own have all been written.
    return (ahead_ != nullptr || last_tick_ > tick) &&
           std::ranges::none_of(holes_, [&](const auto& hole) { return hole.first <= tick; });
}

void LogCheck::finish(const Progress& progress) {
    if (ahead_ != nullptr) {
        check(*std::exchange(ahead_, nullptr));
    }
    read_log(reader_, progress, [&](const LogEvent& event) {
        check(event);
        return true;
    });
}

void LogCheck::check(const LogEvent& event) {
    if (event.tick < last_tick_) {
        fail(fmt::format("tick {} follows tick {}", event.tick, last_tick_));
    }
    if (is_empty() && event.kind != EventKind::start) {
        fail("the log does not open with `start`");
        part_ = 1;
    }
    if (event.kind == EventKind::start) {
        check_start(event);
    } else if (event.kind == EventKind::gap) {
        const journal::Gap& gap = event.details.gap;
        verification_.unjudged.add(
            fmt::format(
                "The log skips ticks {} to {}: {}.", gap.first_tick, gap.last_tick,
                gap.failed ? "a write failed" : "the disk was too slow, or the game skipped them"),
            gap.last_tick);
        lose_track(gap.first_tick, gap.last_tick);
    } else if (event.kind == EventKind::set) {
        check_set(event);
    } else {
        end_opening();
    }
    if (event.is_change()) {
        check_change(event);
    }
    if (event.kind == EventKind::stop) {
        stopped_ = true;
        for (const ObserverId observer : journal::sorted_ids(sets_)) {
            fail(fmt::format("the run stops with entity {} still in the set of observer {}",
                             sets_[observer].front(), observer));
        }
    }
    last_tick_ = event.tick;
}

void LogCheck::check_start(const LogEvent& event) {
    const std::uint32_t part = event.details.part;
    if (is_empty()) {
        filter_ = event.details.filter;
        tracking_ = filter_.keeps(EventKind::enter) && filter_.keeps(EventKind::leave);
    }
    if (part != part_ + 1) {
        verification_.unjudged.add(
            fmt::format("The log's files for ticks {} to {} are gone.", last_tick_, event.tick),
            event.tick);
        lose_track(is_empty() ? 0 : last_tick_ + 1, event.tick);
    } else if (filter_.keeps(EventKind::set)) {
        end_opening();
        learning_ = is_empty();
        for (const auto& [observer, set] : sets_) {
            unlisted_.insert(observer);
        }
    }
    part_ = std::max(part, 1U);
}

void LogCheck::check_set(const LogEvent& event) {
    const ObserverId observer = *event.observer;
    const std::vector<EntityId>& listed = event.details.entities;
    unlisted_.erase(observer);
    if (!tracking_) {
        return;
    }
    std::vector<EntityId>& set = sets_[observer];
    if (!learning_) {
        ++verification_.log_sets;
        std::vector<EntityId> different;
        std::ranges::set_symmetric_difference(set, listed, std::back_inserter(different));
        if (!different.empty()) {
            fail(fmt::format("the set of observer {} and its enters and leaves differ on entity {}",
                             observer, different.front()));
        }
    }
    set = listed;
    if (set.empty()) {
        sets_.erase(observer);
    }
}

void LogCheck::check_change(const LogEvent& event) {
    if (!tracking_) {
        return;
    }
    ++verification_.log_changes;
    const bool entered = event.kind == EventKind::enter;
    std::vector<EntityId>& set = sets_[*event.observer];
    if (!journal::update_set(set, event.entity, entered)) {
        fail(fmt::format("at tick {} entity {} {} the set of observer {}, which {}", event.tick,
                         event.entity, entered ? "enters" : "leaves", *event.observer,
                         entered ? "it has not left" : "it has not entered"));
    }
    if (set.empty()) {
        sets_.erase(*event.observer);
    }
}

void LogCheck::end_opening() {
    for (const ObserverId observer : std::exchange(unlisted_, {})) {
        fail(fmt::format("the file opens without the set of observer {}", observer));
    }
    learning_ = false;
}

void LogCheck::lose_track(Tick first_tick, Tick last_tick) {
    holes_.emplace_back(first_tick, last_tick);
    sets_.clear();
    unlisted_.clear();
    learning_ = true;
    tracking_ = tracking_ && filter_.keeps(EventKind::set);
}

void LogCheck::fail(const std::string& sentence) {
    verification_.failures.add(reader_.place() + ": " + sentence + ".");
}

}  // namespace ambit::inspector
