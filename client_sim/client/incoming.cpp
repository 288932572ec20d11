#include "client_sim/client/scratch.hpp"
#include "client_sim/client/state.hpp"
#include "proto/codec/schema_codec.hpp"
#include "proto/codec/wall_codec.hpp"
#include "proto/goodbye.hpp"
#include "proto/protocol.hpp"
#include "server/spatial/shapes.hpp"

// What a client does with the server's payloads.

namespace ambit::client {
namespace {

/// Moments are doubles, which must keep fractions of a tick.
constexpr Tick max_tick = Tick{1} << 44;

}  // namespace

void State::read_payload(netcode::ByteView payload, std::uint64_t sequence, double now) {
    protocol::ReliableStream& stream = link->stream;
    link->highest_sequence = std::max(link->highest_sequence, sequence);
    Scratch scratch;
    auto& incoming = scratch.make<wire::ServerPacket>();
    bool valid = incoming.ParseFromArray(payload.data(), static_cast<int>(payload.size())) &&
                 incoming.tick() < max_tick;
    if (valid && incoming.has_goodbye()) {
        read_goodbye(incoming.goodbye(), now);
        return;
    }
    if (valid && incoming.has_stream()) {
        valid = stream.read(incoming.stream());
        while (const std::optional<std::string> message = valid ? stream.receive() : std::nullopt) {
            valid = leaves_by || read_message(*message, true);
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

bool State::read_message(const std::string& bytes, bool may_be_part) {
    wire::ServerMessage message;
    if (!message.ParseFromString(bytes)) {
        return false;
    }
    if (message.has_event()) {
        tell_event(message.event());
    }
    if (message.has_part()) {
        link->parts += message.part().data();
        return may_be_part && link->parts.size() <= protocol::max_message_bytes &&
               (!message.part().last() || read_message(std::exchange(link->parts, {}), false));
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

bool State::welcome(const wire::Welcome& in) {
    if (in.tick_rate() == 0 || in.tick_rate() > 1000 || in.bounds_size() != 4 ||
        in.snapshot_rate() > in.tick_rate()) {
        return false;
    }
    ServerInfo info{
        in.client_id(),        in.observer(),
        in.tick_rate(),        {in.enter_radius(), in.leave_radius()},
        in.max_visible(),      in.line_of_sight(),
        in.team_vision(),      {{in.bounds(0), in.bounds(1)}, {in.bounds(2), in.bounds(3)}},
        in.bytes_per_second(), in.timeout_s(),
        in.grace_s()};
    if (spatial::check(info.bounds) != Status::ok) {
        return false;
    }
    info.snapshot_rate = in.snapshot_rate() != 0 ? in.snapshot_rate() : in.tick_rate();
    info.linger_s = in.linger_s();
    if (in.upload_bytes_per_second() != 0) {
        upload_bytes_per_second = in.upload_bytes_per_second();
    }
    for (const wire::Kind& kind : in.kinds()) {
        info.kinds.push_back(codec::read_kind(kind));
    }
    for (const wire::Constant& constant : in.constants()) {
        info.constants[constant.name()] = constant.value();
    }
    const std::unique_ptr<PlayState> old =
        std::exchange(play, std::make_unique<PlayState>(std::move(info), rule));
    play->first_sequence = link->highest_sequence + 1;
    link->is_welcomed = true;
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
    const wire::Own& own = incoming.own();
    const Motion motion{
        {own.x(), own.y()}, own.heading(), Blob::copy_of(own.state()).value_or(Blob())};
    if (!incoming.has_own() || !is_valid(motion.position) || !std::isfinite(motion.heading)) {
        play->prediction.lose_control();
        return;
    }
    const Surroundings around{play->walls, play->info.constants, play->info.bounds, own.space(),
                              1 / static_cast<float>(play->info.tick_rate)};
    play->prediction.correct({tick, own.entity(), motion, own.space(), own.jumps()},
                             tick - own.input_lag(), around);
}

void State::tell_notifications() {
    using Type = ReplicaTable::Notification::Type;
    for (const auto [type, entity] : notifications) {
        if (type == Type::entered) {
            player.on_enter(client, *entity);
        } else if (type == Type::changed) {
            player.on_change(client, *entity);
        } else {
            player.on_leave(client, *entity, type == Type::destroyed);
        }
    }
    notifications.clear();
}

void State::tell_event(const wire::Event& event) {
    player.on_event(client, {event.type(), event.data(),
                             event.entity() != 0 ? std::optional(event.entity()) : std::nullopt});
}

}  // namespace ambit::client
