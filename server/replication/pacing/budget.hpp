#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace ambit::replication {

/// A ceiling on the bytes that one client is sent in any second, which backs off under loss.
class Budget {
public:
    Budget(double bytes_per_second, double snapshot_rate)
        : burst_s_(1 / std::min(snapshot_rate + 1, 12.0)),
          ceiling_(bytes_per_second),
          available_(burst_of(ceiling_)) {}

    void set_ceiling(double bytes_per_second) { ceiling_ = bytes_per_second; }

    /// `loss` is the share of recent packets that were lost, and `limit` the bytes a second that
    /// the link can carry.
    void refill(double seconds, double loss, double limit = HUGE_VAL) {
        // Random loss below this is the link's nature; more is taken as a sign of congestion.
        constexpr double congested = 0.15;
        constexpr double change_per_second = 0.2;
        constexpr double least_share = 0.25;
        share_ += (loss > congested ? -change_per_second : change_per_second) * seconds;
        share_ = std::clamp(share_, least_share, 1.0);
        // What is saved up can be spent on top of a second's refill, so it comes out of the rate.
        const double earned = std::min((ceiling_ - burst_of(ceiling_)) * share_, limit) * seconds;
        available_ = std::min(available_ + earned, burst_of(std::min(ceiling_, limit)));
        for_events_ = std::min(for_events_ + earned / 2, available_);
    }

    void spend(std::size_t bytes) { available_ -= static_cast<double>(bytes); }

    [[nodiscard]] std::size_t available() const {
        return static_cast<std::size_t>(std::max(available_, 0.0));
    }

    /// The part of that which events and the stream may take while entities wait. It builds up at
    /// half the rate, so a segment gets its turn even if it is larger than a tick's allowance.
    [[nodiscard]] std::size_t for_events() const {
        return static_cast<std::size_t>(std::max(for_events_, 0.0));
    }
    void note_events(std::size_t bytes) {
        for_events_ = std::max(for_events_ - static_cast<double>(bytes), 0.0);
    }

    /// Of the full rate.
    [[nodiscard]] double share() const { return share_; }

private:
    /// What may be saved up: a snapshot's share of the rate, and at least a datagram.
    [[nodiscard]] double burst_of(double rate) const { return std::max(rate * burst_s_, 1200.0); }

    double burst_s_;
    double ceiling_;
    double available_;
    double for_events_ = 0;
    double share_ = 1;
};

}  // namespace ambit::replication
