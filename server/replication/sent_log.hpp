#pragma once

#include "proto/acks.hpp"
#include "server/base/assert.hpp"
#include "server/base/prefetch.hpp"
#include "server/replication/pairs.hpp"

namespace ambit::replication {

/// A queue in one block of memory that grows to its largest load and then stays.
template <class Element>
class Ring {
public:
    void push(const Element& element) {
        if (size() == cells_.size()) {
            std::rotate(cells_.begin(), cells_.begin() + (front_ & mask_), cells_.end());
            back_ -= std::exchange(front_, 0);
            cells_.resize(std::max<std::size_t>(2 * cells_.size(), 8));
            mask_ = cells_.size() - 1;
        }
        cells_[back_++ & mask_] = element;
    }

    void prefetch_front(std::size_t count) const { prefetch(front_, count); }
    void prefetch_back(std::size_t count) const { prefetch(back_, count); }

    [[nodiscard]] const Element& operator[](std::size_t index) const {
        AMBIT_ASSERT(index < size());
        return cells_[(front_ + index) & mask_];
    }
    [[nodiscard]] const Element& front() const { return cells_[front_ & mask_]; }
    Element pop() {
        AMBIT_ASSERT(size() != 0);
        return cells_[front_++ & mask_];
    }
    [[nodiscard]] std::size_t size() const { return back_ - front_; }

private:
    void prefetch(std::size_t from, std::size_t count) const {
        count = std::min(count, cells_.size() - (from & mask_));
        base::prefetch(cells_.data() + (from & mask_), count);
    }

    std::vector<Element> cells_;
    std::size_t mask_ = 0;
    std::size_t front_ = 0;
    std::size_t back_ = 0;
};

/// The packets in flight to one client. It settles each, in order, as acknowledged or lost, and so
/// measures the link.
class SentLog {
public:
    /// Past this many, the oldest counts as lost.
    static constexpr std::size_t max_in_flight = 256;

    /// Adds to the packet that is being written.
    void note(const SentItem& item) {
        items_.push(item);
        ++open_items_;
    }
    void close_packet(std::uint64_t sequence, Tick tick, double now);

    /// `now` is when the acknowledgement was read.
    void acknowledge(const protocol::Acks& acks, double now, Pairs& pairs);
    void expire(double now, Pairs& pairs);

    /// For `acknowledge`, and for the packet with that sequence.
    void prefetch_oldest() const;
    void prefetch_next(std::uint64_t sequence) const;

    /// Includes the wait for the client's next packet and the server's next tick.
    [[nodiscard]] double round_trip_s() const { return round_trip_s_; }
    [[nodiscard]] double loss() const { return loss_; }
    /// The tick of the newest packet that the client has acknowledged.
    [[nodiscard]] Tick acked_tick() const { return acked_tick_; }

private:
    struct Packet {
        std::uint64_t sequence = 0;
        Tick tick = 0;
        double sent_at = 0;
        std::uint32_t items = 0;
    };
    struct SendTime {
        Tick tick = 0;
        double sent_at = 0;
        std::uint64_t sequence = ~std::uint64_t{0};
    };

    static constexpr std::size_t timed_packets = 64;

    void settle_oldest(bool acknowledged, Pairs& pairs);

    Ring<Packet> packets_;
    Ring<SentItem> items_;
    std::uint32_t open_items_ = 0;
    std::uint64_t timed_ = 0;
    double round_trip_s_ = 0.2;
    double loss_ = 0;
    Tick acked_tick_ = 0;
    /// Outlasts the packets, so that a round trip longer than the timeout is still measured.
    std::vector<SendTime> send_times_{timed_packets};
};

}  // namespace ambit::replication
