#pragma once

#include <cstdint>

namespace ambit::net {

/// When each tick is due. Times are worked out from a count, never added up, so they do not drift.
class TickSchedule {
public:
    TickSchedule(double start, std::uint32_t tick_rate, std::uint32_t max_catch_up)
        : start_(start), tick_rate_(tick_rate), max_catch_up_(max_catch_up) {}

    [[nodiscard]] double due() const { return start_ + static_cast<double>(periods_) / tick_rate_; }

    /// Moves on from a tick that ended at `now`. After a stall, it gives up the periods that are
    /// beyond catching up, and returns how many.
    std::uint64_t advance(double now) {
        ++periods_;
        const double behind = (now - due()) * tick_rate_ - max_catch_up_;
        const std::uint64_t skipped = behind >= 1 ? static_cast<std::uint64_t>(behind) : 0;
        periods_ += skipped;
        return skipped;
    }

private:
    double start_;
    double tick_rate_;
    double max_catch_up_;
    std::uint64_t periods_ = 0;
};

}  // namespace ambit::net
