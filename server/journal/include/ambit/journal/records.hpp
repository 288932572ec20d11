#pragma once

#include <ambit/spatial/history.hpp>

#include <chrono>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace ambit {

using UtcTime = std::chrono::system_clock::time_point;

/// A body as a shot met it: rewound, or at the present if the shooter could not see it.
struct JudgedBody {
    EntityId entity = 0;
    Pose pose;
    std::vector<Hitbox> hitboxes;
    bool hit = false;
};

struct ShotRecord {
    /// Unique in the run. Shots are found fastest when ids rise with time.
    std::uint64_t id = 0;
    EntityId shooter = 0;
    std::optional<ObserverId> observer;
    std::string weapon;
    SpaceId space = 0;
    std::variant<Ray, Cone, Circle> shape;
    /// The moment that the client said it was looking at, and the one that the server judged.
    Moment claimed = 0;
    Moment used = 0;
    /// Short words, such as "hit", "miss" or "refused", and "wall" or "too_soon".
    std::string verdict;
    std::string reason;
    std::optional<EntityId> target;
    std::string hitbox;
    /// The few bodies nearest the shot. The recording supplies everyone else's place.
    std::vector<JudgedBody> bodies;
};

/// The health of one client's connection.
struct LinkRecord {
    ObserverId observer = 0;
    float rtt_ms = 0;
    /// The share of datagrams lost, from 0 to 1.
    float loss = 0;
    std::uint32_t bytes_per_second = 0;
    /// How many updates the budget held back since the client's last record.
    std::uint32_t starved = 0;
};

/// Why a client lacks what its set holds. Recordings hold these numbers.
enum class Holdup : std::uint8_t {
    /// The enter was sent, and is unacknowledged after more than a round trip.
    unacknowledged,
    /// The client's bandwidth budget had no room for it.
    budget,
};

}  // namespace ambit
