#include "server/core/connection/packet_planner.hpp"

#include "proto/codec/row.hpp"
#include "server/base/assert.hpp"

namespace ambit::core {
namespace {

/// Keeps a tick's datagrams well within what one acknowledgement can describe.
constexpr std::size_t max_packets_per_tick = 12;

constexpr std::size_t datagram_bytes = netcode::safe_payload_bytes + netcode::max_overhead_bytes;

/// Left unused in every datagram. It covers the empty stream field of an otherwise empty payload.
constexpr std::size_t spare_bytes = 13;

/// What a datagram takes beyond its header, messages and snapshot items.
constexpr std::size_t packet_overhead =
    netcode::max_overhead_bytes + codec::most_column_framing_bytes + spare_bytes;

/// An estimate for planning: after a tick's first packet, a header is a tick and a round trip.
constexpr std::size_t later_header_bytes = 16;

constexpr std::size_t less_or_zero(std::size_t whole, std::size_t part) {
    return whole - std::min(whole, part);
}

void write_mover(const world::ReadOnlyWorld& world, Slot slot, wire::Own& out) {
    const world::Entity& entity = world.entities[slot];
    out.set_entity(entity.id);
    out.set_kind(entity.kind);
    out.set_x(entity.motion.position.x);
    out.set_y(entity.motion.position.y);
    out.set_heading(entity.motion.heading);
    if (const std::string_view state = entity.motion.state.bytes(); !state.empty()) {
        out.mutable_state()->assign(state);
    }
    out.set_jumps(entity.jumps);
    out.set_posture(entity.motion.posture);
    if (world.rules.has_height) {
        out.set_z(entity.motion.z);
        out.set_rise(entity.motion.rise);
        out.set_pitch(entity.motion.pitch);
        out.set_roll(entity.motion.roll);
    }
    out.set_passable(entity.has_path && world.stances[slot].passable);
    if (const Slot carrier = world.carrier_of(slot); carrier != no_slot) {
        const Pose& local = world.stances[slot].local;
        wire::Mount& mount = *out.mutable_mount();
        mount.set_carrier(world.entities[carrier].id);
        mount.set_kind(world.entities[carrier].kind);
        mount.set_x(local.position.x);
        mount.set_y(local.position.y);
        mount.set_heading(local.heading);
        mount.set_z(world.stances[slot].local_z);
    }
}

}  // namespace

void PacketPlanner::send() {
    replication::Snapshot& snapshot = workspace_.snapshot;
    snapshot.list(scene_, parts_.seat, parts_.changed, parts_.recipient.pairs,
                  parts_.link.next_sequence());

    // Messages get whatever the snapshot does not want, and at least their own half of the budget.
    const replication::Budget& budget = parts_.link.budget();
    const std::size_t total = std::min(budget.available(), max_packets_per_tick * datagram_bytes);
    message_bytes_ = std::max(less_or_zero(total, snapshot.bytes_wanted()), budget.for_events());
    parts_.recipient.fill(parts_.stream, scene_.walls, message_bytes_ + 1);

    while (open_packet()) {
        if (write_messages() == 0 || !stream_gets_another_packet()) {
            send_snapshot();
            return;
        }
        close_packet();
    }
}

bool PacketPlanner::open_packet() {
    if (packets_sent_ == max_packets_per_tick) {
        return false;
    }
    write_header();
    overhead_ = packet_overhead + workspace_.outgoing.ByteSizeLong();
    limit_ = std::min(parts_.link.budget().available(), datagram_bytes);
    room_ = less_or_zero(limit_, overhead_);
    return limit_ >= overhead_;
}

void PacketPlanner::write_header() {
    wire::ServerPacket& packet = workspace_.outgoing;
    packet.Clear();
    workspace_.tail.clear(scene_.world.rules.has_height);
    if (parts_.seat == nullptr) {
        return;
    }
    const Tick tick = scene_.world.tick();
    const Tick newest_input = parts_.inputs.newest();
    packet.set_tick(tick);
    if (const LinkStatus* status = parts_.status) {
        packet.set_round_trip_ms(static_cast<std::uint32_t>(1000 * status->round_trip_s));
        packet.set_short_of_budget(status->is_short_of_budget);
        packet.set_custom_views(status->has_custom_views);
    }
    if (packets_sent_ == 0 && newest_input != 0 && parts_.seat->observing) {
        const auto lead = static_cast<std::int64_t>(newest_input - tick);
        packet.set_input_lead(static_cast<std::int32_t>(std::max<std::int64_t>(lead, INT32_MIN)));
    }
    if (packets_sent_ == 0 && parts_.recipient.own() != no_slot) {
        write_own_state();
    } else if (packet.has_input_lead()) {
        packet.set_space(parts_.seat->space);
    }
}

void PacketPlanner::write_own_state() {
    const world::ReadOnlyWorld& world = scene_.world;
    wire::Own& own = *workspace_.outgoing.mutable_own();
    write_mover(world, parts_.recipient.own(), own);
    own.set_input_lag(world.tick() - parts_.inputs.done());
    own.set_space(world.entities[parts_.recipient.own()].space);
    if (parts_.seat->vehicle != no_slot) {
        write_mover(world, parts_.seat->vehicle, *own.mutable_vehicle());
    }
}

void PacketPlanner::close_packet() {
    AMBIT_ASSERT(workspace_.outgoing.ByteSizeLong() + workspace_.tail.bytes() +
                     netcode::max_overhead_bytes <=
                 limit_);
    const std::uint64_t sequence = parts_.link.next_sequence();
    const std::size_t bytes = parts_.link.send_payload(workspace_, now_);
    parts_.recipient.sent.close_packet(sequence, workspace_.outgoing.tick(), bytes, now_);
    ++packets_sent_;
}

std::size_t PacketPlanner::write_messages() {
    wire::ServerPacket& packet = workspace_.outgoing;
    replication::Recipient& recipient = parts_.recipient;
    // They must be able to pay for the header, in case the snapshot puts nothing in the packet.
    const std::size_t room = std::min(room_, less_or_zero(message_bytes_, overhead_));
    std::size_t used = 0;
    if (parts_.stream.is_due(now_, congestion().patience_s())) {
        used = parts_.stream.write(*packet.mutable_stream(), room, now_, congestion().patience_s());
    }
    AMBIT_ASSERT(used <= room);
    // Unreliable events matter least, so while entities wait they pay double.
    const std::size_t price =
        workspace_.snapshot.bytes_wanted() > parts_.link.budget().available() ? 2 : 1;
    std::size_t unreliable = 0;
    if (parts_.seat != nullptr) {
        unreliable = recipient.outbox.write_unreliable(
            recipient.pairs, scene_.world.tick(),
            replication::unreliable_ticks(scene_.world.settings),
            std::min(room - used, less_or_zero(message_bytes_, overhead_ + used) / price),
            workspace_.tail);
    }
    parts_.link.budget().note_events(used + price * unreliable);
    used += unreliable;
    room_ -= used;
    message_bytes_ = less_or_zero(message_bytes_, used + overhead_);
    return used;
}

bool PacketPlanner::stream_waits() const {
    return parts_.stream.has_segments_due(now_, congestion().patience_s());
}

bool PacketPlanner::stream_gets_another_packet() const {
    return message_bytes_ > protocol::ReliableStream::segment_bytes + overhead_ &&
           2 * packets_sent_ < max_packets_per_tick && stream_waits();
}

std::size_t PacketPlanner::snapshot_bytes() const {
    const replication::Budget& budget = parts_.link.budget();
    const std::size_t later_bytes = std::min(
        budget.available() - limit_, (max_packets_per_tick - packets_sent_ - 1) * datagram_bytes);
    const std::size_t later_packets = (later_bytes + datagram_bytes - 1) / datagram_bytes;
    const std::size_t bytes =
        room_ + less_or_zero(later_bytes, later_packets * (packet_overhead + later_header_bytes));
    // A segment that did not fit must find its share of the budget saved up in a later tick.
    return stream_waits() ? less_or_zero(bytes, budget.for_events()) : bytes;
}

void PacketPlanner::send_snapshot() {
    replication::Snapshot& snapshot = workspace_.snapshot;
    replication::Recipient& recipient = parts_.recipient;
    wire::ServerPacket& packet = workspace_.outgoing;
    const std::size_t bytes = snapshot_bytes();
    snapshot.choose(scene_, recipient, bytes);

    // Headers alone could use up a small budget, and what is waiting would then never fit.
    const bool is_only_a_header =
        snapshot.is_done() && packet.stream().segments().empty() && !workspace_.tail.has_events();
    if (is_only_a_header && (stream_waits() || bytes < snapshot.bytes_wanted())) {
        return;
    }
    if (snapshot.is_done() && snapshot.bytes_wanted() != 0) {
        parts_.link.budget().note_events(overhead_);
    }
    do {
        snapshot.encode(scene_, recipient, room_, packet, workspace_.tail);
        close_packet();
    } while (!snapshot.is_done() && open_packet());
}

}  // namespace ambit::core
