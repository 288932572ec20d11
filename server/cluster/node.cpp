#include "server/cluster/life.hpp"

#include <fmt/format.h>

// A node's tick. What it does about the roster is in node_roster.cpp.

namespace ambit::cluster {
namespace {

/// How long a frame waits for another node's, which may never come if that node has died.
constexpr double max_frame_wait_s = 0.5;
/// A node that suddenly needs other ghosts says so at once, but no more often than this.
constexpr Tick least_status_ticks = 2;

/// Has a frame wait, wherever it goes, for the frame of `tick` that `node` sent there.
void put_after(mesh::Frame& frame, NodeNumber node, Tick tick) {
    auto& waits = *frame.mutable_after();
    const auto known = std::ranges::find(waits, node, &mesh::Heard::node);
    mesh::Heard& after = known != waits.end() ? *known : *waits.Add();
    after.set_node(node);
    after.set_tick(tick);
}

}  // namespace

Node::Node(const Parts& parts, mesh::Roster::Member self)
    : parts_(parts), self_(std::move(self)), joining_(std::make_unique<Joining>(parts, self_)) {}

Node::~Node() = default;

bool Node::begin(double now, double unix_s) {
    now_ = now;
    Joining& joining = *joining_;
    parts_.bus.poll(joining.messages, joining.answers);
    for (const Bus::Answer& answer : std::exchange(joining.answers, {})) {
        joining.store.take(answer);
    }
    if (life_ == nullptr) {
        if (std::optional<Admission::Seat> seat = joining.admission.step(now, unix_s)) {
            parts_.bus.listen(seat->number);
            parts_.tenancy.join(seat->number);
            life_ = std::make_unique<Life>(parts_, joining.store, std::move(*seat), now_, figures_);
        }
    }
    if (life_ != nullptr) {
        parts_.tenancy.skip_to(std::max(tick_at(roster(), unix_s), parts_.world.tick()));
        follow_roster();
    }
    for (const std::string& message : joining.messages) {
        figures_.bytes_received += message.size();
        receive(message, unix_s);
    }
    joining.messages.clear();
    if (life_ == nullptr) {
        return false;
    }
    Life& life = *life_;
    life.members.step(has_amendments() ? [this](mesh::Roster& next) { return amend(next); }
                                       : Membership::Amend());
    const bool is_paused = !life.members.leases.is_held() || life.members.has_resigned();
    if (std::exchange(figures_.is_paused, is_paused) != is_paused && life.context.saved_tick != 0 &&
        !is_resigning_) {
        parts_.host.notify(is_paused ? "paused" : "resumed",
                           is_paused ? "paused, since the lease could not be renewed"
                                     : "the lease is renewed, so the game goes on");
    }
    const auto is_silent = [&](const auto& entry) { return !entry.second.channel.is_heard(now); };
    if (is_paused || life.context.has_dead || std::ranges::any_of(life.context.peers, is_silent)) {
        life.context.steady_since = now;
    }
    apply_frames();
    if (!is_paused) {
        life.importer.sweep();
        life.survey.drop_dangling_references();
        life.recovery.step();
        life.directory.step();
    }
    return true;
}

void Node::receive(const std::string& message, double unix_s) {
    mesh::Packet& packet = joining_->packet;
    if (!packet.ParseFromString(message)) {
        ++figures_.faults;
        return;
    }
    if (life_ == nullptr) {
        if (packet.has_status()) {
            joining_->admission.hear(packet.life(), packet.status(), unix_s);
        }
        return;
    }
    if (packet.life() != roster().life()) {
        return;
    }
    life_->members.note_version(packet.status().roster_version());
    Peer* const peer = life_->context.find(packet.from());
    if (peer == nullptr) {
        return;
    }
    if (!packet.has_status()) {
        peer->channel.read(packet, now_);
    } else if (packet.status().number() > peer->status.number()) {
        peer->channel.note_heard(now_);
        peer->status.Swap(packet.mutable_status());
        life_->members.leases.note_renewal(packet.from(), peer->status.lease_revision());
        life_->settled[packet.from()] = peer->status.settled();
        life_->context.skip_if_invalid([&] { peer->wants.read(peer->status.wants()); });
        peer->has_new_wants = true;
    }
}

bool Node::has_room_for(const mesh::Frame& frame) const {
    const world::ReadOnlyWorld& world = parts_.world;
    // Nothing can be despawned and come back in one tick.
    const auto has_just_gone = [&](const mesh::Entity& copy) {
        const Slot slot = world.slots.find(copy.id());
        return slot != no_slot && !world.entities[slot].alive && !world.tenures[slot].is_buried;
    };
    // A paused node goes on showing what the others did, but takes nothing over.
    const auto must_wait = [&](const mesh::Parcel& parcel) {
        return is_paused() || std::ranges::any_of(parcel.entities(), has_just_gone);
    };
    // After a stall, the letters of many ticks must leave the game room for its own.
    return std::ranges::none_of(frame.parcels(), must_wait) &&
           (frame.letters().empty() || parts_.tenancy.letters() < world::Letter::max_waiting / 4);
}

/// A frame is applied in a later tick than its own, so what it hands over is played once in each.
bool Node::is_ready(Peer& peer) {
    while (!peer.has_incoming) {
        const std::optional<std::string> bytes = peer.channel.receive();
        if (!bytes) {
            return false;
        }
        peer.has_incoming = peer.incoming.ParseFromString(*bytes);
        figures_.faults += peer.has_incoming ? 0 : 1;
    }
    if (peer.incoming.tick() >= parts_.world.tick() || !has_room_for(peer.incoming)) {
        return false;
    }
    const auto has_come = [&](const mesh::Heard& awaited) {
        const Peer* const other = life_->context.find(awaited.node());
        return other == nullptr || other->applied >= awaited.tick();
    };
    if (std::ranges::all_of(peer.incoming.after(), has_come)) {
        return true;
    }
    peer.waiting_since = peer.waiting_since.value_or(now_);
    return now_ - *peer.waiting_since > max_frame_wait_s;
}

void Node::apply_frames() {
    figures_.ghost_lag_ticks = 0;
    std::map<NodeNumber, Peer>& peers = life_->context.peers;
    for (Tick oldest = 0; oldest != UINT64_MAX;) {
        const Tick tick = std::exchange(oldest, UINT64_MAX);
        for (auto& [node, peer] : peers) {
            if (is_ready(peer) && peer.incoming.tick() <= tick) {
                apply(peer, node);
            }
        }
        for (auto& [node, peer] : peers) {
            oldest = is_ready(peer) ? std::min(oldest, peer.incoming.tick()) : oldest;
        }
    }
}

void Node::apply(Peer& peer, NodeNumber from) {
    Life& life = *life_;
    const mesh::Frame& frame = peer.incoming;
    life.context.skip_if_invalid([&] { life.importer.read(frame, from); });
    // What a new owner says of a thing must not overtake what the last one said.
    for (const mesh::Heard& underway : frame.underway()) {
        if (Peer* const third = life.context.find(underway.node())) {
            put_after(third->outgoing, from, underway.tick());
        }
    }
    life.arrivals.read(frame, from);
    life.departures.read(frame, from);
    life.context.skip_if_invalid([&] { life.directory.read(frame, peer, from); });
    life.recovery.read(frame, from);
    figures_.ghost_lag_ticks =
        std::max(figures_.ghost_lag_ticks, parts_.world.tick() - frame.tick());
    peer.applied = frame.tick();
    peer.roster_version = std::max(peer.roster_version, frame.roster_version());
    peer.saved = std::max(peer.saved, frame.saved());
    peer.has_incoming = false;
    peer.waiting_since.reset();
}

std::vector<replication::Echo> Node::take_echoes() {
    return std::exchange(life_->context.echoes, {});
}

void Node::publish(const world::News& news) {
    Life& life = *life_;
    life.context.frame_tick = news.tick;
    life.importer.note_closed(news);
    life.has_new_wants = life.exporter.take(news) || life.has_new_wants;
    const Tick since = news.tick - life.status.tick();
    // A status follows each renewal, so that others know of that as soon as they can.
    if (life.status.lease_revision() != life.members.leases.revision() ||
        life.status.roster_version() != roster().version() ||
        since >= life.context.ticks_in(1.5 * Leases::renewal_s) ||
        (life.has_new_wants && since >= least_status_ticks)) {
        send_status();
    }
    life.exporter.write(news);
    life.broadcasts.write(news);
}

void Node::send_status() {
    Life& life = *life_;
    life.survey.take(life.arrivals.take_wants());
    life.exporter.note_survey();
    life.has_new_wants = false;
    mesh::Status& status = life.status;
    status.set_number(status.number() + 1);
    status.set_tick(life.context.frame_tick);
    status.set_roster_version(roster().version());
    status.set_lease_revision(life.members.leases.revision());
    status.set_settled(life.recovery.settled());
    *status.mutable_load() = life.survey.load();
    status.mutable_load()->set_busy(static_cast<float>(busy_));
    figures_.ghosts = status.load().ghosts();
    mesh::Packet packet;
    *packet.mutable_status() = status;
    life.survey.wants().write(*packet.mutable_status()->mutable_wants());
    send_packet(Bus::everyone, packet);
}

void Node::send_packet(NodeNumber to, mesh::Packet& packet) {
    packet.set_life(roster().life());
    packet.set_from(number());
    std::string bytes = packet.SerializeAsString();
    if (bytes.size() > Bus::max_bytes) {
        throw std::runtime_error(
            "this node wants more groups and entities than one message can list");
    }
    figures_.bytes_sent += bytes.size();
    parts_.bus.send(to, std::move(bytes));
}

void Node::send_frames() {
    Context& context = life_->context;
    google::protobuf::RepeatedPtrField<mesh::Heard> underway;
    for (auto& [node, peer] : context.peers) {
        peer.sent = peer.has_news ? context.frame_tick : peer.sent;
        if (peer.sent != 0 &&
            (peer.channel.backlog() != 0 ||
             context.frame_tick - peer.sent <= context.ticks_in(max_frame_wait_s))) {
            mesh::Heard& latest = *underway.Add();
            latest.set_node(node);
            latest.set_tick(peer.sent);
        }
    }
    for (auto& [node, peer] : context.peers) {
        if (std::exchange(peer.has_news, false)) {
            peer.outgoing.set_tick(context.frame_tick);
            if (!peer.outgoing.parcels().empty()) {
                *peer.outgoing.mutable_underway() = underway;
            }
            peer.channel.send(peer.outgoing.SerializeAsString());
            peer.outgoing.Clear();
        }
        if (peer.channel.backlog() > Channel::max_backlog_bytes) {
            throw std::runtime_error(
                fmt::format("node {} holds its lease, but has not taken the "
                            "last 256 MB that this one sent it",
                            node));
        }
        peer.channel.write(now_, [&, to = node](mesh::Packet& packet) { send_packet(to, packet); });
    }
}

void Node::end() {
    Life& life = *life_;
    Context& context = life.context;
    if (!is_paused()) {
        if (now_ >= life.next_chores) {
            life.next_chores = now_ + 1;
            life.homes.place_spaces();
            life.directory.forget_before(std::min(others_settled(), life.recovery.settled()));
        }
        life.arrivals.step();
        if (roster().is_filled() && !life.members.is(number(), Member::STOPPING)) {
            life.departures.step();
        }
        life.recovery.note_saved();
    }
    life.exporter.finish();
    send_frames();
    // It takes a while, so it comes after the frames that the others are waiting for.
    if (!is_paused()) {
        life.recovery.save();
    }
    figures_.checkpoint_age_s = context.saved_tick != 0
                                    ? static_cast<double>(context.frame_tick - context.saved_tick) /
                                          parts_.world.settings.server.tick_rate
                                    : 0;
}

std::optional<Node::Whereabouts> Node::find(ClientId client, bool is_claim) {
    const std::optional<Directory::Found> found =
        life_->directory.find(client_key(client), is_claim);
    if (!found || found->node == number()) {
        return std::nullopt;
    }
    const mesh::Roster::Member* const member = life_->members.find(found->node);
    if (member == nullptr && is_claim) {
        life_->directory.note(client_key(client),
                              std::max(found->generation + 1, parts_.world.tick()));
    }
    return {{member != nullptr ? &member->node() : nullptr, found->is_heard}};
}

void Node::note_seated(ClientId client) {
    parts_.tenancy.set_generation(client,
                                  life_->directory.notes().at(client_key(client)).generation);
}

void Node::note_quit(const world::Seat& seat) {
    life_->directory.note(client_key(seat.info.id), seat.generation);
}

void Node::send(world::Letter letter) {
    life_->directory.send(std::move(letter));
}

}  // namespace ambit::cluster
