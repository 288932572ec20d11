#pragma once

#include "server/inspector/nodes/node_runs.hpp"
#include "server/inspector/questions/subject.hpp"

#include <string_view>

namespace ambit::inspector {

struct TailQuestion {
    Who who;
    /// Keeps the entity's enters and leaves, and the shots by it and at it.
    std::optional<EntityId> entity;
    /// Leaves out what came later.
    When until;
    /// How many of the last lines to give; 0 for all.
    std::size_t lines = 20;
    /// If set, new lines follow for as long as the run is live. It is called when there are none,
    /// waits a little, and gives false to end early.
    std::function<bool()> wait;
};

struct TailLine {
    /// Without its newline.
    std::string text;
    std::optional<UtcTime> time;
    Tick tick = 0;
};

/// Gives `take` each matching line of the log. Every `gap` matches, since it
/// may hide what was asked for. Throws std::invalid_argument if the run has no log.
void ask_tail(const std::filesystem::path& run, const TailQuestion& question,
              const std::function<void(const TailLine& line)>& take, const Progress& progress = {});
/// The same for all the nodes, in order of tick, with `node` added to each line. It cannot wait.
void ask_tail(const NodeRuns& nodes, const TailQuestion& question,
              const std::function<void(const TailLine& line)>& take, const Progress& progress = {});

}  // namespace ambit::inspector
