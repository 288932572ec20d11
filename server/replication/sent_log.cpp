#include "server/replication/sent_log.hpp"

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
        {sequence, tick, now, std::exchange(open_items_, 0), static_cast<std::uint32_t>(bytes)});
}

void SentLog::acknowledge(const protocol::Acks& acks, double now, Pairs& pairs) {
    std::optional<double> newest_sent_at;
    const bool is_news = std::exchange(timed_, std::max(timed_, acks.next)) < acks.next;
    for (std::size_t at = 0; is_news && at < packets_.size() && packets_[at].sequence < acks.next;
         ++at) {
        if (packets_[at].sequence + 1 == acks.next) {
            newest_sent_at = packets_[at].sent_at;
            acked_tick_ = packets_[at].tick;
        }
    }
    while (!packets_.empty()) {
        const bool arrived = acks.includes(packets_.front().sequence);
        if (!arrived && packets_.front().sequence + reorder_allowance >= acks.next) {
            break;
        }
        const Packet packet = packets_.pop();
        congestion_.note_fate(arrived, packet.bytes);
        if (expired_ != 0) {
            --expired_;
        } else {
            settle_items(packet, arrived, pairs);
        }
    }
    if (newest_sent_at) {
        congestion_.note_round_trip(*newest_sent_at, now);
    }
}

void SentLog::expire(double now, Pairs& pairs) {
    const double timeout_s = 1.5 * congestion_.round_trip_s() + 0.2;
    while (packets_.size() - expired_ > max_in_flight ||
           (expired_ < packets_.size() && now - packets_[expired_].sent_at > timeout_s)) {
        settle_items(packets_[expired_++], false, pairs);
    }
    for (; packets_.size() > max_timed; --expired_) {
        packets_.pop();
    }
}

void SentLog::prefetch_oldest() const {
    packets_.prefetch_front(2);
    items_.prefetch_front(usual_items);
}

void SentLog::prefetch_oldest_pairs(const Pairs& pairs) const {
    const std::uint32_t count = packets_.empty() || expired_ != 0 ? 0 : packets_.front().items;
    for (std::uint32_t i = 0; i < count; ++i) {
        base::prefetch(&pairs.pairs[items_[i].handle]);
    }
}

void SentLog::prefetch_next() const {
    packets_.prefetch_front(1);
    packets_.prefetch_back(1);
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
