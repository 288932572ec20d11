#include <ambit/client/client.hpp>

#include "client_sim/client/state.hpp"
#include "proto/protocol.hpp"

#include <stdexcept>

namespace ambit {

using client::PlayState;
using client::State;

namespace {

template <class Visit>
void for_drawn(const PlayState& play, Visit visit) {
    const client::Prediction::Frame frame = play.frame();
    const auto add = [&](const Replica& entity) {
        if (const std::optional<Figure> figure =
                entity.launched_as() ? std::nullopt : play.prediction.drawn(entity, frame)) {
            visit(entity, *figure);
        }
    };
    for (const Replica* entity : play.replicas.in_view()) {
        add(*entity);
    }
    for (const std::unique_ptr<Replica>& entity : play.replicas.fading()) {
        add(*entity);
    }
    play.projectiles.draw(play.replicas, visit);
}

}  // namespace

Client::Client(const GameRules& rules, Player& player, std::string_view token, double now,
               std::string_view name)
    : state_(std::make_unique<State>(*this, rules, player, client::read_token(token), name, now)) {}

Client::~Client() = default;

void Client::receive(std::span<const std::uint8_t> datagram, double now) {
    state_->receive(datagram, now);
}

void Client::update(double now) {
    state_->watch_link(now);
    PlayState& play = *state_->play;
    play.view.advance(now);
    play.input.advance(now);
    const double seconds = now - std::exchange(state_->last_update, now);
    play.prediction.smooth(seconds);
    play.projectiles.advance(seconds, state_->sky());
    state_->requests.expire(now);
    while (const std::optional<Tick> number =
               state_->makes_inputs() ? play.input.take_due() : std::nullopt) {
        play.is_making_input = true;
        const Blob input = state_->player.input(*this);
        play.is_making_input = false;
        play.prediction.add(*number, input, moment(), surroundings());
        play.projectiles.start(*number, state_->sky());
        state_->has_new_input = true;
    }
}

std::span<const std::uint8_t> Client::next_datagram(double now) {
    const netcode::ByteView datagram = state_->next_datagram(now);
    state_->note_end(now);
    return datagram;
}

double Client::next_deadline() const {
    const State& state = *state_;
    const client::Connection& link = *state.link;
    return std::min({state.next_link_check(), state.requests.next_deadline(),
                     link.is_lost ? HUGE_VAL : link.present.connector.next_deadline(),
                     link.next ? link.next->connector.next_deadline() : HUGE_VAL,
                     link.is_open() ? state.next_packet_due() : HUGE_VAL,
                     state.makes_inputs() ? state.play->input.next_due() : HUGE_VAL});
}

Endpoint Client::server() const {
    const netcode::Address& address = state_->destination.address;
    return {address.family == netcode::Address::Family::v6, address.bytes, address.port};
}

Destination Client::destination() const {
    return {server(), state_->destination.url};
}

std::uint32_t Client::node() const {
    return state_->link->present.number;
}

std::uint64_t Client::handoffs() const {
    return state_->handoffs;
}

bool Client::send(std::uint32_t type, std::string_view data) {
    return state_->send_event(type, data, 0);
}

void Client::request(std::uint32_t type, std::string_view data,
                     std::function<void(const Reply&)> on_reply, double timeout_s) {
    if (!(timeout_s > 0)) {
        throw std::invalid_argument("a request's timeout must be above 0");
    }
    State& state = *state_;
    std::string_view error;
    if (!state.makes_inputs()) {
        error = "the client is not in play";
    } else if (!state.play->takes_requests) {
        error = "the server is too old to take requests";
    } else if (data.size() > protocol::max_event_bytes) {
        error = "the request is over 64 KiB";
    } else if (state.requests.is_full() ||
               !state.send_event(type, data, state.requests.next_number())) {
        error = "too many requests and messages are waiting";
    }
    if (error.empty()) {
        state.requests.add(std::move(on_reply), state.last_update + timeout_s,
                           Reply::Outcome::timed_out, "the server did not answer in time");
    } else {
        state.requests.add(std::move(on_reply), state.last_update, Reply::Outcome::not_sent, error);
    }
}

void Client::disconnect() {
    state_->start_leaving();
}

void Client::resume_automatically(bool on) {
    state_->resumes = on;
}

bool Client::is_link_down() const {
    return state_->is_link_down;
}

std::string_view Client::ticket() const {
    return state_->has_played ? std::string_view(state_->ticket) : std::string_view();
}

Client::Phase Client::phase() const {
    if (!state_->end_reason.empty()) {
        return Phase::ended;
    }
    if (!state_->link->is_open() && !state_->has_played && state_->redirects == 0) {
        return Phase::connecting;
    }
    return state_->is_playing() ? Phase::playing : Phase::loading;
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
    return state_->play->surroundings();
}

const SpaceInfo& Client::space() const {
    return state_->play->space;
}

double Client::round_trip_s() const {
    return state_->round_trip_s;
}

bool Client::is_short_of_budget() const {
    return state_->play->is_short_of_budget;
}

bool Client::has_custom_views() const {
    return state_->play->has_custom_views;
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
    out.clear();
    for_drawn(*state_->play, [&](const Replica& entity, const Figure& figure) {
        out.push_back({&entity, figure.pose()});
    });
}

void Client::draw3(std::vector<Drawn3>& out) const {
    out.clear();
    for_drawn(*state_->play, [&](const Replica& entity, const Figure& figure) {
        out.push_back({&entity, figure});
    });
}

std::optional<Pose> Client::drawn_pose(EntityId entity) const {
    return client::pose_of(drawn_figure(entity));
}

std::optional<Figure> Client::drawn_figure(EntityId entity) const {
    const PlayState& play = *state_->play;
    const std::optional<Figure> flying = play.projectiles.figure_of(entity);
    return flying ? flying : play.prediction.drawn(entity, play.frame());
}

const OwnState* Client::own() const {
    return state_->play->prediction.own();
}

const Motion& Client::predicted() const {
    return state_->play->prediction.motion();
}

Motion Client::predict(const Blob& input) const {
    const PlayState& play = *state_->play;
    return play.prediction.after(play.next_input(), input, moment(), surroundings());
}

float Client::aim_at(Vec2 target, const Blob& input) const {
    return aim_at3({target, 0}, input).heading;
}

Vec3 Client::predict_eye(const Blob& input) const {
    return state_->play->prediction.eye_of(predict(input));
}

Angles Client::aim_at3(Vec3 target, const Blob& input) const {
    const PlayState& play = *state_->play;
    const Vec3 line =
        play.prediction.carried_on(target, play.next_input(), input, play.frame(), surroundings()) -
        predict_eye(input);
    return {line.heading(), line.pitch()};
}

EntityId Client::launch(std::string_view kind, float heading, float pitch) {
    if (!state_->play->is_making_input) {
        throw std::invalid_argument("a projectile can be launched only in Player::input");
    }
    return state_->play->projectiles.launch(info(), kind, {heading, pitch});
}

Tick Client::input_number() const {
    return state_->play->input.last();
}

std::uint64_t Client::refused_inputs() const {
    return state_->play->prediction.refused_inputs();
}

}  // namespace ambit
