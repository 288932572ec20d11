#include "bindings/c/client/session.hpp"

#include "server/base/paths.hpp"

#include <ambit/rules/arena.hpp>

#include <utility>

namespace ambit::c {
namespace {

static_assert(AMBIT_ENDED == static_cast<int>(Client::Phase::ended));
static_assert(AMBIT_MAX_INPUT_BYTES == Blob::capacity && AMBIT_MAX_STATE_BYTES == Blob::capacity);

/// Each poll handles a few hundred datagrams, so this is more than a socket's buffer holds.
constexpr int max_polls_an_update = 16;
constexpr std::size_t max_name_bytes = 64;

/// Empty if it claims more state than there is room for.
std::optional<Motion> motion_of(const ambit_motion& in) {
    if (in.state_size > sizeof in.state) {
        return std::nullopt;
    }
    return Motion{.position = from_c(in.position).xy(),
                  .heading = in.heading,
                  .state = *Blob::copy_of({reinterpret_cast<const char*>(in.state), in.state_size}),
                  .posture = in.posture,
                  .z = in.position.z,
                  .rise = in.rise,
                  .pitch = in.pitch,
                  .roll = in.roll};
}

}  // namespace

ambit_motion c_motion(const Motion& motion) {
    ambit_motion out{to_c(Vec3(motion.position, motion.z)),
                     motion.heading,
                     motion.pitch,
                     motion.roll,
                     motion.rise,
                     motion.posture,
                     static_cast<std::uint32_t>(motion.state.bytes().size())};
    std::ranges::copy(motion.state.bytes(), out.state);
    return out;
}

Session::Session(const ambit_client_def& def, ambit_client* owner)
    : def_(def), owner_(owner), name_(optional_text(def.name)) {
    if (name_.size() > max_name_bytes) {
        refuse_argument("name", "is over 64 bytes");
    }
    if (def.server == nullptr && (def.token == nullptr || def.use_websocket)) {
        refuse_argument("server", "is needed to join as a guest, and for a WebSocket");
    }
    if (const GameRules stock = arena::rules(); given_text(def.game, "game") == stock.name) {
        rules_ = stock;
        input_ = Blob::of(arena::Controls());
    } else {
        rules_.name = def.game;
    }
    rules_.version = def.game_version;
    if (def.move != nullptr) {
        rules_.movement = std::bind_front(&Session::apply_callers_rule, this);
    }
    walls_.borrow = [this]() -> const Walls& {
        return is_in_rule() ? rule_surroundings_->walls : client_->walls();
    };

    if (def.trusted_certificates != nullptr) {
        network_.trust(path_of_utf8(def.trusted_certificates));
    }
    Channel::Receiver receive = [this](std::span<const std::uint8_t> datagram) {
        if (client_) {
            client_->receive(datagram, network_.now());
        }
    };
    channel_ = def.use_websocket ? network_.open_websocket(def.server, std::move(receive))
                                 : network_.open_udp(std::move(receive));
    if (def.token != nullptr) {
        connect(def.token);
        return;
    }
    network_.join(def.server, [this](std::optional<std::string> token, const std::string& error) {
        try {
            if (end_reason_.empty()) {
                token ? connect(*token) : end_without_client("no_token", error);
            }
        } catch (const std::invalid_argument& fault) {
            end_without_client("no_token", fault.what());
        }
    });
}

Session::~Session() {
    // Without a goodbye, the server would keep the player standing there until they timed out.
    guarded("ambit_client_destroy", [&] {
        if (client_) {
            client_->disconnect();
            send_datagrams();
            network_.poll();
        }
    });
}

void Session::connect(std::string_view token) {
    client_ =
        std::make_unique<Client>(rules_, static_cast<Player&>(*this), token, network_.now(), name_);
    client_->resume_automatically(def_.resume);
}

void Session::end_without_client(std::string reason, std::string text) {
    end_reason_ = std::move(reason);
    end_text_ = std::move(text);
}

void Session::disconnect() {
    if (client_) {
        client_->disconnect();
    } else if (end_reason_.empty()) {
        end_without_client("left", "the client said goodbye");
    }
}

void Session::check_not_updating() const {
    if (is_updating_) {
        throw Failure(AMBIT_BAD_STATE, "a client's own callback may not make this call");
    }
}

std::span<const ambit_event> Session::update(double wait_s) {
    check_not_updating();
    const Raised updating(is_updating_);
    network_.wait(client_ ? std::min(wait_s, client_->next_deadline() - network_.now()) : wait_s);
    for (int polls = 0; polls < max_polls_an_update && network_.poll();) {
        ++polls;
    }
    if (client_) {
        client_->update(network_.now());
        send_datagrams();
        ticket_ = client_->ticket();
    }
    note_phase();
    return events_.take();
}

void Session::send_datagrams() {
    const double now = network_.now();
    for (auto out = client_->next_datagram(now); !out.empty(); out = client_->next_datagram(now)) {
        channel_->send_to(out, client_->destination());
    }
}

void Session::note_phase() {
    if (client_ && end_reason_.empty() && client_->phase() == Client::Phase::ended) {
        end_reason_ = client_->end_reason();
        end_text_ = client_->end_text();
        // The client has only heard silence, but the socket may know why.
        if (const std::string failure = channel_->failure();
            !failure.empty() && end_reason_ != "left") {
            end_text_ += ": " + failure;
        }
    }
    const Client::Phase live = client_ ? client_->phase() : Client::Phase::connecting;
    const auto phase = static_cast<ambit_phase>(end_reason_.empty() ? live : Client::Phase::ended);
    if (std::exchange(phase_, phase) != phase) {
        events_.add({.type = AMBIT_EVENT_PHASE, .code = phase});
    }
}

std::uint64_t Session::request(std::uint32_t type, std::string_view data, double timeout_s) {
    const auto on_reply = std::bind_front(&EventQueue::add_reply, &events_, last_request_ + 1);
    if (!(timeout_s > 0)) {
        refuse_argument("timeout_s", "must be above 0");
    }
    if (client_) {
        client_->request(type, data, on_reply, timeout_s);
    } else {
        on_reply(Reply{Reply::Outcome::not_sent, "the client is not in play"});
    }
    return ++last_request_;
}

std::span<const ambit_drawn> Session::draw() {
    if (client_) {
        client_->draw3(figures_);
    }
    drawn_.clear();
    for (const auto& [entity, figure] : figures_) {
        drawn_.push_back({entity->id(), entity->launched_as().value_or(entity->id()),
                          entity->carrier().value_or(0), entity->kind_index(), figure.posture,
                          to_c(figure.position), figure.angles.heading, figure.angles.pitch,
                          figure.angles.roll});
    }
    return drawn_;
}

ambit_client_state Session::state() const {
    ambit_client_state state{.phase = phase_,
                             .map = "",
                             .end_reason = end_reason_.c_str(),
                             .end_text = end_text_.c_str(),
                             .ticket = ticket_.c_str()};
    if (!client_) {
        return state;
    }
    // The first input is asked for within the update in which play begins.
    if (client_->phase() == Client::Phase::playing) {
        state.phase = AMBIT_PLAYING;
    }
    state.space = client_->space().id;
    state.map = client_->space().map.c_str();
    state.bounds = to_c(client_->space().bounds);
    if (const OwnState* const own = client_->own()) {
        state.entity = own->entity;
        state.carrier = own->carrier.value_or(0);
        state.vehicle = own->vehicle.value_or(0);
    }
    state.newest_tick = client_->newest_tick();
    state.moment = client_->moment();
    state.input_number = client_->input_number();
    state.refused_inputs = client_->refused_inputs();
    state.round_trip_s = client_->round_trip_s();
    state.view_delay_s = client_->view_delay_s();
    state.predicted = c_motion(client_->predicted());
    state.is_link_down = client_->is_link_down();
    state.is_short_of_budget = client_->is_short_of_budget();
    state.has_custom_views = client_->has_custom_views();
    state.handoffs = client_->handoffs();
    state.node = client_->node();
    return state;
}

Surroundings Session::surroundings() const {
    return is_in_rule() ? *rule_surroundings_ : client_->surroundings();
}

bool Session::apply_callers_rule(Motion& motion, const Blob& input, const Surroundings& around) {
    const std::ptrdiff_t kind =
        around.kind != nullptr ? around.kind - client_->info().kinds.data() : 0;
    const ambit_move move{sizeof move, around.tick_seconds, input.bytes().data(),
                          input.bytes().size(), static_cast<std::uint32_t>(kind)};
    ambit_motion next = c_motion(motion);
    rule_surroundings_ = &around;
    const bool is_taken = def_.move(def_.context, owner_, &move, &next);
    rule_surroundings_ = nullptr;
    const std::optional<Motion> moved = is_taken ? motion_of(next) : std::nullopt;
    motion = moved.value_or(motion);
    return moved.has_value();
}

Blob Session::input(Client& /*client*/) {
    if (def_.on_input != nullptr) {
        const Raised making(is_making_input_);
        def_.on_input(def_.context, owner_);
    }
    return input_;
}

void Session::on_enter(Client& /*client*/, const Replica& entity) {
    events_.add({.type = AMBIT_EVENT_ENTER, .entity = entity.id(), .kind = entity.kind_index()});
}

void Session::on_leave(Client& /*client*/, const Replica& entity, bool destroyed) {
    events_.add({.type = destroyed ? AMBIT_EVENT_DESTROY : AMBIT_EVENT_LEAVE,
                 .entity = entity.id(),
                 .kind = entity.kind_index()});
}

void Session::on_property(Client& /*client*/, const Replica& entity, const PropertyChange& change) {
    events_.add_change(entity, change);
}

void Session::on_event(Client& /*client*/, const Event& event) {
    events_.add({.type = AMBIT_EVENT_MESSAGE,
                 .code = event.type,
                 .entity = event.entity.value_or(0),
                 .value = {0, c_bytes(event.data)}});
}

void Session::on_link(Client& /*client*/, LinkChange change) {
    events_.add({.type = change == LinkChange::down ? AMBIT_EVENT_LINK_DOWN
                         : change == LinkChange::up ? AMBIT_EVENT_LINK_UP
                                                    : AMBIT_EVENT_RESUMED});
}

}  // namespace ambit::c
