#include "server/core/connection/connection.hpp"
#include "server/world/tenancy/copies.hpp"

// A connection on its way from one node to another. Only its encrypted link stays behind.

namespace ambit::core {
namespace {

void write_stream(protocol::ReliableStream::Contents stream, mesh::Stream& out) {
    out.set_unsent(std::move(stream.unsent));
    out.set_delivered(stream.delivered);
    out.set_first_in_flight(stream.first_in_flight);
    for (std::string& segment : stream.in_flight) {
        out.add_in_flight(std::move(segment));
    }
    for (auto& [index, data] : stream.early) {
        wire::Stream::Segment& segment = *out.add_early();
        segment.set_index(index);
        segment.set_data(std::move(data));
    }
    out.set_received(stream.received);
    out.set_incoming(std::move(stream.incoming));
}

protocol::ReliableStream stream_of(const mesh::Stream& in, double now) {
    protocol::ReliableStream::Contents contents{in.unsent(),
                                                in.delivered(),
                                                in.first_in_flight(),
                                                {in.in_flight().begin(), in.in_flight().end()},
                                                {},
                                                in.received(),
                                                in.incoming()};
    for (const wire::Stream::Segment& segment : in.early()) {
        contents.early[segment.index()] = segment.data();
    }
    std::optional<protocol::ReliableStream> stream =
        protocol::ReliableStream::from(std::move(contents), now);
    if (!stream) {
        throw std::invalid_argument("a client's stream is not valid");
    }
    return std::move(*stream);
}

}  // namespace

void Connection::write(const replication::Tracks& tracks, mesh::Connection& out) const {
    out.set_handoff(offer);
    out.set_token_expiry(token_expiry);
    out.set_next_sequence(link.next_sequence());
    out.set_acked(acked_);
    write_stream(stream_.contents(), *out.mutable_stream());
    for (const auto& [number, claimed, data] : inputs.waiting()) {
        mesh::Connection::Input& input = *out.add_inputs();
        input.set_number(number);
        input.set_claimed(claimed);
        input.mutable_data()->assign(data.bytes());
    }
    out.set_first_input(inputs.first());
    out.set_newest_input(inputs.newest());
    out.set_done_input(inputs.done());
    if (rewind.delay_ticks()) {
        out.set_delay_ticks(*rewind.delay_ticks());
    }
    out.set_last_moment(rewind.last());
    recipient.write(tracks, out);
}

void Connection::read(const mesh::Connection& in, const world::ReadOnlyWorld& world, double now) {
    world::expect(in.next_sequence() >> 62 == 0 && in.done_input() <= world.tick() &&
                      std::isfinite(in.delay_ticks() + in.last_moment()),
                  "a connection is not valid");
    std::vector<InputQueue::QueuedInput> waiting;
    for (const mesh::Connection::Input& input : in.inputs()) {
        const std::optional<Blob> data = Blob::copy_of(input.data());
        world::expect(data && std::isfinite(input.claimed()), "an input is not valid");
        waiting.push_back({input.number(), input.claimed(), data.value_or(Blob())});
    }
    stream_ = stream_of(in.stream(), now);
    link.skip_to(in.next_sequence());
    recipient.read(in, world, link.next_sequence());
    inputs.restore(std::move(waiting), in.first_input(), in.newest_input(), in.done_input());
    rewind = {in.has_delay_ticks() ? std::optional(in.delay_ticks()) : std::nullopt,
              in.last_moment()};
    token_expiry = in.token_expiry();
    acked_ = in.acked();
    last_progress_ = last_delivery_ = now;
    std::string().swap(user_data);
    standby = 0;
    phase = Phase::playing;
}

}  // namespace ambit::core
