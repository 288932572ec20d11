#pragma once

#include "server/rules/references.hpp"
#include "server/world/nearby.hpp"
#include "server/world/news.hpp"
#include "server/world/read_only_world.hpp"
#include "server/world/seating.hpp"
#include "server/world/tenancy/tenancy.hpp"

#include <ambit/maps/map.hpp>

#include <deque>
#include <mutex>
#include <random>
#include <source_location>

namespace ambit::world {

/// Where `World` was entered, so that an error can name the call.
using Call = std::source_location;

/// What is behind `World`. Outside this folder, only the code that runs a tick may include it: all
/// else reads `News` and `ReadOnlyWorld`.
struct State {
    State(const Settings& settings, GameRules rules, Map main_map, Tick first_tick);
    State(const State&) = delete;
    State& operator=(const State&) = delete;

    /// These throw for an id that is unknown.
    [[nodiscard]] Slot slot_of(EntityId entity, Call call = Call::current()) const;
    [[nodiscard]] Seat& seat_of(ClientId client, Call call = Call::current());
    [[nodiscard]] const Entity& entity_at(EntityId entity, Call call = Call::current()) const {
        return entities[slot_of(entity, call)];
    }

    /// These also throw for a ghost. The second lists the entity in `News::edits`.
    [[nodiscard]] Slot slot_to_move(EntityId entity, Call call = Call::current()) const;
    [[nodiscard]] Slot slot_to_edit(EntityId entity, Call call = Call::current());
    void note_edit(Slot slot);

    [[nodiscard]] bool is_clustered() const { return !settings.cluster.nats.empty(); }
    /// Throws if every node would make this call, in `on_start`.
    void check_has_joined(Call call = Call::current()) const;
    /// Gives the next `count` of these ids. Throws once this node has used its share.
    std::uint64_t take_ids(std::uint64_t& next, std::uint64_t count = 1) const;

    /// Whether a space has been closed, or holds only shared walls. `check_space` throws if so.
    [[nodiscard]] bool is_closed(SpaceId space) const;
    void check_space(SpaceId space, Call call = Call::current()) const;

    /// Throws unless the game has height. `call` names what needs it.
    void check_height(std::string_view call) const;
    void check_wall(const Wall& wall) const;

    /// Works out the seat's space, and gives the interest index its present rules if it observes.
    void refresh_observer(Seat& seat);
    void refresh_observers();

    // In calls/entities.cpp.
    Slot spawn(EntityId id, const Spawn& spawn, Call call = Call::current());
    /// A ghost that `lives_on` elsewhere is still named by references.
    void despawn(Slot slot, bool lives_on = false);

    // In calls/spaces.cpp.
    /// Gives the space its map's walls, under the ids from `open.first_wall`.
    void open_space(SpaceId space, OpenSpace open);
    void close_space(SpaceId space);
    /// `keeper` may be `no_slot`.
    void add_wall(WallId id, const Wall& wall, Slot keeper);
    void remove_wall(WallId id);

    /// In calls/world.cpp. Queues a letter, or puts one that is for a local client in the news.
    void post(Letter letter, std::size_t limit = Letter::max_waiting);

    // In calls/moving.cpp.
    /// `motion` is in the carrier's coordinates, if the entity rides. Its riders move with it.
    void set_motion(Slot slot, const Motion& motion);
    void set_posture(Slot slot, std::uint32_t posture);
    /// Teleports it with its riders and, into another space, with its other children too.
    void jump(Slot slot, Vec3 position, SpaceId space);
    /// Puts it in `paths` if it is not there yet, with the shape that its stance calls for.
    void keep_path(Slot slot);

    // In calls/riding.cpp.
    /// Has it stop riding, but leaves its rules alone.
    void set_down(Slot slot);
    /// Takes one rider off a carrier's count.
    void lighten(Slot carrier);

    // In calls/properties.cpp.
    void note_new_audience(Slot slot);
    /// Empties the local entities' references to one that is gone.
    void drop_references(EntityId entity);

    /// In calls/shooting.cpp. Moves each projectile on by a tick, and calls `on_impact` for those
    /// whose flight ends.
    void fly(const std::function<void(EntityId, const Shot&)>& on_impact);

    /// Lists the entity in the tick's news. Call `note_move` before changing its position.
    void note_move(Slot slot);
    void note_revision(Slot slot);

