#pragma once

#include <ambit/client/replica.hpp>

#include <array>
#include <memory>
#include <string>

namespace ambit {

class Client;

namespace client {
struct State;
}

struct Event {
    std::uint32_t type = 0;
    /// Valid only until `Player::on_event` returns.
    std::string_view data;
    std::optional<EntityId> entity;

    /// Empty unless the event is a valid `Message`.
    template <ProtobufMessage Message>
    [[nodiscard]] std::optional<Message> as() const {
        return parse_message<Message>(type, data);
    }
};

/// How a request ended. Its views are valid only until the callback returns.
struct Reply {
    enum class Outcome : std::uint8_t {
        answered,
        /// By the game, with `World::reject`.
        rejected,
        /// After these two, the server may or may not have acted on the request.
        timed_out,
        link_lost,
        /// The server never had it.
        not_sent,
    };

    Outcome outcome = Outcome::answered;
    /// Why it was not answered, for the player.
    std::string_view error;
    std::uint32_t type = 0;
    std::string_view data;

    [[nodiscard]] bool ok() const { return outcome == Outcome::answered; }
    /// Empty unless the answer is a valid `Message`.
    template <ProtobufMessage Message>
    [[nodiscard]] std::optional<Message> as() const {
        return parse_message<Message>(type, data);
    }
};

/// What has happened to the link to the server.
enum class LinkChange : std::uint8_t {
    /// Nothing has been heard for a second.
    down,
    /// The same connection is heard again, and nothing was lost.
    up,
    /// The client is in play on a new connection. Its entities have left and are entering again,
    /// and messages that were under way in either direction may be lost.
    resumed,
};

/// The callbacks that a game implements on a client, for a person or a bot. They run inside
/// `Client::receive` and `Client::update`, and may call any `Client` method but those two.
class Player {
public:
    virtual ~Player() = default;

    /// Returns the next input. Called once for each tick while the client is in play.
    virtual Blob input(Client& client) = 0;

    virtual void on_enter(Client& /*client*/, const Replica& /*entity*/) {}
    virtual void on_leave(Client& /*client*/, const Replica& /*entity*/, bool /*destroyed*/) {}
    /// Called when some of the entity's properties have changed.
    virtual void on_change(Client& /*client*/, const Replica& /*entity*/) {}
    /// Called before `on_change`, for each property or entry that changed. An entity enters with
    /// its properties; its entries follow as changes.
    virtual void on_property(Client& /*client*/, const Replica& /*entity*/,
                             const PropertyChange& /*change*/) {}
    virtual void on_event(Client& /*client*/, const Event& /*event*/) {}
    virtual void on_link(Client& /*client*/, LinkChange /*change*/) {}
};

/// The contents of the server's `Welcome` message.
struct ServerInfo {
    ClientId client_id = 0;
    /// This client's observer id, which identifies it in the interest log.
    ObserverId observer = 0;
    std::uint32_t tick_rate = 30;
    Radii radii;
    std::uint32_t max_visible = 0;
    bool line_of_sight = false;
    bool team_vision = false;
    Box bounds;
    std::uint32_t bytes_per_second = 0;
    float timeout_s = 0;
    float grace_s = 0;
    std::vector<Kind> kinds;
    Constants constants;
    /// Snapshots a second: `tick_rate` or fewer.
    std::uint32_t snapshot_rate = 30;
    /// With line of sight, how long an entity stays in view once walls hide it.
    float linger_s = 0;
    /// The name of space 0's map.
    std::string map;
    /// As in `GameRules`.
    bool has_height = false;

