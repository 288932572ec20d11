#include "proto/protocol.hpp"
#include "server/base/assert.hpp"
#include "server/core/connection/connection.hpp"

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

void Connection::start_draining(const world::ReadOnlyWorld& world, const world::Seat& given_up,
                                double now) {
    AMBIT_ASSERT(phase == Phase::playing && ending.has_value());
    phase = Phase::draining;
    drain_ = std::make_unique<Drain>(Drain{given_up, world.tick(), now + protocol::drain_s});
    world::Seat& last = drain_->seat;
    if (const Slot own = std::exchange(last.entity, no_slot); own != no_slot) {
        last.views = {{.position = world.entities[own].motion.position}};
    }
    last.observing = false;
    last.vehicle = no_slot;
    seat = &last;
}

bool Connection::has_drained(Tick tick, double now) const {
    const bool is_delivered = recipient.outbox.backlog() + stream_.backlog() == 0;
    return tick != drain_->began && (is_delivered || now >= drain_->deadline || !ending->reason);
}

void Connection::prefetch_for_prepare(const world::ReadOnlyWorld& world) const {
    if (seat != nullptr) {
        base::prefetch(seat);
    }
    recipient.prefetch(world);
}

void Connection::prepare(Workspace& workspace, const Scene& scene, double now,
                         replication::Changed& changed) {
    recipient.sent.settle(now, recipient.pairs);
    // A paused node keeps the connections that it has closed until it goes on.
    if (phase >= Phase::loading && phase != Phase::closed) {
        update_recipient(workspace, scene);
    }
    if (is_snapshot_due(scene)) {
        changed.find(scene.tracks, recipient.pairs);
    }
}

void Connection::transmit(Workspace& workspace, const Scene& scene, double now,
                          const replication::Changed& changed) {
    const bool is_draining = phase == Phase::draining;
    if (ending && !is_draining) {
        return;
    }
    // A client that has changed space is sent no snapshots until it has the walls there.
    const bool is_loading =
        phase < Phase::playing || (!is_draining && recipient.walls.is_loading(stream_));
    const bool has_bulk_to_wait_for = is_draining || (is_loading && has_many_walls_);
    stream_.set_hurried(is_loading || is_draining);
    link.refill_budget(now, recipient.sent.congestion(), has_bulk_to_wait_for);
    if (!link.is_confirmed() || (phase == Phase::greeting && !settings_.cluster.nats.empty())) {
        // In a cluster, a payload would tell a client that stands by that its handoff is done.
        if (link.is_idle(now)) {
            link.send_keep_alive(workspace, now);
        }
    } else if (is_loading) {
        send_stream(workspace, scene, now);
    } else if (is_snapshot_due(scene)) {
        send_snapshot(workspace, scene, now, changed);
    }
    if (seat != nullptr && seat->observing) {
        report_outage(workspace, is_loading, now);
    }
    if (phase == Phase::playing) {
        report(workspace, scene.world.tick());
    }
}

void Connection::update_recipient(Workspace& workspace, const Scene& scene) {
    if (phase == Phase::draining) {
        recipient.update(scene, *seat, scene.world.tick() == drain_->began, link.next_sequence(),
                         workspace.scratch);
        return;
    }
    recipient.walls.follow(seat->space, scene.walls);
    if (phase == Phase::playing) {
        recipient.update(scene, *seat, true, link.next_sequence(), workspace.scratch);
    }
    if (recipient.outbox.backlog() > protocol::ReliableStream::max_backlog_bytes) {
        end(wire::Goodbye::BACKLOG, "the client fell too far behind on reliable messages");
    } else if (recipient.pairs.pairs.size() > protocol::max_handles) {
        end(wire::Goodbye::BACKLOG, "the client fell too far behind on its interest set");
    }
}

void Connection::send_stream(Workspace& workspace, const Scene& scene, double now) {
    recipient.fill(stream_, scene.walls, link.budget().available() + 1);
    if (phase == Phase::loading && ready_at_ == 0 && !recipient.walls.is_behind()) {
        finish_welcome();
    }
    // A small map stays within the ordinary budget, and so does a client's first second with it.
    has_many_walls_ = recipient.walls.is_behind() || (has_many_walls_ && stream_.backlog() != 0);
    if (stream_.is_due(now, recipient.sent.congestion().patience_s()) || link.is_idle(now)) {
        PacketPlanner({link, stream_, recipient, inputs}, scene, workspace, now).send();
    }
}

