#pragma once

#include <ambit/spatial/types.hpp>

#include <array>
#include <span>
#include <string>

// A Bloom filter of pairs, in buckets of 32 bytes. A pair sets eight bits of one bucket, so asking
// about it takes one small read of the file.

namespace ambit::journal {

using FilterBucket = std::array<char, 32>;

[[nodiscard]] std::uint64_t hash_pair(ObserverId observer, EntityId entity);

/// Gives at least one bucket.
[[nodiscard]] std::string build_filter(std::span<const std::uint64_t> hashes);

/// Where the pair's bucket starts, in a filter of at least one.
[[nodiscard]] std::size_t bucket_offset(std::uint64_t hash, std::size_t filter_size);

/// Never false for a pair that was put in, and true for about one in 200 of the others.
[[nodiscard]] bool may_hold(const FilterBucket& bucket, std::uint64_t hash);

}  // namespace ambit::journal
