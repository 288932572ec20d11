#pragma once

#include <ambit/journal/records.hpp>

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace ambit::inspector::page {

/// Another node's run that the page can open, or the one that it shows.
struct NodeLink {
    ClusterRecord::Node node;
    /// As a request names it.
    std::string run;
};

/// The runs in a log folder that requests may name.
class RunShelf {
public:
    /// With `has_subfolders`, it also has the runs one folder further down, named as `east/RUN`.
    RunShelf(std::filesystem::path folder, bool has_subfolders)
        : folder_(std::move(folder)), has_subfolders_(has_subfolders) {}

    [[nodiscard]] std::string name_of(const std::filesystem::path& run) const;
    /// Empty unless a server could have given a run that name, and it is there.
    [[nodiscard]] std::filesystem::path find(std::string_view name) const;

    /// The runs of that life of a world, in order of their nodes' numbers.
    [[nodiscard]] std::vector<NodeLink> nodes_of(const ClusterRecord& life);

private:
    std::filesystem::path folder_;
    bool has_subfolders_;
    /// The page asks five times a second, and what a run first said does not change.
    std::map<std::filesystem::path, std::shared_ptr<const ClusterRecord>> clusters_;
};

}  // namespace ambit::inspector::page
