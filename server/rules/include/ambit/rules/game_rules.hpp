#pragma once

#include <ambit/rules/blob.hpp>
#include <ambit/rules/schema.hpp>
#include <ambit/spatial/walls.hpp>

#include <functional>
#include <map>

namespace ambit {

/// The account id in a client's token. A client is not an entity, but may control one.
using ClientId = std::uint64_t;

/// All the state that a movement rule updates. To correct its prediction, a client restores the
/// server's `Motion` and replays its later inputs.
struct Motion {
    Vec2 position;
    float heading = 0;
    /// Game-defined state, such as a dash timer or a knockback. Empty at first.
    Blob state;
    /// As in `Figure`.
    std::uint32_t posture = 0;

    // The rest counts only in a game with height.
    float z = 0;
    /// Its upward speed in metres a second, for the rule to keep. While that is not 0, clients
    /// expect it to change steadily, as under gravity, so a whole jump takes two updates.
    float rise = 0;
    float pitch = 0;
    float roll = 0;

    [[nodiscard]] Figure figure() const { return {{position, z}, {heading, pitch, roll}, posture}; }

    friend bool operator==(const Motion&, const Motion&) = default;
};

/// Numbers that the server sends to its clients, so that both compute with the same ones.
using Constants = std::map<std::string, double, std::less<>>;

struct Surroundings {
    const Walls& walls;
    const Constants& constants;
    Box bounds;
    SpaceId space = 0;
    float tick_seconds = 0;
    /// What the input moves: the player's body, or a vehicle that they steer. Null outside a rule.
    const Kind* kind = nullptr;
    /// As in `GameRules`.
    bool has_height = false;

    /// Where a body's centre ends up when it moves by `step`, sliding along walls and staying
    /// within `bounds`.
    [[nodiscard]] Vec2 slide(const Circle& body, Vec2 step) const;
    /// The same with height, as `Walls::walk` does it.
    [[nodiscard]] Stride walk(const Cylinder& body, Vec3 step, const Gait& gait = {}) const;
};

/// Applies one tick of input. It runs on the server and again in the client's prediction, so it
/// must depend on its arguments alone. The input is untrusted: return false to refuse it, which
/// leaves the motion as it was.
///
/// A rider is moved by the same rule, in the world's coordinates and with no walls, except that
/// its z is its height above its carrier. Its step is then kept to its carrier's deck. Any step is
/// then cut short by solid bodies.
using MovementRule = std::function<bool(Motion&, const Blob& input, const Surroundings&)>;

/// A type of event, or of reply, that the recording keeps.
struct RecordedEvent {
    static constexpr std::size_t max_text_bytes = 1024;

    std::uint32_t type = 0;
    std::string name;
    /// Puts an event's data into words, since a recording is read without the game. With none, the
    /// data is shown in hex. Text over `max_text_bytes` is cut, and ends with "…".
    std::function<std::string(std::string_view data)> describe;
};

/// For example, `recorded_event<Trade>([](const Trade& trade) { return trade.item(); })`.
template <ProtobufMessage Message, class Describe>
[[nodiscard]] RecordedEvent recorded_event(Describe describe) {
    return {message_type<Message>(), std::string(Message().GetTypeName()),
            [describe](std::string_view data) -> std::string {
                return describe(parse_message<Message>(data).value_or(Message()));
            }};
}

/// What a game's server and clients share.
struct GameRules {
    /// A client whose name or version differs from the server's is refused.
    std::string name;
    std::uint32_t version = 1;
    MovementRule movement;
    /// The fastest that a body moves, in metres a second. The line-of-sight margin is based on it,
    /// so a faster entity may be sent to a client only after it has come round a corner.
    float top_speed = 6;
    /// A client gets `kinds` and `constants` from the server, and ignores the values set here.
    std::vector<Kind> kinds;
    Constants constants;
    /// The features of docs/protocol.md that a client must have, such as "wall_batches". The server
    /// refuses one that lacks any, and tells it which. Those that the game uses need no listing.
    std::vector<std::string> needed_features;
    /// Lets the server run `movement` for many players at once, on its worker threads. It does not
    /// in a game with solid kinds, where each move depends on those before it.
    bool movement_is_thread_safe = false;
    /// Gives bodies a height, a pitch and a roll, and the server a 3D history. A flat game pays
    /// nothing for them.
    bool has_height = false;
    /// The server records the events of these types that the game sends.
    std::vector<RecordedEvent> recorded_events;
    /// The game keeps the rules in docs/cluster-games.md. Otherwise `cluster.nats` is refused.
    bool runs_in_a_cluster = false;
};

}  // namespace ambit
