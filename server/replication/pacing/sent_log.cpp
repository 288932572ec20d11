#include "server/replication/pacing/sent_log.hpp"

#include "server/base/assert.hpp"

namespace ambit::replication {
namespace {

/// A packet is lost once this many later ones have arrived without it; fewer may be reordering.
constexpr std::uint64_t reorder_allowance = 2;

/// In a packet.
constexpr std::size_t usual_items = 32;

}  // namespace

void SentLog::close_packet(std::uint64_t sequence, Tick tick, std::size_t bytes, double now) {
    AMBIT_ASSERT(packets_.empty() || packets_[packets_.size() - 1].sequence < sequence);
    packets_.push(
        {sequence, tick, now, std::exchange(open_items_, 0), static_cast<std::uint16_t>(bytes)});
}

void SentLog::acknowledge(const protocol::Acks& acks, double now) {
    std::optional<double> newest_sent_at;
    const bool is_news = std::exchange(timed_, std::max(timed_, acks.next)) < acks.next;
    for (std::size_t at = judged_;
         is_news && at < packets_.size() && packets_[at].sequence < acks.next; ++at) {
        if (packets_[at].sequence + 1 == acks.next) {
            newest_sent_at = packets_[at].sent_at;
            acked_tick_ = packets_[at].tick;
        }
    }
    for (; judged_ < packets_.size(); ++judged_) {
        Packet& packet = packets_[judged_];
        packet.arrived = acks.includes(packet.sequence);
        if (!packet.arrived && packet.sequence + reorder_allowance >= acks.next) {
            break;
        }
        congestion_.note_fate(packet.arrived, packet.bytes);
    }
    if (newest_sent_at) {
        congestion_.note_round_trip(*newest_sent_at, now);
    }
}

void SentLog::settle(double now, Pairs& pairs) {
    for (; judged_ != 0; --judged_) {
        const Packet packet = packets_.pop();
        if (expired_ != 0) {
            --expired_;
        } else {
            settle_items(packet, packet.arrived, pairs);
        }
    }
    const double timeout_s = 1.5 * congestion_.round_trip_s() + 0.2;
    while (packets_.size() - expired_ > max_in_flight ||
           (expired_ < packets_.size() && now - packets_[expired_].sent_at > timeout_s)) {
        settle_items(packets_[expired_++], false, pairs);
    }
    for (; packets_.size() > max_in_flight; --expired_) {
        packets_.pop();
    }
}

void SentLog::prefetch_all() const {
    packets_.prefetch_front(2);
    packets_.prefetch_back(1);
    items_.prefetch_front(usual_items);
    items_.prefetch_back(usual_items);
}

void SentLog::settle_items(const Packet& packet, bool arrived, Pairs& pairs) {
    for (std::uint32_t i = 0; i < packet.items; ++i) {
        if (arrived) {
            pairs.acknowledge(items_.pop(), packet.sequence);
        } else {
            pairs.lose(items_.pop(), packet.sequence);
        }
    }
}

}  // namespace ambit::replication
