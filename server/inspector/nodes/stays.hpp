#pragma once

#include "server/inspector/nodes/node_runs.hpp"

#include <span>
#include <string>

// Following one player from node to node.

namespace ambit::inspector {

/// The ticks for which one node had a player.
struct Stay {
    const NodeRun* run = nullptr;
    journal::Visit visit;

    /// Whether the player came to this stay from that one, by a handoff or a restore.
    [[nodiscard]] bool follows(const Stay& earlier) const {
        return visit.arrival && visit.arrival->from == earlier.run->node.number &&
               visit.observer == earlier.visit.observer;
    }
};

/// Those of an observer or a client, in order of their starts. One on a node that was taken for
/// dead ends before the restore, even if that node ran again. The nodes must outlive them.
[[nodiscard]] std::vector<Stay> stays_of(const NodeRuns& nodes, const Who& who);

struct Whereabouts {
    const NodeRun* run = nullptr;
    Tick tick = 0;
};

/// The node that had `who` then, if it recorded that tick. With no tick or time, it is the last
/// tick of the node that had them last. `stays` are theirs.
[[nodiscard]] std::optional<Whereabouts> locate(const NodeRuns& nodes, std::span<const Stay> stays,
                                                const Who& who, const When& when);

/// Throws std::invalid_argument, which says where they were instead. `span` is such as "at tick 4".
[[noreturn]] void refuse_absent(const NodeRuns& nodes, std::span<const Stay> stays, const Who& who,
                                const When& when, std::string_view span);

}  // namespace ambit::inspector
