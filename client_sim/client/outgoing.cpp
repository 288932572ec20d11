#include "client_sim/client/scratch.hpp"
#include "client_sim/client/state.hpp"
#include "proto/field_bytes.hpp"
#include "proto/protocol.hpp"
#include "server/base/assert.hpp"

// What a client puts in its payloads.

namespace ambit::client {
namespace {

/// With the inputs, this stays within a server's default limit at any tick rate.
constexpr double stream_bytes_per_second = 48'000;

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

void State::write_inputs(wire::ClientPacket& outgoing) const {
    const std::span<const Prediction::PendingInput> pending = play->prediction.pending();
    std::size_t first = pending.size();
    for (std::size_t bytes = 0;
         first != 0 && pending.size() - first < protocol::max_inputs_per_packet; --first) {
        const Prediction::PendingInput& earlier = pending[first - 1];
        bytes += most_bytes_of(earlier.input);
        const bool follows_on =
            first == pending.size() || earlier.number + 1 == pending[first].number;
        if (earlier.number <= play->input_acked || !follows_on || bytes > max_input_bytes) {
            break;
        }
        outgoing.set_first_input(earlier.number);
    }
    for (const Prediction::PendingInput& each : pending.subspan(first)) {
        const double lag =
            (static_cast<Moment>(each.number) - each.moment) * protocol::view_lag_steps;
        wire::Input& input = *outgoing.add_inputs();
        input.mutable_data()->assign(each.input.bytes());
        input.set_view_lag(static_cast<std::int32_t>(
            std::lround(std::clamp<double>(lag, -max_view_lag, max_view_lag))));
    }
}

std::size_t State::write_packet(double now) {
    const double elapsed = now - std::exchange(last_packet, now);
    stream_allowance = std::min(stream_allowance + elapsed * stream_bytes_per_second,
                                double{netcode::safe_payload_bytes});
    has_new_input = false;
    Scratch scratch;
    auto& outgoing = scratch.make<wire::ClientPacket>();
    outgoing.set_ack(acks.next);
    outgoing.set_ack_missing(acks.missing);
    write_inputs(outgoing);
    std::size_t size = outgoing.ByteSizeLong();
    // A payload cannot be empty.
    if (size == 0 || stream.is_due(now, round_trip_s)) {
        const std::size_t room = std::min(netcode::safe_payload_bytes - size,
                                          static_cast<std::size_t>(stream_allowance));
        stream_allowance -=
            static_cast<double>(stream.write(*outgoing.mutable_stream(), room, now, round_trip_s));
        size = outgoing.ByteSizeLong();
    }
    netcode::PacketBuffer payload;
    AMBIT_ASSERT(size <= netcode::safe_payload_bytes);
    std::uint8_t* const end = outgoing.SerializeWithCachedSizesToArray(payload.data());
    return connector.send({payload.data(), end}, now, datagram);
}

}  // namespace ambit::client
