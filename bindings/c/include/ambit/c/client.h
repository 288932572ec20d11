/// The client: one connection to an Ambit server, with its socket and its clock.
#ifndef AMBIT_C_CLIENT_H
#define AMBIT_C_CLIENT_H

#include <ambit/c/interest.h>

/// Each frame: set the input, update, read the events, and draw. Use it from one thread at a time.
/// Callbacks run only within your calls. Whatever a client's calls point to is valid until its next
/// update. A server's entity ids start at 1, so here 0 means none.
typedef struct ambit_client ambit_client;

enum { AMBIT_MAX_INPUT_BYTES = 64, AMBIT_MAX_STATE_BYTES = 64 };

/// All the state that a movement rule updates. z, `rise`, `pitch` and `roll` need a game with
/// height.
typedef struct ambit_motion {
    ambit_vec3 position;
    float heading, pitch, roll;
    /// The upward speed, for the rule to keep.
    float rise;
    uint32_t posture;
    /// The game's own bytes, such as a dash timer. There are none at first.
    uint32_t state_size;
    uint8_t state[AMBIT_MAX_STATE_BYTES];
} ambit_motion;

/// What a movement rule is given. Later releases may add members at its end.
typedef struct ambit_move {
    /// Of this struct, in the library that is loaded.
    uint32_t size;
    float tick_seconds;
    const void* input;
    size_t input_size;
    /// The kind that the input moves: the player's body, or a vehicle that they steer.
    uint32_t kind;
} ambit_move;

/// Applies one tick of input to `motion`, exactly as the server's rule does, or returns false to
/// refuse it. It runs again for each correction, so it must depend on its arguments alone. It may
/// use the client's `_slide`, `_walk`, `_walls`, `_constant`, `_get_server` and `_get_kind`.
typedef bool ambit_move_fn(void* context, const ambit_client* client, const ambit_move* move,
                           ambit_motion* motion);

/// Called once for each tick, just before the input is taken: the place to aim, to fire once and
/// to launch. It may use any call on the client but `_update` and `_destroy`.
typedef void ambit_input_fn(void* context, ambit_client* client);

typedef struct ambit_client_def {
    uint32_t size;
    /// Must equal the server's (1).
    uint32_t game_version;
    /// Must equal the server's. The default is "arena", the stock game.
    const char* game;
    /// From your backend, or a ticket. If it is null, the client asks `server` to join as a guest.
    const char* token;
    /// The URL of the players' HTTP port, such as "http://127.0.0.1:7780".
    const char* server;
    /// The player's, of up to 64 bytes; may be null.
    const char* name;
    /// A PEM file of certificates to trust besides the system's; may be null.
    const char* trusted_certificates;
    /// Passed to the two callbacks.
    void* context;
    /// If null, the stock game's rule is used for "arena", and nothing is predicted for another.
    ambit_move_fn* move;
    /// May be null.
    ambit_input_fn* on_input;
    /// Plays over a WebSocket to `server`, in place of UDP.
    bool use_websocket;
    /// Reconnects by itself when the link fails, for as long as the server keeps its entity (true).
    bool resume;
} ambit_client_def;

typedef uint32_t ambit_phase;
enum { AMBIT_CONNECTING = 0, AMBIT_LOADING = 1, AMBIT_PLAYING = 2, AMBIT_ENDED = 3 };

typedef struct ambit_client_state {
    ambit_phase phase;
    /// The space that it is in, with the name of its map and its bounds.
    uint32_t space;
    const char* map;
    ambit_box bounds;
    /// The entity that it controls, what that rides on, and what its inputs move in its place.
    ambit_id entity, carrier, vehicle;
    /// The newest tick from the server, and the moment at which other entities are drawn.
    uint64_t newest_tick;
    ambit_moment moment;
    /// The number of the input being made, or else of the last one.
    uint64_t input_number;
    /// How many inputs the movement rule has refused on this connection, as it does one of the
    /// wrong size. A result that is not a place, or has too much state, counts too. They move
    /// nothing.
    uint64_t refused_inputs;
    double round_trip_s, view_delay_s;
    /// Why it ended, as a code such as "kicked" or "no_token", and as a message for the player.
    const char *end_reason, *end_text;
    /// A token with which a new client takes over this one's entity. Keep it secret.
    const char* ticket;
    /// Its own entity after all its inputs so far.
    ambit_motion predicted;
    bool is_link_down;
    bool is_short_of_budget;
    /// The game has replaced its circular view, so that the server's `radii` do not apply.
    bool has_custom_views;
    /// How often a cluster has handed it from one node to another, which raises no event.
    uint64_t handoffs;
    /// The number of the node that it is on; 0 on a lone server.
    uint32_t node;
} ambit_client_state;

typedef struct ambit_server_info {
    uint64_t client_id;
    /// This client's id in the server's interest log.
    ambit_id observer;
    uint32_t tick_rate, snapshot_rate;
    ambit_radii radii;
    /// Kinds are numbered from 0.
    uint32_t kind_count;
    bool has_height;
    bool line_of_sight;
} ambit_server_info;

