#pragma once

#include <bitset>
#include <cstdint>

namespace ambit::netcode {

/// Remembers which of the latest 256 sequences have arrived.
class ReplayWindow {
public:
    static constexpr std::uint64_t size = 256;

    /// False for a sequence that has been seen, or is too old to tell.
    [[nodiscard]] bool is_fresh(std::uint64_t sequence) const {
        // Only subtraction is safe: a sum would overflow near the greatest sequence.
        return sequence > newest_ || (newest_ - sequence < size && !seen_[newest_ - sequence]);
    }

    /// For a fresh sequence, and only once its packet has been verified.
    void mark(std::uint64_t sequence) {
        if (sequence > newest_) {
            seen_ <<= sequence - newest_ < size ? sequence - newest_ : size;
            newest_ = sequence;
        }
        seen_[newest_ - sequence] = true;
    }

private:
    std::uint64_t newest_ = 0;
    /// Bit n is for the sequence n before the newest.
    std::bitset<size> seen_;
};

}  // namespace ambit::netcode
