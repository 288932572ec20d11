// AmbitConnection: the native client, which the AmbitClient nodes wrap. All lengths are in metres.

#include "classes.hpp"
#include "client_events.hpp"
#include "walls.hpp"

namespace ambit::godot {
namespace {

Dictionary dictionary_of(const ambit_motion& motion) {
    return {{"position", motion.position},
            {"heading", motion.heading},
            {"pitch", motion.pitch},
            {"roll", motion.roll},
            {"rise", motion.rise},
            {"posture", motion.posture},
            {"state", Bytes(motion.state, motion.state + motion.state_size)}};
}

ambit_motion motion_of(Options fields) {
    ambit_motion motion{};
    Bytes state;
    fields.read("position", motion.position);
    fields.read("heading", motion.heading);
    fields.read("pitch", motion.pitch);
    fields.read("roll", motion.roll);
    fields.read("rise", motion.rise);
    fields.read("posture", motion.posture);
    fields.read("state", state);
    fields.finish();
    if (state.size() > AMBIT_MAX_STATE_BYTES) {
        throw Failure("a motion's state has " + std::to_string(state.size()) +
                      " bytes, but may have " + std::to_string(AMBIT_MAX_STATE_BYTES));
    }
    motion.state_size = static_cast<std::uint32_t>(state.size());
    std::ranges::copy(state, motion.state);
    return motion;
}

std::uint32_t message_type(const std::string& full_name) {
    return ask<std::uint32_t>(ambit_message_type, full_name.c_str());
}

class Connection {
public:
    static constexpr const char* class_name = "AmbitConnection";

    void open(Options options) {
        if (client_) {
            throw Failure("the connection is open already", Error::already_exists);
        }
        auto def = fill<ambit_client_def>(ambit_default_client_def);
        std::string game = def.game;
        std::string server;
        std::string token;
        std::string name;
        std::string certificates;
        options.read("game", game);
        options.read("game_version", def.game_version);
        options.read("server", server);
        options.read("token", token);
        options.read("name", name);
        options.read("trusted_certificates", certificates);
        options.read("use_websocket", def.use_websocket);
        options.read("resume", def.resume);
        def.move = options.read("move", move_) ? move : nullptr;
        def.on_input = options.read("on_input", on_input_) ? on_input : nullptr;
        options.finish();
        def.context = this;
        def.game = game.c_str();
        def.server = text_or_null(server);
        def.token = text_or_null(token);
        def.name = text_or_null(name);
        def.trusted_certificates = text_or_null(certificates);
        client_.reset(ask<ambit_client*>(ambit_client_create, &def), ambit_client_destroy);
    }

    void leave() { check(ambit_client_disconnect(client().get())); }
    void close() { client_.reset(); }
    bool is_open() const { return client_ != nullptr; }

    std::vector<Array> update() {
        const auto kept = client();
        const ambit_event* events = nullptr;
        const auto count = ask<std::size_t>(ambit_client_update, kept.get(), 0.0, &events);
        return signals_of(kept.get(), {events, count});
    }

    Dictionary draw() {
        const ambit_drawn* first = nullptr;
        const auto count = ask<std::size_t>(ambit_client_draw, client().get(), &first);
        const std::span drawn(first, count);
        const auto position = [](const ambit_drawn& one) { return to_godot(one.position); };
        const auto angles = [](const ambit_drawn& one) {
            return Vector3{one.pitch, one.heading, one.roll};
        };
        return {{"sprites", column<ambit_id>(drawn, &ambit_drawn::sprite)},
                {"entities", column<ambit_id>(drawn, &ambit_drawn::entity)},
                {"kinds", column<std::uint64_t>(drawn, &ambit_drawn::kind)},
                {"postures", column<std::uint64_t>(drawn, &ambit_drawn::posture)},
                {"positions", column<Vector3>(drawn, position)},
                {"angles", column<Vector3>(drawn, angles)}};
    }

    std::uint32_t phase() const { return client_ ? now().phase : std::uint32_t{AMBIT_ENDED}; }
    ambit_id entity() const { return client_ ? now().entity : 0; }
    std::uint32_t space() const { return now().space; }
    Dictionary predicted() const { return dictionary_of(now().predicted); }

