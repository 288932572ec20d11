#pragma once

#include <ambit/journal/records.hpp>
#include <ambit/spatial/interest.hpp>
#include <ambit/spatial/walls.hpp>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace ambit::journal {

/// What describes a run as a whole.
struct RunInfo {
    double tick_rate = 30;
    Radii radii;
    Box bounds;
    std::string settings_toml;
    std::uint32_t linger_steps = 0;
    /// Whether the index was given walls for line of sight, and a filter of the game's own.
    bool uses_walls = false;
    bool uses_filter = false;
    /// Cones were judged by `direction_of`. Release 1.0 used the C library's cosine, whose last bit
    /// differs for about one angle in 200.
    bool own_cosine = true;
};

/// Ticks whose events are missing from a file.
struct Gap {
    Tick first_tick = 0;
    Tick last_tick = 0;
    std::uint64_t changes = 0;
    std::uint64_t shots = 0;
    /// Whether a write failed. Otherwise the disk was too slow.
    bool failed = false;
};

/// Starts a gap, or makes one reach to the end of a later one.
void extend(std::optional<Gap>& gap, const Gap& later);

/// What an entity looks like. Many share one.
struct Look {
    std::string kind;
    std::vector<Hitbox> hitboxes;
    /// If there are any, `hitboxes` has them as seen from above.
    std::vector<Hitbox3> hitboxes3;
};

/// An angle, in steps of 1/4096 of a turn.
struct Heading {
    static constexpr std::uint32_t steps_a_turn = 4096;

    [[nodiscard]] static Heading of(float radians);
    /// From -pi to pi.
    [[nodiscard]] float radians() const;

    std::uint16_t steps = 0;

    friend bool operator==(Heading, Heading) = default;
};

inline constexpr std::size_t max_value_name_bytes = 512;

/// The game's own values for one entity, by name.
using Values = std::map<std::string, RecordedValue, std::less<>>;

/// Says whose walls a space has besides its own.
struct Share {
    SpaceId source = 0;
    /// Of the space's map. They are empty if the game did not give them.
    std::string map_name;
    Box bounds;
};

/// What happened in one tick, in the order in which `RunState::apply` takes it. A snapshot is a
/// frame too: the one that makes a state out of nothing.
struct Frame {
    struct Entity {
        EntityId id = 0;
        Vec2 position;
        EntityRules rules;
        float z = 0;
    };
    struct Description {
        EntityId entity = 0;
        std::shared_ptr<const Look> look;
    };
    struct Turn {
        EntityId entity = 0;
        Heading heading;
    };
    struct ValueEdit {
        EntityId entity = 0;
        std::string name;
        /// Empty for a removal.
        std::optional<RecordedValue> value;
    };
    struct Observer {
        ObserverId id = 0;
        ObserverRules rules;
    };
    struct Set {
        ObserverId observer = 0;
        std::vector<EntityId> entities;
    };
    struct WallEdit {
        WallId id = 0;
        /// Null for a removal.
        std::shared_ptr<const Wall> wall;
    };
    struct ShareEdit {
        SpaceId space = 0;
        /// Null if the space no longer shares.
        std::shared_ptr<const Share> share;
    };
    /// A join or a quit.
    struct Presence {
        ObserverId observer = 0;
        bool joined = false;
        std::string client_id;
        std::string name;
        std::string reason;
    };
    struct Owner {
        EntityId entity = 0;
        /// 0 for the node that wrote the frame.
        std::uint32_t node = 0;
    };
    struct Handoff {
        ObserverId observer = 0;
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        bool is_restored = false;
    };
    struct Undelivered {
        ObserverId observer = 0;
        EntityId entity = 0;
        Holdup holdup = Holdup::unacknowledged;
    };
    struct Unreached {
        ObserverId observer = 0;
        Outage outage = Outage::silent;
    };
    struct Command {
        std::string text;
        std::string error;
    };
    struct Phase {
        std::string name;
        float ms = 0;
    };

    Tick tick = 0;
    UtcTime time;
    /// Thinning has left out this tick's moves, turns, values and new rules. A later frame makes up
    /// for them.
    bool is_thinned = false;

    std::vector<EntityId> removed_entities;
    /// Added, or given new rules or a new height. One that has moved is also in `moves`, and only
    /// that position can be relied on.
    std::vector<Entity> entities;
    std::vector<Placement> moves;
    std::vector<Description> descriptions;
    std::vector<Turn> turns;
    std::vector<ValueEdit> values;
    std::vector<WallEdit> walls;
    std::vector<ShareEdit> shares;
    /// A recording keeps their distances to the centimetre.
    std::vector<Change> changes;
    std::vector<ObserverId> removed_observers;
    std::vector<Observer> observers;
    /// Only in a snapshot.
    std::vector<Set> sets;
    std::vector<Presence> presences;
    std::vector<LinkRecord> links;
    /// Null unless the nodes or the regions have changed.
    std::shared_ptr<const ClusterRecord> cluster;
    std::vector<Owner> owners;

    /// What new observers were given by `Interest::inherit`.
    std::vector<Set> inherited;
    std::vector<Handoff> handoffs;
    std::vector<ShotRecord> shots;
    std::vector<EventRecord> events;
    std::vector<Undelivered> undelivered;
    std::vector<Unreached> outages;
    /// Only the log has these.
    std::vector<Command> commands;
    std::vector<Phase> phases;
    std::uint64_t bytes_sent = 0;

    /// Empties it, and keeps its memory.
    void clear();
    /// About how much memory its contents take.
    [[nodiscard]] std::size_t bytes() const;
};

void apply_edit(const Frame::ValueEdit& edit, Values& values);

/// What the tick's thread hands to the writer's.
struct Batch {
    /// With the first batch, and when the settings have changed.
    std::optional<RunInfo> info;
    /// Replaces the writer's state, with the first batch and after a gap. Unless it `starts_run`,
    /// it is of the frame's own tick, and the frame holds no edits or changes.
    std::optional<Frame> snapshot;
    bool starts_run = false;
    std::optional<Gap> gap;
    Frame frame;
};

}  // namespace ambit::journal
