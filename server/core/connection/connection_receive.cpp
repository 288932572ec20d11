#include "proto/protocol.hpp"
#include "server/core/connection/connection.hpp"
#include "server/text/text.hpp"

namespace ambit::core {

Connection::Connection(const netcode::Peer& from, netcode::Accepted accepted,
                       const Settings& settings, std::uint32_t index, double now)
    : client_id(accepted.client_id),
      token_expiry(accepted.token_expiry),
      connected_at(now),
      link(from, std::move(accepted.session), settings, index, now),
      recipient(settings),
      user_data(accepted.user_data.begin(), accepted.user_data.end()),
      token_tag(std::move(accepted.token_tag)),
      settings_(settings),
      last_progress_(now),
      last_delivery_(now) {}

void Connection::end(GoodbyeReason reason, std::string_view text) {
    if (!ending) {
        ending = {reason, text::utf8_prefix(text, protocol::max_goodbye_bytes)};
    }
}

void Connection::prefetch_for_receive() const {
    base::prefetch(inbox);
    inputs.prefetch();
    recipient.sent.prefetch_packets();
}

void Connection::receive(Workspace& workspace, Tick tick, double now) {
    using Type = Link::Received::Type;
    link.refill_allowance(now);
    for (const netcode::ByteView datagram : inbox) {
        const auto [type, payload] = link.open(datagram, workspace, now);
        if ((ending && phase != Phase::draining) || type == Type::nothing) {
            continue;
        }
        if (type == Type::payload) {
            read_payload(payload, workspace, tick, now);
        } else if (type == Type::disconnect) {
            ending.emplace();
        } else {
            ++workspace.counters[Counter::datagrams_over_limit];
        }
        if (type == Type::flood) {
            end(wire::Goodbye::FLOODING, "the client sent more than the server's limits allow");
        }
    }
    inbox.clear();
    check_liveness(now);
}

void Connection::read_payload(netcode::ByteView payload, Workspace& workspace, Tick tick,
                              double now) {
    wire::ClientPacket& packet = workspace.incoming;
    if (!packet.ParseFromArray(payload.data(), static_cast<int>(payload.size()))) {
        end(wire::Goodbye::BAD_MESSAGE, "a payload is not a ClientPacket");
        return;
    }
    // Until the handoff, what the client sends is for its old node.
    if (phase == Phase::greeting && packet.handoff() != 0) {
        standby = packet.handoff();
        return;
    }
    if (packet.ack() > link.next_sequence()) {
        end(wire::Goodbye::BAD_MESSAGE, "the client acknowledged a packet that was never sent");
        return;
    }
    if (packet.ack() > acked_) {
        acked_ = packet.ack();
        last_progress_ = now;
    }
    recipient.sent.acknowledge({packet.ack(), packet.ack_missing()}, now);
    if (packet.has_stream()) {
        read_stream(packet.stream(), now);
    }
    if (phase == Phase::playing) {
        read_inputs(workspace, tick);
    }
}

void Connection::read_stream(const wire::Stream& stream, double now) {
    const std::size_t backlog = stream_.backlog();
    bool valid = stream_.read(stream);
    last_delivery_ = stream_.backlog() < backlog ? now : last_delivery_;
    recipient.outbox.note_delivered(stream_, recipient.pairs);
    while (const std::optional<std::string> message = valid ? stream_.receive() : std::nullopt) {
        valid = messages.emplace_back().ParseFromString(*message);
        if (valid && messages.back().has_leave()) {
            ending.emplace();
            has_left_ = true;
            return;
        }
    }
    if (!valid || stream_.is_broken()) {
        end(wire::Goodbye::BAD_MESSAGE, "the reliable stream is not valid");
    }
}

void Connection::read_inputs(Workspace& workspace, Tick tick) {
    const wire::ClientPacket& packet = workspace.incoming;
    const Tick newest = inputs.newest();
    if (static_cast<std::size_t>(packet.inputs_size()) > protocol::max_inputs_per_packet) {
        end(wire::Goodbye::BAD_MESSAGE, "a packet holds too many inputs");
        return;
    }
    Tick number = packet.first_input();
    for (const wire::Input& input : packet.inputs()) {
        const std::optional<Blob> data = Blob::copy_of(input.data());
        if (!data) {
            end(wire::Goodbye::BAD_MESSAGE, "an input is over 64 bytes");
            return;
        }
        const Moment claimed =
            static_cast<Moment>(number) - input.view_lag() / protocol::view_lag_steps;
        if (!inputs.add({number++, claimed, *data}, tick)) {
            ++workspace.counters[Counter::inputs_too_early];
            break;
        }
    }
    if (inputs.newest() != newest && recipient.sent.acked_tick() != 0) {
        rewind.measure(inputs.newest(), recipient.sent.acked_tick());
    }
}

void Connection::take_inputs(const world::ReadOnlyWorld& world, Counters& counters,
                             DueInputs& due) {
    due.seat = seat;
    due.count = 0;
    if (phase != Phase::playing || ending) {
        return;
    }
    const Tick now = world.tick();
    if (inputs.done() != 0) {
        ++counters[Counter::inputs_expected];
        counters[Counter::inputs_on_time] += inputs.has(now) ? 1 : 0;
    }
    while (const auto waiting = due.count < DueInputs::most
                                    ? inputs.take(now, settings_.server.tick_rate / 2)
                                    : std::nullopt) {
        const Moment moment =
            std::max(rewind.allow(waiting->claimed, waiting->number, now, settings_),
                     static_cast<Moment>(world.history.oldest()));
        // A claim is rounded on the wire, so it may seem to step back by that much.
        const bool clamped = std::abs(moment - waiting->claimed) > 1 / protocol::view_lag_steps;
        counters[Counter::claims_clamped] += clamped ? 1 : 0;
        due.inputs[due.count++] = {.client = client_id,
                                   .number = waiting->number,
                                   .data = waiting->data,
                                   .claimed = waiting->claimed,
                                   .moment = moment};
    }
}

void Connection::check_liveness(double now) {
    // One segment can be lost many times running on a link that is otherwise alive.
    constexpr double max_stall_s = 30;
    const double timeout_s = settings_.net.timeout_s;
    const bool is_loading =
        phase == Phase::loading || (phase == Phase::playing && recipient.walls.is_loading(stream_));
    if (now - link.last_heard() > timeout_s) {
        end(wire::Goodbye::TIMED_OUT, "nothing was heard from the client");
    } else if (phase == Phase::greeting && now - connected_at > timeout_s && messages.empty() &&
               standby == 0) {
        end(wire::Goodbye::UNRESPONSIVE, "the client sent no hello");
    } else if (phase >= Phase::loading && link.last_heard() - last_progress_ > timeout_s) {
        end(wire::Goodbye::UNRESPONSIVE, "the client acknowledges nothing");
    } else if (is_loading && now - last_delivery_ > std::max(timeout_s, max_stall_s)) {
        end(wire::Goodbye::UNRESPONSIVE, "the client has stopped loading");
    } else if (phase < Phase::loading) {
        last_progress_ = now;
    }
    last_delivery_ = is_loading ? last_delivery_ : now;
}

}  // namespace ambit::core