typedef struct ambit_kind_info {
    const char* name;
    /// Its properties are numbered from 0.
    uint32_t property_count;
    float height, eye_height, solid_radius;
    bool is_projectile;
    /// Its pitch and roll turn its whole body. Otherwise its pitch only says where it looks.
    bool tumbles;
} ambit_kind_info;

typedef uint8_t ambit_property_type;
enum {
    AMBIT_PROPERTY_NUMBER = 0,
    AMBIT_PROPERTY_FLAG = 1,
    AMBIT_PROPERTY_TEXT = 2,
    AMBIT_PROPERTY_BYTES = 3,
    AMBIT_PROPERTY_ENTITY = 4
};

typedef struct ambit_property_info {
    const char* name;
    ambit_property_type type;
    bool is_collection;
} ambit_property_info;

/// Numbers, flags and entities use `number`, and text and bytes use `bytes`.
typedef struct ambit_value {
    double number;
    ambit_bytes bytes;
} ambit_value;

/// Names an entry of a collection.
typedef struct ambit_key {
    uint64_t number;
    ambit_bytes text;
    bool is_text;
} ambit_key;

typedef struct ambit_entry {
    ambit_key key;
    ambit_value value;
} ambit_entry;

/// Skip a type that you do not know: later releases may add more.
typedef uint32_t ambit_event_type;
enum {
    /// `entity`, of `kind`, came into view with its properties. Its entries follow as events.
    AMBIT_EVENT_ENTER = 0,
    AMBIT_EVENT_LEAVE = 1,
    /// A leave because the entity is gone from the world.
    AMBIT_EVENT_DESTROY = 2,
    /// Property number `code` of `entity` went from `old_value` to `value`.
    AMBIT_EVENT_PROPERTY = 3,
    /// The same for the entry `key` of a collection.
    AMBIT_EVENT_ENTRY_ADDED = 4,
    AMBIT_EVENT_ENTRY_CHANGED = 5,
    AMBIT_EVENT_ENTRY_ERASED = 6,
    /// The game sent `value.bytes`, of the type `code`, perhaps about `entity`.
    AMBIT_EVENT_MESSAGE = 7,
    /// The game answered `request` with `value.bytes`, of the type `code`.
    AMBIT_EVENT_REPLY = 8,
    /// `request` got no answer. `code` is why, and `value.bytes` says so for the player.
    AMBIT_EVENT_NO_REPLY = 9,
    /// Nothing has been heard for a second.
    AMBIT_EVENT_LINK_DOWN = 10,
    /// The same connection is heard again, and nothing was lost.
    AMBIT_EVENT_LINK_UP = 11,
    /// It is in play on a new connection. Its entities have left and are entering again, and
    /// messages that were under way may be lost.
    AMBIT_EVENT_RESUMED = 12,
    /// Its phase is now `code`.
    AMBIT_EVENT_PHASE = 13
};

/// After `TIMED_OUT` and `LINK_LOST`, the server may or may not have acted on the request.
enum {
    AMBIT_REQUEST_REJECTED = 1,
    AMBIT_REQUEST_TIMED_OUT = 2,
    AMBIT_REQUEST_LINK_LOST = 3,
    AMBIT_REQUEST_NOT_SENT = 4
};

/// What its type does not use is zero or empty.
typedef struct ambit_event {
    ambit_event_type type;
    uint32_t code;
    ambit_id entity;
    uint64_t request;
    ambit_value value, old_value;
    ambit_key key;
    uint32_t kind;
} ambit_event;

/// An entity, where it is to be drawn now.
typedef struct ambit_drawn {
    ambit_id entity;
    /// Key your sprite on this. It equals `entity`, except for a projectile that this client
    /// launched, which keeps the id that `ambit_client_launch` gave.
    ambit_id sprite;
    /// What it rides on. Its position is in the world's coordinates all the same.
    ambit_id carrier;
    uint32_t kind;
    uint32_t posture;
    ambit_vec3 position;
    /// A body that faces +x is rolled about that axis, then its nose is raised, then it is turned.
    float heading, pitch, roll;
} ambit_drawn;

typedef struct ambit_aim {
    /// Where the shot starts.
    ambit_vec3 eye;
    float heading, pitch;
} ambit_aim;

AMBIT_API ambit_status ambit_default_client_def(ambit_client_def* def, size_t size);

/// Does not wait for the network. If the server cannot be reached, the client later ends.
AMBIT_API ambit_status ambit_client_create(const ambit_client_def* def, ambit_client** out);
/// Tells the server at once. To have your last messages delivered, disconnect first.
AMBIT_API void ambit_client_destroy(ambit_client* client);
/// Ends the connection. Keep updating until the phase is `AMBIT_ENDED`: a second at most.
AMBIT_API ambit_status ambit_client_disconnect(ambit_client* client);

