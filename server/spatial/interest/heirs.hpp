#pragma once

#include "server/spatial/interest/cohorts.hpp"
#include "server/spatial/interest/roster.hpp"

#include <ambit/spatial/interest.hpp>

#include <map>
#include <vector>

namespace ambit::spatial {

/// The new observers that inherit a set. Each gets rows of its own, which the step recalls as if
/// the observer had come from another cohort.
class Heirs {
public:
    void add(Slot observer, std::span<const EntityId> members);

    /// Whether the next step has anything to do here.
    [[nodiscard]] bool are_any() const { return !waiting_.empty() || !applied_.empty(); }
    /// Whether the next step is to take the entity for a member.
    [[nodiscard]] bool inherits(Slot observer, EntityId entity) const;

    /// A step calls this once every observer is in its cohort.
    void seat(const Roster& observers, const Roster& entities, Cohorts& cohorts);
    /// What the last step was given, less the entities that did not exist.
    [[nodiscard]] std::span<const Inheritance> applied() const { return applied_; }

private:
    /// Each list is sorted.
    using Members = std::map<Slot, std::vector<EntityId>>;

    Members waiting_;
    /// Holds what `applied_` points to.
    Members seated_;
    std::vector<Inheritance> applied_;
    SetTable table_;
};

/// Clears the heirs' bits in `was`, once the rules have read them, so that all that stay are
/// reported as enters and the rest not at all.
void forget_inherited(Cohort& cohort, std::span<ObserverBits> was);

}  // namespace ambit::spatial
