#pragma once

#include "server/inspector/questions/subject.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

// Finding the runs that the nodes of a cluster wrote.

namespace ambit::inspector {

struct NodeRun {
    ClusterRecord::Node node;
    std::filesystem::path folder;
    /// It is empty if the node wrote only a log.
    journal::Recording recording;
};

/// The runs of one life of a world, in order of their nodes' numbers.
using NodeRuns = std::vector<NodeRun>;

/// The runs in a folder and in its subfolders, oldest first.
[[nodiscard]] std::vector<std::filesystem::path> runs_under(const std::filesystem::path& logdir);

/// What a run first says of its cluster. Null if it ran alone, or has no file that can be read.
[[nodiscard]] std::shared_ptr<const ClusterRecord> cluster_of(const std::filesystem::path& run);

[[nodiscard]] inline bool is_same_life(const ClusterRecord& a, const ClusterRecord& b) {
    return a.world == b.world && a.life == b.life;
}

/// The life that the latest run in a LOGDIR belongs to, of the runs that had started by `time`. It
/// is empty if that run is of a server alone, or if the LOGDIR is itself one run.
[[nodiscard]] NodeRuns find_nodes(const std::filesystem::path& logdir,
                                  std::optional<UtcTime> time = {});

/// What `--time` means for nodes: a time of day is the most recent as of the last that they
/// recorded, unless it is under 12 hours after that and older than every run in the LOGDIR.
[[nodiscard]] When find_time(const NodeRuns& latest, const std::filesystem::path& logdir,
                             const std::string& text);

/// The ticks that any node recorded from one time up to, but without, another.
[[nodiscard]] std::optional<std::pair<Tick, Tick>> ticks_between(const NodeRuns& nodes,
                                                                 UtcTime from, UtcTime to);

/// For a message: the ticks that each node recorded.
[[nodiscard]] std::string extent_of(const NodeRuns& nodes);

}  // namespace ambit::inspector