    Dictionary state() const {
        const ambit_client_state state = now();
        return {{"space", state.space},
                {"map", state.map},
                {"bounds", state.bounds},
                {"carrier", state.carrier},
                {"vehicle", state.vehicle},
                {"newest_tick", state.newest_tick},
                {"moment", state.moment},
                {"input_number", state.input_number},
                {"refused_inputs", state.refused_inputs},
                {"round_trip_s", state.round_trip_s},
                {"view_delay_s", state.view_delay_s},
                {"end_reason", state.end_reason},
                {"end_text", state.end_text},
                {"ticket", state.ticket},
                {"is_link_down", state.is_link_down},
                {"is_short_of_budget", state.is_short_of_budget},
                {"has_custom_views", state.has_custom_views},
                {"node", state.node},
                {"handoffs", state.handoffs}};
    }

    Dictionary server() const {
        const auto info = fill<ambit_server_info>(ambit_client_get_server, client().get());
        return {{"client_id", info.client_id},   {"observer", info.observer},
                {"tick_rate", info.tick_rate},   {"snapshot_rate", info.snapshot_rate},
                {"radii", info.radii},           {"kind_count", info.kind_count},
                {"has_height", info.has_height}, {"line_of_sight", info.line_of_sight}};
    }

    Dictionary kind(std::uint32_t number) const {
        const auto info = fill<ambit_kind_info>(ambit_client_get_kind, client().get(), number);
        std::vector<std::string> properties;
        std::vector<std::string> collections;
        for (const ambit_property_info& property : properties_of(number)) {
            (property.is_collection ? collections : properties).emplace_back(property.name);
        }
        return {{"name", info.name},
                {"properties", properties},
                {"collections", collections},
                {"height", info.height},
                {"eye_height", info.eye_height},
                {"solid_radius", info.solid_radius},
                {"is_projectile", info.is_projectile},
                {"tumbles", info.tumbles}};
    }

    Ids entities() const { return list<ambit_id>(ambit_client_entities, client().get()); }

    bool has_entity(ambit_id entity) const {
        std::uint32_t number = 0;
        return client_ && ambit_client_kind_of(client_.get(), entity, &number) == AMBIT_OK;
    }

    std::string kind_of(ambit_id entity) const {
        return fill<ambit_kind_info>(ambit_client_get_kind, client().get(), kind_number(entity))
            .name;
    }

    Variant value(ambit_id entity, const std::string& name) const {
        const auto value =
            ask<ambit_value>(ambit_client_value, client().get(), entity, name.c_str());
        return variant_of(value, type_of(entity, name));
    }

    Dictionary entries(ambit_id entity, const std::string& name) const {
        const auto entries =
            list<ambit_entry>(ambit_client_entries, client().get(), entity, name.c_str());
        const ambit_property_type type = type_of(entity, name);
        Dictionary result;
        for (const ambit_entry& entry : entries) {
            result.entries.set(variant_of(entry.key), variant_of(entry.value, type));
        }
        return result;
    }

    double constant(const std::string& name) const {
        return ask<double>(ambit_client_constant, client().get(), name.c_str());
    }

    void lend_walls(const std::shared_ptr<Walls>& walls) const {
        walls->borrow({client(), ask<const ambit_walls*>(ambit_client_walls, client().get())});
    }

    void set_input(const Bytes& input) {
        check(ambit_client_set_input(client().get(), input.data(), input.size()));
    }

    void send(std::uint32_t type, const Bytes& data) {
        check(ambit_client_send(client().get(), type, data.data(), data.size()));
    }

    std::uint64_t request(std::uint32_t type, const Bytes& data, double timeout_s) {
        return ask<std::uint64_t>(ambit_client_request, client().get(), type, data.data(),
                                  data.size(), timeout_s);
    }

    ambit_id launch(const std::string& kind_name, float heading, float pitch) {
        return ask<ambit_id>(ambit_client_launch, client().get(), kind_name.c_str(), heading,
                             pitch);
    }

    Dictionary predict(const Bytes& input) const {
        return dictionary_of(
            ask<ambit_motion>(ambit_client_predict, client().get(), input.data(), input.size()));
    }

    Dictionary aim_at(ambit_vec3 target, const Bytes& input) const {
        const auto aim =
            ask<ambit_aim>(ambit_client_aim_at, client().get(), target, input.data(), input.size());
        return {{"eye", aim.eye}, {"heading", aim.heading}, {"pitch", aim.pitch}};
    }

    ambit_vec2 slide(ambit_vec2 centre, float radius, ambit_vec2 step) const {
        const ambit_circle body{centre, radius};
        return ask<ambit_vec2>(ambit_client_slide, client().get(), &body, step);
    }

