#pragma once

#include <ambit/spatial/history.hpp>

#include <array>
#include <utility>

namespace ambit::client {

/// When to make each input, so that nearly all reach the server a tick before they are needed.
///
/// It needs no estimate of either one-way delay. The server says how far ahead the newest input was
/// at each tick; that, and where the clock stood when it was made, tell where it should have stood.
class InputClock {
public:
    explicit InputClock(double tick_rate) : rate_(tick_rate) {}

    [[nodiscard]] bool is_running() const { return running_; }

    void start(Tick tick, double round_trip_s, double now) {
        offset_ = target_ = static_cast<double>(tick) + (round_trip_s - now) * rate_ + 2;
        last_time_ = now;
        last_ = static_cast<Tick>(reading()) - 1;
        running_ = true;
    }

    /// The clock runs no further past the newest tick than half of what the server takes, so a
    /// server that has stalled is never left out of reach.
    void note_newest(Tick tick, double round_trip_s) {
        constexpr double max_lead = 24;
        limit_ = static_cast<double>(tick) + round_trip_s * rate_ + max_lead;
    }

    void note_lead(Tick tick, std::int64_t lead) {
        const Tick number = tick + static_cast<Tick>(lead);
        // An input that is reported again and again says that the link is down, not that it is
        // slow.
        repeats_ = std::exchange(reported_, number) == number ? repeats_ + 1 : 0;
        const Made& made = made_[number % made_.size()];
        if (made.number != number || repeats_ > 4) {
            return;
        }
        samples_[sampled_++ % samples_.size()] = made.offset - static_cast<double>(lead);
        if (sampled_ % 4 == 0) {
            std::array<double, window> sorted = samples_;
            const std::size_t count = std::min(sampled_, window);
            const std::size_t rank = count - 1 - count / 24;
            std::nth_element(sorted.begin(), sorted.begin() + rank, sorted.begin() + count);
            target_ = sorted[rank] + 1;
        }
    }

    void advance(double now) {
        const double ticks = (now - last_time_) * rate_;
        const double error = target_ - offset_;
        offset_ +=
            std::abs(error) > rate_ / 4 + 2 ? error : std::clamp(error, -ticks / 20, ticks / 10);
        last_time_ = now;
    }

    /// The next number that is due, if any. Those too late for the server to use are skipped.
    std::optional<Tick> take_due() {
        if (!running_ || reading() < static_cast<double>(last_ + 1)) {
            return std::nullopt;
        }
        last_ = std::max(last_ + 1, static_cast<Tick>(std::max(reading() - rate_ / 2, 0.0)));
        made_[last_ % made_.size()] = {last_, reading() - last_time_ * rate_};
        return last_;
    }

    [[nodiscard]] Tick last() const { return last_; }
    [[nodiscard]] double next_due() const {
        const auto next = static_cast<double>(last_ + 1);
        return next <= limit_ ? (next - offset_) / rate_ : HUGE_VAL;
    }
    /// How far it is from the last input to the next.
    [[nodiscard]] float progress() const {
        return static_cast<float>(std::clamp(reading() - static_cast<double>(last_), 0.0, 1.0));
    }

private:
    static constexpr std::size_t window = 64;

    struct Made {
        Tick number = 0;
        double offset = 0;
    };

    [[nodiscard]] double reading() const { return std::min(last_time_ * rate_ + offset_, limit_); }

    double rate_;
    bool running_ = false;
    double offset_ = 0;
    double target_ = 0;
    double limit_ = HUGE_VAL;
    double last_time_ = 0;
    Tick last_ = 0;
    Tick reported_ = 0;
    int repeats_ = 0;
    std::size_t sampled_ = 0;
    std::array<Made, 128> made_;
    std::array<double, window> samples_{};
};

}  // namespace ambit::client