void Connection::finish_welcome() {
    wire::ServerMessage message;
    if (!ticket.empty()) {
        message.set_ticket(std::exchange(ticket, {}));
        send(message);
    }
    message.mutable_ready();
    send(message);
    ready_at_ = stream_.queued();
}

bool Connection::is_snapshot_due(const Scene& scene) const {
    const std::uint64_t tick_rate = settings_.server.tick_rate;
    const std::uint64_t rate = recipient.features.has(protocol::Feature::snapshot_rate)
                                   ? settings_.snapshots_per_second()
                                   : tick_rate;
    // Clients take turns, so that each tick sends to an equal share of them.
    return (scene.world.tick() + link.index()) * rate %
               (scene.halve_snapshots ? 2 * tick_rate : tick_rate) <
           rate;
}

void Connection::send_snapshot(Workspace& workspace, const Scene& scene, double now,
                               const replication::Changed& changed) {
    const Tick tick = scene.world.tick();
    // The client starts its input clock from the first figure, so that one allows for any queue.
    const double delay_s =
        inputs.newest() == 0 ? recipient.sent.congestion().patience_s() : round_trip_s();
    const LinkStatus status{delay_s, tick < short_of_budget_until_, !seat->views.empty()};
    // The client's clocks follow the round trip, so it is told of a change at once, and told again
    // in case of loss.
    const bool has_changed = status.differs_from(told_) || inputs.newest() == 0;
    if (snapshots_++ % settings_.snapshots_per_second() == 0 || has_changed) {
        told_ = status;
        tellings_left_ = std::max(tellings_left_, has_changed ? 5U : 2U);
    }
    const bool tells = tellings_left_ != 0;
    tellings_left_ -= tells ? 1 : 0;
    has_many_walls_ = false;
    PacketPlanner(
        {link, stream_, recipient, inputs, seat, changed.handles(), tells ? &status : nullptr},
        scene, workspace, now)
        .send();
    report_held_back(workspace, tick);
}

void Connection::report_held_back(Workspace& workspace, Tick tick) {
    const std::span<const Snapshot::Item> held_back = workspace.snapshot.held_back();
    for (const Snapshot::Item& item : held_back) {
        const replication::Pair& pair = recipient.pairs.pairs[item.sent.handle];
        if (item.form == Snapshot::Item::Form::enter && !pair.delivered) {
            workspace.undelivered.push_back({seat->info.observer, pair.entity, Holdup::budget});
        }
    }
    if (!held_back.empty()) {
        short_of_budget_until_ = tick + settings_.server.tick_rate;
    }
    held_back_this_second_ += static_cast<std::uint32_t>(held_back.size());
    workspace.counters[Counter::updates_held_back] += held_back.size();
}

void Connection::report_outage(Workspace& workspace, bool is_loading, double now) const {
    // Acknowledgements stop whichever way the link has failed.
    const double patience_s = 0.25 + 3.0 / settings_.snapshots_per_second();
    if (now - last_progress_ > patience_s) {
        workspace.outages.emplace_back(seat->info.observer, Outage::silent);
    } else if (is_loading) {
        workspace.outages.emplace_back(seat->info.observer, Outage::loading);
    }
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
                                   static_cast<float>(recipient.sent.congestion().loss()),
                                   link.take_bytes_sent(),
                                   std::exchange(held_back_this_second_, 0)});
    }
}

void Connection::say_goodbye(Workspace& workspace, double now) {
    AMBIT_ASSERT(ending.has_value());
    const bool is_on_standby = std::exchange(phase, Phase::closed) == Phase::greeting &&
                               (standby != 0 || (has_ticket() && !settings_.cluster.nats.empty()));
    // A client that has opened this link for a handoff would take a goodbye as meant for its old
    // one.
    if (!ending->reason || is_on_standby) {
        for (int repeat = 0; has_left_ && repeat < netcode::goodbye_count; ++repeat) {
            link.send_disconnect(workspace, now);
        }
        return;
    }
    workspace.outgoing.Clear();
    workspace.tail.clear();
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
