#pragma once

#include "server/spatial/interest/step/view_kernels.hpp"

// The vector loops that rank an observer's entities by distance.

namespace ambit::spatial {

/// What a cap ranks. A key is a squared distance's bits, which sort as the distance does.
struct RankColumns {
    std::uint32_t* row = nullptr;
    std::uint32_t* key = nullptr;
    /// One more than the key, after a member's advantage.
    std::uint32_t* weighted_key = nullptr;
};

/// Lists the rows that have the bit of the sights' observer in `now`, and returns how many.
std::size_t list_ranks(std::span<const ChunkRows> chunks, std::span<const Sight> sights,
                       const TestedRows& rows, const RankColumns& out);

/// If the members would keep all the places, returns a limit that only their weighted keys are
/// below. Otherwise returns 0.
std::uint32_t limit_for_members(std::span<const std::uint32_t> keys,
                                const std::uint32_t* weighted_keys, std::size_t places,
                                std::size_t sure_places);

/// The key at `place` in sorted order, and how many keys are smaller than it and equal to it.
struct Cutoff {
    std::uint32_t key = 0;
    std::size_t smaller = 0;
    std::size_t equal = 0;
};

/// Both scratch columns must be as long as `keys`.
Cutoff find_cutoff(std::span<const std::uint32_t> keys, std::size_t place, std::uint32_t* scratch,
                   std::uint32_t* more_scratch);

/// Zeroes `marks` wherever the key is less than `limit`.
void zero_below(std::span<const std::uint32_t> keys, std::uint32_t limit, std::uint32_t* marks);

}  // namespace ambit::spatial
