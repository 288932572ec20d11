#include "server/core/lobby.hpp"

#include "proto/goodbye.hpp"
#include "proto/protocol.hpp"
#include "server/base/assert.hpp"
#include "server/core/welcome.hpp"
#include "server/world/seating.hpp"

#include <ambit/journal/journal.hpp>

#include <fmt/format.h>

namespace ambit::core {

using Phase = Connection::Phase;
using wire::Goodbye;

namespace {

/// A bound on what a forger who knows a client's address can make its worker open in a tick.
constexpr std::size_t max_inbox = 1024;

/// Each costs about a microsecond of the tick's thread, so a flood delays joins and not play.
constexpr std::size_t max_handshakes_per_tick = 4096;

/// Walls are queued no faster than they are delivered, so a large map needs no large backlog.
constexpr std::size_t loading_backlog = 32'000;

/// A disconnect that overtook the goodbye would leave the client without its reason.
constexpr double hang_up_after_s = 0.25;

/// Whether the client may come back to its entity.
bool earns_grace(const Connection::Ending& ending) {
    return ending.reason == Goodbye::TIMED_OUT || ending.reason == Goodbye::REPLACED ||
           ending.reason == Goodbye::UNRESPONSIVE || ending.reason == Goodbye::BACKLOG;
}

}  // namespace

Lobby::Lobby(const Parts& parts, netcode::AcceptorOptions options)
    : parts_(parts), acceptor_([&] {
          options.room = [this](const netcode::Applicant& applicant) {
              return room_for(applicant);
          };
          return std::move(options);
      }()) {}

netcode::Room Lobby::room_for(const netcode::Applicant& applicant) const {
    if (closed_) {
        return netcode::Room::full;
    }
    if (const auto live = by_client_.find(applicant.client_id); live != by_client_.end()) {
        return applicant.token_expiry >= live->second->token_expiry ? netcode::Room::available
                                                                    : netcode::Room::superseded;
    }
    // A seat that waits for its client keeps that client's place.
    const bool has_room =
        grace_ends_.contains(applicant.client_id) ||
        by_client_.size() + grace_ends_.size() < parts_.world.settings.server.max_clients;
    return has_room ? netcode::Room::available : netcode::Room::full;
}

void Lobby::route(std::span<const Datagram> datagrams, Workers& workers, double now,
                  std::uint64_t unix_now) {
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
            if (++handshakes <= max_handshakes_per_tick) {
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
    const auto replace = [&](const auto& table, const auto& key, bool same_account) {
        if (const auto found = table.find(key); found != table.end()) {
            Connection& old = *found->second;
            old.end(Goodbye::REPLACED, same_account ? "the account connected from somewhere else"
                                                    : "another client connected from this address");
            detach(old, now);
        }
    };
    replace(by_client_, accepted.client_id, true);
    replace(by_peer_, peer, false);
    Connection& connection = *connections_.emplace_back(std::make_unique<Connection>(
        peer, std::move(accepted), parts_.world.settings, next_index_++, now));
    AMBIT_ASSERT(!by_peer_.contains(peer) && !by_client_.contains(connection.client_id));
    by_peer_[peer] = &connection;
    by_client_[connection.client_id] = &connection;
    connection.link.send_keep_alive(parts_.workspace, now);
}

void Lobby::advance(double now, bool refuses_joins) {
    const world::ReadOnlyWorld& world = parts_.world;
    for (const std::unique_ptr<Connection>& each : connections_) {
        Connection& connection = *each;
        // A client's last messages count, even if its goodbye came with them.
        const bool is_heard =
            !connection.ending || (!connection.ending->reason && connection.seat != nullptr);
        for (const wire::ClientMessage& message : connection.messages) {
            if (is_heard && message.has_hello() && connection.phase == Phase::greeting &&
                !connection.ending) {
                greet(connection, message.hello(), refuses_joins);
            } else if (is_heard && message.has_event() && connection.phase == Phase::playing) {
                parts_.game.on_message(parts_.game_world, connection.client_id,
                                       message.event().type(), message.event().data());
            }
        }
        connection.messages.clear();
        if (connection.ending) {
            continue;
        }
        if (connection.phase == Phase::deciding && connection.seat->accepted) {
            connection.phase = Phase::loading;
            connection.send(welcome_for(world, connection.seat->info));
            connection.walls_to_send =
                wall_ids_up_to_ == world.next_wall ? wall_ids_.lock() : nullptr;
            if (connection.walls_to_send == nullptr) {
                auto ids = std::make_shared<std::vector<WallId>>();
                world.walls.ids(*ids);
                wall_ids_ = connection.walls_to_send = std::move(ids);
                wall_ids_up_to_ = world.next_wall;
            }
        }
        if (connection.phase == Phase::deciding && now - connection.connected_at > max_deciding_s) {
            connection.end(Goodbye::REFUSED, "the game did not answer in time");
        } else if (connection.phase == Phase::loading) {
            load(connection);
        } else if (connection.phase == Phase::playing && world.settings.interest.line_of_sight) {
            parts_.seating.note_round_trip(*connection.seat, connection.round_trip_s());
        }
    }
}

void Lobby::greet(Connection& connection, const wire::Hello& hello, bool refuses_joins) {
    const world::ReadOnlyWorld& world = parts_.world;
    const world::Seat* const known = world.find_seat(connection.client_id);
    if (hello.protocol() != protocol::version) {
        connection.end(Goodbye::WRONG_PROTOCOL,
                       fmt::format("the server speaks protocol {}, and the client {}",
                                   protocol::version, hello.protocol()));
    } else if (hello.game() != world.rules.name || hello.game_version() != world.rules.version) {
        connection.end(Goodbye::WRONG_GAME,
                       fmt::format("the server runs version {} of the game \"{}\"",
                                   world.rules.version, world.rules.name));
    } else if (hello.name().size() > protocol::max_name_bytes) {
        connection.end(Goodbye::BAD_MESSAGE, "the name is over 64 bytes");
    } else if (known != nullptr) {
        connection.phase = Phase::deciding;
        connection.seat = known;
        grace_ends_.erase(connection.client_id);
    } else if (refuses_joins) {
        connection.end(Goodbye::OVERLOADED,
                       "the server is too busy for new players; try again soon");
    } else {
        connection.phase = Phase::deciding;
        connection.seat =
            &parts_.seating.add({connection.client_id, 0, hello.name(), connection.user_data});
        parts_.game.on_join(parts_.game_world, connection.seat->info);
    }
    std::string().swap(connection.user_data);
}

void Lobby::load(Connection& connection) {
    if (connection.walls_to_send == nullptr) {
        if (connection.backlog() == 0) {
            start_playing(connection);
        }
        return;
    }
    std::span<const WallId> rest =
        std::span(*connection.walls_to_send).subspan(connection.walls_sent);
    while (!rest.empty() && connection.backlog() < loading_backlog) {
        connection.send(next_walls(parts_.world.walls, rest));
    }
    connection.walls_sent = connection.walls_to_send->size() - rest.size();
    if (rest.empty()) {
        connection.walls_to_send.reset();
        wire::ServerMessage ready;
        ready.mutable_ready();
        connection.send(ready);
    }
}

void Lobby::start_playing(Connection& connection) {
    const world::ReadOnlyWorld& world = parts_.world;
    const world::Seat& seat = *connection.seat;
    const Slot slot = observers_.insert(seat.info.observer);
    by_observer_.resize(observers_.slots());
    by_observer_[slot] = &connection;
    connection.start_playing(world);
    parts_.seating.note_round_trip(*connection.seat, connection.round_trip_s());
    if (seat.observing) {
        parts_.game.on_resume(parts_.game_world, seat.info);
        return;
    }
    parts_.seating.start_observing(connection.client_id);
    if (parts_.journal != nullptr) {
        parts_.journal->join(seat.info.observer, std::to_string(seat.info.id), seat.info.name);
    }
    parts_.game.on_ready(parts_.game_world, seat.info);
}

void Lobby::dismiss(double now) {
    // The game may kick others as it hears of one going.
    do {
        for (const world::Dismissal& dismissal : parts_.seating.take_dismissals()) {
            const GoodbyeReason reason = dismissal.refused ? Goodbye::REFUSED : Goodbye::KICKED;
            if (const auto found = by_client_.find(dismissal.client); found != by_client_.end()) {
                found->second->ending.reset();
                found->second->end(reason, dismissal.text);
                detach(*found->second, now);
            }
            quit(dismissal.client, protocol::name_of(reason));
        }
        for (std::unique_ptr<Connection>& connection : connections_) {
            if (connection->ending) {
                detach(*connection, now);
                parting_.emplace_back(now + hang_up_after_s, std::move(connection));
            }
        }
        std::erase(connections_, nullptr);
        for (auto next = grace_ends_.begin(); next != grace_ends_.end();) {
            const auto [client, end] = *next++;
            if (now >= end && !by_client_.contains(client)) {
                quit(client, closed_ ? "server_stopping" : "timed_out");
            }
        }
    } while (parts_.seating.has_dismissals());
    for (; !parting_.empty() && parting_.front().first <= now; parting_.pop_front()) {
        parting_.front().second->hang_up(parts_.workspace, now);
    }
}

void Lobby::close(double now) {
    closed_ = true;
    for (const std::unique_ptr<Connection>& connection : connections_) {
        connection->end(Goodbye::SERVER_STOPPING, "the server is stopping");
    }
    for (auto& grace : grace_ends_) {
        grace.second = now;
    }
    dismiss(now);
}

void Lobby::detach(Connection& connection, double now) {
    const auto listed = by_peer_.find(connection.link.peer());
    if (listed == by_peer_.end() || listed->second != &connection) {
        return;
    }
    by_peer_.erase(listed);
    by_client_.erase(connection.client_id);
    connection.say_goodbye(parts_.workspace, now);
    const Connection::Ending& ending = *connection.ending;
    const std::string reason = ending.reason ? protocol::name_of(*ending.reason) : "left";
    ++parts_.counters.disconnects[reason];
    if (ending.reason >= Goodbye::UNRESPONSIVE || ending.reason == Goodbye::WRONG_PROTOCOL ||
        ending.reason == Goodbye::WRONG_GAME) {
        parts_.notices.say(reason,
                           fmt::format("client {} was dropped ({}): {}", connection.client_id,
                                       reason, ending.text),
                           now);
    }
    const world::Seat* const seat = std::exchange(connection.seat, nullptr);
    if (seat == nullptr) {
        return;
    }
    const bool was_playing = std::exchange(connection.phase, Phase::greeting) == Phase::playing;
    if (was_playing) {
        observers_.erase(observers_.find(seat->info.observer));
    }
    if (!seat->observing || !earns_grace(ending) || closed_) {
        quit(connection.client_id, reason);
        return;
    }
    grace_ends_[connection.client_id] = now + parts_.world.settings.net.grace_s;
    if (was_playing) {
        parts_.game.on_disconnect(parts_.game_world, seat->info);
    }
}

void Lobby::quit(ClientId client, std::string_view reason) {
    const world::Seat* const seat = parts_.world.find_seat(client);
    if (seat == nullptr) {
        return;
    }
    parts_.game.on_quit(parts_.game_world, seat->info);
    if (parts_.journal != nullptr && seat->observing) {
        parts_.journal->quit(seat->info.observer, reason);
    }
    grace_ends_.erase(client);
    parts_.seating.remove(client);
}

}  // namespace ambit::core
