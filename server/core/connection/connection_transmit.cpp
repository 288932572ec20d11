#include "server/base/assert.hpp"
#include "server/core/connection/connection.hpp"
#include "server/core/connection/packet_planner.hpp"

namespace ambit::core {

using replication::Scene;
using replication::Snapshot;

void Connection::send(const wire::ServerMessage& message) {
    if (!stream_.send(message.SerializeAsString())) {
        end(wire::Goodbye::BACKLOG, "the client fell too far behind on reliable messages");
    }
}

void Connection::start_playing(const world::ReadOnlyWorld& world) {
    AMBIT_ASSERT(phase == Phase::loading && seat != nullptr);
    phase = Phase::playing;
    inputs.open(world.tick());
    recipient.start(world, *seat, link.next_sequence());
}

void Connection::prefetch_for_transmit(const world::ReadOnlyWorld& world) const {
    if (seat != nullptr) {
        base::prefetch(seat);
    }
    recipient.prefetch(world, link.next_sequence());
}

void Connection::transmit(Workspace& workspace, const Scene& scene, bool with_snapshot,
                          double now) {
    link.refill_budget(now, recipient.sent.loss());
    recipient.sent.expire(now, recipient.pairs);
    if (phase == Phase::playing) {
        update_recipient(scene);
    }
    if (ending) {
        return;
    }
    if (!link.is_confirmed()) {
        if (link.is_idle(now)) {
            link.send_keep_alive(workspace, now);
        }
    } else if (phase == Phase::playing) {
        if (with_snapshot) {
            send_packets(workspace, scene, now);
            report_held_back(workspace);
        }
        report(workspace, scene.world.tick());
    } else if (stream_.is_due(now, round_trip_s()) || link.is_idle(now)) {
        send_packets(workspace, scene, now);
    }
}

void Connection::update_recipient(const Scene& scene) {
    recipient.update(scene, *seat, link.next_sequence());
    if (!recipient.outbox.release_reliable(scene.world, recipient.pairs, stream_)) {
        end(wire::Goodbye::BACKLOG, "the client fell too far behind on reliable messages");
    } else if (recipient.is_too_far_behind()) {
        end(wire::Goodbye::BACKLOG, "the client fell too far behind on its interest set");
    }
}

void Connection::send_packets(Workspace& workspace, const Scene& scene, double now) {
    const world::Seat* const playing = phase == Phase::playing ? seat : nullptr;
    PacketPlanner({link, stream_, recipient, inputs, playing}, scene, workspace, now).send();
}

void Connection::report_held_back(Workspace& workspace) {
    const std::span<const Snapshot::Item> held_back = workspace.snapshot.held_back();
    for (const Snapshot::Item& item : held_back) {
        const replication::Pair& pair = recipient.pairs.pairs[item.sent.handle];
        if (item.form == Snapshot::Item::Form::enter && !pair.delivered) {
            workspace.undelivered.push_back({seat->info.observer, pair.entity, Holdup::budget});
        }
    }
    held_back_this_second_ += static_cast<std::uint32_t>(held_back.size());
    workspace.counters[Counter::updates_held_back] += held_back.size();
}

void Connection::report(Workspace& workspace, Tick tick) {
    const ObserverId observer = seat->info.observer;
    workspace.counters[Counter::events_dropped] += recipient.outbox.take_dropped();
    workspace.counters[Counter::set_members] += recipient.set_size();
    recipient.pairs.for_lost_enters([&](EntityId entity) {
        workspace.undelivered.push_back({observer, entity, Holdup::unacknowledged});
    });
    if ((tick + link.index()) % settings_.server.tick_rate == 0) {
        workspace.links.push_back({observer, static_cast<float>(1000 * round_trip_s()),
                                   static_cast<float>(recipient.sent.loss()),
                                   link.take_bytes_sent(),
                                   std::exchange(held_back_this_second_, 0)});
    }
}

void Connection::say_goodbye(Workspace& workspace, double now) {
    AMBIT_ASSERT(ending.has_value());
    if (!ending->reason) {
        return;
    }
    workspace.outgoing.Clear();
    workspace.outgoing.mutable_goodbye()->set_reason(*ending->reason);
    workspace.outgoing.mutable_goodbye()->set_text(ending->text);
    if (!link.is_confirmed()) {
        link.send_keep_alive(workspace, now);
    }
    for (int repeat = 0; repeat < netcode::goodbye_count; ++repeat) {
        link.send_payload(workspace, now);
    }
}

void Connection::hang_up(Workspace& workspace, double now) {
    for (int repeat = 0; ending->reason && repeat < netcode::goodbye_count; ++repeat) {
        link.send_disconnect(workspace, now);
    }
}

}  // namespace ambit::core