    Dictionary walk(ambit_vec3 feet, float radius, float height, ambit_vec3 step, float step_height,
                    float ground) const {
        const ambit_cylinder body{feet, radius, height};
        const auto end = ask<ambit_stride>(ambit_client_walk, client().get(), &body, step,
                                           ambit_gait{step_height, ground});
        return {
            {"feet", end.feet}, {"is_grounded", end.is_grounded}, {"hit_ceiling", end.hit_ceiling}};
    }

private:
    /// Gives a copy, so that a callback that closes the connection cannot free a client in use.
    std::shared_ptr<ambit_client> client() const {
        if (!client_) {
            throw Failure("the client has not joined a server", Error::unconfigured);
        }
        return client_;
    }

    ambit_client_state now() const {
        return fill<ambit_client_state>(ambit_client_get_state, client().get());
    }

    std::uint32_t kind_number(ambit_id entity) const {
        return ask<std::uint32_t>(ambit_client_kind_of, client().get(), entity);
    }

    std::vector<ambit_property_info> properties_of(std::uint32_t number) const {
        std::vector<ambit_property_info> properties(
            fill<ambit_kind_info>(ambit_client_get_kind, client().get(), number).property_count);
        for (std::uint32_t index = 0; index < properties.size(); ++index) {
            properties[index] =
                fill<ambit_property_info>(ambit_client_get_property, client().get(), number, index);
        }
        return properties;
    }

    ambit_property_type type_of(ambit_id entity, const std::string& name) const {
        for (const ambit_property_info& property : properties_of(kind_number(entity))) {
            if (property.name == name) {
                return property.type;
            }
        }
        throw Failure("there is no property \"" + name + "\"", Error::does_not_exist);
    }

    /// The script returns the new motion, or null to refuse the input.
    static bool move(void* context, const ambit_client* client, const ambit_move* step,
                     ambit_motion* motion) noexcept try {
        const auto* input = static_cast<const std::uint8_t*>(step->input);
        const Variant moved = static_cast<Connection*>(context)->move_.function.call(
            "call", dictionary_of(*motion), Bytes(input, input + step->input_size),
            step->tick_seconds,
            fill<ambit_kind_info>(ambit_client_get_kind, client, step->kind).name);
        if (!moved.is_null()) {
            *motion = motion_of(moved.as<Options>());
        }
        return !moved.is_null();
    } catch (const std::exception&) {
        log_exception("movement_rule");
        return false;
    }

    static void on_input(void* context, ambit_client* /*client*/) noexcept try {
        static_cast<Connection*>(context)->on_input_.function.call("call");
    } catch (const std::exception&) {
        log_exception("input_needed");
    }

    Callable move_;
    Callable on_input_;
    std::shared_ptr<ambit_client> client_;
};

}  // namespace

void register_connection() {
    Class<Connection>()
        .method<&Connection::open>("open", {"options"})
        .method<&Connection::leave>("leave")
        .method<&Connection::close>("close")
        .method<&Connection::is_open>("is_open")
        .method<&Connection::update>("update")
        .method<&Connection::draw>("draw")
        .method<&Connection::phase>("get_phase")
        .method<&Connection::entity>("get_entity")
        .method<&Connection::space>("get_space")
        .method<&Connection::predicted>("get_predicted")
        .method<&Connection::state>("get_state")
        .method<&Connection::server>("get_server")
        .method<&Connection::kind>("get_kind", {"number"})
        .method<&Connection::entities>("get_entities")
        .method<&Connection::has_entity>("has_entity", {"entity"})
        .method<&Connection::kind_of>("kind_of", {"entity"})
        .method<&Connection::value>("get_value", {"entity", "property"})
        .method<&Connection::entries>("get_entries", {"entity", "collection"})
        .method<&Connection::constant>("get_constant", {"name"})
        .method<&Connection::lend_walls>("lend_walls", {"walls"})
        .method<&Connection::set_input>("set_input", {"input"})
        .method<&Connection::send>("send", {"type", "data"})
        .method<&Connection::request>("request", {"type", "data", "timeout_s"})
        .method<&Connection::launch>("launch", {"kind", "heading", "pitch"})
        .method<&Connection::predict>("predict", {"input"})
        .method<&Connection::aim_at>("aim_at", {"target", "input"})
        .method<&Connection::slide>("slide", {"centre", "radius", "step"})
        .method<&Connection::walk>("walk",
                                   {"feet", "radius", "height", "step", "step_height", "ground"})
        .method<&message_type>("message_type", {"full_name"})
        .method<&ambit_direction_of>("direction_of", {"angle"})
        .method<&ambit_angle_of>("angle_of", {"direction"});
}

}  // namespace ambit::godot
