#pragma once

#include <ambit/spatial/history.hpp>

namespace ambit::client {

/// The moment to draw: steadily behind the ticks as they arrive, by as much as the link needs.
class ViewClock {
public:
    /// `step` is the most ticks from one snapshot to the next.
    ViewClock(double tick_rate, std::uint32_t step) : rate_(tick_rate), step_(step) {}

    void note_arrival(Tick tick, double now) {
        const double sample = static_cast<double>(tick) - now * rate_;
        const double error = sample - offset_;
        // A few ticks that are far off are a stall; many in a row are a new timeline.
        outliers_ = std::abs(error) > outlier_ticks ? outliers_ + 1 : 0;
        if (newest_ == 0 || outliers_ * step_ > rate_) {
            offset_ = sample;
            outliers_ = 0;
        } else {
            offset_ += std::clamp(error, -outlier_ticks, outlier_ticks) / 20;
            jitter_ += (std::min(std::abs(error), outlier_ticks) - jitter_) / 50;
        }
        if (newest_ != 0 && tick > newest_ + step_) {
            lossy_until_ = now + 10;
        }
        newest_ = std::max(newest_, tick);
    }

    void advance(double now) {
        const double ticks = (now - last_time_) * rate_;
        last_time_ = now;
        if (newest_ == 0) {
            return;
        }
        const double delay = std::min(1 + step_ + 2 * jitter_ + (now < lossy_until_ ? step_ : 0),
                                      1 + 2 * step_ + 0.1 * rate_);
        const double behind = now * rate_ + offset_ - delay - (moment_ + ticks);
        // Running a tenth fast or slow is not noticed. Only after a long silence does it jump.
        const bool jumps = moment_ == 0 || std::abs(behind) > rate_ / 4 + 1;
        const double correction = jumps ? behind : std::clamp(behind, -ticks / 10, ticks / 10);
        const double limit = static_cast<double>(newest_) + max_extrapolation_s * rate_;
        moment_ = std::max(moment_, std::min(moment_ + ticks + correction, limit));
    }

    [[nodiscard]] Moment moment() const { return moment_; }
    [[nodiscard]] Tick newest() const { return newest_; }
    [[nodiscard]] double delay_s() const { return last_time_ + (offset_ - moment_) / rate_; }

private:
    static constexpr double outlier_ticks = 3;
    static constexpr double max_extrapolation_s = 0.2;

    double rate_;
    std::uint32_t step_;
    /// The tick that is arriving at a time is `time × rate + offset`, on average.
    double offset_ = 0;
    double jitter_ = 0;
    double outliers_ = 0;
    double lossy_until_ = -HUGE_VAL;
    double last_time_ = 0;
    Tick newest_ = 0;
    Moment moment_ = 0;
};

}  // namespace ambit::client
