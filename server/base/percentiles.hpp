#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace ambit::inline base {

/// Percentiles of any number of samples in bounded memory, as both ends' reports compute them. They
/// are rounded up to the resolution; beyond 65,536 times that, the largest sample stands in.
class Percentiles {
public:
    explicit Percentiles(double resolution) : resolution_(resolution) {}

    void add(double sample) {
        const auto bucket =
            static_cast<std::size_t>(std::clamp(std::ceil(sample / resolution_), 0.0, last));
        counts_.resize(std::max(counts_.size(), bucket + 1));
        ++counts_[bucket];
        ++total_;
        max_ = std::max(max_, sample);
    }

    /// 0 if there are no samples.
    [[nodiscard]] double at(double share) const {
        std::uint64_t seen = 0;
        for (std::size_t bucket = 0; bucket < counts_.size(); ++bucket) {
            seen += counts_[bucket];
            if (static_cast<double>(seen) >= share * static_cast<double>(total_)) {
                const auto steps = static_cast<double>(bucket);
                return steps == last ? max_ : std::min(steps * resolution_, max_);
            }
        }
        return 0;
    }

    [[nodiscard]] double max() const { return max_; }
    [[nodiscard]] std::uint64_t count() const { return total_; }

private:
    static constexpr double last = 65536;

    double resolution_;
    std::vector<std::uint64_t> counts_;
    std::uint64_t total_ = 0;
    double max_ = 0;
};

/// For reports: a ratio that is 0 when there was nothing to divide by, to four decimals.
template <class Part, class Whole>
double ratio(Part part, Whole whole) {
    return whole == 0
               ? 0
               : std::round(1e4 * static_cast<double>(part) / static_cast<double>(whole)) / 1e4;
}

}  // namespace ambit::inline base
