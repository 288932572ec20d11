#pragma once

#include "server/base/id_table.hpp"
#include "server/maps/map.hpp"

#include <ambit/world/world.hpp>

#include <memory>
#include <mutex>
#include <random>
#include <unordered_map>

// What is behind `World`, and what the game has asked for that the core must carry out.

namespace ambit::world {

using spatial::no_slot;
using spatial::Slot;

/// Where counts that may wrap begin, so that every run tries the wrap at once, not after years.
inline constexpr std::uint32_t first_count = UINT32_MAX - 3;

struct HeldValue {
    Value value;
    /// The entity's `revision` at the last change that clients would notice; 0 for none.
    std::uint32_t revision = 0;
};

struct Entity {
    EntityId id = 0;
    std::uint32_t kind = 0;
    /// A despawned entity keeps its slot until the end of the tick.
    bool alive = false;
    bool hittable = false;
    bool touched = false;
    SpaceId space = 0;
    std::uint32_t jumps = 0;
    /// Counts changes to properties, and to who may see them.
    std::uint32_t revision = first_count;
    std::optional<ClientId> controller;
    std::vector<HeldValue> values;
    Motion motion;
};

struct RecentChange {
    EntityId entity = 0;
    Tick tick = 0;
    bool entered = false;
};

/// A client, as the game knows it. It outlives a lost connection.
struct Seat {
    ClientInfo info;
    bool accepted = false;
    bool observing = false;
    bool has_spawned = false;
    /// The slot of the entity that it controls.
    Slot entity = no_slot;
    std::vector<GroupId> groups;
    /// Counts changes to `groups`.
    std::uint32_t revision = 0;
    std::vector<View> views;
    SpaceId space = 0;
    Layers layers = all_layers;
    float sight_margin = 0;
    /// Enters and leaves, oldest first, so late that a shot may be for a moment before them.
    std::vector<RecentChange> recent_changes;
};

struct Event {
    std::uint32_t type = 0;
    std::string data;
    bool reliable = false;
    /// 0 for none.
    EntityId about = 0;
};

struct AddressedEvent {
    To::Any to;
    std::shared_ptr<const Event> event;
};

struct Dismissal {
    ClientId client = 0;
    bool refused = false;
    std::string text;
};

struct RecordedShot {
    std::uint64_t id = 0;
    std::string weapon;
    Shot shot;
};

struct State {
    State(const Settings& settings, GameRules rules, maps::Map map, Tick first_tick);
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    /// These throw for an id that is unknown.
    [[nodiscard]] Slot slot_of(EntityId entity) const;
    [[nodiscard]] Seat& seat_of(ClientId client);

    Seat& add_seat(ClientInfo info);
    void remove_seat(ClientId client);
    /// Gives the interest index the seat's present rules, if it observes.
    void refresh_observer(const Seat& seat);

    void set_motion(Slot slot, const Motion& motion);
    /// Notes that replication must look at the entity.
    void touch(Slot slot);
    void run_posted();
    /// Frees what was despawned, and opens the next tick.
    void end_tick();

    [[nodiscard]] Tick tick() const { return history.now(); }

    const Settings& settings;
    GameRules rules;
    Box bounds;
    std::vector<Vec2> spawns;
    std::vector<ShapeId> shapes;
    std::mt19937_64 random;

    Walls walls;
    std::function<bool(ObserverId, EntityId)> filter;
    Interest interest;
    History history;
    spatial::IdTable slots;
    std::vector<Entity> entities;
    std::unordered_map<ClientId, Seat> seats;
    EntityId next_id = 1;
    WallId next_wall = 1;
    std::uint64_t next_shot = 1;

    // This tick's news.
    std::vector<Slot> spawned;
    std::vector<Slot> touched;
    std::vector<Slot> despawned;
    std::vector<WallId> changed_walls;
    std::vector<AddressedEvent> events;
    std::vector<Dismissal> dismissals;
    std::vector<RecordedShot> shots;

    std::mutex posted_mutex;
    std::vector<std::function<void(World&)>> posted;

    World world{*this};
};

/// The map that the settings name, or else an empty square. Throws std::invalid_argument.
maps::Map map_for(const Settings& settings);

}  // namespace ambit::world
