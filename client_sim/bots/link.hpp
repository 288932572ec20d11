#pragma once

#include "client_sim/bots/random.hpp"

#include <optional>
#include <span>
#include <vector>

namespace ambit::sim {

/// Each direction delays by half the round trip, and has the jitter and the loss to itself.
struct LinkConditions {
    double round_trip_s = 0;
    /// Uniform, either way. Enough of it reorders datagrams.
    double jitter_s = 0;
    /// Shares, from 0 to 1.
    double loss = 0;
    double duplication = 0;
    /// A bottleneck toward the client, or 0 for none; and how long a datagram may queue for it.
    double bytes_per_second = 0;
    double queue_s = 0;

    [[nodiscard]] bool is_perfect() const {
        return round_trip_s == 0 && jitter_s == 0 && loss == 0 && duplication == 0 &&
               bytes_per_second == 0;
    }
};

/// A slow stretch of a link, with a queue that drops what arrives while it is full.
class Bottleneck {
public:
    /// When a datagram of this size has passed, or empty if it is dropped.
    std::optional<double> admit(std::size_t size, double now, const LinkConditions& link) {
        constexpr std::size_t ip_and_udp_header_bytes = 28;
        if (link.bytes_per_second == 0) {
            return now;
        }
        if (free_at_ - now > link.queue_s) {
            return std::nullopt;
        }
        free_at_ = std::max(free_at_, now) +
                   static_cast<double>(size + ip_and_udp_header_bytes) / link.bytes_per_second;
        return free_at_;
    }

private:
    double free_at_ = 0;
};

/// One direction of a bad link.
class DelayLine {
public:
    /// Datagrams in flight; more are lost.
    static constexpr std::size_t capacity = 4096;

    explicit DelayLine(std::uint64_t seed) : random_(seed) {}

    void push(std::span<const std::uint8_t> datagram, double now, const LinkConditions& link) {
        for (int copies = random_.chance(link.duplication) ? 2 : 1; copies != 0; --copies) {
            const double due =
                now + std::max(link.round_trip_s / 2 + link.jitter_s * random_.between(-1, 1), 0.0);
            if (!random_.chance(link.loss) && flying_.size() < capacity) {
                const auto later =
                    std::partition_point(flying_.begin(), flying_.end(),
                                         [&](const Flying& each) { return each.due <= due; });
                flying_.insert(later, {due, {datagram.begin(), datagram.end()}});
            }
        }
    }

    /// Calls `take(datagram)` for each that has arrived.
    template <class Take>
    void deliver(double now, Take take) {
        auto next = flying_.begin();
        for (; next != flying_.end() && next->due <= now; ++next) {
            take(std::span<const std::uint8_t>(next->bytes));
        }
        flying_.erase(flying_.begin(), next);
    }

    [[nodiscard]] double next_due() const {
        return flying_.empty() ? HUGE_VAL : flying_.front().due;
    }

private:
    struct Flying {
        double due;
        std::vector<std::uint8_t> bytes;
    };

    Random random_;
    std::vector<Flying> flying_;
};

}  // namespace ambit::sim
