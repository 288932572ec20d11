#include "proto/goodbye.hpp"
#include "server/core/lobby.hpp"
#include "server/world/seating.hpp"

#include <ambit/journal/journal.hpp>

#include <fmt/format.h>

// How clients go: by their own choice, the game's or the server's, or by the end of their grace.

namespace ambit::core {

using Phase = Connection::Phase;
using wire::Goodbye;

namespace {

/// A disconnect that overtook the goodbye would leave the client without its reason.
constexpr double hang_up_after_s = 0.25;

/// Whether the client may come back to its entity.
bool earns_grace(const Connection::Ending& ending) {
    return ending.reason == Goodbye::TIMED_OUT || ending.reason == Goodbye::REPLACED ||
           ending.reason == Goodbye::UNRESPONSIVE || ending.reason == Goodbye::BACKLOG;
}

/// Whether the server chose to end a working connection, so that its last events can be delivered.
bool is_sent_off(const Connection::Ending& ending) {
    return ending.reason == Goodbye::KICKED || ending.reason == Goodbye::REFUSED ||
           ending.reason == Goodbye::SERVER_STOPPING;
}

}  // namespace

void Lobby::dismiss(double now) {
    // The game may kick others as it hears of one going.
    do {
        for (const world::Dismissal& dismissal : parts_.seating.take_dismissals()) {
            const GoodbyeReason reason = dismissal.refused ? Goodbye::REFUSED : Goodbye::KICKED;
            if (const auto found = by_client_.find(dismissal.client); found != by_client_.end()) {
                found->second->ending.reset();
                found->second->end(reason, dismissal.text);
                detach(*found->second, now);
                has_endings_ = true;
            }
            quit(dismissal.client, protocol::name_of(reason));
        }
        check_features();
        if (std::exchange(has_endings_, false)) {
            remove_ended(now);
        }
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

void Lobby::record_absences() const {
    for (const auto& [client, end] : grace_ends_) {
        parts_.journal->outage(parts_.world.find_seat(client)->info.observer, Outage::disconnected);
    }
}

void Lobby::remove_ended(double now) {
    for (std::unique_ptr<Connection>& connection : connections_) {
        if (!connection->ending) {
            continue;
        }
        detach(*connection, now);
        if (connection->phase != Phase::draining ||
            connection->has_drained(parts_.world.tick(), now)) {
            say_goodbye(*connection, now);
            parting_.emplace_back(now + hang_up_after_s, std::move(connection));
        }
    }
    std::erase(connections_, nullptr);
}

void Lobby::close(double now) {
    closed_ = has_endings_ = true;
    for (const std::unique_ptr<Connection>& connection : connections_) {
        // Another node's client was only finding its way, and with this reason goes on doing so.
        const bool is_passing =
            node_ != nullptr && connection->has_ticket() && connection->seat == nullptr;
        connection->end(is_passing ? Goodbye::TIMED_OUT : Goodbye::SERVER_STOPPING,
                        "the server is stopping");
    }
    for (auto& grace : grace_ends_) {
        grace.second = now;
    }
    dismiss(now);
}

void Lobby::detach(Connection& connection, double now) {
    const auto listed = by_client_.find(connection.client_id);
    if (listed == by_client_.end() || listed->second != &connection) {
        return;
    }
    by_client_.erase(listed);
    // Neither link was ever the client's own.
    if (connection.phase == Phase::redirected ||
        (connection.phase == Phase::greeting && node_ != nullptr && connection.has_ticket())) {
        return;
    }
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
    const bool was_playing = connection.phase == Phase::playing;
    if (was_playing && is_sent_off(ending)) {
        connection.start_draining(parts_.world, *seat, now);
        ++draining_;
    } else if (was_playing) {
        observers_.erase(observers_.find(seat->info.observer));
    }
    if (!seat->observing || !earns_grace(ending) || closed_) {
        quit(connection.client_id, reason);
        return;
    }
    grace_ends_[connection.client_id] = now + parts_.world.settings.net.grace_s;
    if (was_playing) {
        parts_.game.call("on_disconnect", &Game::on_disconnect, seat->info);
    }
}

void Lobby::say_goodbye(Connection& connection, double now) {
    if (connection.phase == Phase::closed) {
        return;
    }
    if (connection.phase == Phase::draining) {
        observers_.erase(observers_.find(std::exchange(connection.seat, nullptr)->info.observer));
        --draining_;
    }
    by_peer_.erase(connection.link.peer());
    connection.say_goodbye(parts_.workspace, now);
}

void Lobby::quit(ClientId client, std::string_view reason) {
    const world::Seat* const seat = parts_.world.find_seat(client);
    if (seat == nullptr) {
        return;
    }
    parts_.game.call("on_quit", &Game::on_quit, seat->info);
    if (parts_.journal != nullptr && seat->observing) {
        parts_.journal->quit(seat->info.observer, reason);
    }
    if (node_ != nullptr) {
        node_->note_quit(*seat);
    }
    grace_ends_.erase(client);
    acceptor_.void_ticket(client);
    parts_.seating.remove(client);
}

}  // namespace ambit::core
