#pragma once

#include "server/inspector/nodes/node_runs.hpp"
#include "server/inspector/questions/set.hpp"
#include "server/inspector/questions/shot.hpp"
#include "server/inspector/questions/why.hpp"
#include "server/inspector/unseen/unseen.hpp"

// The questions, put to all the nodes of a cluster. Each throws std::invalid_argument as its
// namesake for one run does.

namespace ambit::inspector {

/// These two ask the node that had the observer.
[[nodiscard]] Why ask_why(const NodeRuns& nodes, const Who& who, const When& when, EntityId entity);
[[nodiscard]] SetAnswer ask_set(const NodeRuns& nodes, const Who& who, const When& when,
                                const Progress& progress = {});

[[nodiscard]] ShotAnswer ask_shot(const NodeRuns& nodes, std::uint64_t id,
                                  const Progress& progress = {});

[[nodiscard]] Unseen ask_unseen(const NodeRuns& nodes, const UnseenQuestion& question,
                                const Progress& progress = {});

}  // namespace ambit::inspector
