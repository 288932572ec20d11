#include "client_sim/client/state.hpp"
#include "proto/codec/id_runs.hpp"
#include "proto/features.hpp"
#include "proto/protocol.hpp"

#include <stdexcept>

// How a client begins a connection, notices that it is down, resumes and leaves. docs/protocol.md
// gives the rules, under "Resuming".

namespace ambit::client {
namespace {

using netcode::ConnectorState;

constexpr double down_after_s = 1;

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
    link = std::make_unique<Connection>(netcode::Connector(std::move(token), now));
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
        link->connector.close();
        attempt.reset();
        requests.lose_link();
    }
}

void State::receive(netcode::ByteView bytes, double now) {
    netcode::PacketBuffer plain;
    if (const netcode::Opened opened = link->is_lost ? netcode::Opened{netcode::Refusal::wrong_type}
                                                     : link->connector.receive(bytes, now, plain)) {
        last_heard = now;
        attempt.reset();
        if (opened.type == netcode::PacketType::payload) {
            read_payload(opened.body, opened.sequence, now);
        }
        if (is_playing()) {
            has_played = true;
            note_link_up(is_resuming ? LinkChange::resumed : LinkChange::up);
        }
    } else if (attempt != nullptr && attempt->receive(bytes, now, plain)) {
        challenged_at = now;
        if (attempt->state() != ConnectorState::responding) {
            // It has connected, or been denied.
            last_heard = now;
            link = std::make_unique<Connection>(std::move(*std::exchange(attempt, nullptr)));
            is_resuming = true;
            say_hello();
            requests.lose_link();
        }
    }
    watch_link(now);
}

void State::note_link_up(LinkChange change) {
    is_resuming = false;
    if (std::exchange(is_link_down, false) && !leaves_by) {
        player.on_link(client, change);
    }
}

bool State::may_resume() const {
    return resumes && has_played && !ticket.empty() && end_reason.empty() && !leaves_by;
}

double State::next_link_check() const {
    if (!end_reason.empty()) {
        return HUGE_VAL;
    }
    if (leaves_by) {
        return *leaves_by;
    }
    if (attempt != nullptr) {
        return attempt->ended() ? last_heard : attempt->next_deadline();
    }
    if (!has_played || (is_link_down && !may_resume())) {
        return HUGE_VAL;
    }
    // A server with a low rate is silent for longer than that of its own accord.
    const double patience_s = std::max(down_after_s, 3.0 / play->info.snapshot_rate);
    return link->is_lost ? last_heard : last_heard + patience_s;
}

void State::note_end(double now) {
    const ConnectorState state = link->connector.state();
    if (leaves_by && (now >= *leaves_by || link->stream.backlog() == 0 || !link->is_open())) {
        end("left", "the client said goodbye");
    }
    const bool has_timed_out = state == ConnectorState::timed_out || link->is_lost;
    const double patience_s = play->info.timeout_s + play->info.grace_s + down_after_s;
    if (has_timed_out && (!may_resume() || now - last_heard > patience_s)) {
        end("timed_out", text_for(ConnectorState::timed_out, link->connector.server()));
    } else if (link->connector.ended() && !has_timed_out && end_reason.empty()) {
        end(std::string(to_string(state)), text_for(state, link->connector.server()));
    }
}

void State::watch_link(double now) {
    note_end(now);
    // The server answers a response only from the address that it challenged, which may have
    // changed.
    const bool is_stuck = attempt != nullptr && attempt->state() == ConnectorState::responding &&
                          now - challenged_at > 2 + round_trip_s;
    if (attempt != nullptr && (attempt->ended() || is_stuck || !may_resume())) {
        attempt.reset();
    }
    if (attempt != nullptr || now < next_link_check()) {
        return;
    }
    if (may_resume()) {
        netcode::ConnectToken token = read_token(ticket);
        token.route.addresses = {link->connector.server()};
        attempt = std::make_unique<netcode::Connector>(std::move(token), now);
    }
    if (!std::exchange(is_link_down, true)) {
        player.on_link(client, LinkChange::down);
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
