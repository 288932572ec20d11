#pragma once

#include "server/journal/recording/recording.hpp"

#include <functional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace ambit::inspector {

/// Compares one node's ghosts with the entities as their owners recorded them.
class GhostWatch {
public:
    /// An entity of another node, of which this one has no true copy.
    struct Fault {
        EntityId entity = 0;
        /// "no_ghost" or "frozen_ghost".
        std::string_view cause;
        /// Its owner's, until the next look.
        const journal::RunState* state = nullptr;
    };
    using Filter = std::function<bool(const journal::RunState::Entity&)>;

    /// The recordings must outlive it. `own` is the node's, and may be among `all`.
    GhostWatch(std::span<const journal::Recording* const> all, const journal::Recording& own);

    /// The faults among the entities that `matters` picks. A ghost is always a little behind, so a
    /// fault counts only if the look before found it too.
    [[nodiscard]] std::vector<Fault> look(const journal::RunState& own, const Filter& matters);

private:
    std::vector<journal::Replay> others_;
    /// Those that the last look found wrong, and where their ghosts were, if they had any.
    std::unordered_map<EntityId, std::optional<Vec2>> suspects_;
};

}  // namespace ambit::inspector
