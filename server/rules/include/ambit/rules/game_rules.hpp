#pragma once

#include <ambit/rules/blob.hpp>
#include <ambit/rules/schema.hpp>
#include <ambit/spatial/walls.hpp>

#include <functional>
#include <map>

namespace ambit {

/// The account in a client's token. A client is not an entity, but may control one.
using ClientId = std::uint64_t;

/// All that a movement rule works on. A correction restores it whole, and replays inputs over it.
struct Motion {
    Vec2 position;
    float heading = 0;
    /// The game's own: a dash timer, a knockback. Empty at first.
    Blob state;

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

    /// Where a body ends up after a step: along walls, and within the bounds.
    [[nodiscard]] Vec2 slide(const Circle& body, Vec2 step) const;
};

/// Applies one tick of input. It runs on the server and again in the client's prediction, so it
/// must depend on its arguments alone. The input is whatever a client sent: return false to refuse
/// it, which leaves the motion as it was.
using MovementRule = std::function<bool(Motion&, const Blob& input, const Surroundings&)>;

/// What a game's server and clients share.
struct GameRules {
    /// A client whose name or version differs from the server's is refused.
    std::string name;
    std::uint32_t version = 1;
    MovementRule movement;
    /// Of a body, in metres a second. Line of sight allows for this much, so anything faster may be
    /// sent only after it has come round a corner.
    float top_speed = 6;
    /// A client gets these two from the server, and ignores its own.
    std::vector<Kind> kinds;
    Constants constants;
};

}  // namespace ambit
