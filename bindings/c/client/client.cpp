#include "bindings/c/client/session.hpp"
#include "proto/protocol.hpp"
#include "server/text/text.hpp"

#include <ambit/c/arena.h>
#include <ambit/rules/arena.hpp>

using namespace ambit;
using namespace ambit::c;

namespace {

static_assert(AMBIT_PROPERTY_ENTITY == static_cast<int>(PropertyType::entity));
static_assert(AMBIT_ARENA_MELEE == static_cast<int>(arena::Weapon::melee) &&
              AMBIT_ARENA_LAUNCHED == static_cast<int>(arena::Verdict::Outcome::launched));
static_assert(sizeof(ambit_arena_controls3) == sizeof(arena::Controls3) &&
              sizeof(ambit_arena_verdict) == sizeof(arena::Verdict) &&
              sizeof(ambit_arena_tracer) == sizeof(arena::Tracer) &&
              sizeof(ambit_arena_explosion) == sizeof(arena::Explosion));

ambit_client_def client_defaults() {
    return {.game_version = GameRules().version, .game = "arena", .resume = true};
}

/// For a call that the movement rule may not make, since it would change or re-enter a prediction.
template <class ClientHandle>
auto& session_of(ClientHandle* client) {
    if (handle(client, "client").session.is_in_rule()) {
        throw Failure(AMBIT_BAD_STATE, "a movement rule may not make this call");
    }
    return client->session;
}

template <class AnySession>
auto& welcomed(AnySession& session) {
    // Observers' ids start at 1.
    if (session.client() == nullptr || session.client()->info().observer == 0) {
        throw Failure(AMBIT_BAD_STATE, "the server has not welcomed the client yet");
    }
    return *session.client();
}

/// For a call that the movement rule may make too.
const Session& welcomed_session(const ambit_client* client) {
    welcomed(handle(client, "client").session);
    return client->session;
}

const ServerInfo& info_of(const ambit_client* client) {
    return welcomed_session(client).client()->info();
}

const Kind& kind_at(const ambit_client* client, std::uint32_t kind) {
    const std::vector<Kind>& kinds = info_of(client).kinds;
    return found(kind < kinds.size() ? &kinds[kind] : nullptr, "kind", kind);
}

const Replica& replica_of(const ambit_client* client, ambit_id entity) {
    const Client* const inner = session_of(client).client();
    return found(inner != nullptr ? inner->find(entity) : nullptr, "entity", entity);
}

Blob given_input(const void* input, std::size_t size) {
    const std::optional<Blob> blob = Blob::copy_of(given_bytes(input, size, "input"));
    if (!blob) {
        refuse_argument("input", "is over 64 bytes");
    }
    return *blob;
}

}  // namespace

ambit_status ambit_default_client_def(ambit_client_def* def, size_t size) {
    return fill_def(__func__, client_defaults, def, size);
}

ambit_status ambit_client_create(const ambit_client_def* def, ambit_client** out) {
    return create(__func__, out, [&] { return new ambit_client(read_def(def, client_defaults)); });
}

void ambit_client_destroy(ambit_client* client) {
    destroy(__func__, client, [&] { session_of(client).check_not_updating(); });
}

ambit_status ambit_client_disconnect(ambit_client* client) {
    return guarded(__func__, [&] { session_of(client).disconnect(); });
}

ambit_status ambit_client_set_input(ambit_client* client, const void* input, size_t size) {
    return guarded(__func__, [&] { session_of(client).set_input(given_input(input, size)); });
}

ambit_status ambit_client_update(ambit_client* client, double wait_s, const ambit_event** events,
                                 size_t* count) {
    return guarded(__func__, [&] {
        given(events, "events") = nullptr;
        given(count, "count") = 0;
        if (!(wait_s >= 0)) {
            refuse_argument("wait_s", "must be 0 or more");
        }
        const std::span<const ambit_event> news = session_of(client).update(wait_s);
        *events = news.data();
        *count = news.size();
    });
}

ambit_status ambit_client_draw(ambit_client* client, const ambit_drawn** drawn, size_t* count) {
    return guarded(__func__, [&] {
        given(drawn, "drawn") = nullptr;
        given(count, "count") = 0;
        const std::span<const ambit_drawn> all = session_of(client).draw();
        *drawn = all.data();
        *count = all.size();
    });
}

ambit_status ambit_client_get_state(const ambit_client* client, ambit_client_state* out,
                                    size_t size) {
    return guarded(__func__,
                   [&] { write_sized(handle(client, "client").session.state(), out, size); });
}

ambit_status ambit_client_send(ambit_client* client, uint32_t type, const void* data, size_t size) {
    return guarded(__func__, [&] {
        Client* const inner = session_of(client).client();
        const std::string_view bytes = given_bytes(data, size, "data");
        if (size > protocol::max_event_bytes) {
            refuse_argument("data", "is over 64 KiB");
        }
        if (inner == nullptr || !inner->send(type, bytes)) {
            throw Failure(AMBIT_BAD_STATE,
                          "the client is not in play, or too many messages are waiting");
        }
    });
}

ambit_status ambit_client_request(ambit_client* client, uint32_t type, const void* data,
                                  size_t size, double timeout_s, uint64_t* request) {
    return guarded(__func__, [&] {
        uint64_t& number = given(request, "request");
        number = session_of(client).request(type, given_bytes(data, size, "data"), timeout_s);
    });
}

ambit_status ambit_message_type(const char* full_name, uint32_t* out) {
    return guarded(__func__,
                   [&] { given(out, "out") = message_type(given_text(full_name, "full_name")); });
}

