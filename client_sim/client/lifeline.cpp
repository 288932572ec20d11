#include "client_sim/client/state.hpp"
#include "proto/codec/id_runs.hpp"
#include "proto/features.hpp"
#include "proto/protocol.hpp"

#include <algorithm>
#include <stdexcept>

// How a client begins a connection, passes datagrams to and from its links, and ends.

namespace ambit::client {
namespace {

using netcode::ConnectorState;

std::string text_for(ConnectorState state, const netcode::Address& server) {
    switch (state) {
    case ConnectorState::denied:
        return "the server is full, the account is connected with a later token, or the ticket's "
               "player has left";
    case ConnectorState::request_timed_out:
    case ConnectorState::response_timed_out:
        return "no answer from " + server.to_string() +
               "; check that it can be reached, and that the token was made with its key and "
               "address";
    case ConnectorState::token_expired:
        return "the token expired before the server answered";
    case ConnectorState::closed_by_server:
        return "the server closed the connection";
    default:
        return "nothing was heard from the server";
    }
}

}  // namespace

netcode::ConnectToken read_token(std::string_view base64) {
    const auto bytes = netcode::from_base64(base64);
    std::optional<netcode::ConnectToken> token =
        bytes ? netcode::read_connect_token(*bytes) : std::nullopt;
    if (!token) {
        throw std::invalid_argument("this is not a netcode 1.03 connect token in base64");
    }
    return std::move(*token);
}

State::State(Client& owner, const GameRules& rules, Player& game_player,
             netcode::ConnectToken token, std::string_view name, double now)
    : client(owner),
      player(game_player),
      rule(rules.movement),
      play(std::make_unique<PlayState>(ServerInfo{}, rule)),
      last_update(now),
      upload_bytes_per_second(protocol::usual_upload_bytes_per_second),
      last_heard(now) {
    if (name.size() > protocol::max_name_bytes) {
        throw std::invalid_argument("a player's name may be at most 64 bytes");
    }
    if (token.sealed.expiry == netcode::ticket_expiry) {
        ticket = netcode::to_base64(netcode::write_connect_token(token));
    }
    hello.set_protocol(protocol::version);
    hello.set_game(rules.name);
    hello.set_game_version(rules.version);
    hello.set_name(std::string(name));
    for (const std::string_view feature : protocol::feature_names) {
        hello.add_features()->assign(feature);
    }
    link = std::make_unique<Connection>(NodeLink({std::move(token), now}, {}));
    destination = link->present.node();
    say_hello();
}

void State::say_hello() {
    wire::ClientMessage message;
    *message.mutable_hello() = hello;
    std::vector<WallId> ids;
    play->walls.ids(ids);
    const codec::IdRuns held = codec::IdRuns::of(ids);
    if (held.runs().size() <= protocol::max_held_runs) {
        held.write(*message.mutable_hello()->mutable_walls_held());
    } else {
        play->walls = Walls();
    }
    link->stream.set_hurried(true);
    if (!link->stream.send(message.SerializeAsString())) {
        throw std::invalid_argument("the game's name is too long to send");
    }
    last_packet = -HUGE_VAL;
}

void State::end(std::string reason, std::string text) {
    if (end_reason.empty()) {
        end_reason = std::move(reason);
        end_text = std::move(text);
        link->present.connector.close();
        if (link->next) {
            link->next->connector.close();
        }
        attempts.clear();
        requests.lose_link();
    }
}

void State::receive(netcode::ByteView bytes, double now) {
    netcode::PacketBuffer plain;
    if (const netcode::Opened opened = open(bytes, now, plain)) {
        last_heard = now;
        if (opened.type == netcode::PacketType::payload) {
            read_payload(opened.body, opened.sequence, now);
            follow_redirect(now);
        }
        if (is_playing()) {
            has_played = true;
            note_link_up(is_resuming ? LinkChange::resumed : LinkChange::up);
        }
    } else {
        receive_attempts(bytes, now);
    }
    watch_link(now);
}

netcode::ByteView State::next_datagram(double now) {
    const auto over = [this](const NodeLink& sender, std::size_t size) {
        destination = sender.node();
        return netcode::ByteView(datagram.data(), size);
    };
    if (link->next && !link->second_copy.empty()) {
        const std::size_t size = link->second_copy.size();
        std::ranges::copy(link->second_copy, datagram.begin());
        link->second_copy.clear();
        return over(*link->next, size);
    }
    if (link->is_open() && now >= next_packet_due()) {
        return over(link->present, write_packet(now));
    }
    netcode::ByteView found;
    const auto poll = [&](NodeLink& each) {
        if (const std::size_t size = found.empty() ? each.connector.poll(now, datagram) : 0) {
            found = over(each, size);
        }
    };
    if (!link->is_lost) {
        poll(link->present);
    }
    if (link->next) {
        poll(*link->next);
    }
    std::ranges::for_each(attempts, poll);
    return found;
}

void State::note_end(double now) {
    watch_handoff();
    const netcode::Connector& connector = link->present.connector;
    const ConnectorState state = connector.state();
    if (leaves_by && (now >= *leaves_by || link->stream.backlog() == 0 || !link->is_open())) {
        end("left", "the client said goodbye");
    }
    const bool has_timed_out = state == ConnectorState::timed_out || link->is_lost ||
                               (link->is_stranded() && connector.ended());
    const bool is_too_late =
        now - last_heard > play->info.timeout_s + play->info.grace_s + down_after_s;
    if ((has_timed_out && (!may_resume() || is_too_late)) || (link->is_stranded() && is_too_late)) {
        end("timed_out", text_for(ConnectorState::timed_out, connector.server()));
    } else if (connector.ended() && !has_timed_out && end_reason.empty()) {
        end(std::string(to_string(state)), text_for(state, connector.server()));
    }
}

void State::start_leaving() {
    wire::ClientMessage message;
    message.mutable_leave();
    if (!is_playing() || link->stream.backlog() == 0) {
        end("left", "the client said goodbye");
    } else if (!leaves_by) {
        // With no room for this, the disconnect packets that follow will do.
        static_cast<void>(link->stream.send(message.SerializeAsString()));
        link->stream.set_hurried(true);
        leaves_by = std::max(last_update, last_heard) + protocol::drain_s;
    }
}

}  // namespace ambit::client
