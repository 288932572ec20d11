#pragma once

#include "server/inspector/nodes/node_runs.hpp"
#include "server/inspector/verify/verify.hpp"

namespace ambit::inspector {

/// Replays the nodes side by side, and notes each entity that has two owners in a tick, and each
/// ghost that goes where no owner had it. `verification.across` must be set.
void cross_check(const NodeRuns& nodes, Verification& verification, const Progress& progress);

}  // namespace ambit::inspector
