#include "server/core/lobby.hpp"
#include "server/core/welcome.hpp"
#include "server/text/text.hpp"

#include <ambit/journal/journal.hpp>

#include <fmt/format.h>

// How clients find their node, and pass from one to another.

namespace ambit::core {

using Phase = Connection::Phase;
using wire::Goodbye;

void Lobby::follow_cluster(double now) {
    for (const ClientId client : std::exchange(newly_away_, {})) {
        parts_.game.call("on_disconnect", &Game::on_disconnect,
                         parts_.world.find_seat(client)->info);
    }
    const mesh::Roster& roster = node_->roster();
    const bool is_new = roster_version_ == 0;
    if (std::exchange(roster_version_, roster.version()) != roster.version()) {
        std::vector<netcode::Address> addresses;
        for (const mesh::Roster::Member& member : roster.members()) {
            for (const std::string& text : member.node().addresses()) {
                addresses.push_back(netcode::Address::parse(text).value_or(netcode::Address()));
            }
        }
        acceptor_.share(
            from_bytes<netcode::Key>(roster.ticket_key()).value_or(netcode::random_key()),
            std::move(addresses), roster.epoch());
    } else if (nodes_.nodes().paused() == node_->is_paused()) {
        return;
    }
    if (parts_.journal != nullptr) {
        parts_.journal->cluster(node_->record());
    }
    if (is_new) {
        // Requests are answered by the number of their connection, which other nodes must not use.
        next_index_ = node_->number() << 20;
        parts_.notices.say("joined",
                           fmt::format("joined the world {} as node {}, one of {}",
                                       text::cited(parts_.world.settings.cluster.world),
                                       node_->number(), node_->figures().nodes),
                           now);
    }
    if (wire::Nodes nodes = node_->fallbacks();
        nodes.SerializeAsString() != nodes_.nodes().SerializeAsString()) {
        *nodes_.mutable_nodes() = std::move(nodes);
        for (const std::unique_ptr<Connection>& connection : connections_) {
            if (connection->phase >= Phase::loading && !connection->ending) {
                send_nodes(*connection);
            }
        }
    }
}

void Lobby::send_nodes(Connection& connection) const {
    if (node_ != nullptr) {
        connection.send(nodes_);
    }
}

/// A client whose link is down tries several nodes at once. While its own node still hears it, none
/// may answer, or a short outage would cost it the connection.
netcode::Stranger Lobby::meet_stranger(ClientId client) {
    if (parts_.world.find_seat(client) != nullptr) {
        return netcode::Stranger::deny;
    }
    const std::optional<cluster::Node::Whereabouts> found = node_->find(client, false);
    if (!found || found->is_heard) {
        return netcode::Stranger::ignore;
    }
    return found->node != nullptr ? netcode::Stranger::answer : netcode::Stranger::deny;
}

void Lobby::seek(Connection& connection, bool refuses_joins) {
    const ClientId client = connection.client_id;
    if (parts_.world.find_seat(client) == nullptr) {
        const bool may_seat = !connection.has_ticket() && !refuses_newcomers_;
        const std::optional<cluster::Node::Whereabouts> found = node_->find(client, may_seat);
        if (!found) {
            return;
        }
        const bool is_newcomer = found->node == nullptr && !connection.has_ticket();
        if (const wire::Node* const to =
                is_newcomer && refuses_newcomers_ ? node_->refuge() : found->node) {
            redirect(connection, *to);
            return;
        }
    } else if (connection.has_ticket() && connection.token_tag != acceptor_.ticket_of(client)) {
        connection.end(Goodbye::REFUSED, "the ticket is no longer good");
        return;
    }
    seat(connection, *std::exchange(connection.hello, nullptr), refuses_joins);
}

void Lobby::redirect(Connection& connection, const wire::Node& to) {
    connection.phase = Phase::redirected;
    wire::ServerMessage message;
    *message.mutable_handoff()->mutable_to() = to;
    connection.send(message);
    acceptor_.unspend(connection.token_expiry, connection.token_tag);
}

Connection* Lobby::find(ClientId client) const {
    const auto found = by_client_.find(client);
    return found != by_client_.end() ? found->second : nullptr;
}

void Lobby::call_game(const char* name, const std::function<void(Game&, World&)>& call) {
    parts_.game.call(name, call);
}

void Lobby::notify(const std::string& topic, const std::string& line) {
    parts_.notices.say(topic, line, now_);
}

Lobby::Standing Lobby::standing_of(ClientId client) const {
    const Connection* const connection = find(client);
    if (connection == nullptr || connection->phase == Phase::redirected) {
        return Standing::away;
    }
    return connection->phase == Phase::playing && !connection->ending ? Standing::playing
                                                                      : Standing::joining;
}

std::string Lobby::ticket_of(ClientId client) const {
    return acceptor_.ticket_of(client);
}

void Lobby::offer(ClientId client, const wire::Handoff& handoff) {
    wire::ServerMessage message;
    *message.mutable_handoff() = handoff;
    find(client)->send(message);
    find(client)->offer = handoff.number();
}

std::uint32_t Lobby::offer_to(ClientId client) const {
    return find(client)->offer;
}

void Lobby::release(ClientId client, cluster::NodeNumber to, bool is_linked, mesh::Seat& out) {
    const ObserverId observer = parts_.world.find_seat(client)->info.observer;
    if (const auto grace = grace_ends_.extract(client)) {
        out.set_grace_s(grace.mapped() - now_);
    }
    if (Connection* const connection = find(client)) {
        if (connection->phase == Phase::playing) {
            observers_.erase(observers_.find(observer));
        }
        by_client_.erase(client);
        connection->seat = nullptr;
        has_endings_ = true;
        if (is_linked) {
            connection->write(parts_.tracks, *out.mutable_connection());
            connection->ending.emplace();
        } else {
            // With this reason, the client resumes.
            connection->end(Goodbye::TIMED_OUT, "the client could not reach its next server");
        }
        say_goodbye(*connection, now_);
    }
    acceptor_.void_ticket(client);
    if (parts_.journal != nullptr) {
        parts_.journal->handoff(observer, node_->number(), to, false);
        parts_.journal->quit(observer, "handoff");
    }
}

void Lobby::expect(ClientId client, std::string_view ticket) {
    if (parts_.world.find_seat(client) != nullptr) {
        return;
    }
    // A link that is left from an earlier handoff would keep the next from being answered.
    if (Connection* const old = find(client);
        old != nullptr && old->phase == Phase::greeting && old->has_ticket()) {
        old->end(Goodbye::REPLACED, "the handoff was called off");
        detach(*old, now_);
        has_endings_ = true;
    }
    ticket.empty() ? acceptor_.void_ticket(client) : acceptor_.adopt_ticket(client, ticket);
}

std::uint32_t Lobby::standby_of(ClientId client) const {
    const Connection* const connection = find(client);
    return connection != nullptr && connection->phase == Phase::greeting && !connection->ending
               ? connection->standby
               : 0;
}

bool Lobby::adopt(const world::Seat& seat, const mesh::Seat& copy, cluster::NodeNumber from) {
    const ClientId client = seat.info.id;
    if (parts_.journal != nullptr) {
        parts_.journal->join(seat.info.observer, std::to_string(client), seat.info.name);
        parts_.journal->handoff(seat.info.observer, from != 0 ? from : copy.deed().node(),
                                node_->number(), from == 0);
    }
    const double grace_s = parts_.world.settings.net.grace_s;
    const double left_s = copy.has_grace_s() && copy.grace_s() < grace_s ? copy.grace_s() : grace_s;
    // However short the grace is, a client whose node has died needs time to find this one.
    grace_ends_[client] =
        now_ + left_s + (copy.has_grace_s() ? 0 : parts_.world.settings.net.timeout_s);
    copy.ticket().empty() ? acceptor_.void_ticket(client)
                          : acceptor_.adopt_ticket(client, copy.ticket());
    Connection* const connection = find(client);
    const std::uint32_t standby = standby_of(client);
    if (standby != 0 && standby == copy.connection().handoff()) {
        try {
            connection->read(copy.connection(), parts_.world, now_);
            connection->seat = &seat;
            grace_ends_.erase(client);
            list_as_playing(*connection);
            send_nodes(*connection);
            if (connection->recipient.features.has(protocol::Feature::terms)) {
                connection->send(terms_for(parts_.world.settings));
            }
            return true;
        } catch (const std::invalid_argument& error) {
            notify("bus", std::string("a client must resume, since ") + error.what());
        }
    }
    if (standby != 0) {
        connection->end(Goodbye::REPLACED, "the handoff was called off");
        detach(*connection, now_);
        has_endings_ = true;
    }
    if (!copy.has_grace_s()) {
        newly_away_.push_back(client);
    }
    return false;
}

}  // namespace ambit::core
