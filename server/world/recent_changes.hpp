#pragma once

#include "server/base/id_table.hpp"

#include <ambit/spatial/history.hpp>
#include <ambit/spatial/interest_rules.hpp>

#include <deque>
#include <span>

namespace ambit::world {

/// The enters and leaves of the last few ticks. A shot is judged at a past moment, and they tell
/// what the shooter's set held then.
class RecentChanges {
public:
    void add_observer(ObserverId observer);
    void remove_observer(ObserverId observer);

    /// The observer has come from another node, where its set held these until now.
    void inherit(ObserverId observer, std::span<const EntityId> members, Tick tick);

    /// Adds a tick's changes, and forgets those from before `oldest`.
    void record(std::span<const Change> changes, Tick tick, Tick oldest);

    /// Whether the set held the entity at that moment. Empty if it has neither entered nor left
    /// since, so that the present set has the answer.
    [[nodiscard]] std::optional<bool> held_at(ObserverId observer, EntityId entity,
                                              Moment moment) const;

private:
    /// All observers share one log, so that recording only appends. Each observer's changes are
    /// chained through it by their numbers, newest first.
    struct Logged {
        EntityId entity;
        Tick tick;
        std::uint64_t previous;
        bool entered;
    };

    std::deque<Logged> log_;
    /// The number of the log's front. 0 ends a chain.
    std::uint64_t first_ = 1;
    IdTable observers_;
    std::vector<std::uint64_t> newest_;
};

}  // namespace ambit::world
