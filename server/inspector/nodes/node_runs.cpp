#include "server/inspector/nodes/node_runs.hpp"

#include "server/inspector/questions/identity.hpp"
#include "server/journal/files/run_folder.hpp"
#include "server/journal/log/log_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <tuple>

namespace ambit::inspector {
namespace {

using journal::FileKind;

std::shared_ptr<const ClusterRecord> recorded_cluster(const std::filesystem::path& run) {
    for (const std::filesystem::path& file : journal::files_of(run, FileKind::recording)) {
        try {
            if (const auto recording = journal::Recording::from_file(file); !recording.empty()) {
                return recording.cluster();
            }
        } catch (const std::invalid_argument&) {
            // `verify` reports the damage, once another file has placed the run.
            continue;
        }
    }
    return nullptr;
}

std::shared_ptr<const ClusterRecord> logged_cluster(const std::filesystem::path& run) {
    using journal::EventKind;
    journal::LogReader reader(run);
    try {
        // The `cluster` line comes before the sets that open a file, and before its first tick.
        for (const journal::LogEvent* event = reader.next();
             event != nullptr && event->kind > EventKind::clock; event = reader.next()) {
            if (event->kind == EventKind::cluster) {
                return std::make_shared<ClusterRecord>(event->details.cluster);
            }
        }
    } catch (const std::invalid_argument&) {
        return nullptr;
    }
    return nullptr;
}

/// Null unless the life is a cluster's. A node that was refused leaves a run with no files.
std::shared_ptr<const ClusterRecord> latest_life(std::vector<std::filesystem::path> runs,
                                                 const std::filesystem::path& logdir,
                                                 std::optional<UtcTime> time) {
    std::erase_if(runs, [](const std::filesystem::path& run) { return !journal::has_files(run); });
    while (time && runs.size() > 1 && journal::started_after(runs.back(), *time)) {
        runs.pop_back();
    }
    for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
        // A lone server's run in a subfolder has been put aside, and is no LOGDIR's latest.
        if (auto cluster = cluster_of(*run); cluster || *run == logdir / run->filename()) {
            return cluster;
        }
    }
    return nullptr;
}

}  // namespace

std::vector<std::filesystem::path> runs_under(const std::filesystem::path& logdir) {
    std::vector<std::filesystem::path> runs;
    for (const std::filesystem::path& entry : journal::entries_of(logdir)) {
        if (journal::is_run(entry)) {
            runs.push_back(entry);
        } else {
            std::ranges::copy_if(journal::entries_of(entry), std::back_inserter(runs),
                                 journal::is_run);
        }
    }
    std::ranges::sort(runs, {}, [](const auto& run) { return std::pair(run.filename(), run); });
    return runs;
}

std::shared_ptr<const ClusterRecord> cluster_of(const std::filesystem::path& run) {
    std::shared_ptr<const ClusterRecord> recorded = recorded_cluster(run);
    return recorded ? recorded : logged_cluster(run);
}

NodeRuns find_nodes(const std::filesystem::path& logdir, std::optional<UtcTime> time) {
    NodeRuns nodes;
    if (journal::is_run(logdir)) {
        return nodes;
    }
    const std::vector<std::filesystem::path> runs = runs_under(logdir);
    const std::shared_ptr<const ClusterRecord> life = latest_life(runs, logdir, time);
    if (!life) {
        return nodes;
    }
    for (const std::filesystem::path& run : runs) {
        const std::shared_ptr<const ClusterRecord> cluster = cluster_of(run);
        if (!cluster || !is_same_life(*cluster, *life)) {
            continue;
        }
        const auto place = std::ranges::lower_bound(
            nodes, cluster->node, {}, [](const NodeRun& each) { return each.node.number; });
        if (place != nodes.end() && place->node.number == cluster->node) {
            throw std::invalid_argument(
                fmt::format("{} and {} are both runs of node {}: move one of them away",
                            place->folder.string(), run.string(), cluster->node));
        }
        nodes.insert(place, {node_in(*cluster, cluster->node), run, journal::Recording(run)});
    }
    return nodes;
}

When find_time(const NodeRuns& latest, const std::filesystem::path& logdir,
               const std::string& text) {
    std::optional<UtcTime> end;
    for (const NodeRun& each : latest) {
        if (!each.recording.empty()) {
            end = std::max(end, std::optional(each.recording.blocks().back().last_time));
        }
    }
    const UtcTime after = end.value_or(std::chrono::system_clock::now()) + std::chrono::seconds(1);
    When when{.time = parse_time(text, after), .precision = precision_of(text)};
    const std::vector<std::filesystem::path> runs = runs_under(logdir);
    if (!runs.empty() && journal::started_after(runs.front(), *when.time + when.precision)) {
        when.time = parse_time(text, after + std::chrono::hours(12));
    }
    return when;
}

std::optional<std::pair<Tick, Tick>> ticks_between(const NodeRuns& nodes, UtcTime from,
                                                   UtcTime to) {
    std::optional<std::pair<Tick, Tick>> all;
    for (const NodeRun& each : nodes) {
        if (const auto own = ticks_between(each.recording, from, to)) {
            const auto [first, last] = all.value_or(*own);
            all = {std::min(first, own->first), std::max(last, own->second)};
        }
    }
    return all;
}

std::string extent_of(const NodeRuns& nodes) {
    std::string text;
    for (const NodeRun& each : nodes) {
        text += fmt::format("{}on {} {}", text.empty() ? "" : "; ", node_in_words(each.node),
                            extent_of(each.recording));
    }
    return text;
}

}  // namespace ambit::inspector
