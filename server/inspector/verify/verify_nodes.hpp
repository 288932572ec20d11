#pragma once

#include "server/inspector/nodes/node_runs.hpp"
#include "server/inspector/verify/verify.hpp"

namespace ambit::inspector {

/// Verifies each node's run, and then checks across them that no entity has two owners in a tick,
/// and that a ghost goes only where its owner had it. Throws as `verify` does for one run.
[[nodiscard]] Verification verify(const NodeRuns& nodes, const Who& only = {},
                                  const Progress& progress = {});

}  // namespace ambit::inspector
