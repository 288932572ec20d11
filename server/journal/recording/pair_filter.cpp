#include "server/journal/recording/pair_filter.hpp"

namespace ambit::journal {
namespace {

constexpr std::size_t bits_a_pair = 12;
constexpr std::size_t bucket_size = sizeof(FilterBucket);
constexpr std::size_t bits_set = 8;

/// The finaliser of SplitMix64.
std::uint64_t mix(std::uint64_t value) {
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9U;
    value = (value ^ value >> 27) * 0x94D049BB133111EBU;
    return value ^ value >> 31;
}

/// One bit in each four bytes of the bucket, chosen by five bits of the hash.
std::size_t bit_of(std::uint64_t hash, std::size_t word) {
    return word * 32 + (hash >> (word * 5) & 31);
}

}  // namespace

std::uint64_t hash_pair(ObserverId observer, EntityId entity) {
    return mix(mix(observer) + entity);
}

std::size_t bucket_offset(std::uint64_t hash, std::size_t filter_size) {
    // The top 24 bits are those that `bit_of` leaves.
    return ((hash >> 40) * (filter_size / bucket_size) >> 24) * bucket_size;
}

std::string build_filter(std::span<const std::uint64_t> hashes) {
    std::string filter((hashes.size() * bits_a_pair / 8 / bucket_size + 1) * bucket_size, '\0');
    for (const std::uint64_t hash : hashes) {
        char* const bucket = filter.data() + bucket_offset(hash, filter.size());
        for (std::size_t word = 0; word < bits_set; ++word) {
            const std::size_t bit = bit_of(hash, word);
            bucket[bit / 8] = static_cast<char>(bucket[bit / 8] | 1 << bit % 8);
        }
    }
    return filter;
}

bool may_hold(const FilterBucket& bucket, std::uint64_t hash) {
    for (std::size_t word = 0; word < bits_set; ++word) {
        const std::size_t bit = bit_of(hash, word);
        if ((bucket[bit / 8] & 1 << bit % 8) == 0) {
            return false;
        }
    }
    return true;
}

}  // namespace ambit::journal
