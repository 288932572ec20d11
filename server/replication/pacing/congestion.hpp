#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace ambit::replication {

/// Measures one client's link from the fate of its packets, and says how fast it may be sent to.
///
/// A link that is given more than it can carry queues the excess, often for a second, before it
/// loses any. So the sign of congestion is a round trip longer than the shortest seen. While a
/// queue stands, packets arrive at the link's capacity, and sending below that drains it.
class Congestion {
public:
    /// Round trips are measured in steps of the server's tick.
    explicit Congestion(double tick_s) : tick_s_(tick_s) {}

    /// Starts from what another node has measured, until there is a sample.
    void assume(double round_trip_s, double loss) {
        round_trip_s_ = round_trip_s;
        loss_ = loss;
    }

    void note_fate(bool arrived, std::size_t bytes);
    /// The newest acknowledged packet was sent at `sent_at`.
    void note_round_trip(double sent_at, double now);

    /// Includes the wait for the client's next packet and the server's next tick.
    [[nodiscard]] double round_trip_s() const { return round_trip_s_; }
    /// How long an acknowledgement may take now, which a growing queue makes longer than that.
    [[nodiscard]] double patience_s() const { return std::max(round_trip_s_, last_sample_s_); }
    /// The share of recent packets that were lost.
    [[nodiscard]] double loss() const { return loss_; }
    /// In bytes a second. Infinite until the link has shown a limit.
    [[nodiscard]] double limit() const;

private:
    /// The samples since the last decision. Their least is nearly free of jitter.
    struct Period {
        double began = -HUGE_VAL;
        /// Its packets were sent after this.
        double sent_after = 0;
        double least_s = HUGE_VAL;
        double bytes = 0;
        int ticks = 0;
        bool has_only_risen = true;
    };
    /// An attempt to drain a queue.
    struct Drain {
        bool is_under_way = false;
        double limit_before = 0;
        /// The round trip has been about this long since then.
        double level_s = 0;
        double level_since = 0;
        int long_periods = 0;
        /// In bytes a second: what was being sent as the queue began, and the most that has
        /// arrived.
        double offered = 0;
        double most_delivered = 0;
    };

    void decide(double sent_at, double now);
    void drain(double queue_s, double sent_at, double now);

    double tick_s_;
    double round_trip_s_ = 0.2;
    double last_sample_s_ = 0;
    double last_sampled_ = -HUGE_VAL;
    double jitter_s_ = 0;
    double loss_ = 0;
    Period period_;

    double limit_ = HUGE_VAL;
    /// The round trip with no queue.
    double base_s_ = HUGE_VAL;
    /// Bytes a second that have lately arrived.
    double delivery_rate_ = 0;
    /// Grows while there is no queue, and with it the pace at which the limit rises.
    double calm_s_ = 0;
    Drain drain_;
};

}  // namespace ambit::replication
