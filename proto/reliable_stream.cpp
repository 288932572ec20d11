#include "proto/reliable_stream.hpp"

#include "proto/field_bytes.hpp"
#include "proto/messages.pb.h"
#include "proto/protocol.hpp"
#include "server/base/assert.hpp"

namespace ambit::protocol {
namespace {

/// Saying it again costs a few bytes; a lost acknowledgement costs the segments and a round trip.
constexpr int acknowledgement_repeats = 3;

constexpr int stream_field =
    std::max<int>(wire::ClientPacket::kStreamFieldNumber, wire::ServerPacket::kStreamFieldNumber);

/// What the stream and a segment take at most, beyond the segment's data.
constexpr std::size_t stream_overhead =
    framing_bytes(stream_field) +
    number_field_bytes(wire::Stream::kReceivedFieldNumber, UINT64_MAX) +
    number_field_bytes(wire::Stream::kReceivedAheadFieldNumber, UINT64_MAX);
constexpr std::size_t segment_overhead =
    framing_bytes(wire::Stream::kSegmentsFieldNumber) +
    number_field_bytes(wire::Stream::Segment::kIndexFieldNumber, UINT64_MAX) +
    framing_bytes(wire::Stream::Segment::kDataFieldNumber);

/// Drops what has been used from the front of a buffer, once that is most of it.
void compact(std::string& buffer, std::size_t& from) {
    if (from == buffer.size()) {
        std::string().swap(buffer);
        from = 0;
    } else if (from > buffer.size() / 2) {
        buffer.erase(0, std::exchange(from, 0));
    }
}

}  // namespace

ReliableStream::Contents ReliableStream::contents() const {
    Contents out{
        unsent_.substr(unsent_from_),    delivered_, first_in_flight_, {}, early_, received_,
        incoming_.substr(incoming_from_)};
    for (const Segment& segment : in_flight_) {
        out.in_flight.push_back(segment.data);
    }
    return out;
}

std::optional<ReliableStream> ReliableStream::from(Contents contents, double now) {
    ReliableStream stream;
    bool is_valid = contents.in_flight.size() <= window &&
                    (contents.delivered | contents.first_in_flight | contents.received) >> 62 == 0;
    stream.delivered_ = contents.delivered;
    stream.queued_ = contents.delivered + contents.unsent.size();
    for (std::string& data : contents.in_flight) {
        is_valid = is_valid && data.size() <= segment_bytes;
        stream.queued_ += data.size();
        stream.in_flight_.push_back({std::move(data), now});
    }
    for (const auto& [index, data] : contents.early) {
        is_valid = is_valid && index - contents.received - 1 < window - 1;
    }
    stream.unsent_ = std::move(contents.unsent);
    stream.first_in_flight_ = contents.first_in_flight;
    stream.early_ = std::move(contents.early);
    stream.received_ = contents.received;
    stream.incoming_ = std::move(contents.incoming);
    stream.acknowledgements_due_ = acknowledgement_repeats;
    is_valid = is_valid && stream.backlog() <= max_backlog_bytes;
    return is_valid ? std::optional(std::move(stream)) : std::nullopt;
}

bool ReliableStream::send(std::string_view message) {
    const std::size_t size = varint_bytes(message.size()) + message.size();
    if (message.size() > max_message_bytes || backlog() + size > max_backlog_bytes) {
        return false;
    }
    std::size_t length = message.size();
    for (; length >= 0x80; length >>= 7) {
        unsent_.push_back(static_cast<char>(length | 0x80));
    }
    unsent_.push_back(static_cast<char>(length));
    unsent_ += message;
    queued_ += size;
    return true;
}

bool ReliableStream::is_overdue(const Segment& segment, double now, double round_trip_s) {
    const double patience_s = segment.repeats_soon ? 0.04 : 1.25 * round_trip_s + 0.08;
    return !segment.acknowledged && now - segment.sent_at > patience_s;
}

bool ReliableStream::is_nearly_done(bool is_resend) const {
    // Before any loss there is less reason to repeat, and nothing is known of the link's capacity.
    if (!is_resend) {
        return backlog() <= 3 * segment_bytes;
    }
    constexpr std::ptrdiff_t few = 10;
    return std::count_if(in_flight_.begin(), in_flight_.end(),
                         [](const Segment& segment) { return !segment.acknowledged; }) <= few;
}

bool ReliableStream::is_due(double now, double round_trip_s) const {
    return acknowledgements_due_ > 0 || has_segments_due(now, round_trip_s);
}

bool ReliableStream::has_segments_due(double now, double round_trip_s) const {
    return (!unsent_.empty() && in_flight_.size() < window) ||
           std::any_of(in_flight_.begin(), in_flight_.end(), [&](const Segment& segment) {
               return is_overdue(segment, now, round_trip_s);
           });
}

std::size_t ReliableStream::write(wire::Stream& out, std::size_t room, double now,
                                  double round_trip_s) {
    if (room < stream_overhead) {
        return 0;
    }
    room -= stream_overhead;
    acknowledgements_due_ = std::max(acknowledgements_due_ - 1, 0);
    std::uint64_t ahead = 0;
    for (const auto& early : early_) {
        ahead |= std::uint64_t{1} << (early.first - received_);
    }
    out.set_received(received_);
    out.set_received_ahead(ahead);

    for (std::size_t i = 0; i < window && room > segment_overhead; ++i) {
        const bool is_resend = i != in_flight_.size();
        if (!is_resend) {
            const std::size_t size = std::min(unsent(), segment_bytes);
            if (size == 0 || size + segment_overhead > room) {
                break;
            }
            in_flight_.push_back({unsent_.substr(unsent_from_, size)});
            unsent_from_ += size;
            compact(unsent_, unsent_from_);
        } else if (!is_overdue(in_flight_[i], now, round_trip_s)) {
            continue;
        }
        Segment& segment = in_flight_[i];
        if (segment.data.size() + segment_overhead > room) {
            break;
        }
        room -= segment.data.size() + segment_overhead;
        segment.sent_at = now;
        segment.repeats_soon = is_hurried_ && !segment.repeats_soon && is_nearly_done(is_resend);
        wire::Stream::Segment& written = *out.add_segments();
        written.set_index(first_in_flight_ + i);
        written.set_data(segment.data);
    }
    return sized_field_bytes(stream_field, out.ByteSizeLong());
}

bool ReliableStream::read(const wire::Stream& in) {
    if (in.received() > first_in_flight_ + in_flight_.size()) {
        return false;
    }
    for (std::size_t i = 0; i < in_flight_.size(); ++i) {
        const std::uint64_t index = first_in_flight_ + i;
        const std::uint64_t ahead = index - in.received();
        in_flight_[i].acknowledged |=
            index < in.received() || (ahead < window && ((in.received_ahead() >> ahead) & 1) != 0);
    }
    auto done = in_flight_.begin();
    for (; done != in_flight_.end() && done->acknowledged; ++done) {
        delivered_ += done->data.size();
        AMBIT_ASSERT(delivered_ <= queued_);
        ++first_in_flight_;
    }
    in_flight_.erase(in_flight_.begin(), done);

    for (const wire::Stream::Segment& segment : in.segments()) {
        if (segment.index() >= received_ + window || segment.data().empty() ||
            segment.data().size() > segment_bytes) {
            return false;
        }
        acknowledgements_due_ = acknowledgement_repeats;
        if (segment.index() >= received_) {
            early_.try_emplace(segment.index(), segment.data());
        }
        for (; !early_.empty() && early_.begin()->first == received_; ++received_) {
            incoming_ += early_.extract(early_.begin()).mapped();
        }
    }
    return true;
}

std::optional<std::string> ReliableStream::receive() {
    std::size_t length = 0;
    std::size_t at = incoming_from_;
    for (unsigned shift = 0;; shift += 7) {
        if (at == incoming_.size()) {
            return std::nullopt;
        }
        const auto byte = static_cast<std::uint8_t>(incoming_[at++]);
        length |= std::size_t{byte & 0x7FU} << shift;
        broken_ = broken_ || length > max_message_bytes || shift > 21;
        if (broken_ || byte < 0x80) {
            break;
        }
    }
    if (broken_ || incoming_.size() - at < length) {
        return std::nullopt;
    }
    std::string message = incoming_.substr(at, length);
    incoming_from_ = at + length;
    compact(incoming_, incoming_from_);
    return message;
}

}  // namespace ambit::protocol
