#pragma once

#include "server/spatial/interest/cohorts.hpp"
#include "server/spatial/interest/entity_trees.hpp"
#include "server/spatial/interest/heirs.hpp"
#include "server/spatial/interest/observers.hpp"

#include <ambit/spatial/interest.hpp>

namespace ambit::spatial {

/// The data behind `Interest`. The caller's edits change `entities` and `observers` at once, and
/// reach `trees` and `cohorts` in the next step.
struct InterestIndex {
    InterestOptions options;
    Entities entities;
    Observers observers;
    EntityTrees trees;
    Cohorts cohorts;
    Heirs heirs;
};

}  // namespace ambit::spatial
