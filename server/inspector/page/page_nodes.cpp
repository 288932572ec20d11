#include "server/inspector/page/page_nodes.hpp"

#include "server/inspector/nodes/node_runs.hpp"
#include "server/inspector/questions/identity.hpp"
#include "server/journal/files/run_folder.hpp"

#include <algorithm>
#include <utility>

namespace ambit::inspector::page {
namespace {

/// Whether a server could have given a run this name. Such a name cannot lead out of a folder.
bool is_run_name(std::string_view name) {
    const auto is_allowed = [](char letter) {
        return (letter >= '0' && letter <= '9') || letter == 'T' || letter == 'Z' || letter == '-';
    };
    return name.starts_with("run-") && std::ranges::all_of(name.substr(4), is_allowed);
}

/// A symbolic link is refused, because what it leads to lies outside the log folder.
bool is_real_folder(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_directory(std::filesystem::symlink_status(path, ignored));
}

}  // namespace

std::string RunShelf::name_of(const std::filesystem::path& run) const {
    return run.lexically_relative(folder_).generic_string();
}

std::filesystem::path RunShelf::find(std::string_view name) const {
    std::filesystem::path parent = folder_;
    if (const std::size_t slash = name.find('/'); has_subfolders_ && slash != name.npos) {
        // The subfolder is looked for among those that are there, so no name can lead elsewhere.
        const std::vector<std::filesystem::path> entries = journal::entries_of(folder_);
        const auto found = std::ranges::find(entries, name.substr(0, slash), [](const auto& entry) {
            return entry.filename().string();
        });
        if (found == entries.end() || !is_real_folder(*found)) {
            return {};
        }
        parent = *found;
        name.remove_prefix(slash + 1);
    }
    return is_run_name(name) && is_real_folder(parent / name) ? parent / name
                                                              : std::filesystem::path();
}

std::vector<NodeLink> RunShelf::nodes_of(const ClusterRecord& life) {
    std::vector<NodeLink> links;
    const auto known = std::exchange(clusters_, {});
    for (const std::filesystem::path& run : runs_under(folder_)) {
        const auto found = known.find(run);
        if (found == known.end() && find(name_of(run)).empty()) {
            continue;
        }
        // Asked first, since a live run may be about to write its first tick.
        const bool is_final = found != known.end() || !journal::is_live(run);
        const auto cluster = found != known.end() ? found->second : cluster_of(run);
        if (cluster || is_final) {
            clusters_[run] = cluster;
        }
        if (cluster && is_same_life(*cluster, life)) {
            links.push_back({node_in(*cluster, cluster->node), name_of(run)});
        }
    }
    std::ranges::sort(links, {}, [](const NodeLink& link) {
        return std::pair(link.node.number, std::string_view(link.run));
    });
    return links;
}

}  // namespace ambit::inspector::page