    /// The most ticks from one snapshot to the next.
    [[nodiscard]] std::uint32_t snapshot_ticks() const {
        return (tick_rate + snapshot_rate - 1) / snapshot_rate;
    }
};

/// The client's own entity, exactly as the server had it at the end of a tick.
struct OwnState {
    Tick tick = 0;
    EntityId entity = 0;
    Motion motion;
    SpaceId space = 0;
    /// How many times the entity has been teleported.
    std::uint32_t jumps = 0;
    /// What it rides on, and its pose there. `motion` is in the world's coordinates all the same.
    std::optional<EntityId> carrier;
    Pose local;
    /// What the client's inputs move in its place.
    std::optional<EntityId> vehicle;
    /// Its height above its carrier.
    float local_z = 0;
};

struct SpaceInfo {
    SpaceId id = 0;
    /// The name of its map, for choosing what to draw.
    std::string map;
    Box bounds;
};

struct Drawn {
    const Replica* entity = nullptr;
    Pose pose;
};

struct Drawn3 {
    const Replica* entity = nullptr;
    Figure figure;
};

struct Endpoint {
    bool is_ipv6 = false;
    /// In network byte order; IPv4 uses the first four bytes.
    std::array<std::uint8_t, 16> address{};
    std::uint16_t port = 0;

    friend bool operator==(const Endpoint&, const Endpoint&) = default;
};

/// One node of a cluster, as either transport reaches it.
struct Destination : Endpoint {
    /// For a WebSocket, such as "https://b.example.com". Empty for the server that the client first
    /// joined.
    std::string url{};
};

/// One connection to a server, with no socket, clock or thread of its own: the caller passes in
/// datagrams and the time, and sends the datagrams that come out. Times are seconds from any
/// origin, and must never decrease.
///
/// Each frame: `receive` what has arrived, `update`, send every `next_datagram`, and `draw`.
class Client {
public:
    enum class Phase : std::uint8_t { connecting, loading, playing, ended };

    /// `token` is in base64. The player must outlive the client. Throws std::invalid_argument for a
    /// malformed token, or a name over 64 bytes.
    Client(const GameRules& rules, Player& player, std::string_view token, double now,
           std::string_view name = {});
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    /// Handles a received datagram. Any bytes are safe: those that do not authenticate as the
    /// server's are ignored.
    void receive(std::span<const std::uint8_t> datagram, double now);
    /// Advances the client's clocks, and asks the player for the inputs that are due.
    void update(double now);
    /// The next datagram to send to `server()`, or empty if none. Valid until the next call.
    std::span<const std::uint8_t> next_datagram(double now);
    /// The time at which to call `update` and `next_datagram` again, if nothing arrives sooner.
    [[nodiscard]] double next_deadline() const;
    /// Where the datagram last returned by `next_datagram` is to go, or the first will. In a
    /// cluster it may differ from one datagram to the next, so ask after each.
    [[nodiscard]] Endpoint server() const;
    /// The same for `Channel::send_to`, which a WebSocket needs in order to follow a handoff.
    [[nodiscard]] Destination destination() const;
    /// The number of the cluster's node that the client is on; 0 on a lone server.
    [[nodiscard]] std::uint32_t node() const;
    /// How often a node has handed the client to another. The player is told nothing of that.
    [[nodiscard]] std::uint64_t handoffs() const;

    /// Queues a reliable message for the server's `Game::on_message`. False if the client is not in
    /// play, the data is over 64 KiB, or half a megabyte is already queued.
    [[nodiscard]] bool send(std::uint32_t type, std::string_view data);
    template <ProtobufMessage Message>
    [[nodiscard]] bool send(const Message& message) {
        return send(message_type<Message>(), message.SerializeAsString());
    }
    /// Sends a request to the server's `Game::on_request`, in order with the messages. `on_reply`
    /// is called exactly once, unless the client is destroyed first, and never from this call. A
    /// request is `not_sent` where `send` would fail, and while 1,024 others are waiting.
    void request(std::uint32_t type, std::string_view data,
                 std::function<void(const Reply&)> on_reply, double timeout_s = 10);
    template <ProtobufMessage Message>
    void request(const Message& message, std::function<void(const Reply&)> on_reply,
                 double timeout_s = 10) {
        request(message_type<Message>(), message.SerializeAsString(), std::move(on_reply),
                timeout_s);
    }
    /// Ends the connection. Keep calling `next_datagram` to send the disconnect packets. If
    /// messages are still under way, the phase is `ended` only once they are delivered or a second
    /// has passed; the player is called no more meanwhile.
    void disconnect();

