#include "server/core/lobby.hpp"

#include "proto/protocol.hpp"
#include "server/base/assert.hpp"
#include "server/core/welcome.hpp"
#include "server/world/seating.hpp"

#include <ambit/journal/journal.hpp>

#include <fmt/format.h>

// How clients come in. How they go is in lobby_departures.cpp.

namespace ambit::core {

using Phase = Connection::Phase;
using wire::Goodbye;

namespace {

/// A bound on what a forger who knows a client's address can make its worker open in a tick.
constexpr std::size_t max_inbox = 1024;

/// Each costs about a microsecond of the tick's thread, so a flood delays joins and not play.
constexpr std::size_t max_handshakes_per_tick = 4096;

/// What a paused node keeps for each client. At the usual limits that is at least three seconds'.
constexpr std::size_t max_paused_messages = 1024;

std::optional<Connection::Ending> lack_of_feature(const world::ReadOnlyWorld& world,
                                                  protocol::Features features) {
    const std::string_view feature = world.needed_features.one_lacking_in(features);
    if (feature.empty()) {
        return std::nullopt;
    }
    return {{Goodbye::WRONG_PROTOCOL,
             fmt::format("the game needs the feature \"{}\", which this client lacks", feature)}};
}

/// Why the client cannot play this game at all, if it cannot.
std::optional<Connection::Ending> objection_to(const wire::Hello& hello,
                                               const world::ReadOnlyWorld& world) {
    const GameRules& rules = world.rules;
    if (hello.protocol() != protocol::version) {
        return {{Goodbye::WRONG_PROTOCOL,
                 fmt::format("the server speaks protocol {}, and the client {}", protocol::version,
                             hello.protocol())}};
    }
    if (hello.game() != rules.name || hello.game_version() != rules.version) {
        return {{Goodbye::WRONG_GAME, fmt::format("the server runs version {} of the game \"{}\"",
                                                  rules.version, rules.name)}};
    }
    if (auto ending = lack_of_feature(world, protocol::Features::named(hello.features()))) {
        return ending;
    }
    if (hello.name().size() > protocol::max_name_bytes) {
        return {{Goodbye::BAD_MESSAGE, "the name is over 64 bytes"}};
    }
    if (hello.walls_held_size() > 2 * int{protocol::max_held_runs} ||
        !codec::IdRuns::read(hello.walls_held())) {
        return {{Goodbye::BAD_MESSAGE, "the list of walls held is not valid"}};
    }
    return std::nullopt;
}

}  // namespace

Lobby::Lobby(const Parts& parts, netcode::AcceptorOptions options)
    : parts_(parts), acceptor_([&] {
          options.room = [this](const netcode::Applicant& applicant) {
              return room_for(applicant);
          };
          options.is_heard = [this](ClientId client) { return is_heard(client); };
          if (!parts.world.settings.cluster.nats.empty()) {
              options.meet_stranger = [this](ClientId client) { return meet_stranger(client); };
          }
          return std::move(options);
      }()) {}

netcode::Room Lobby::room_for(const netcode::Applicant& applicant) const {
    if (closed_) {
        return netcode::Room::full;
    }
    if (const auto live = by_client_.find(applicant.client_id); live != by_client_.end()) {
        const Connection& old = *live->second;
        const bool takes_over = old.has_ticket() || applicant.token_expiry >= old.token_expiry;
        return takes_over ? netcode::Room::available : netcode::Room::superseded;
    }
    // A seat that waits for its client keeps that client's place.
    const bool has_room =
        grace_ends_.contains(applicant.client_id) ||
        by_client_.size() + grace_ends_.size() < parts_.world.settings.server.max_clients;
    return has_room ? netcode::Room::available : netcode::Room::full;
}

bool Lobby::is_heard(ClientId client) const {
    constexpr double lately_s = 0.15;
    const auto live = by_client_.find(client);
    // After the server has stalled, what every client sent meanwhile is still unread.
    return live != by_client_.end() &&
           (now_ - live->second->link.last_heard() < lately_s || !live->second->inbox.empty());
}

void Lobby::route(std::span<const Datagram> datagrams, Workers& workers, double now,
                  std::uint64_t unix_now) {
    now_ = now;
    const std::size_t size = datagrams.size();
    senders_.resize(size);
    find_senders(by_peer_, datagrams, senders_, workers);
    Counters& counters = parts_.workspace.counters;
    std::size_t handshakes = 0;
    for (std::size_t at = 0; at < size; ++at) {
        if (const Connection* coming = senders_[std::min(at + 16, size - 1)]) {
            base::prefetch(&coming->inbox);
        }
        const Datagram& datagram = datagrams[at];
        Connection* const sender = senders_[at];
        if (netcode::is_handshake(datagram.bytes)) {
            if (is_paused()) {
                counters.refuse("no_connection");
            } else if (++handshakes <= max_handshakes_per_tick) {
                shake_hands(datagram, now, unix_now);
            } else {
                counters.refuse("too_many_requests");
            }
        } else if (sender == nullptr) {
            counters.refuse("no_connection");
        } else if (sender->inbox.size() == max_inbox) {
            ++counters[Counter::datagrams_over_limit];
        } else {
            sender->inbox.push_back(datagram.bytes);
        }
    }
}

void Lobby::shake_hands(const Datagram& datagram, double now, std::uint64_t unix_now) {
    netcode::Outcome outcome = acceptor_.receive(datagram.peer, datagram.bytes, now, unix_now);
    if (!outcome.reply.empty()) {
        parts_.workspace.transport->send(parts_.workspace.part, {datagram.peer, outcome.reply});
    }
    if (outcome.connection) {
        connect(datagram.peer, std::move(*outcome.connection), now);
    } else if (outcome.refusal != netcode::Refusal::none) {
        parts_.workspace.counters.refuse(to_string(outcome.refusal));
    }
}

void Lobby::connect(const netcode::Peer& peer, netcode::Accepted accepted, double now) {
    const auto replace = [&](Connection& old, std::string_view text) {
        old.end(Goodbye::REPLACED, text);
        detach(old, now);
        say_goodbye(old, now);
    };
    if (const auto old = by_client_.find(accepted.client_id); old != by_client_.end()) {
        replace(*old->second, "the account connected from somewhere else");
    }
    if (Connection* const old = by_peer_.find(peer)) {
        replace(*old, "another client connected from this address");
    }
    Connection& connection = *connections_.emplace_back(std::make_unique<Connection>(
        peer, std::move(accepted), parts_.world.settings, next_index_++, now));
    AMBIT_ASSERT(!by_client_.contains(connection.client_id));
    if (!connection.has_ticket()) {
        acceptor_.void_ticket(connection.client_id);
    }
    by_peer_.insert(peer, connection);
    by_client_[connection.client_id] = &connection;
    connection.link.send_keep_alive(parts_.workspace, now);
}

void Lobby::advance(std::span<const std::uint32_t> eventful, double now, bool refuses_joins) {
    const world::ReadOnlyWorld& world = parts_.world;
    for (const std::uint32_t index : eventful) {
        Connection& connection = *connections_[index];
        has_endings_ = has_endings_ || connection.ending;
        if (is_paused()) {
            if (connection.messages.size() > max_paused_messages) {
                connection.end(Goodbye::BACKLOG,
                               "the server has paused, and holds too many messages");
            }
            continue;
        }
        // A client's last messages count, even if its goodbye came with them.
        const bool is_heard =
            !connection.ending || (!connection.ending->reason && connection.seat != nullptr);
        for (const wire::ClientMessage& message : connection.messages) {
            if (is_heard && message.has_hello() && connection.phase == Phase::greeting &&
                !connection.ending) {
                greet(connection, message.hello(), refuses_joins);
            } else if (is_heard && message.has_event() && connection.phase == Phase::playing) {
                pass_on(connection, message.event());
            }
        }
        connection.messages.clear();
        if (!connection.ending && connection.phase == Phase::seeking) {
            seek(connection, refuses_joins);
        }
        if (!connection.ending) {
            lead_into_play(connection, now);
        }
        has_endings_ = has_endings_ || connection.ending;
    }
    // A round trip changes slowly, so each tick looks at an eighth of the clients.
    constexpr std::size_t stride = 8;
    for (std::size_t index = world.tick() % stride;
         world.settings.interest.line_of_sight && index < connections_.size(); index += stride) {
        if (const Connection& connection = *connections_[index];
            connection.phase == Phase::playing) {
            parts_.seating.note_round_trip(*connection.seat, connection.round_trip_s());
        }
    }
}

void Lobby::pass_on(const Connection& connection, const wire::Event& event) {
    if (event.request() == 0) {
        parts_.game.call("on_message", [&](Game& game, World& world) {
            game.on_message(world, connection.client_id, event.type(), event.data());
        });
        return;
    }
    const Request request{{connection.client_id, connection.seat->connection, event.request()},
                          event.type(),
                          event.data()};
    if (!parts_.game.call("on_request",
                          [&](Game& game, World& world) { game.on_request(world, request); })) {
        parts_.game.world().reject(request.id, "the game failed");
    }
}

void Lobby::check_features() {
    if (std::exchange(checked_features_, parts_.world.needed_features) ==
        parts_.world.needed_features) {
        return;
    }
    for (const std::unique_ptr<Connection>& connection : connections_) {
        const auto ending = lack_of_feature(parts_.world, connection->recipient.features);
        if (ending && connection->seat != nullptr) {
            connection->end(*ending->reason, ending->text);
            has_endings_ = true;
        }
    }
}

void Lobby::lead_into_play(Connection& connection, double now) {
    if (connection.phase == Phase::deciding && connection.seat->accepted) {
        welcome(connection);
    } else if (connection.phase > Phase::greeting && connection.phase <= Phase::deciding &&
               now - connection.connected_at > max_deciding_s) {
        connection.end(Goodbye::REFUSED, connection.phase == Phase::deciding
                                             ? "the game did not answer in time"
                                             : "the other servers did not answer in time");
    } else if (connection.phase == Phase::loading && connection.has_loaded()) {
        start_playing(connection);
    }
}

void Lobby::greet(Connection& connection, const wire::Hello& hello, bool refuses_joins) {
    connection.phase = Phase::seeking;
    connection.recipient.features = protocol::Features::named(hello.features());
    if (const auto objection = objection_to(hello, parts_.world)) {
        connection.end(*objection->reason, objection->text);
    } else if (node_ != nullptr) {
        connection.hello = std::make_unique<wire::Hello>(hello);
    } else {
        seat(connection, hello, refuses_joins);
    }
}

void Lobby::seat(Connection& connection, const wire::Hello& hello, bool refuses_joins) {
    if (const world::Seat* const known = parts_.world.find_seat(connection.client_id)) {
        connection.phase = Phase::deciding;
        connection.seat = known;
        grace_ends_.erase(connection.client_id);
        if (connection.keeps_walls()) {
            connection.recipient.walls.assume(*codec::IdRuns::read(hello.walls_held()));
        }
    } else if (connection.has_ticket()) {
        connection.end(Goodbye::REFUSED, "the ticket's player has left the game");
    } else if (refuses_newcomers_) {
        connection.end(Goodbye::SERVER_STOPPING, "the server takes no new players, and will stop");
    } else if (refuses_joins) {
        connection.end(Goodbye::OVERLOADED,
                       "the server is too busy for new players; try again soon");
    } else {
        connection.phase = Phase::deciding;
        connection.seat =
            &parts_.seating.add({connection.client_id, 0, hello.name(), connection.user_data});
        if (node_ != nullptr) {
            node_->note_seated(connection.client_id);
        }
        if (!parts_.game.call("on_join", &Game::on_join, connection.seat->info)) {
            parts_.game.world().refuse(connection.client_id, "the game failed");
        }
    }
    std::string().swap(connection.user_data);
}

void Lobby::welcome(Connection& connection) {
    const protocol::Features features = connection.recipient.features;
    connection.phase = Phase::loading;
    wire::ServerMessage message = welcome_for(parts_.world, connection.seat->info, features);
    message.mutable_welcome()->set_keeps_walls(connection.keeps_walls());
    connection.send(message);
    send_nodes(connection);
    if (features.has(protocol::Feature::tickets) && !connection.has_ticket()) {
        const netcode::ConnectTokenBytes ticket = netcode::write_connect_token(
            acceptor_.issue_ticket(connection.client_id, parts_.world.settings.net.timeout_s));
        connection.ticket.assign(ticket.begin(), ticket.end());
    }
}

void Lobby::list_as_playing(Connection& connection) {
    const Slot slot = observers_.insert(connection.seat->info.observer);
    by_observer_.resize(observers_.slots());
    by_observer_[slot] = &connection;
}

void Lobby::start_playing(Connection& connection) {
    const world::ReadOnlyWorld& world = parts_.world;
    const world::Seat& seat = *connection.seat;
    list_as_playing(connection);
    connection.start_playing(world);
    parts_.seating.note_connection(connection.client_id, connection.link.index());
    parts_.seating.note_round_trip(*connection.seat, connection.round_trip_s());
    if (seat.observing) {
        parts_.game.call("on_resume", &Game::on_resume, seat.info);
        return;
    }
    parts_.seating.start_observing(connection.client_id);
    if (parts_.journal != nullptr) {
        parts_.journal->join(seat.info.observer, std::to_string(seat.info.id), seat.info.name);
    }
    parts_.game.call("on_ready", &Game::on_ready, seat.info);
}

void Lobby::send_terms() {
    const wire::ServerMessage terms = terms_for(parts_.world.settings);
    for (const std::unique_ptr<Connection>& connection : connections_) {
        if (connection->phase >= Phase::loading && !connection->ending &&
            connection->recipient.features.has(protocol::Feature::terms)) {
            connection->send(terms);
        }
    }
}

std::vector<ClientRow> Lobby::rows() const {
    std::vector<ClientRow> rows;
    for (const auto& [id, seat] : parts_.world.seats) {
        ClientRow& row =
            rows.emplace_back(ClientRow{id, seat.info.name, "away", seat.info.observer});
        row.space = seat.space;
        if (seat.entity != no_slot) {
            row.entity = parts_.world.entities[seat.entity].id;
        }
        if (const auto live = by_client_.find(id); live != by_client_.end()) {
            const Connection& connection = *live->second;
            row.state = connection.phase == Phase::playing ? "playing" : "joining";
            row.link = {connection.link.peer().address, connection.round_trip_s(),
                        connection.recipient.sent.congestion().loss()};
        }
    }
    std::ranges::sort(rows, {}, &ClientRow::id);
    return rows;
}

void Lobby::hand_out(std::span<const Change> changes) {
    for (std::size_t first = 0, last = 0; first < changes.size(); first = last) {
        while (last < changes.size() && changes[last].observer == changes[first].observer) {
            ++last;
        }
        if (const Slot slot = observers_.find(changes[first].observer); slot != no_slot) {
            by_observer_[slot]->recipient.add_changes(changes.subspan(first, last - first));
        }
    }
}

}  // namespace ambit::core
