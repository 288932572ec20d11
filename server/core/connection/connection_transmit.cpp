#include "proto/protocol.hpp"
#include "server/core/connection/connection.hpp"

namespace ambit::core {

using replication::no_slot;
using replication::Pair;
using replication::Scene;
using replication::Snapshot;

namespace {

/// Keeps a tick's datagrams well within what one acknowledgement can describe.
constexpr std::size_t max_packets_per_tick = 12;

/// Leaves that a client may owe an acknowledgement for.
constexpr std::size_t max_unacknowledged_leaves = 16384;

/// What a datagram takes beyond its own state, stream, events and items.
constexpr std::size_t packet_overhead =
    netcode::max_overhead_bytes + 11 + Snapshot::column_overhead;

}  // namespace

void Connection::send(const wire::ServerMessage& message) {
    if (!stream_.send(message.SerializeAsString())) {
        end(wire::Goodbye::BACKLOG, "the client fell too far behind on reliable messages");
    }
}

void Connection::start_playing(const world::State& world) {
    phase = Phase::playing;
    inputs.open(world.tick());
    seat_revision_ = seat->revision;
    std::vector<EntityId> members;
    static_cast<void>(world.interest.set_of(seat->info.observer, members));
    for (const EntityId entity : members) {
        pairs_.enter(entity, world.slots.find(entity), session_.next_sequence());
    }
}

void Connection::prefetch_for_transmit(const world::State& world) const {
    if (own_ != no_slot && seat != nullptr) {
        spatial::prefetch(&world.entities[own_]);
        spatial::prefetch(seat);
    }
    spatial::prefetch(pairs_.watches);
    spatial::prefetch(changes);
    outbox.prefetch();
    sent_.prefetch_next(session_.next_sequence());
}

void Connection::transmit(Workspace& workspace, const Scene& scene, bool with_snapshot,
                          double now) {
    // A late tick earns no more than a punctual one, so the ceiling holds by ticks and by the
    // clock.
    const double tick_s = 1.0 / settings_.server.tick_rate;
    budget_.refill(std::min(now - std::exchange(last_refill_, now), tick_s), sent_.loss());
    sent_.expire(now, pairs_);
    if (phase == Phase::playing) {
        update_pairs(scene);
        if (!outbox.release_reliable(scene.world, pairs_, stream_)) {
            end(wire::Goodbye::BACKLOG, "the client fell too far behind on reliable messages");
        } else if (pairs_.leaving() > max_unacknowledged_leaves ||
                   pairs_.pairs.size() > protocol::max_handles) {
            end(wire::Goodbye::BACKLOG, "the client fell too far behind on its interest set");
        }
    }
    if (ending) {
        return;
    }
    if (!confirmed_) {
        if (now - last_sent_ >= netcode::resend_interval_s) {
            send_keep_alive(workspace, now);
        }
    } else if (phase == Phase::playing) {
        if (with_snapshot) {
            send_packets(workspace, scene, now);
        }
        report(workspace, scene);
    } else if (stream_.is_due(now, round_trip_s()) ||
               now - last_sent_ >= netcode::resend_interval_s) {
        send_packets(workspace, scene, now);
    }
}

void Connection::update_pairs(const Scene& scene) {
    const world::State& world = scene.world;
    const std::uint64_t sequence = session_.next_sequence();
    // An entity that the client gives up or takes over moves between being its own and being in its
    // set. Leaving before entering makes that one pair throughout.
    const bool own_changed = own_ != seat->entity;
    if (own_changed && own_ != no_slot) {
        pairs_.leave(own_, !world.entities[own_].alive, sequence);
    }
    for (const std::span<const Change> run : changes) {
        for (const Change& change : run) {
            const replication::Slot slot = world.slots.find(change.entity);
            if (change.entered) {
                pairs_.enter(change.entity, slot, sequence);
            } else {
                pairs_.leave(slot, change.reason == Reason::destroyed, sequence);
            }
            seat->recent_changes.push_back({change.entity, world.tick(), change.entered});
        }
    }
    if (!changes.empty()) {
        std::erase_if(seat->recent_changes, [oldest = world.history.oldest()](const auto& change) {
            return change.tick < oldest;
        });
    }
    changes.clear();
    own_ = seat->entity;
    if (own_changed && own_ != no_slot) {
        pairs_.enter(world.entities[own_].id, own_, sequence);
    }
    if (std::exchange(seat_revision_, seat->revision) != seat->revision) {
        recheck_access(scene, *seat, pairs_, sequence);
    }
}

void Connection::write_header(const Scene& scene, bool first, wire::ServerPacket& packet) const {
    const Tick tick = scene.world.tick();
    packet.Clear();
    if (phase != Phase::playing) {
        return;
    }
    packet.set_tick(tick);
    if (inputs.newest() == 0 || (tick + index_) % settings_.server.tick_rate < 2) {
        packet.set_round_trip_ms(static_cast<std::uint32_t>(1000 * round_trip_s()));
    }
    if (!first) {
        return;
    }
    if (inputs.newest() != 0) {
        const auto lead = static_cast<std::int64_t>(inputs.newest() - tick);
        packet.set_input_lead(static_cast<std::int32_t>(std::max<std::int64_t>(lead, INT32_MIN)));
    }
    if (own_ != no_slot) {
        const world::Entity& entity = scene.world.entities[own_];
        wire::Own& own = *packet.mutable_own();
        own.set_entity(entity.id);
        own.set_x(entity.motion.position.x);
        own.set_y(entity.motion.position.y);
        own.set_heading(entity.motion.heading);
        if (const std::string_view state = entity.motion.state.bytes(); !state.empty()) {
            own.set_state(state.data(), state.size());
        }
        own.set_input_lag(tick - inputs.done());
        own.set_jumps(entity.jumps);
        own.set_space(entity.space);
    }
}

void Connection::send_packets(Workspace& workspace, const Scene& scene, double now) {
    constexpr std::size_t datagram_bytes =
        netcode::safe_payload_bytes + netcode::max_overhead_bytes;
    wire::ServerPacket& packet = workspace.outgoing;
    Snapshot& snapshot = workspace.snapshot;
    const bool playing = phase == Phase::playing;
    snapshot.list(scene, playing ? seat : nullptr, pairs_, session_.next_sequence());

    // Events and the stream go first, but never take over half of the budget while entities wait.
    const std::size_t budget = std::min(budget_.available(), max_packets_per_tick * datagram_bytes);
    std::size_t side_room =
        std::max(budget - std::min(budget, snapshot.bytes_wanted()), budget_.for_events());
    bool chosen = false;
    for (std::size_t count = 0; count < max_packets_per_tick; ++count) {
        write_header(scene, count == 0, packet);
        const std::size_t overhead = packet_overhead + packet.ByteSizeLong();
        const std::size_t limit = std::min(budget_.available(), datagram_bytes);
        if (limit < overhead) {
            break;
        }
        std::size_t room = limit - overhead;
        std::size_t used = 0;
        if (!chosen && stream_.is_due(now, round_trip_s())) {
            used = stream_.write(*packet.mutable_stream(), std::min(room, side_room), now,
                                 round_trip_s());
        }
        if (!chosen && playing) {
            used += outbox.write_unreliable(scene.world, pairs_, std::min(room, side_room) - used,
                                            packet);
        }
        room -= used;
        budget_.note_events(used);
        side_room -= std::min(side_room, used + overhead);
        const bool stream_goes_on =
            !chosen && used != 0 &&
            side_room > protocol::ReliableStream::segment_bytes + overhead &&
            stream_.has_segments_due(now, round_trip_s()) && 2 * count < max_packets_per_tick;
        if (!chosen && !stream_goes_on) {
            const std::size_t later = std::min(budget_.available() - limit,
                                               (max_packets_per_tick - count - 1) * datagram_bytes);
            const std::size_t later_overhead =
                (later + datagram_bytes - 1) / datagram_bytes * (packet_overhead + 16);
            const bool stream_waits = stream_.has_segments_due(now, round_trip_s());
            std::size_t bytes = room + later - std::min(later, later_overhead);
            bytes -= stream_waits ? std::min(bytes, budget_.for_events()) : 0;
            snapshot.choose(scene, pairs_, bytes);
            chosen = true;
            // Headers alone could use up a small budget, and what waits would never fit.
            if ((stream_waits || bytes < snapshot.bytes_wanted()) && snapshot.is_done() &&
                packet.stream().segments().empty() && packet.events().empty()) {
                break;
            }
        }
        if (chosen) {
            snapshot.encode(scene, pairs_, room, packet, sent_);
        }
        sent_.close_packet(session_.next_sequence(), packet.tick(), now);
        send_payload(workspace);
        last_sent_ = now;
        if (chosen && snapshot.is_done()) {
            break;
        }
    }
    for (const Snapshot::Item& item : snapshot.held_back()) {
        const Pair& pair = pairs_.pairs[item.sent.handle];
        if (item.form == Snapshot::Item::Form::enter && !pair.delivered) {
            workspace.undelivered.push_back({seat->info.observer, pair.entity, Holdup::budget});
        }
    }
    held_back_this_second_ += static_cast<std::uint32_t>(snapshot.held_back().size());
    workspace.counters[Counter::updates_held_back] += snapshot.held_back().size();
}

void Connection::report(Workspace& workspace, const Scene& scene) {
    const ObserverId observer = seat->info.observer;
    workspace.counters[Counter::events_dropped] += outbox.take_dropped();
    workspace.counters[Counter::set_members] += pairs_.size() - (own_ != no_slot ? 1 : 0);
    pairs_.for_lost_enters([&](EntityId entity) {
        workspace.undelivered.push_back({observer, entity, Holdup::unacknowledged});
    });
    if ((scene.world.tick() + index_) % settings_.server.tick_rate == 0) {
        workspace.links.push_back(
            {observer, static_cast<float>(1000 * round_trip_s()), static_cast<float>(sent_.loss()),
             std::exchange(bytes_this_second_, 0), std::exchange(held_back_this_second_, 0)});
    }
}

void Connection::send_keep_alive(Workspace& workspace, double now) {
    seal_and_send(workspace, netcode::PacketType::keep_alive, netcode::keep_alive_body(index_));
    last_sent_ = now;
}

void Connection::say_goodbye(Workspace& workspace) {
    if (!ending->reason) {
        return;
    }
    workspace.outgoing.Clear();
    workspace.outgoing.mutable_goodbye()->set_reason(*ending->reason);
    workspace.outgoing.mutable_goodbye()->set_text(ending->text);
    if (!confirmed_) {
        send_keep_alive(workspace, last_sent_);
    }
    for (int repeat = 0; repeat < netcode::goodbye_count; ++repeat) {
        send_payload(workspace);
    }
}

void Connection::hang_up(Workspace& workspace) {
    for (int repeat = 0; ending->reason && repeat < netcode::goodbye_count; ++repeat) {
        seal_and_send(workspace, netcode::PacketType::disconnect, {});
    }
}

void Connection::send_payload(Workspace& workspace) {
    wire::ServerPacket& packet = workspace.outgoing;
    // A payload cannot be empty.
    if (packet.tick() == 0 && !packet.has_goodbye()) {
        packet.mutable_stream();
    }
    const std::size_t size = packet.ByteSizeLong();
    if (size > netcode::safe_payload_bytes) {
        throw std::logic_error("a packet outgrew its datagram");
    }
    packet.SerializeWithCachedSizesToArray(workspace.plain.data());
    seal_and_send(workspace, netcode::PacketType::payload, {workspace.plain.data(), size});
}

void Connection::seal_and_send(Workspace& workspace, netcode::PacketType type,
                               netcode::ByteView body) {
    const std::size_t size = session_.seal(type, body, workspace.sealed);
    workspace.transport->send(workspace.part, {peer, {workspace.sealed.data(), size}});
    budget_.spend(size);
    bytes_this_second_ += static_cast<std::uint32_t>(size);
    Counters& counters = workspace.counters;
    ++counters[Counter::datagrams_sent];
    counters[Counter::bytes_sent] += size;
    counters.largest_datagram = std::max(counters.largest_datagram, size);
}

}  // namespace ambit::core
