#include "server/replication/sent_log.hpp"

#include "server/base/assert.hpp"

namespace ambit::replication {
namespace {

/// A packet is lost once this many later ones have arrived without it; fewer may be reordering.
constexpr std::uint64_t reorder_allowance = 2;

/// In a packet.
constexpr std::size_t usual_items = 32;

}  // namespace

void SentLog::close_packet(std::uint64_t sequence, Tick tick, double now) {
    AMBIT_ASSERT(packets_.size() == 0 || packets_[packets_.size() - 1].sequence < sequence);
    packets_.push({sequence, tick, now, std::exchange(open_items_, 0)});
    send_times_[sequence % timed_packets] = {tick, now, sequence};
}

void SentLog::acknowledge(const protocol::Acks& acks, double now, Pairs& pairs) {
    const SendTime& newest = send_times_[(acks.next - 1) % timed_packets];
    if (acks.next > timed_ && newest.sequence == acks.next - 1) {
        round_trip_s_ += (now - newest.sent_at - round_trip_s_) * (timed_ == 0 ? 1 : 0.1);
        acked_tick_ = newest.tick;
        timed_ = acks.next;
    }
    while (packets_.size() != 0) {
        const std::uint64_t sequence = packets_.front().sequence;
        const bool arrived = acks.includes(sequence);
        if (!arrived && sequence + reorder_allowance >= acks.next) {
            break;
        }
        settle_oldest(arrived, pairs);
    }
}

void SentLog::prefetch_oldest() const {
    packets_.prefetch_front(2);
    items_.prefetch_front(usual_items);
    base::prefetch(&send_times_[timed_ % timed_packets]);
}

void SentLog::prefetch_next(std::uint64_t sequence) const {
    packets_.prefetch_front(1);
    packets_.prefetch_back(1);
    items_.prefetch_back(usual_items);
    base::prefetch(&send_times_[sequence % timed_packets]);
}

void SentLog::expire(double now, Pairs& pairs) {
    while (packets_.size() > max_in_flight ||
           (packets_.size() != 0 && now - packets_.front().sent_at > 1.5 * round_trip_s_ + 0.2)) {
        settle_oldest(false, pairs);
    }
}

void SentLog::settle_oldest(bool acknowledged, Pairs& pairs) {
    const Packet packet = packets_.pop();
    for (std::uint32_t i = 0; i < packet.items; ++i) {
        base::prefetch(&pairs.pairs[items_[i].handle]);
    }
    for (std::uint32_t i = 0; i < packet.items; ++i) {
        if (acknowledged) {
            pairs.acknowledge(items_.pop(), packet.sequence);
        } else {
            pairs.lose(items_.pop(), packet.sequence);
        }
    }
    loss_ += ((acknowledged ? 0 : 1) - loss_) / 64;
}

}  // namespace ambit::replication
