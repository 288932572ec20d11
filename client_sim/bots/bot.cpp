#include "client_sim/bots/bot.hpp"

#include <utility>

namespace ambit::sim {
namespace {

constexpr double sample_interval_s = 0.1;
constexpr double early_play_s = 5;

}  // namespace

Bot::Bot(Shared& shared, std::unique_ptr<Player> player, std::string_view token,
         std::string_view name, std::uint64_t seed, double now)
    : shared_(shared),
      player_(std::move(player)),
      client_(shared.rules, *player_, token, now, name),
      wiretap_(token),
      link_(seed),
      last_time_(now),
      created_at_(now),
      tenth_(static_cast<std::int64_t>(now * 10)) {
    if (shared_.referee != nullptr) {
        referee_number_ = shared_.referee->add(client_);
    }
}

Bot::~Bot() {
    if (shared_.referee != nullptr) {
        shared_.referee->remove(referee_number_, last_time_);
    }
}

void Bot::arrive(std::span<const std::uint8_t> datagram, double now) {
    for (; tenth_ < static_cast<std::int64_t>(now * 10); ++tenth_) {
        bytes_in_second_ -= std::exchange(bytes_by_tenth_[(tenth_ + 1) % 10], 0);
    }
    const auto size = static_cast<std::uint32_t>(datagram.size());
    bytes_by_tenth_[tenth_ % 10] += size;
    bytes_in_second_ += size;
    Traffic& traffic = shared_.traffic;
    traffic.bytes += size;
    traffic.last_arrival = now;
    traffic.peak_bytes_per_second =
        std::max<std::uint64_t>(traffic.peak_bytes_per_second, bytes_in_second_);
    link_.send_to_client(datagram, now, shared_.link,
                         [&](netcode::ByteView bytes) { receive(bytes, now); });
}

void Bot::receive(std::span<const std::uint8_t> datagram, double now) {
    const Tick before = client_.newest_tick();
    const std::uint64_t handoffs = client_.handoffs();
    netcode::PacketBuffer rewritten;
    client_.receive(wiretap_.to_client(datagram, rewritten), now);
    shared_.traffic.handoffs += client_.handoffs() - handoffs;
    note_outage(now);
    note_entity();
    snapshot_at_ = client_.newest_tick() > before ? now : snapshot_at_;
    if (before != 0 && client_.newest_tick() > before) {
        const Tick ticks = client_.newest_tick() - before;
        const bool holds_own = client_.own() != nullptr && !client_.entities().empty();
        Traffic& traffic = shared_.traffic;
        traffic.client_ticks += ticks;
        traffic.entity_ticks += ticks * (client_.entities().size() - (holds_own ? 1 : 0));
        traffic.view_delay_s += static_cast<double>(ticks) * client_.view_delay_s();
    }
    if (shared_.referee != nullptr) {
        shared_.referee->hear(referee_number_, now);
    }
}

void Bot::step(double now, const Sender& send) {
    last_time_ = now;
    link_.deliver_to_client(now, [&](netcode::ByteView datagram) { receive(datagram, now); });
    const Tick last_input = client_.input_number();
    client_.update(now);
    note_outage(now);
    note_waits(now);
    for (auto datagram = client_.next_datagram(now); !datagram.empty();
         datagram = client_.next_datagram(now)) {
        if (netcode::is_handshake(datagram)) {
            wiretap_.set_ticket(client_.ticket());
        }
        netcode::PacketBuffer rewritten;
        link_.send_to_server(wiretap_.to_server(datagram, rewritten), client_.destination(), now,
                             shared_.link, send);
    }
    link_.deliver_to_server(now, send);
    if (shared_.referee != nullptr && client_.input_number() != last_input) {
        shared_.referee->judge(referee_number_, now);
    }
}

void Bot::note_outage(double now) {
    const bool is_playing = client_.phase() == Client::Phase::playing;
    if (client_.is_link_down() && joined_at_) {
        outage_ = outage_.value_or(Outage{snapshot_at_, now});
        outage_->has_left_play = outage_->has_left_play || !is_playing;
    } else if (outage_ && is_playing) {
        Waits& waits = shared_.waits;
        waits.longest_outage_s = std::max(waits.longest_outage_s, now - outage_->silent_since);
        // Only a new connection has to load again.
        if (outage_->has_left_play) {
            waits.resume_s.add(now - outage_->down_since);
            ++resumes_;
            ++resumes_without_entity_;
        }
        outage_.reset();
    }
}

void Bot::note_entity() {
    if (const OwnState* const own = client_.own(); own != nullptr && !outage_) {
        const std::size_t resumes = std::exchange(resumes_without_entity_, 0);
        const bool is_same = std::exchange(entity_, own->entity) == own->entity;
        shared_.waits.resumed_to_own_entity += is_same ? resumes : 0;
    }
}

void Bot::note_waits(double now) {
    Waits& waits = shared_.waits;
    if (client_.phase() != Client::Phase::playing) {
        next_sample_at_ = now;
        return;
    }
    if (!joined_at_) {
        joined_at_ = next_sample_at_ = now;
        waits.join_s.add(now - created_at_);
    }
    // The server's measure is smoothed, and reaches the client through the queue, so by itself it
    // would understate a queue that is growing.
    const double round_trip_s =
        std::max(client_.round_trip_s(), shared_.link.round_trip_s + link_.queued_s());
    for (; next_sample_at_ <= now; next_sample_at_ += sample_interval_s) {
        const bool is_early = next_sample_at_ < *joined_at_ + early_play_s;
        (is_early ? waits.early_round_trip_ms : waits.later_round_trip_ms).add(1000 * round_trip_s);
    }
}

double Bot::next_deadline() const {
    return std::min(client_.next_deadline(), link_.next_due());
}

}  // namespace ambit::sim
