#pragma once

#include "proto/acks.hpp"
#include "server/base/ring.hpp"
#include "server/replication/pacing/congestion.hpp"
#include "server/replication/pairs.hpp"

namespace ambit::replication {

/// The packets in flight to one client. It settles what each carried, in order, as acknowledged or
/// lost, and tells `Congestion` what became of it.
class SentLog {
public:
    /// Past this many, the oldest counts as lost, and is forgotten.
    static constexpr std::size_t max_in_flight = 2048;

    explicit SentLog(double tick_s) : congestion_(tick_s) {}

    void assume(double round_trip_s, double loss, Tick acked_tick) {
        congestion_.assume(round_trip_s, loss);
        acked_tick_ = acked_tick;
    }

    /// Adds to the packet that is being written.
    void note(const SentItem& item) {
        items_.push(item);
        ++open_items_;
    }
    void close_packet(std::uint64_t sequence, Tick tick, std::size_t bytes, double now);

    /// Notes the fate of packets. `now` is when the acknowledgement was read.
    void acknowledge(const protocol::Acks& acks, double now);
    /// Tells the pairs what has arrived, and what is lost or overdue. It is apart from
    /// `acknowledge` so that a tick fetches each client's pairs only once.
    void settle(double now, Pairs& pairs);

    /// For the first of those; and for the second, and the next packet.
    void prefetch_packets() const { packets_.prefetch_front(2); }
    void prefetch_all() const;

    [[nodiscard]] const Congestion& congestion() const { return congestion_; }
    /// The tick of the newest packet that the client has acknowledged.
    [[nodiscard]] Tick acked_tick() const { return acked_tick_; }

private:
    struct Packet {
        std::uint64_t sequence = 0;
        Tick tick = 0;
        double sent_at = 0;
        std::uint32_t items = 0;
        std::uint16_t bytes = 0;
        bool arrived = false;
    };

    void settle_items(const Packet& packet, bool arrived, Pairs& pairs);

    Ring<Packet> packets_;
    Ring<SentItem> items_;
    /// How many packets at the front have a known fate.
    std::uint32_t judged_ = 0;
    /// How many at the front have timed out. Their items count as lost, but they are kept,
    /// so that a round trip longer than the timeout is still measured.
    std::uint32_t expired_ = 0;
    std::uint32_t open_items_ = 0;
    /// One more than the highest sequence that has been acknowledged.
    std::uint64_t timed_ = 0;
    Tick acked_tick_ = 0;
    Congestion congestion_;
};

}  // namespace ambit::replication
