#pragma once

#include "server/spatial/interest/roster.hpp"
#include "server/spatial/interest/set_table.hpp"

#include <map>

namespace ambit::spatial {

/// The observers as the caller has left them, in arrays indexed by slot.
struct Observers {
    /// These check their arguments, as the calls of `Interest` do.
    Status add(ObserverId observer, const ObserverRules& new_rules);
    Status set_rules(Slot slot, const ObserverRules& new_rules);
    Status set_view(Slot slot, std::size_t which, const View& view);
    void remove(Slot slot);

    /// The geometric mean of the leave radii in a space, roughly; 0 if there are none.
    [[nodiscard]] float typical_radius(SpaceId space) const;

    Roster roster;
    std::vector<ObserverRules> rules;
    std::vector<TableRange> lingering;

private:
    struct Tally {
        std::int64_t views = 0;
        std::int64_t sum_of_exponents = 0;
    };

    void assign_rules(Slot slot, ObserverRules new_rules);

    std::map<SpaceId, Tally> tallies_;
};

}  // namespace ambit::spatial
