#include "server/core/connection/link.hpp"

#include <stdexcept>

namespace ambit::core {

using netcode::PacketType;

Link::Link(const netcode::Peer& peer, netcode::Session session, const Settings& settings,
           std::uint32_t index, double now)
    : settings_(settings),
      peer_(peer),
      index_(index),
      last_heard_(now),
      last_refill_(now),
      allowance_(limits()),
      budget_(settings.replication.bytes_per_second, settings.snapshots_per_second()),
      session_(std::move(session)) {}

Link::Allowance Link::limits() const {
    return {static_cast<double>(settings_.net.max_packets_per_second),
            static_cast<double>(settings_.net.max_bytes_per_second)};
}

void Link::refill_allowance(double now) {
    const Allowance limit = limits();
    const double elapsed = now - last_refill_;
    allowance_ = {std::min(allowance_.packets + limit.packets * elapsed, limit.packets),
                  std::min(allowance_.bytes + limit.bytes * elapsed, limit.bytes)};
}

void Link::refill_budget(double now, const replication::Congestion& congestion, bool is_waiting) {
    const Settings::Replication& limits = settings_.replication;
    budget_.set_ceiling(
        std::max(limits.bytes_per_second, is_waiting ? limits.loading_bytes_per_second : 0));
    // A late tick earns no more than a punctual one, so the ceiling holds by ticks and by the
    // clock.
    const double tick_s = 1.0 / settings_.server.tick_rate;
    budget_.refill(std::min(now - std::exchange(last_refill_, now), tick_s), congestion.loss(),
                   congestion.limit());
}

Link::Received Link::open(netcode::ByteView datagram, Workspace& workspace, double now) {
    using Type = Received::Type;
    const netcode::Opened opened = session_.open(datagram, workspace.plain);
    if (!opened) {
        workspace.counters.refuse(to_string(opened.refusal));
        return {};
    }
    // Only what the client itself sealed counts against it, so a forger cannot spend its share.
    confirmed_ = true;
    last_heard_ = now;
    allowance_.packets -= 1;
    allowance_.bytes -= static_cast<double>(datagram.size());
    if (opened.type == PacketType::disconnect) {
        return {Type::disconnect};
    }
    if (allowance_.packets < 0 || allowance_.bytes < 0) {
        const Allowance limit = limits();
        const bool floods = allowance_.packets < -limit.packets || allowance_.bytes < -limit.bytes;
        return {floods ? Type::flood : Type::over_limit};
    }
    return {opened.type == PacketType::payload ? Type::payload : Type::nothing, opened.body};
}

std::size_t Link::send_payload(Workspace& workspace, double now) {
    wire::ServerPacket& packet = workspace.outgoing;
    // A payload cannot be empty.
    if (packet.tick() == 0 && !packet.has_goodbye()) {
        packet.mutable_stream();
    }
    if (packet.ByteSizeLong() + workspace.tail.bytes() > netcode::safe_payload_bytes) {
        throw std::logic_error("a packet outgrew its datagram");
    }
    std::uint8_t* const end =
        workspace.tail.write(packet.SerializeWithCachedSizesToArray(workspace.plain.data()));
    return seal_and_send(workspace, PacketType::payload, {workspace.plain.data(), end}, now);
}

void Link::send_keep_alive(Workspace& workspace, double now) {
    seal_and_send(workspace, PacketType::keep_alive, netcode::keep_alive_body(index_), now);
}

void Link::send_disconnect(Workspace& workspace, double now) {
    seal_and_send(workspace, PacketType::disconnect, {}, now);
}

std::size_t Link::seal_and_send(Workspace& workspace, PacketType type, netcode::ByteView body,
                                double now) {
    const std::size_t size = session_.seal(type, body, workspace.sealed);
    workspace.transport->send(workspace.part, {peer_, {workspace.sealed.data(), size}});
    last_sent_ = now;
    budget_.spend(size);
    bytes_sent_ += static_cast<std::uint32_t>(size);
    Counters& counters = workspace.counters;
    ++counters[Counter::datagrams_sent];
    counters[Counter::bytes_sent] += size;
    counters.largest_datagram = std::max(counters.largest_datagram, size);
    return size;
}

}  // namespace ambit::core