    /// Sets `Entity::must_be_seen` on an entity that is new, and on its ancestors.
    void keep_until_seen(Slot slot);
    /// Takes a despawned entity out of the interest index, and lists it in the news.
    void remove(Slot slot);

    [[nodiscard]] std::vector<std::function<void(World&)>> take_posted();
    /// Runs the interest step, and completes the tick's news. Nothing may change the world from
    /// here until `end_tick`.
    const News& publish(Workers& workers);
    /// Frees what was despawned, and opens the next tick.
    void end_tick();
    /// Makes this later tick the open one.
    void skip_to(Tick later);

    [[nodiscard]] Tick tick() const { return history.now(); }

    const Settings& settings;
    GameRules rules;
    std::shared_ptr<const Map> map;
    protocol::Features needed_features;
    /// By kind: its shapes by posture, with the same ids in `history` and `history3`; and its solid
    /// circle in `paths`.
    std::vector<std::vector<ShapeId>> shapes;
    std::vector<ShapeId> solid_shapes;
    ShapeId no_shape{};
    bool has_solid_kinds = false;
    std::mt19937_64 random;

    Walls walls;
    std::function<bool(ObserverId, EntityId)> filter;
    /// Called while the filter's exception is being handled, on any worker. The pair is refused.
    std::function<void()> on_filter_error;
    Interest interest;
    History history;
    History paths;
    History3 history3;
    History3 paths3;
    RecentChanges recent_changes;
    IdTable slots;
    std::vector<Entity> entities;
    std::vector<Stance> stances;
    std::vector<Tenure> tenures;
    /// In a cluster, a despawned entity keeps its slot for a while, since a client that is on its
    /// way here may still hold it. Each is with the tick of its despawn.
    std::deque<std::pair<Tick, Slot>> graves;
    std::map<WallId, EntityId> keepers;
    Family family;
    rules::References references;
    std::map<EntityId, Projectile> projectiles;
    std::unordered_map<ClientId, Seat> seats;
    /// Each client whose first view follows an entity, after that entity's id.
    std::set<std::pair<EntityId, ClientId>> followers;
    /// Each client that observes or has been put in a space, after its space.
    std::set<std::pair<SpaceId, ClientId>> residents;

    /// The walls of a map that spaces have been opened with, in a space where nothing else goes.
    struct Geometry {
        SpaceId space = 0;
        WallId first_wall = 0;
        std::size_t users = 0;
    };
    std::unordered_map<const Map*, Geometry> geometries;
    std::unordered_map<SpaceId, OpenSpace> open_spaces;
    std::vector<std::shared_ptr<const Map>> shared_maps;
    static constexpr SpaceId first_opened_space = 1'000'000;
    SpaceId next_space = first_opened_space;
    EntityId next_id = 1;
    WallId next_wall = 1;
    std::uint64_t next_shot = 1;
    /// Where this node's share of the ids ends.
    SpaceId end_of_spaces = UINT32_MAX;
    std::uint64_t end_of_ids = std::uint64_t{1} << 53;
    /// 0 on a lone server, and until it has joined its cluster.
    std::uint32_t node = 0;
    /// Set while the server itself changes ghosts.
    bool may_change_ghosts = false;
    std::vector<Letter> letters;

    /// Incomplete until `publish`.
    News news;
    bool is_published = false;
    /// The entities with `must_be_seen`.
    std::vector<Slot> kept;
    std::vector<Dismissal> dismissals;

    std::mutex posted_mutex;
    std::vector<std::function<void(World&)>> posted;

    // The four ways in: the game's, the lobby's, the cluster's and everyone else's.
    World world{*this};
    Seating seating{*this};
    Tenancy tenancy{*this};
    const ReadOnlyWorld read_only{
        settings,    rules,    map->bounds,     walls,    interest, history, recent_changes,
        slots,       entities, seats,           stances,  family,   paths,   projectiles,
        open_spaces, map,      needed_features, history3, paths3,   tenures, shared_maps};
    Nearby nearby{read_only};
};

/// Lets `World`'s calls change ghosts, for as long as it lasts.
class GhostPermit {
public:
    explicit GhostPermit(State& state)
        : state_(state), before_(std::exchange(state.may_change_ghosts, true)) {}
    GhostPermit(const GhostPermit&) = delete;
    GhostPermit& operator=(const GhostPermit&) = delete;
    ~GhostPermit() { state_.may_change_ghosts = before_; }

private:
    State& state_;
    bool before_;
};

}  // namespace ambit::world
