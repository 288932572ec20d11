#include "client_sim/client/scratch.hpp"
#include "client_sim/client/state.hpp"
#include "proto/codec/event_runs.hpp"
#include "proto/codec/schema_codec.hpp"
#include "proto/codec/wall_codec.hpp"
#include "proto/features.hpp"
#include "proto/goodbye.hpp"
#include "proto/protocol.hpp"

// What a client does with the server's payloads.

namespace ambit::client {
namespace {

/// Moments are doubles, which must keep fractions of a tick.
constexpr Tick max_tick = Tick{1} << 44;

constexpr std::size_t max_introduced_spaces = 4;

Motion motion_of(const wire::Own& in) {
    return {{in.x(), in.y()}, in.heading(), Blob::copy_of(in.state()).value_or(Blob()),
            in.posture(),     in.z(),       in.rise(),
            in.pitch(),       in.roll()};
}

void take_terms(const wire::Terms& in, ServerInfo& info) {
    info.radii = {in.enter_radius(), in.leave_radius()};
    info.max_visible = in.max_visible();
    info.bytes_per_second = in.bytes_per_second();
    info.grace_s = in.grace_s();
}

/// Empty if it is not at a valid place.
std::optional<Prediction::Exact> read_exact(const wire::Own& in, std::span<const Kind> kinds) {
    Prediction::Exact exact{in.entity(), in.kind() < kinds.size() ? &kinds[in.kind()] : nullptr,
                            motion_of(in), in.jumps(), in.passable()};
    if (!rules::is_a_place(exact.motion)) {
        return std::nullopt;
    }
    if (const wire::Mount& mount = in.mount(); mount.carrier() != 0) {
        const Pose local{{mount.x(), mount.y()}, mount.heading()};
        exact.carrier = mount.carrier();
        const Pose below = to_world(exact.motion.figure().pose(), to_local(local, {}));
        exact.carrier_figure = {{below.position, exact.motion.z - mount.z()}, {below.heading}};
        exact.deck = mount.kind() < kinds.size() ? kinds[mount.kind()].deck : std::nullopt;
        exact.motion = rules::placed(exact.motion, local, mount.z());
    }
    return rules::is_a_place(exact.motion) ? std::optional(exact) : std::nullopt;
}

}  // namespace

void State::read_payload(netcode::ByteView payload, std::uint64_t sequence, double now) {
    protocol::ReliableStream& stream = link->stream;
    link->highest_sequence = std::max(link->highest_sequence, sequence);
    Scratch scratch;
    auto& incoming = scratch.make<wire::ServerPacket>();
    bool valid = incoming.ParseFromArray(payload.data(), static_cast<int>(payload.size())) &&
                 incoming.tick() < max_tick && codec::unpack_event_runs(incoming);
    if (valid && incoming.has_goodbye()) {
        read_goodbye(incoming.goodbye(), now);
        return;
    }
    if (valid && incoming.has_stream()) {
        valid = stream.read(incoming.stream());
        while (const std::optional<std::string> message = valid ? stream.receive() : std::nullopt) {
            valid = leaves_by || read_message(*message, true, now);
        }
    }
    if (!valid || stream.is_broken()) {
        end("bad_message", "the server sent something that is not Ambit's protocol");
        return;
    }
    const bool has_snapshot =
        incoming.tick() != 0 && link->is_welcomed && !leaves_by && sequence >= play->first_sequence;
    if (!has_snapshot || read_snapshot(incoming, sequence, now)) {
        link->acks.add(sequence);
    }
}

void State::read_goodbye(const wire::Goodbye& goodbye, double now) {
    // The connection that took this one's place may be the client's own attempt to resume.
    const bool replaced_itself =
        goodbye.reason() == wire::Goodbye::REPLACED && now - challenged_at < play->info.timeout_s;
    const bool keeps_place = goodbye.reason() == wire::Goodbye::TIMED_OUT ||
                             goodbye.reason() == wire::Goodbye::UNRESPONSIVE || replaced_itself;
    if (keeps_place && may_resume()) {
        link->is_lost = true;
    } else {
        end(protocol::name_of(goodbye.reason()), goodbye.text());
    }
}

bool State::read_message(const std::string& bytes, bool may_be_part, double now) {
    wire::ServerMessage message;
    if (!message.ParseFromString(bytes)) {
        return false;
    }
    if (message.has_event()) {
        tell_event(message.event());
    }
    if (message.has_entries()) {
        const bool is_valid = play->replicas.apply(message.entries(), notifications);
        tell_notifications();
        return is_valid;
    }
    if (message.has_space()) {
        return read_space(message.space());
    }
    if (message.has_terms()) {
        take_terms(message.terms(), play->info);
    }
    if (message.has_handoff()) {
        return read_handoff(message.handoff(), now);
    }
    if (message.has_nodes()) {
        read_nodes(message.nodes());
    }
    if (message.has_part()) {
        link->parts += message.part().data();
        return may_be_part && link->parts.size() <= protocol::max_message_bytes &&
               (!message.part().last() || read_message(std::exchange(link->parts, {}), false, now));
    }
    if (message.body_case() == wire::ServerMessage::kTicket) {
        const std::vector<std::uint8_t> token(message.ticket().begin(), message.ticket().end());
        ticket = netcode::read_connect_token(token) ? netcode::to_base64(token) : "";
        return !ticket.empty();
    }
    if (message.has_wall_batch()) {
        return codec::read_walls(message.wall_batch(), play->walls);
    }
    if (message.has_welcome()) {
        return welcome(message.welcome());
    }
    return !message.has_walls() || codec::read_walls(message.walls(), play->walls);
}

bool State::read_space(const wire::Space& in) {
    const std::optional<Box> bounds = codec::read_box(in.bounds());
    if (play->introduced.size() == max_introduced_spaces) {
        play->introduced.erase(play->introduced.begin());
    }
    play->introduced.push_back({in.id(), in.map(), bounds.value_or(Box())});
    return bounds.has_value();
}

bool State::welcome(const wire::Welcome& in) {
    const std::optional<Box> bounds = codec::read_box(in.bounds());
    if (in.tick_rate() == 0 || in.tick_rate() > 1000 || !bounds ||
        in.snapshot_rate() > in.tick_rate()) {
        return false;
    }
    ServerInfo info{in.client_id(),        in.observer(),
                    in.tick_rate(),        {in.enter_radius(), in.leave_radius()},
                    in.max_visible(),      in.line_of_sight(),
                    in.team_vision(),      *bounds,
                    in.bytes_per_second(), in.timeout_s(),
                    in.grace_s()};
    info.map = in.map();
    info.has_height = in.has_height();
    info.snapshot_rate = in.snapshot_rate() != 0 ? in.snapshot_rate() : in.tick_rate();
    info.linger_s = in.linger_s();
    if (in.upload_bytes_per_second() != 0) {
        upload_bytes_per_second = in.upload_bytes_per_second();
    }
    for (const wire::Kind& kind : in.kinds()) {
        std::optional<Kind> read = codec::read_kind(kind);
        if (!read) {
            return false;
        }
        info.kinds.push_back(std::move(*read));
    }
    for (const wire::Constant& constant : in.constants()) {
        info.constants[constant.name()] = constant.value();
    }
    const std::unique_ptr<PlayState> old =
        std::exchange(play, std::make_unique<PlayState>(std::move(info), rule));
    play->first_sequence = link->highest_sequence + 1;
    play->takes_requests =
        protocol::Features::named(in.features()).has(protocol::Feature::requests);
    link->is_welcomed = true;
    link->runners_up.clear();
    redirects = 0;
    link->stream.set_hurried(false);
    if (in.keeps_walls()) {
        std::swap(play->walls, old->walls);
    }
    for (const Replica* entity : old->replicas.in_view()) {
        player.on_leave(client, *entity, false);
    }
    return true;
}

bool State::read_snapshot(const wire::ServerPacket& incoming, std::uint64_t sequence, double now) {
    const Tick tick = incoming.tick();
    if (incoming.has_round_trip_ms()) {
        round_trip_s = std::min(incoming.round_trip_ms() / 1000.0, 5.0);
        play->is_short_of_budget = incoming.short_of_budget();
        play->has_custom_views = incoming.custom_views();
    }
    if (!play->input.is_running()) {
        play->input.start(tick, round_trip_s, now);
    }
    if (incoming.has_input_lead()) {
        play->input_acked = std::max(play->input_acked,
                                     tick + static_cast<Tick>(std::int64_t{incoming.input_lead()}));
        play->input.note_lead(tick, incoming.input_lead());
    }
    if (tick != play->view.newest()) {
        play->view.note_arrival(tick, now);
    }
    play->input.note_newest(play->view.newest(), round_trip_s);
    read_own(incoming);
    const bool whole = play->replicas.apply(incoming, sequence, play->info, notifications);
    tell_notifications();
    for (const wire::Event& event : incoming.events()) {
        tell_event(event);
    }
    play->replicas.forget_before(play->view.moment());
    return whole;
}

void State::read_own(const wire::ServerPacket& incoming) {
    const Tick tick = incoming.tick();
    // Only a tick's first datagram has the input lead and the own state, if there are any.
    if (tick <= play->own_tick || !(incoming.has_own() || incoming.has_input_lead())) {
        return;
    }
    play->own_tick = tick;
    const wire::Own& in = incoming.own();
    if (const SpaceId space = incoming.has_own() ? in.space() : incoming.space();
        space != play->space.id) {
        const auto known = std::ranges::find(play->introduced, space, &SpaceInfo::id);
        play->space = known != play->introduced.end()
                          ? *known
                          : SpaceInfo{space, play->info.map, play->info.bounds};
    }
    const auto body = incoming.has_own() ? read_exact(in, play->info.kinds) : std::nullopt;
    if (!body) {
        play->prediction.lose_control();
        return;
    }
    const auto vehicle =
        in.has_vehicle() ? read_exact(in.vehicle(), play->info.kinds) : std::nullopt;
    OwnState own{tick, in.entity(), motion_of(in), in.space(), in.jumps()};
    if (body->carrier != 0) {
        own.carrier = body->carrier;
        own.local = {body->motion.position, body->motion.heading};
        own.local_z = body->motion.z;
    }
    if (vehicle) {
        own.vehicle = vehicle->entity;
    }
    play->prediction.correct({own, *body, vehicle, tick - in.input_lag()}, play->frame(),
                             play->surroundings());
}

void State::tell_notifications() {
    using Type = ReplicaTable::Notification::Type;
    for (const auto& [type, entity, changes, launch] : notifications) {
        if (type == Type::entered) {
            if (launch) {
                play->projectiles.match(*entity, launch->first, launch->second, play->replicas,
                                        sky());
            }
            player.on_enter(client, *entity);
        } else if (type == Type::changed) {
            for (const PropertyChange& change : changes) {
                player.on_property(client, *entity, change);
            }
            player.on_change(client, *entity);
        } else {
            if (entity->launched_as()) {
                play->projectiles.end(*entity, type == Type::destroyed);
            }
            player.on_leave(client, *entity, type == Type::destroyed);
        }
    }
    notifications.clear();
}

void State::tell_event(const wire::Event& event) {
    if (event.request() == 0) {
        player.on_event(client,
                        {event.type(), event.data(),
                         event.entity() != 0 ? std::optional(event.entity()) : std::nullopt});
    } else if (event.rejected()) {
        requests.answer(event.request(), {Reply::Outcome::rejected, event.data()});
    } else {
        requests.answer(event.request(), {.type = event.type(), .data = event.data()});
    }
}

}  // namespace ambit::client