    /// Has the client reconnect by itself when its link fails or its address changes, for as long
    /// as the server keeps its entity. Otherwise it ends as "timed_out". While the link is down,
    /// `send` may return false, and the phase may go back to `loading`. If this is never called,
    /// the client resumes only in a cluster of two or more nodes.
    void resume_automatically(bool on = true);
    /// From `LinkChange::down` until `up` or `resumed`.
    [[nodiscard]] bool is_link_down() const;
    /// A token with which a new `Client` takes over this one's entity, as after a restart. Keep it
    /// as secret as any token. Empty until the client is in play.
    [[nodiscard]] std::string_view ticket() const;

    [[nodiscard]] Phase phase() const;
    /// Why the connection ended, as a code such as "kicked" or "timed_out". Empty until it has.
    [[nodiscard]] std::string_view end_reason() const;
    /// Why the connection ended, as a message for the player.
    [[nodiscard]] std::string_view end_text() const;

    [[nodiscard]] const ServerInfo& info() const;
    /// Those of the client's space, and those of its last few spaces as they were when it left.
    [[nodiscard]] const Walls& walls() const;
    [[nodiscard]] Surroundings surroundings() const;
    /// The space that the client is in, with or without an entity.
    [[nodiscard]] const SpaceInfo& space() const;
    [[nodiscard]] double round_trip_s() const;
    /// Whether the server has lately delayed updates for want of bandwidth.
    [[nodiscard]] bool is_short_of_budget() const;
    /// Whether the game has replaced this client's circular view, so that `info().radii` do not
    /// apply. Both of these may be a second out of date.
    [[nodiscard]] bool has_custom_views() const;

    /// The entities in the interest set and the client's own entity, as last received.
    [[nodiscard]] std::span<const Replica* const> entities() const;
    [[nodiscard]] const Replica* find(EntityId entity) const;

    /// The newest tick received from the server.
    [[nodiscard]] Tick newest_tick() const;
    /// The moment at which other entities are drawn.
    [[nodiscard]] Moment moment() const;
    /// How far `moment()` runs behind the ticks as they arrive.
    [[nodiscard]] double view_delay_s() const;
    /// Replaces the contents of `out` with the entities to draw: the client's own, its vehicle and
    /// its projectiles as predicted, the others at `moment()`, and riders on their carriers.
    void draw(std::vector<Drawn>& out) const;
    /// Where `draw` puts one entity, if it does.
    [[nodiscard]] std::optional<Pose> drawn_pose(EntityId entity) const;
    /// The same two with height, pitch, roll and posture.
    void draw3(std::vector<Drawn3>& out) const;
    [[nodiscard]] std::optional<Figure> drawn_figure(EntityId entity) const;

    /// Null while the client controls nothing.
    [[nodiscard]] const OwnState* own() const;
    /// The predicted motion of the client's own entity after all its inputs so far.
    [[nodiscard]] const Motion& predicted() const;
    /// What `predicted()` would be after one more input. Changes nothing.
    [[nodiscard]] Motion predict(const Blob& input) const;
    /// The heading at which a shot made with `input` passes through `target`. A shot starts where
    /// the input's move ends, which is ahead of where the body is drawn. A target on the deck that
    /// the player steers is taken to move on with it.
    [[nodiscard]] float aim_at(Vec2 target, const Blob& input) const;
    /// Where that shot starts in a game with height, and the heading and pitch that take it through
    /// `target`.
    [[nodiscard]] Vec3 predict_eye(const Blob& input) const;
    [[nodiscard]] Angles aim_at3(Vec3 target, const Blob& input) const;
    /// Shows a projectile at once, where the server's `World::launch` will start it. Call it in the
    /// `Player::input` whose input fires. It is drawn under the id that this returns, until the
    /// server's takes its place; see `Replica::launched_as`. If none comes, it vanishes. Throws
    /// std::invalid_argument at any other time, or for a kind with no `flight`.
    EntityId launch(std::string_view kind, float heading, float pitch = 0);
    /// The number of the input that `Player::input` is being asked for, or else of the last input.
    [[nodiscard]] Tick input_number() const;
    /// How many of the inputs made since the last welcome the movement rule has refused.
    [[nodiscard]] std::uint64_t refused_inputs() const;

private:
    std::unique_ptr<client::State> state_;
};

}  // namespace ambit
