#pragma once

#include "server/spatial/reference/interest_model.hpp"

#include <fmt/format.h>

#include <string>
#include <tuple>
#include <vector>

namespace ambit::inspector {

/// Calls `report(change, in_first)` for each change that only one list has. Sorts both.
template <typename ReasonMatters, typename Report>
void compare_changes(std::vector<Change>& first, std::vector<Change>& second,
                     ReasonMatters reason_matters, Report report) {
    reference::sort_changes(first);
    reference::sort_changes(second);
    const auto key = [&](const Change& change) {
        return std::tuple(change.observer, change.entity, change.entered,
                          reason_matters(change.observer) ? name_of(change.reason) : "");
    };
    auto a = first.begin();
    auto b = second.begin();
    while (a != first.end() || b != second.end()) {
        if (b == second.end() || (a != first.end() && key(*a) < key(*b))) {
            report(*a++, true);
        } else if (a == first.end() || key(*b) < key(*a)) {
            report(*b++, false);
        } else {
            ++a;
            ++b;
        }
    }
}

inline std::string difference(Tick tick, const Change& change, std::string_view has,
                              std::string_view lacks) {
    return fmt::format("Tick {}: {} has entity {} {} the set of observer {} ({}), and {} does not.",
                       tick, has, change.entity, change.entered ? "enter" : "leave",
                       change.observer, name_of(change.reason), lacks);
}

}  // namespace ambit::inspector