ambit_status ambit_client_entities(const ambit_client* client, ambit_id* out, size_t capacity,
                                   size_t* count) {
    return guarded(__func__, [&] {
        Results results(out, capacity, count);
        if (const Client* const inner = session_of(client).client()) {
            results.take(inner->entities(), &Replica::id);
            std::sort(out, out + *count);
        }
    });
}

ambit_status ambit_client_kind_of(const ambit_client* client, ambit_id entity, uint32_t* kind) {
    return guarded(__func__,
                   [&] { given(kind, "kind") = replica_of(client, entity).kind_index(); });
}

ambit_status ambit_client_value(const ambit_client* client, ambit_id entity, const char* property,
                                ambit_value* out) {
    return guarded(__func__, [&] {
        given(out, "out") =
            c_value(replica_of(client, entity).get(given_text(property, "property")));
    });
}

ambit_status ambit_client_entries(const ambit_client* client, ambit_id entity,
                                  const char* collection, ambit_entry* out, size_t capacity,
                                  size_t* count) {
    return guarded(__func__, [&] {
        Results results(out, capacity, count);
        results.take(replica_of(client, entity).entries(given_text(collection, "collection")),
                     [](const Entries::value_type& entry) {
                         return ambit_entry{c_key(entry.first), c_value(entry.second)};
                     });
    });
}

ambit_status ambit_client_get_server(const ambit_client* client, ambit_server_info* out,
                                     size_t size) {
    return guarded(__func__, [&] {
        const ServerInfo& info = info_of(client);
        write_sized(
            {info.client_id, info.observer, info.tick_rate, info.snapshot_rate, to_c(info.radii),
             static_cast<uint32_t>(info.kinds.size()), info.has_height, info.line_of_sight},
            out, size);
    });
}

ambit_status ambit_client_get_kind(const ambit_client* client, uint32_t kind, ambit_kind_info* out,
                                   size_t size) {
    return guarded(__func__, [&] {
        const Kind& its = kind_at(client, kind);
        write_sized({its.name.c_str(), static_cast<uint32_t>(its.properties.size()), its.height,
                     its.eye_height, its.solid_radius, its.flight.has_value(), its.tumbles},
                    out, size);
    });
}

ambit_status ambit_client_get_property(const ambit_client* client, uint32_t kind, uint32_t property,
                                       ambit_property_info* out, size_t size) {
    return guarded(__func__, [&] {
        const std::vector<Property>& all = kind_at(client, kind).properties;
        const Property& its =
            found(property < all.size() ? &all[property] : nullptr, "property", property);
        write_sized(
            {its.name.c_str(), static_cast<ambit_property_type>(its.type), its.max_entries > 0},
            out, size);
    });
}

ambit_status ambit_client_constant(const ambit_client* client, const char* name, double* out) {
    return guarded(__func__, [&] {
        const Constants& constants = info_of(client).constants;
        const auto constant = constants.find(given_text(name, "name"));
        if (constant == constants.end()) {
            throw Failure(AMBIT_UNKNOWN_ID, "the server has no constant " + text::cited(name));
        }
        given(out, "out") = constant->second;
    });
}

ambit_status ambit_client_walls(const ambit_client* client, const ambit_walls** out) {
    return guarded(__func__, [&] { given(out, "out") = welcomed_session(client).walls(); });
}

ambit_status ambit_client_slide(const ambit_client* client, const ambit_circle* body,
                                ambit_vec2 step, ambit_vec2* out) {
    return guarded(__func__, [&] {
        const Surroundings around = welcomed_session(client).surroundings();
        check_slide(from_c(given(body, "body")), from_c(step));
        given(out, "out") = to_c(around.slide(from_c(*body), from_c(step)));
    });
}

ambit_status ambit_client_walk(const ambit_client* client, const ambit_cylinder* body,
                               ambit_vec3 step, ambit_gait gait, ambit_stride* out) {
    return guarded(__func__, [&] {
        const Surroundings around = welcomed_session(client).surroundings();
        check_walk(from_c(given(body, "body")), from_c(step), from_c(gait));
        given(out, "out") = to_c(around.walk(from_c(*body), from_c(step), from_c(gait)));
    });
}

ambit_status ambit_client_predict(const ambit_client* client, const void* input, size_t size,
                                  ambit_motion* out) {
    return guarded(__func__, [&] {
        given(out, "out") =
            c_motion(welcomed(session_of(client)).predict(given_input(input, size)));
    });
}

ambit_status ambit_client_aim_at(const ambit_client* client, ambit_vec3 target, const void* input,
                                 size_t size, ambit_aim* out) {
    return guarded(__func__, [&] {
        const Client& inner = welcomed(session_of(client));
        succeed(is_valid(from_c(target)) ? Status::ok : Status::bad_coordinate);
        const Blob next = given_input(input, size);
        const Angles aim = inner.aim_at3(from_c(target), next);
        given(out, "out") = {to_c(inner.predict_eye(next)), aim.heading, aim.pitch};
    });
}

ambit_status ambit_client_launch(ambit_client* client, const char* kind, float heading, float pitch,
                                 ambit_id* sprite) {
    return guarded(__func__, [&] {
        ambit_id& id = given(sprite, "sprite");
        Session& session = session_of(client);
        if (!session.is_making_input()) {
            throw Failure(AMBIT_BAD_STATE, "a projectile can be launched only in on_input");
        }
        succeed(std::isfinite(heading + pitch) ? Status::ok : Status::bad_direction);
        id = welcomed(session).launch(given_text(kind, "kind"), heading, pitch);
    });
}
