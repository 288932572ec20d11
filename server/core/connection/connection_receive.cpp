#include "proto/protocol.hpp"
#include "server/core/connection/connection.hpp"

namespace ambit::core {

Connection::Connection(const netcode::Peer& from, netcode::Connection accepted,
                       const Settings& settings, std::uint32_t index, double now)
    : peer(from),
      client_id(accepted.client_id),
      token_expiry(accepted.token_expiry),
      connected_at(now),
      user_data(accepted.user_data.begin(), accepted.user_data.end()),
      settings_(settings),
      index_(index),
      session_(std::move(accepted.session)),
      last_heard_(now),
      last_progress_(now),
      last_delivery_(now),
      last_refill_(now),
      allowance_{static_cast<double>(settings.net.max_packets_per_second),
                 static_cast<double>(settings.net.max_bytes_per_second)},
      budget_(settings.replication.bytes_per_second, settings.server.tick_rate) {}

void Connection::end(GoodbyeReason reason, std::string_view text) {
    if (!ending) {
        ending = {reason, std::string(text.substr(0, protocol::max_goodbye_bytes))};
    }
}

void Connection::prefetch_for_receive() const {
    spatial::prefetch(inbox);
    inputs.prefetch();
    sent_.prefetch_oldest();
}

void Connection::receive(Workspace& workspace, Tick tick, double now) {
    const double packet_limit = settings_.net.max_packets_per_second;
    const double byte_limit = settings_.net.max_bytes_per_second;
    const double elapsed = now - last_refill_;
    allowance_ = {std::min(allowance_.packets + packet_limit * elapsed, packet_limit),
                  std::min(allowance_.bytes + byte_limit * elapsed, byte_limit)};
    for (const netcode::ByteView datagram : inbox) {
        const netcode::Opened opened = session_.open(datagram, workspace.plain);
        if (!opened) {
            workspace.counters.refuse(to_string(opened.refusal));
            continue;
        }
        // Only what the client itself sealed counts against it, so a forger cannot spend its share.
        confirmed_ = true;
        last_heard_ = now;
        allowance_.packets -= 1;
        allowance_.bytes -= static_cast<double>(datagram.size());
        if (ending) {
            continue;
        }
        if (opened.type == netcode::PacketType::disconnect) {
            ending.emplace();
        } else if (allowance_.packets < 0 || allowance_.bytes < 0) {
            ++workspace.counters[Counter::datagrams_over_limit];
            if (allowance_.packets < -packet_limit || allowance_.bytes < -byte_limit) {
                end(wire::Goodbye::FLOODING, "the client sent more than the server's limits allow");
            }
        } else if (opened.type == netcode::PacketType::payload) {
            if (workspace.incoming.ParseFromArray(opened.body.data(),
                                                  static_cast<int>(opened.body.size()))) {
                read_packet(workspace, tick, now);
            } else {
                end(wire::Goodbye::BAD_MESSAGE, "a payload is not a ClientPacket");
            }
        }
    }
    inbox.clear();
    check_liveness(now);
}

void Connection::read_packet(Workspace& workspace, Tick tick, double now) {
    const wire::ClientPacket& packet = workspace.incoming;
    if (packet.ack() > session_.next_sequence()) {
        end(wire::Goodbye::BAD_MESSAGE, "the client acknowledged a packet that was never sent");
        return;
    }
    if (packet.ack() > acked_) {
        acked_ = packet.ack();
        last_progress_ = now;
    }
    sent_.acknowledge({packet.ack(), packet.ack_missing()}, now, pairs_);
    if (packet.has_stream()) {
        const std::size_t backlog = stream_.backlog();
        bool valid = stream_.read(packet.stream());
        last_delivery_ = stream_.backlog() < backlog ? now : last_delivery_;
        while (const std::optional<std::string> message =
                   valid ? stream_.receive() : std::nullopt) {
            valid = messages.emplace_back().ParseFromString(*message);
        }
        if (!valid || stream_.is_broken()) {
            end(wire::Goodbye::BAD_MESSAGE, "the reliable stream is not valid");
        }
    }
    if (phase == Phase::playing) {
        read_inputs(workspace, tick);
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
    if (inputs.newest() != newest && sent_.acked_tick() != 0) {
        rewind.measure(inputs.newest(), sent_.acked_tick());
    }
}

void Connection::check_liveness(double now) {
    // One segment can be lost many times running on a link that is otherwise alive.
    constexpr double max_stall_s = 30;
    const double timeout_s = settings_.net.timeout_s;
    if (now - last_heard_ > timeout_s) {
        end(wire::Goodbye::TIMED_OUT, "nothing was heard from the client");
    } else if (phase == Phase::greeting && now - connected_at > timeout_s && messages.empty()) {
        end(wire::Goodbye::UNRESPONSIVE, "the client sent no hello");
    } else if (phase >= Phase::loading && last_heard_ - last_progress_ > timeout_s) {
        end(wire::Goodbye::UNRESPONSIVE, "the client acknowledges nothing");
    } else if (phase == Phase::loading && now - last_delivery_ > std::max(timeout_s, max_stall_s)) {
        end(wire::Goodbye::UNRESPONSIVE, "the client has stopped loading");
    } else if (phase < Phase::loading) {
        last_progress_ = last_delivery_ = now;
    }
}

}  // namespace ambit::core
