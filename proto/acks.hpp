#pragma once

#include <cstdint>

namespace ambit::protocol {

/// Which of the latest packet sequences a client has taken, as it goes on the wire.
struct Acks {
    /// Four bytes as a varint, and several ticks of the largest snapshots.
    static constexpr std::uint64_t window = 28;

    /// One more than the highest sequence.
    std::uint64_t next = 0;
    std::uint32_t missing = 0;

    void add(std::uint64_t sequence) {
        constexpr std::uint64_t all = (std::uint64_t{1} << window) - 1;
        if (sequence < next) {
            const std::uint64_t back = next - 1 - sequence;
            missing &= back >= 1 && back <= window ? ~(1U << (back - 1)) : ~0U;
            return;
        }
        const std::uint64_t skipped = sequence - next;
        const std::uint64_t shifted =
            skipped >= window ? all
                              : (std::uint64_t{missing} << (skipped + 1)) | ((1U << skipped) - 1);
        missing = static_cast<std::uint32_t>(shifted & all);
        next = sequence + 1;
    }

    [[nodiscard]] bool includes(std::uint64_t sequence) const {
        const std::uint64_t back = next - 1 - sequence;
        return sequence < next &&
               (back == 0 || (back <= window && (missing & (1U << (back - 1))) == 0));
    }
};

}  // namespace ambit::protocol
