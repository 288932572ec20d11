#pragma once

#include "server/world/news.hpp"
#include "server/world/read_only_world.hpp"
#include "server/world/seating.hpp"

#include <ambit/maps/map.hpp>

#include <mutex>
#include <random>

namespace ambit::world {

/// What is behind `World`. Outside this folder, only the code that runs a tick may include it: all
/// else reads `News` and `ReadOnlyWorld`.
struct State {
    State(const Settings& settings, GameRules rules, Map map, Tick first_tick);
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    /// These throw for an id that is unknown.
    [[nodiscard]] Slot slot_of(EntityId entity) const;
    [[nodiscard]] Seat& seat_of(ClientId client);

    /// Gives the interest index the seat's present rules, if it observes.
    void refresh_observer(const Seat& seat);

    void set_motion(Slot slot, const Motion& motion);
    /// Lists the entity in the tick's news. Call `note_move` before changing its position.
    void note_move(Slot slot);
    void note_revision(Slot slot);

    /// Sets `Entity::must_be_seen` on an entity that is new, and on its ancestors.
    void keep_until_seen(Slot slot);
    /// Takes a despawned entity out of the interest index, and lists it in the news.
    void remove(Slot slot);

    void run_posted();
    /// Runs the interest step, and completes the tick's news. Nothing may change the world from
    /// here until `end_tick`.
    const News& publish(Workers& workers);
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
    RecentChanges recent_changes;
    IdTable slots;
    std::vector<Entity> entities;
    std::unordered_map<ClientId, Seat> seats;
    EntityId next_id = 1;
    WallId next_wall = 1;
    std::uint64_t next_shot = 1;

    /// Incomplete until `publish`.
    News news;
    bool is_published = false;
    /// The entities with `must_be_seen`.
    std::vector<Slot> kept;
    std::vector<Dismissal> dismissals;

    std::mutex posted_mutex;
    std::vector<std::function<void(World&)>> posted;

    // The three ways in: the game's, the lobby's and everyone else's.
    World world{*this};
    Seating seating{*this};
    const ReadOnlyWorld read_only{settings, rules,          bounds, walls,    interest,
                                  history,  recent_changes, slots,  entities, seats};
};

}  // namespace ambit::world
