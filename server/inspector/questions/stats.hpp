#pragma once

#include "server/inspector/questions/subject.hpp"

#include <map>

namespace ambit::inspector {

struct Stats {
    static constexpr std::size_t list_size = 5;
    /// Flickers of any further pairs count only in the total.
    static constexpr std::size_t most_flickering_pairs = 1'000'000;

    struct Observer {
        ObserverId observer = 0;
        std::string client_id;
        std::uint64_t changes = 0;
        std::size_t largest_set = 0;
    };
    struct Pair {
        ObserverId observer = 0;
        EntityId entity = 0;
        std::uint64_t flickers = 0;
    };

    std::filesystem::path run;
    /// Set by a caller that asks each node of a cluster.
    std::optional<ClusterRecord::Node> node;
    /// "stopped", "running" or "cut_short".
    std::string state;
    bool from_recording = false;
    /// Whether the log leaves out observers or kinds of event, and so do these figures.
    bool filtered = false;
    Tick first_tick = 0;
    Tick last_tick = 0;
    UtcTime first_time;
    double seconds = 0;
    std::uint64_t gaps = 0;
    std::uint64_t skipped_ticks = 0;
    /// The first and the last block of the recording that are thinned.
    std::optional<std::pair<journal::BlockInfo, journal::BlockInfo>> thinned;

    std::uint64_t observers = 0;
    std::uint64_t joins = 0;
    std::uint64_t quits = 0;
    std::uint64_t enters = 0;
    std::uint64_t leaves = 0;
    std::map<std::string, std::uint64_t, std::less<>> enter_reasons;
    std::map<std::string, std::uint64_t, std::less<>> leave_reasons;
    std::uint64_t shots = 0;
    std::map<std::string, std::uint64_t, std::less<>> verdicts;

    /// Over every observer and tick.
    double mean_set_size = 0;
    std::size_t median_set_size = 0;
    std::size_t p99_set_size = 0;
    std::size_t largest_set = 0;
    /// Enters and leaves for each observer and second.
    double churn = 0;

    /// Those with the most changes.
    std::vector<Observer> busiest;
    /// Enters within a second of the pair's leave, and the pairs with the most.
    std::uint64_t flickers = 0;
    std::vector<Pair> flickering;
};

/// From the log or, if there is none, the recording. Throws std::invalid_argument with neither.
[[nodiscard]] Stats ask_stats(const std::filesystem::path& run, const Progress& progress = {});

}  // namespace ambit::inspector
