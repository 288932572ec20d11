#include "client_sim/client/scratch.hpp"
#include "client_sim/client/state.hpp"
#include "proto/codec/schema_codec.hpp"
#include "proto/goodbye.hpp"
#include "server/spatial/shapes.hpp"

// What a client does with the server's payloads.

namespace ambit::client {
namespace {

/// Moments are doubles, which must keep fractions of a tick.
constexpr Tick max_tick = Tick{1} << 44;

}  // namespace

void State::read_payload(netcode::ByteView payload, std::uint64_t sequence, double now) {
    highest_sequence = std::max(highest_sequence, sequence);
    Scratch scratch;
    auto& incoming = scratch.make<wire::ServerPacket>();
    bool valid = incoming.ParseFromArray(payload.data(), static_cast<int>(payload.size())) &&
                 incoming.tick() < max_tick;
    if (valid && incoming.has_goodbye()) {
        end(protocol::name_of(incoming.goodbye().reason()), incoming.goodbye().text());
        return;
    }
    if (valid && incoming.has_stream()) {
        valid = stream.read(incoming.stream());
        while (const std::optional<std::string> message = valid ? stream.receive() : std::nullopt) {
            valid = read_message(*message);
        }
    }
    if (!valid || stream.is_broken()) {
        end("bad_message", "the server sent something that is not Ambit's protocol");
        return;
    }
    const bool has_snapshot =
        incoming.tick() != 0 && play->info.observer != 0 && sequence >= play->first_sequence;
    if (!has_snapshot || read_snapshot(incoming, sequence, now)) {
        acks.add(sequence);
    }
}

bool State::read_message(const std::string& bytes) {
    wire::ServerMessage message;
    if (!message.ParseFromString(bytes)) {
        return false;
    }
    if (message.has_event()) {
        tell_event(message.event());
    }
    if (message.has_welcome()) {
        return welcome(message.welcome());
    }
    return !message.has_walls() || codec::read_walls(message.walls(), play->walls);
}

bool State::welcome(const wire::Welcome& in) {
    if (in.tick_rate() == 0 || in.tick_rate() > 1000 || in.bounds_size() != 4) {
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
    for (const wire::Kind& kind : in.kinds()) {
        info.kinds.push_back(codec::read_kind(kind));
    }
    for (const wire::Constant& constant : in.constants()) {
        info.constants[constant.name()] = constant.value();
    }
    const std::unique_ptr<PlayState> old =
        std::exchange(play, std::make_unique<PlayState>(std::move(info), rule));
    play->first_sequence = highest_sequence + 1;
    for (const Replica* entity : old->replicas.in_view()) {
        player.on_leave(client, *entity, false);
    }
    return true;
}

bool State::read_snapshot(const wire::ServerPacket& incoming, std::uint64_t sequence, double now) {
    const Tick tick = incoming.tick();
    if (incoming.has_round_trip_ms()) {
        round_trip_s = std::min(incoming.round_trip_ms() / 1000.0, 5.0);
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
