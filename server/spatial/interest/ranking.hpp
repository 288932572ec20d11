#pragma once

#include "server/spatial/interest/roster.hpp"

#include <algorithm>
#include <array>

namespace ambit::spatial {

/// Orders entities by a finite key that is not negative, and equal keys by id.
class Ranking {
public:
    struct Rank {
        float key;
        Slot entity;
    };

    explicit Ranking(const Roster& roster) : roster_(roster) {}

    [[nodiscard]] bool precedes(Rank a, Rank b) const {
        if (a.key == b.key) [[unlikely]] {
            return roster_.id_of(a.entity) < roster_.id_of(b.entity);
        }
        return a.key < b.key;
    }

    /// The one that `place` others precede. Comparisons cannot be predicted, so a histogram first
    /// narrows the search to a few.
    Rank at(std::span<const Rank> ranks, std::size_t place) {
        constexpr std::size_t buckets = 256;
        float largest = 1e-6F;
        for (const Rank rank : ranks) {
            largest = std::max(largest, rank.key);
        }
        const float scale = (buckets - 1) / largest;
        const auto bucket_of = [&](Rank rank) { return static_cast<unsigned>(rank.key * scale); };
        std::array<std::uint32_t, buckets> counts{};
        for (const Rank rank : ranks) {
            ++counts[bucket_of(rank)];
        }
        unsigned bucket = 0;
        while (place >= counts[bucket]) {
            place -= counts[bucket++];
        }
        few_.resize(std::max(few_.size(), ranks.size() + 1));
        auto end = few_.begin();
        for (const Rank rank : ranks) {
            *end = rank;
            end += bucket_of(rank) == bucket ? 1 : 0;
        }
        const auto wanted = few_.begin() + static_cast<std::ptrdiff_t>(place);
        std::nth_element(few_.begin(), wanted, end, [&](Rank a, Rank b) { return precedes(a, b); });
        return *wanted;
    }

private:
    const Roster& roster_;
    std::vector<Rank> few_;
};

}  // namespace ambit::spatial
