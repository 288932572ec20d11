#include <ambit/client/client.hpp>

#include "client_sim/client/state.hpp"
#include "proto/protocol.hpp"

#include <stdexcept>

namespace ambit {

using client::PlayState;
using client::State;

namespace {

netcode::ConnectToken read_token(std::string_view base64) {
    const auto bytes = netcode::from_base64(base64);
    std::optional<netcode::ConnectToken> token =
        bytes ? netcode::read_connect_token(*bytes) : std::nullopt;
    if (!token) {
        throw std::invalid_argument("this is not a netcode 1.03 connect token in base64");
    }
    return std::move(*token);
}

std::string text_for(netcode::ConnectorState state, const netcode::Address& server) {
    switch (state) {
    case netcode::ConnectorState::denied:
        return "the server is full, or the account is connected with a later token";
    case netcode::ConnectorState::request_timed_out:
    case netcode::ConnectorState::response_timed_out:
        return "no answer from " + server.to_string() +
               "; check that UDP reaches it, and that the token was made with its key and address";
    case netcode::ConnectorState::token_expired:
        return "the token expired before the server answered";
    case netcode::ConnectorState::closed_by_server:
        return "the server closed the connection";
    default:
        return "nothing was heard from the server";
    }
}

/// When a packet is due even without a new input, so that acknowledgements keep flowing.
double next_idle_packet(const State& state) {
    const PlayState& play = *state.play;
    return state.last_packet + (play.input.is_running() ? 1.5 : 1) / play.info.tick_rate;
}

}  // namespace

State::State(Client& owner, const GameRules& rules, Player& game_player,
             netcode::ConnectToken token, double now)
    : client(owner),
      player(game_player),
      rule(rules.movement),
      connector(std::move(token), now),
      play(std::make_unique<PlayState>(ServerInfo{}, rule)),
      last_update(now) {}

void State::end(std::string reason, std::string text) {
    if (end_reason.empty()) {
        end_reason = std::move(reason);
        end_text = std::move(text);
        connector.close();
    }
}

void State::note_connector_end() {
    if (connector.ended() && end_reason.empty()) {
        end(std::string(to_string(connector.state())),
            text_for(connector.state(), connector.server()));
    }
}

Client::Client(const GameRules& rules, Player& player, std::string_view token, double now,
               std::string_view name)
    : state_(std::make_unique<State>(*this, rules, player, read_token(token), now)) {
    wire::ClientMessage message;
    wire::Hello& hello = *message.mutable_hello();
    hello.set_protocol(protocol::version);
    hello.set_game(rules.name);
    hello.set_game_version(rules.version);
    hello.set_name(std::string(name));
    if (name.size() > protocol::max_name_bytes ||
        !state_->stream.send(message.SerializeAsString())) {
        throw std::invalid_argument("a player's name may be at most 64 bytes");
    }
}

Client::~Client() = default;

void Client::receive(std::span<const std::uint8_t> datagram, double now) {
    netcode::PacketBuffer plain;
    const netcode::Opened opened = state_->connector.receive(datagram, now, plain);
    if (opened && opened.type == netcode::PacketType::payload) {
        state_->read_payload(opened.body, opened.sequence, now);
    }
    state_->note_connector_end();
}

void Client::update(double now) {
    PlayState& play = *state_->play;
    play.view.advance(now);
    play.input.advance(now);
    play.prediction.smooth(now - std::exchange(state_->last_update, now));
    while (const std::optional<Tick> number =
               phase() == Phase::playing ? play.input.take_due() : std::nullopt) {
        play.prediction.add(*number, state_->player.input(*this), moment(), surroundings());
        state_->has_new_input = true;
    }
}

std::span<const std::uint8_t> Client::next_datagram(double now) {
    State& state = *state_;
    const bool is_due =
        state.connector.connected() && (state.has_new_input || now >= next_idle_packet(state));
    const std::size_t size =
        is_due ? state.write_packet(now) : state.connector.poll(now, state.datagram);
    state.note_connector_end();
    return {state.datagram.data(), size};
}

double Client::next_deadline() const {
    const State& state = *state_;
    if (!state.connector.connected()) {
        return state.connector.next_deadline();
    }
    const double deadline = std::min(state.connector.next_deadline(), next_idle_packet(state));
    return state.play->input.is_running() ? std::min(deadline, state.play->input.next_due())
                                          : deadline;
}

Endpoint Client::server() const {
    const netcode::Address& address = state_->connector.server();
    return {address.family == netcode::Address::Family::v6, address.bytes, address.port};
}

bool Client::send(std::uint32_t type, std::string_view data) {
    if (phase() != Phase::playing || data.size() > protocol::max_event_bytes) {
        return false;
    }
    wire::ClientMessage message;
    message.mutable_event()->set_type(type);
    message.mutable_event()->set_data(std::string(data));
    return state_->stream.send(message.SerializeAsString());
}

void Client::disconnect() {
    state_->end("left", "the client said goodbye");
}

Client::Phase Client::phase() const {
    if (!state_->end_reason.empty()) {
        return Phase::ended;
    }
    if (!state_->connector.connected()) {
        return Phase::connecting;
    }
    return state_->play->input.is_running() ? Phase::playing : Phase::loading;
}

std::string_view Client::end_reason() const {
    return state_->end_reason;
}

std::string_view Client::end_text() const {
    return state_->end_text;
}

const ServerInfo& Client::info() const {
    return state_->play->info;
}

const Walls& Client::walls() const {
    return state_->play->walls;
}

Surroundings Client::surroundings() const {
    return {walls(), info().constants, info().bounds, own() != nullptr ? own()->space : 0,
            1 / static_cast<float>(info().tick_rate)};
}

double Client::round_trip_s() const {
    return state_->round_trip_s;
}

std::span<const Replica* const> Client::entities() const {
    return state_->play->replicas.in_view();
}

const Replica* Client::find(EntityId entity) const {
    return state_->play->replicas.find(entity);
}

Tick Client::newest_tick() const {
    return state_->play->view.newest();
}

Moment Client::moment() const {
    return state_->play->view.moment();
}

double Client::view_delay_s() const {
    return state_->play->view.delay_s();
}

void Client::draw(std::vector<Drawn>& out) const {
    const PlayState& play = *state_->play;
    const auto add = [&](const Replica& entity) {
        if (own() != nullptr && own()->entity == entity.id()) {
            out.push_back({&entity, play.prediction.drawn(play.input.progress())});
        } else if (const std::optional<Pose> pose = entity.pose_at(moment())) {
            out.push_back({&entity, *pose});
        }
    };
    out.clear();
    for (const Replica* entity : entities()) {
        add(*entity);
    }
    for (const std::unique_ptr<Replica>& entity : play.replicas.fading()) {
        add(*entity);
    }
}

const OwnState* Client::own() const {
    return state_->play->prediction.own();
}

const Motion& Client::predicted() const {
    return state_->play->prediction.motion();
}

Motion Client::predict(const Blob& input) const {
    return state_->play->prediction.after(input, surroundings());
}

Tick Client::input_number() const {
    return state_->play->input.last();
}

}  // namespace ambit
