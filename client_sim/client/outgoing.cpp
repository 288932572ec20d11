#include "client_sim/client/scratch.hpp"
#include "client_sim/client/state.hpp"
#include "proto/field_bytes.hpp"
#include "proto/protocol.hpp"
#include "server/base/assert.hpp"

// What a client puts in its payloads.

namespace ambit::client {
namespace {

/// Of the server's limit. The rest allows for packets that arrive bunched together.
constexpr double upload_share = 0.9;

/// What a packet takes with no inputs and no segment, and with one segment.
constexpr double header_bytes = 40;
constexpr double segment_packet_bytes = 500;

/// Leaves room for a segment of the stream.
constexpr std::size_t max_input_bytes = 600;

/// In 64ths of a tick, either way.
constexpr std::int32_t max_view_lag = 1'000'000;

std::size_t most_bytes_of(const Blob& input) {
    using namespace protocol;
    return sized_field_bytes(
        wire::ClientPacket::kInputsFieldNumber,
        sized_field_bytes(wire::Input::kDataFieldNumber, input.bytes().size()) +
            number_field_bytes(wire::Input::kViewLagFieldNumber, 2 * max_view_lag));
}

}  // namespace

double State::next_packet_due() const {
    const protocol::ReliableStream& stream = link->stream;
    const double now = std::max(last_update, last_packet);
    const bool has_segments = stream.has_segments_due(now, round_trip_s);
    // Even without a new input, acknowledgements must keep flowing.
    const double idle_s = (makes_inputs() ? 1.5 : 1) / play->info.tick_rate;
    const double pause_s = has_new_input || (leaves_by && has_segments) ? 0 : idle_s;
    const double lacking = (has_segments ? segment_packet_bytes : 0) - allowance;
    return last_packet + std::max(pause_s, lacking / (upload_share * upload_bytes_per_second));
}

void State::write_inputs(wire::ClientPacket& outgoing, double spare_bytes) {
    const std::span<const Prediction::PendingInput> pending = play->prediction.pending();
    std::size_t first = pending.size();
    for (std::size_t bytes = 0;
         first != 0 && pending.size() - first < protocol::max_inputs_per_packet; --first) {
        const Prediction::PendingInput& earlier = pending[first - 1];
        bytes += most_bytes_of(earlier.input);
        const bool follows_on =
            first == pending.size() || earlier.number + 1 == pending[first].number;
        const bool is_affordable =
            earlier.number > play->input_sent || static_cast<double>(bytes) <= spare_bytes;
        if (earlier.number <= play->input_acked || !follows_on || !is_affordable ||
            bytes > max_input_bytes) {
            break;
        }
        outgoing.set_first_input(earlier.number);
    }
    play->input_sent = play->input.last();
    for (const Prediction::PendingInput& each : pending.subspan(first)) {
        const double lag =
            (static_cast<Moment>(each.number) - each.moment) * protocol::view_lag_steps;
        wire::Input& input = *outgoing.add_inputs();
        input.mutable_data()->assign(each.input.bytes());
        input.set_view_lag(static_cast<std::int32_t>(
            std::lround(std::clamp<double>(lag, -max_view_lag, max_view_lag))));
    }
}

bool State::send_event(std::uint32_t type, std::string_view data, std::uint64_t request) {
    if (!makes_inputs() || data.size() > protocol::max_event_bytes) {
        return false;
    }
    wire::ClientMessage message;
    message.mutable_event()->set_type(type);
    message.mutable_event()->set_data(std::string(data));
    message.mutable_event()->set_request(request);
    return link->stream.send(message.SerializeAsString());
}

std::size_t State::write_packet(double now) {
    protocol::ReliableStream& stream = link->stream;
    const double rate = upload_share * upload_bytes_per_second;
    allowance = std::min(allowance + (now - std::exchange(last_packet, now)) * rate, rate / 2);
    has_new_input = false;
    Scratch scratch;
    auto& outgoing = scratch.make<wire::ClientPacket>();
    outgoing.set_ack(link->acks.next);
    outgoing.set_ack_missing(link->acks.missing);
    if (link->is_next_open() || link->is_stranded()) {
        outgoing.set_handoff(link->handoff);
    }
    if (makes_inputs()) {
        const bool has_segments = stream.has_segments_due(now, round_trip_s);
        write_inputs(outgoing, allowance - (has_segments ? segment_packet_bytes : header_bytes));
    }
    std::size_t size = outgoing.ByteSizeLong();
    // A payload cannot be empty.
    if (size == 0 || stream.is_due(now, round_trip_s)) {
        const auto affordable = static_cast<std::size_t>(std::max(allowance, header_bytes));
        stream.write(*outgoing.mutable_stream(),
                     std::min(netcode::safe_payload_bytes - size, affordable), now, round_trip_s);
        size = outgoing.ByteSizeLong();
    }
    netcode::PacketBuffer payload;
    AMBIT_ASSERT(size <= netcode::safe_payload_bytes);
    std::uint8_t* const end = outgoing.SerializeWithCachedSizesToArray(payload.data());
    if (link->next) {
        size = link->next->connector.send({payload.data(), end}, now, datagram);
        link->second_copy.assign(datagram.data(), datagram.data() + size);
    }
    // Each node limits only what it is sent, so the second copy is free.
    size = link->present.connector.send({payload.data(), end}, now, datagram);
    allowance -= static_cast<double>(size);
    return size;
}

}  // namespace ambit::client
