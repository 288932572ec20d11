#pragma once

#include <ambit/client/replica.hpp>

#include <array>
#include <memory>

namespace ambit {

class Client;

namespace client {
struct State;
}

struct Event {
    std::uint32_t type = 0;
    /// Valid during the call.
    std::string_view data;
    std::optional<EntityId> entity;
};

/// The game's side of a client: a person at a screen, or a bot. It is called from within
/// `Client::receive` and `Client::update`, and may call anything on the client but those two.
class Player {
public:
    virtual ~Player() = default;

    /// Asked once for each tick, while in play.
    virtual Blob input(Client& client) = 0;

    virtual void on_enter(Client& /*client*/, const Replica& /*entity*/) {}
    virtual void on_leave(Client& /*client*/, const Replica& /*entity*/, bool /*destroyed*/) {}
    /// Some of its properties have changed.
    virtual void on_change(Client& /*client*/, const Replica& /*entity*/) {}
    virtual void on_event(Client& /*client*/, const Event& /*event*/) {}
};

/// What the server said in its welcome.
struct ServerInfo {
    ClientId client_id = 0;
    /// This client's name in the interest log.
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
};

/// The client's own entity, exactly as the server had it at the end of a tick.
struct OwnState {
    Tick tick = 0;
    EntityId entity = 0;
    Motion motion;
    SpaceId space = 0;
    /// Counts teleports.
    std::uint32_t jumps = 0;
};

struct Drawn {
    const Replica* entity = nullptr;
    Pose pose;
};

struct Endpoint {
    bool is_ipv6 = false;
    /// In network order; IPv4 uses the first four.
    std::array<std::uint8_t, 16> address{};
    std::uint16_t port = 0;

    friend bool operator==(const Endpoint&, const Endpoint&) = default;
};

/// One connection to a server, with no socket, clock or thread of its own: datagrams and a time go
/// in, and datagrams come out. Times are seconds from any origin, and never fall.
///
/// Each frame: `receive` what has arrived, `update`, send every `next_datagram`, and `draw`.
class Client {
public:
    enum class Phase : std::uint8_t { connecting, loading, playing, ended };

    /// `token` is in base64. The player must outlive the client. Throws std::invalid_argument for a
    /// token that is not one, or a name over 64 bytes.
    Client(const GameRules& rules, Player& player, std::string_view token, double now,
           std::string_view name = {});
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    /// Takes any bytes from anywhere; only what the server sealed has any effect.
    void receive(std::span<const std::uint8_t> datagram, double now);
    /// Moves the clocks on, and asks the player for the inputs that are due.
    void update(double now);
    /// Empty when there is no more to send; valid until the next call. Send each to `server()`.
    std::span<const std::uint8_t> next_datagram(double now);
    /// When `update` and `next_datagram` are next needed, if nothing arrives.
    [[nodiscard]] double next_deadline() const;
    [[nodiscard]] Endpoint server() const;

    /// Queues a reliable message for the game. False if the client is not in play, the data is over
    /// 64 KiB, or half a megabyte is already waiting.
    [[nodiscard]] bool send(std::uint32_t type, std::string_view data);
    /// Says goodbye, through `next_datagram`.
    void disconnect();

    [[nodiscard]] Phase phase() const;
    /// Once ended: a word for programs, such as "kicked" or "timed_out", and a line for people.
    [[nodiscard]] std::string_view end_reason() const;
    [[nodiscard]] std::string_view end_text() const;

    [[nodiscard]] const ServerInfo& info() const;
    [[nodiscard]] const Walls& walls() const;
    [[nodiscard]] Surroundings surroundings() const;
    [[nodiscard]] double round_trip_s() const;

    /// The interest set and the client's own entity, as of the latest news.
    [[nodiscard]] std::span<const Replica* const> entities() const;
    [[nodiscard]] const Replica* find(EntityId entity) const;

    /// The newest tick received; the moment being drawn; and how far that runs behind arrivals.
    [[nodiscard]] Tick newest_tick() const;
    [[nodiscard]] Moment moment() const;
    [[nodiscard]] double view_delay_s() const;
    /// Replaces `out` with what belongs on the screen: others at `moment`, and the client's own
    /// entity as predicted.
    void draw(std::vector<Drawn>& out) const;

    /// Null while the client controls nothing.
    [[nodiscard]] const OwnState* own() const;
    /// Where its inputs so far will lead, and where one more would.
    [[nodiscard]] const Motion& predicted() const;
    [[nodiscard]] Motion predict(const Blob& input) const;
    /// The number of the input being asked for, or else of the last one.
    [[nodiscard]] Tick input_number() const;

private:
    friend struct client::State;
    std::unique_ptr<client::State> state_;
};

}  // namespace ambit
