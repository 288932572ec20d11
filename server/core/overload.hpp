#pragma once

#include <cstdint>
#include <string_view>

namespace ambit::core {

/// What the server gives up when ticks take too long, in order. Each level includes those before.
enum class Overload : std::uint8_t { none, far_updates_thinned, snapshots_halved, joins_refused };

inline std::string_view describe(Overload level) {
    switch (level) {
    case Overload::none:
        return "full service";
    case Overload::far_updates_thinned:
        return "far entities are updated less often";
    case Overload::snapshots_halved:
        return "snapshots go out on every second tick";
    case Overload::joins_refused:
        return "new clients are refused";
    }
    return {};
}

/// Chooses the level from the share of each tick that is spent working.
class OverloadControl {
public:
    explicit OverloadControl(std::uint32_t tick_rate) : tick_rate_(tick_rate) {}

    /// True if the level changed. It rises after a second that was mostly too busy, and falls after
    /// three with time to spare; a single stall moves nothing.
    bool note(double busy_share) {
        constexpr double too_busy = 0.95;
        // Undoing the halving of snapshots nearly doubles the work.
        const double spare = level_ == Overload::snapshots_halved ? 0.55 : 0.8;
        strain_ = busy_share > too_busy ? strain_ + 1 : strain_ - (strain_ > 0 ? 1 : 0);
        ease_ = busy_share < spare ? ease_ + 1 : ease_ - (ease_ > 0 ? 1 : 0);
        int change = 0;
        if (strain_ >= tick_rate_) {
            change = level_ != Overload::joins_refused ? 1 : 0;
        } else if (ease_ >= 3 * tick_rate_) {
            change = level_ != Overload::none ? -1 : 0;
        } else {
            return false;
        }
        strain_ = 0;
        ease_ = 0;
        level_ = static_cast<Overload>(static_cast<int>(level_) + change);
        return change != 0;
    }

    [[nodiscard]] Overload level() const { return level_; }

private:
    std::uint32_t tick_rate_;
    std::uint32_t strain_ = 0;
    std::uint32_t ease_ = 0;
    Overload level_ = Overload::none;
};

}  // namespace ambit::core
