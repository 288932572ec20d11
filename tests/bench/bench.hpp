#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

namespace ambit::bench {

struct Options {
    /// Empty for all.
    std::vector<std::string> scenes;
    std::vector<std::string> indexes;
    std::size_t bots = 1500;
    double duration_s = 20;
    /// Of rays among skeletons, for each row.
    std::size_t batches = 21;
    std::size_t nodes = 16;
    std::size_t players = 25'000;
};

/// One index's time on one scene.
struct Row {
    std::string scene;
    std::string index;
    double ms = 0;
    /// Of the results, so that faster but different shows. 0 where there is nothing to compare.
    std::uint64_t hash = 0;
    std::string note;
};

using Rows = std::vector<Row>;

Rows run_interest(const Options& options);
Rows run_growth(const Options& options);
Rows run_pairs(const Options& options);
Rows run_hits(const Options& options);
Rows run_skeletons(const Options& options);
Rows run_walls(const Options& options);
Rows run_instances(const Options& options);
Rows run_core(const Options& options);
Rows run_cluster(const Options& options);
Rows run_load(const Options& options);

/// A chart of each scene's times, as multiples of Ambit's.
std::string chart_svg(const Rows& rows);

template <class Work>
double time_ms(const Work& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

inline double median(std::vector<double> samples) {
    std::sort(samples.begin(), samples.end());
    return samples[samples.size() / 2];
}

template <class Work>
double median_ms(int repeats, Work work) {
    std::vector<double> samples(repeats);
    std::generate(samples.begin(), samples.end(), [&] { return time_ms(work); });
    return median(samples);
}

/// Sums of these do not depend on the order of the results.
inline std::uint64_t hash_of(std::uint64_t first, std::uint64_t second) {
    const std::uint64_t mixed =
        (first * 0x9E3779B97F4A7C15ULL + second + 1) * 0xBF58476D1CE4E5B9ULL;
    return (mixed ^ (mixed >> 29)) * 0x94D049BB133111EBULL;
}

}  // namespace ambit::bench
