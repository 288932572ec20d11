#include "server/replication/pacing/congestion.hpp"

#include <algorithm>

namespace ambit::replication {
namespace {

constexpr double period_s = 0.12;
constexpr int least_period_ticks = 3;

/// After a silence this long, what arrived in it says nothing of the link's capacity.
constexpr double outage_s = 0.5;

/// Bytes a second. A client that is sent less than this is not the cause of any delay.
constexpr double quiet_rate = 3000;

/// Bytes a second: a full datagram.
constexpr double least_limit = 1200;

}  // namespace

void Congestion::note_fate(bool arrived, std::size_t bytes) {
    loss_ += ((arrived ? 0 : 1) - loss_) / 64;
    period_.bytes += arrived ? static_cast<double>(bytes) : 0;
}

void Congestion::note_round_trip(double sent_at, double now) {
    const double sample = now - sent_at;
    const bool is_first = last_sampled_ == -HUGE_VAL;
    // Two samples in a row that are far off are a new link, and one is only jitter.
    const auto is_far_off = [&](double each) { return std::abs(each - round_trip_s_) > 0.1; };
    const double gain = is_far_off(sample) && is_far_off(last_sample_s_) ? 0.3 : 0.1;
    round_trip_s_ += (sample - round_trip_s_) * (is_first ? 1 : gain);
    jitter_s_ += is_first ? 0 : (std::min(std::abs(sample - last_sample_s_), 0.1) - jitter_s_) / 16;
    base_s_ = std::min(base_s_, sample);
    period_.has_only_risen = period_.has_only_risen && sample >= last_sample_s_;
    last_sample_s_ = sample;

    if (now - last_sampled_ > outage_s + 2 * tick_s_) {
        period_ = {now, sent_at};
    }
    period_.least_s = std::min(period_.least_s, sample);
    period_.ticks += now != last_sampled_ ? 1 : 0;
    last_sampled_ = now;
    if (now - period_.began >= period_s && period_.ticks >= least_period_ticks) {
        decide(sent_at, now);
        period_ = {now, sent_at};
    }
}

void Congestion::decide(double sent_at, double now) {
    const double seconds = now - period_.began;
    const double rate = period_.bytes / seconds;
    const double send_rate = period_.bytes / std::max(sent_at - period_.sent_after, tick_s_);
    const bool is_limit_used = delivery_rate_ > 0.85 * (1 - loss_) * limit_;
    if (!drain_.is_under_way && send_rate < std::min(quiet_rate, limit_ / 2) && loss_ < 0.3) {
        base_s_ += (period_.least_s - base_s_) / 2;
    }
    // The first packets leave together. If each took longer than the one before, and the last much
    // longer, they have shown the link's capacity, which is best known before play begins.
    const bool are_spread = period_.has_only_risen && last_sample_s_ - base_s_ > 0.06 + 2 * tick_s_;
    if (delivery_rate_ == 0 && are_spread && loss_ == 0 && period_.bytes > least_limit) {
        limit_ = std::max(0.9 * rate, 2 * quiet_rate);
    }
    const double queue_s = period_.least_s - base_s_;
    const double tolerated_s = 0.015 + tick_s_ + 3 * jitter_s_;
    const bool is_queued = queue_s > tolerated_s - (drain_.is_under_way ? 0.01 : 0);
    const bool is_long = queue_s > 1.5 * tolerated_s;
    if (drain_.is_under_way && !is_queued) {
        // A short queue may have been jitter, and a link that carried all it was offered has only
        // hiccuped. Neither says much of its capacity.
        const bool was_full =
            drain_.long_periods > 1 && drain_.most_delivered < 0.85 * drain_.offered;
        limit_ = was_full ? 0.95 * delivery_rate_ : 0.9 * drain_.limit_before;
        limit_ = std::max(limit_, least_limit);
        drain_.is_under_way = false;
        calm_s_ = 0;
    }
    // Behind a queue, the rate is the link's capacity, and what came before matters less.
    const double gain = is_long || (is_queued && rate > delivery_rate_) ? 0.6 : 0.3;
    delivery_rate_ += (rate - delivery_rate_) * (delivery_rate_ == 0 ? 1 : gain);
    if (is_queued) {
        drain(queue_s, sent_at, now);
        drain_.long_periods += is_long ? 1 : 0;
        drain_.offered = drain_.offered == 0 ? send_rate : drain_.offered;
        drain_.most_delivered = std::max(drain_.most_delivered, delivery_rate_);
    } else if (is_limit_used) {
        // The limit creeps past the capacity that was last found, and speeds up if that has grown.
        calm_s_ += seconds;
        limit_ *= 1 + seconds * (0.02 + 0.025 * calm_s_ * calm_s_);
    } else {
        // A limit that is not being used is not being tried. It stays, until it is too old to
        // trust.
        calm_s_ += seconds / 8;
        limit_ = calm_s_ < 5 ? limit_ : HUGE_VAL;
    }
}

double Congestion::limit() const {
    // A link with a short queue shows loss and no delay. The factor leaves random loss of up to a
    // third without effect, where it would otherwise lower the limit again and again.
    const double by_loss = loss_ > 0.3 ? 1.5 * delivery_rate_ : HUGE_VAL;
    return std::max(std::min(limit_, by_loss), least_limit);
}

void Congestion::drain(double queue_s, double sent_at, double now) {
    if (!drain_.is_under_way) {
        drain_ = {true, limit_};
    }
    // While the queue still grows, nothing has yet been sent below the link's capacity, and while
    // it shrinks, all is well.
    if (std::abs(period_.least_s - drain_.level_s) > 0.02 + tick_s_) {
        drain_.level_s = period_.least_s;
        drain_.level_since = now;
    }
    const double share = std::clamp(1 - queue_s, 0.5, 0.8);
    const double expected_fall_s = (sent_at - drain_.level_since) * (1 - share);
    // If sending less does not shorten the round trip, the queue is not ours: the route has
    // changed, or other traffic fills it.
    if (expected_fall_s > 0.2) {
        base_s_ = period_.least_s;
        limit_ = drain_.limit_before;
        drain_.is_under_way = false;
    } else {
        limit_ = share * delivery_rate_;
    }
}

}  // namespace ambit::replication