/// Sets what is sent in each tick from now on. Until then, the stock game's player stands still,
/// and another game's input is empty.
AMBIT_API ambit_status ambit_client_set_input(ambit_client* client, const void* input, size_t size);
/// Receives, makes the inputs that are due, and sends. It first sleeps until there is work to do,
/// for at most `wait_s`: pass 0 from an engine's frame. It gives all that has happened since the
/// last update, in order. The client's other calls show how things stand after all of it.
AMBIT_API ambit_status ambit_client_update(ambit_client* client, double wait_s,
                                           const ambit_event** events, size_t* count);
/// The client's own entity, vehicle and projectiles are where it predicts them, and the rest are at
/// its `moment`. That is in the past, so an entity starts to be drawn a little after its enter, and
/// goes on a little after its leave. The array is also replaced by the next call of this.
AMBIT_API ambit_status ambit_client_draw(ambit_client* client, const ambit_drawn** drawn,
                                         size_t* count);
AMBIT_API ambit_status ambit_client_get_state(const ambit_client* client, ambit_client_state* out,
                                              size_t size);

/// Queues a reliable message of up to 64 KiB for the game. Fails with `AMBIT_BAD_STATE` if the
/// client is not in play, or half a megabyte is already queued.
AMBIT_API ambit_status ambit_client_send(ambit_client* client, uint32_t type, const void* data,
                                         size_t size);
/// Sends a request, in order with the messages, and numbers it. One reply or no-reply event with
/// that number follows.
AMBIT_API ambit_status ambit_client_request(ambit_client* client, uint32_t type, const void* data,
                                            size_t size, double timeout_s, uint64_t* request);
/// The type under which a C++ game sends the Protobuf message of this name, such as "island.Chat".
AMBIT_API ambit_status ambit_message_type(const char* full_name, uint32_t* out);

/// Its interest set and its own entity, as last received, sorted.
AMBIT_API ambit_status ambit_client_entities(const ambit_client* client, ambit_id* out,
                                             size_t capacity, size_t* count);
/// These fail with `AMBIT_UNKNOWN_ID` for an entity that the client does not have. A value is zero
/// or empty if the client is not in the property's audience.
AMBIT_API ambit_status ambit_client_kind_of(const ambit_client* client, ambit_id entity,
                                            uint32_t* kind);
AMBIT_API ambit_status ambit_client_value(const ambit_client* client, ambit_id entity,
                                          const char* property, ambit_value* out);
AMBIT_API ambit_status ambit_client_entries(const ambit_client* client, ambit_id entity,
                                            const char* collection, ambit_entry* out,
                                            size_t capacity, size_t* count);

// The rest fail with `AMBIT_BAD_STATE` until the server has welcomed the client. It has done so by
// the time of the first enter, and of `AMBIT_PLAYING`.

AMBIT_API ambit_status ambit_client_get_server(const ambit_client* client, ambit_server_info* out,
                                               size_t size);
AMBIT_API ambit_status ambit_client_get_kind(const ambit_client* client, uint32_t kind,
                                             ambit_kind_info* out, size_t size);
AMBIT_API ambit_status ambit_client_get_property(const ambit_client* client, uint32_t kind,
                                                 uint32_t property, ambit_property_info* out,
                                                 size_t size);
/// A number that the server shares, such as "rifle.range". `AMBIT_UNKNOWN_ID` if there is none.
AMBIT_API ambit_status ambit_client_constant(const ambit_client* client, const char* name,
                                             double* out);

/// Its walls, for queries in its space. The handle belongs to the client, and lasts as long.
AMBIT_API ambit_status ambit_client_walls(const ambit_client* client, const ambit_walls** out);
/// As `ambit_walls_slide` and `ambit_walls_walk`, in the client's space and within its bounds.
AMBIT_API ambit_status ambit_client_slide(const ambit_client* client, const ambit_circle* body,
                                          ambit_vec2 step, ambit_vec2* out);
AMBIT_API ambit_status ambit_client_walk(const ambit_client* client, const ambit_cylinder* body,
                                         ambit_vec3 step, ambit_gait gait, ambit_stride* out);

/// What its predicted motion would be after one more input. Changes nothing.
AMBIT_API ambit_status ambit_client_predict(const ambit_client* client, const void* input,
                                            size_t size, ambit_motion* out);
/// How to aim a shot made with `input` so that it passes through `target`. A shot starts where the
/// input's move ends, which is ahead of where the body is drawn.
AMBIT_API ambit_status ambit_client_aim_at(const ambit_client* client, ambit_vec3 target,
                                           const void* input, size_t size, ambit_aim* out);
/// Shows a projectile at once, where the server will start it. Call it in the `on_input` whose
/// input fires. If the server launches none, it vanishes.
AMBIT_API ambit_status ambit_client_launch(ambit_client* client, const char* kind, float heading,
                                           float pitch, ambit_id* sprite);

#endif
