#include "server/replication/sent_log.hpp"

namespace ambit::replication {
namespace {

/// A packet is lost once this many later ones have arrived without it; fewer may be reordering.
constexpr std::uint64_t reorder_allowance = 2;

/// In a packet.
constexpr std::size_t usual_items = 32;

}  // namespace

void SentLog::close_packet(std::uint64_t sequence, Tick tick, double now) {
    packets_.push({sequence, tick, now, std::exchange(open_items_, 0)});
    stamps_[sequence % stamp_count] = {tick, now, sequence};
}

void SentLog::acknowledge(const protocol::Acks& acks, double now, Pairs& pairs) {
    const Stamp& newest = stamps_[(acks.next - 1) % stamp_count];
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
    spatial::prefetch(&stamps_[timed_ % stamp_count]);
}

void SentLog::prefetch_next(std::uint64_t sequence) const {
    packets_.prefetch_front(1);
    packets_.prefetch_back(1);
    items_.prefetch_back(usual_items);
    spatial::prefetch(&stamps_[sequence % stamp_count]);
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
        spatial::prefetch(&pairs.pairs[items_[i].handle]);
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
