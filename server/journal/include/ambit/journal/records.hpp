#pragma once

#include <ambit/spatial/history3.hpp>

#include <chrono>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace ambit {

using UtcTime = std::chrono::system_clock::time_point;

/// A body in the pose that a shot was tested against: rewound to the shot's moment or, if the
/// shooter could not see the body, its current pose.
struct JudgedBody {
    EntityId entity = 0;
    Pose pose;
    std::vector<Hitbox> hitboxes;
    bool hit = false;
    /// For a shot with height, in place of `pose` and `hitboxes`. The hitboxes are as they were
    /// posed, in the body's coordinates.
    Pose3 pose3;
    std::vector<Hitbox3> hitboxes3;
};

struct ShotRecord {
    /// Unique in the run. Looking up a shot by id is fastest if ids increase with time.
    std::uint64_t id = 0;
    EntityId shooter = 0;
    std::optional<ObserverId> observer;
    std::string weapon;
    SpaceId space = 0;
    std::variant<Ray, Cone, Circle> shape;
    /// `claimed` is the moment that the client said it was displaying, and `used` is the moment
    /// that the server rewound to.
    Moment claimed = 0;
    Moment used = 0;
    /// A short word for the outcome, such as "hit", "miss" or "refused".
    std::string verdict;
    /// A short word for the cause, such as "wall" or "too_soon".
    std::string reason;
    std::optional<EntityId> target;
    std::string hitbox;
    /// The few bodies nearest the shot. The positions of all others come from the recording.
    std::vector<JudgedBody> bodies;
    /// For a shot with height, in place of `shape`.
    std::optional<std::variant<Ray3, Cone3, Sphere>> shape3;
    /// For a projectile's impact, the id of the shot that launched it.
    std::optional<std::uint64_t> launched_by;
};

/// The health of one client's connection.
struct LinkRecord {
    ObserverId observer = 0;
    float rtt_ms = 0;
    /// The share of datagrams lost, from 0 to 1.
    float loss = 0;
    std::uint32_t bytes_per_second = 0;
    /// How many updates the bandwidth budget held back since this client's previous record.
    std::uint32_t starved = 0;
};

/// Why a client has not received an entity that is in its set. Recordings store these values.
enum class Holdup : std::uint8_t {
    /// The enter was sent, and is unacknowledged after more than a round trip.
    unacknowledged,
    /// The client's bandwidth budget had no room for the enter.
    budget,
};

/// Why a client is being shown nothing new at all. Recordings store these values.
enum class Outage : std::uint8_t {
    /// It is connected, but the server has stopped hearing from it.
    silent,
    /// Its connection has ended, and it may yet resume.
    disconnected,
    /// It is waiting for the walls of its space.
    loading,
};

/// A value of the game's own: a number, a flag or text.
using RecordedValue = std::variant<double, bool, std::string>;

/// Something that happened in the game, such as a trade or a death.
struct EventRecord {
    std::string name;
    /// The details, for people to read.
    std::string text;
    /// The entity that it is about, and the one observer that was told of it.
    std::optional<EntityId> entity;
    std::optional<ObserverId> observer;
};

/// The servers that run one world together, as one of them knows them.
struct ClusterRecord {
    struct Node {
        /// From 1, and never used twice in one life of the world.
        std::uint32_t number = 0;
        std::string name;

        friend bool operator==(const Node&, const Node&) = default;
    };
    struct Region {
        Box bounds;
        std::uint32_t node = 0;

        friend bool operator==(const Region&, const Region&) = default;
    };

    std::string world;
    /// Tells one life of a world from the next. Runs that agree on it and on `world` count the same
    /// ticks, and are read together.
    std::uint64_t life = 0;
    /// The number of the node that writes this journal.
    std::uint32_t node = 0;
    std::vector<Node> nodes;
    std::vector<Region> regions;
    /// That node has no lease, so what it takes for its own may by now be another's.
    bool is_paused = false;

    friend bool operator==(const ClusterRecord&, const ClusterRecord&) = default;
};

}  // namespace ambit
