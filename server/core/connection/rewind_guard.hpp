#pragma once

#include <ambit/settings/settings.hpp>
#include <ambit/spatial/history.hpp>

namespace ambit::core {

/// Decides how far back one client's shots may be judged.
class RewindGuard {
public:
    RewindGuard() = default;
    /// Goes on from another node's `delay_ticks` and `last`.
    RewindGuard(std::optional<double> delay_ticks, Moment last)
        : delay_ticks_(delay_ticks.value_or(0)), measured_(delay_ticks.has_value()), last_(last) {}

    [[nodiscard]] std::optional<double> delay_ticks() const {
        return measured_ ? std::optional(delay_ticks_) : std::nullopt;
    }
    [[nodiscard]] Moment last() const { return last_; }

    /// Notes that the input meant for one tick came with an acknowledgement of an earlier one. The
    /// span between is the client's whole delay, and is measured by the server alone.
    void measure(Tick input_number, Tick acked_tick) {
        const double sample = static_cast<double>(input_number) - static_cast<double>(acked_tick);
        delay_ticks_ += (sample - delay_ticks_) * (measured_ ? 0.1 : 1);
        measured_ = true;
    }

    /// The allowed moment nearest to the claim: not in the future, not before the last one, not
    /// beyond the cap, and not further back than the measured delay explains.
    Moment allow(Moment claimed, Tick input_number, Tick now, const Settings& settings) {
        const double ticks_per_ms = settings.server.tick_rate / 1000.0;
        const auto present = static_cast<Moment>(now);
        // What a client may add to its delay to draw smoothly, beyond `hits.tolerance_ms`.
        const double drawing_ticks = 2 + 2 * settings.snapshot_ticks();
        const Moment by_cap = present - settings.hits.max_rewind_ms * ticks_per_ms;
        const Moment by_delay = static_cast<Moment>(input_number) - delay_ticks_ - drawing_ticks -
                                settings.hits.tolerance_ms * ticks_per_ms;
        last_ = std::min(std::max({claimed, by_cap, by_delay, last_}), present);
        return last_;
    }

private:
    double delay_ticks_ = 0;
    bool measured_ = false;
    Moment last_ = 0;
};

}  // namespace ambit::core
