#pragma once

#include "client_sim/link/random.hpp"

#include <ambit/client/client.hpp>
#include <ambit/link/conditions.hpp>

#include <span>
#include <vector>

namespace ambit::sim {

/// Throws std::invalid_argument, naming the field that is out of range.
void check_conditions(const LinkConditions& conditions);

/// One direction of a link: the datagrams in flight.
class DelayLine {
public:
    /// More are lost.
    static constexpr std::size_t capacity = 4096;

    explicit DelayLine(std::uint64_t seed) : random_(seed) {}

    void push(std::span<const std::uint8_t> datagram, const Destination& to, double now,
              const LinkConditions& conditions);

    /// Calls `take(datagram, to)` for each that has arrived.
    template <class Take>
    void deliver(double now, const Take& take) {
        auto next = flying_.begin();
        for (; next != flying_.end() && next->due <= now; ++next) {
            take(std::span<const std::uint8_t>(next->bytes), next->to);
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
        Destination to;
    };

    Random random_;
    std::vector<Flying> flying_;
};

/// Both directions between one client and its servers. Datagrams come out through `take`: at once
/// on a perfect link, and otherwise from a later call to deliver them. That is `take(datagram)` at
/// the client's end, and `take(datagram, to)` at the servers'.
class Link {
public:
    explicit Link(std::uint64_t seed) : down_(Random(seed).next()), up_(Random(~seed).next()) {}

    template <class Take>
    void send_to_client(std::span<const std::uint8_t> datagram, double now,
                        const LinkConditions& conditions, const Take& take) {
        if (is_perfect(conditions)) {
            take(datagram);
        } else {
            pass_bottleneck(datagram, now, conditions);
        }
    }
    template <class Take>
    void send_to_server(std::span<const std::uint8_t> datagram, const Destination& to, double now,
                        const LinkConditions& conditions, const Take& take) {
        if (is_perfect(conditions)) {
            take(datagram, to);
        } else {
            up_.push(datagram, to, now, conditions);
        }
    }

    template <class Take>
    void deliver_to_client(double now, const Take& take) {
        down_.deliver(now, [&](std::span<const std::uint8_t> datagram, const Destination&) {
            take(datagram);
        });
    }
    template <class Take>
    void deliver_to_server(double now, const Take& take) {
        up_.deliver(now, take);
    }

    [[nodiscard]] double next_due() const { return std::min(down_.next_due(), up_.next_due()); }
    /// How long the latest datagram takes to pass the bottleneck.
    [[nodiscard]] double queued_s() const { return queued_s_; }

private:
    static bool is_perfect(const LinkConditions& conditions);
    void pass_bottleneck(std::span<const std::uint8_t> datagram, double now,
                         const LinkConditions& conditions);

    DelayLine down_;
    DelayLine up_;
    double bottleneck_free_at_ = 0;
    double queued_s_ = 0;
};

}  // namespace ambit::sim
