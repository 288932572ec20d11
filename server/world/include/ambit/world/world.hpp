#pragma once

#include <ambit/rules/game_rules.hpp>
#include <ambit/settings/settings.hpp>
#include <ambit/spatial/interest.hpp>

#include <variant>

namespace ambit {

namespace world {
struct State;
}

struct ClientInfo {
    ClientId id = 0;
    /// The client's observer id, as used in the interest log and in `EntityRules::owner`.
    ObserverId observer = 0;
    /// The name that the player chose: up to 64 bytes, which need not be valid text.
    std::string name;
    /// The 256 bytes that the backend put in the token.
    std::string user_data;
};

struct Spawn {
    std::string_view kind;
    Vec2 position;
    float heading = 0;
    EntityRules rules;
};

struct Input {
    ClientId client = 0;
    /// The tick that the input was meant for. A client cannot use a number twice or before its
    /// tick. Measure a weapon's cooldown in these numbers: a late input is then not penalised, and
    /// a client cannot fire faster by sending faster.
    Tick number = 0;
    Blob data;
    /// The entity that the client controls, if any.
    std::optional<EntityId> entity;
    /// The pose of `entity` just after this input was applied.
    Pose pose;
    /// `claimed` is the moment that the client says it was displaying. `moment` is the nearest to
    /// it that the server allows a rewind to.
    Moment claimed = 0;
    Moment moment = 0;
};

/// A ray, a swept circle, a melee arc or a blast.
using ShotShape = std::variant<Ray, Cone, Circle>;

/// The result of `World::judge` or `World::judge_now`. The game applies its effects, may change
/// `verdict` and `reason`, and passes it to `World::record`.
struct Shot {
    EntityId shooter = 0;
    std::optional<ObserverId> observer;
    SpaceId space = 0;
    ShotShape shape;
    Moment claimed = 0;
    Moment used = 0;
    /// The bodies hit, nearest first, leaving out those behind a wall. Apply no damage for a hit
    /// that is not `alive`: that body was despawned or made unhittable after the moment `used`.
    std::vector<Hit> hits;
    /// The first wall in a ray's way.
    std::optional<WallHit> wall;
    /// "hit", "miss" or "refused".
    std::string verdict;
    /// "body", "wall", "nothing", "already_dead" or "bad_aim".
    std::string reason;
};

/// Who gets an event.
struct To {
    struct Client {
        ClientId id;
    };
    struct Group {
        GroupId id;
    };
    /// The clients whose interest set holds the entity, and the client that controls it.
    struct Viewers {
        EntityId entity;
    };
    /// The clients that would see an entity at this position.
    struct Place {
        Vec2 position;
        SpaceId space = 0;
    };
    struct Everyone {};
    using Any = std::variant<Client, Group, Viewers, Place, Everyone>;
};

/// A reliable event arrives exactly once, in order with the other reliable events. An unreliable
/// event over 900 bytes is sent reliably, since it would not fit a datagram.
enum class Delivery : std::uint8_t { unreliable, reliable };

/// A game's interface to the server. Only `post` may be called from outside the tick's thread. A
/// call with an unknown id or name, or a bad value, throws std::invalid_argument naming the cause.
class World {
public:
    explicit World(world::State& state) : state_(state) {}

    [[nodiscard]] Tick tick() const;
    [[nodiscard]] float tick_seconds() const;
    /// Converts seconds to ticks, rounding up.
    [[nodiscard]] Tick ticks_in(double seconds) const;
    [[nodiscard]] const Settings& settings() const;
    [[nodiscard]] const Box& bounds() const;
    /// A uniform random number from `low` to `high`. The generator is seeded from `world.seed`, so
    /// that a run can be repeated.
    float random(float low, float high);
    /// A random spawn point of the map where a body of this radius is clear of walls. If the map
    /// has no such point, a random place where the body fits.
    Vec2 spawn_place(float radius, SpaceId space = 0);
    /// Queues `work` to run at the start of the next tick. False if 65,536 are already queued.
    [[nodiscard]] bool post(std::function<void(World&)> work);

    /// Ids start at 1, stay below 2^53, and are never reused in a run.
    EntityId spawn(const Spawn& spawn);
    /// Spawns an entity that the client owns and controls. The first one spawned for a client takes
    /// the client's observer id as its entity id.
    EntityId spawn_for(ClientId client, Spawn spawn);
    void despawn(EntityId entity);
    [[nodiscard]] bool exists(EntityId entity) const;
    [[nodiscard]] const Kind& kind_of(EntityId entity) const;

    [[nodiscard]] Motion motion_of(EntityId entity) const;
    [[nodiscard]] Vec2 position_of(EntityId entity) const { return motion_of(entity).position; }
    void move(EntityId entity, const Pose& pose);
    /// Moves an entity instantly: neither clients nor rewound shots interpolate across the jump.
    void teleport(EntityId entity, Vec2 position);
    /// Replaces the entity's `Motion::state`, for example to start a knockback.
    void set_state(EntityId entity, const Blob& state);
    /// Changing `space` counts as a teleport, and moves the controlling client to that space too.
    void set_rules(EntityId entity, const EntityRules& rules);
    [[nodiscard]] EntityRules rules_of(EntityId entity) const;
    void set(EntityId entity, std::string_view property, const Value& value);
    /// The value as it was set, not as it is rounded for clients.
    [[nodiscard]] Value get(EntityId entity, std::string_view property) const;
    /// Sets whether shots can hit the entity. Turn it off at a death and on at a respawn: a shot
    /// that is rewound to before the death then gives a `Hit` that is not `alive`.
    void set_hittable(EntityId entity, bool hittable);

    void accept(ClientId client);
    /// `refuse` and `kick` disconnect the client, with no grace period for reconnecting. The client
    /// is sent its reliable events so far, for up to a second, and then up to 256 bytes of `text`.
    void refuse(ClientId client, std::string_view text);
    void kick(ClientId client, std::string_view text);
    /// Null if there is no such client; valid until its `on_quit` returns.
    [[nodiscard]] const ClientInfo* find_client(ClientId client) const;
    /// Makes the client's inputs move this entity. By default the client sees a circle around it.
    void control(ClientId client, std::optional<EntityId> entity);
    [[nodiscard]] std::optional<EntityId> entity_of(ClientId client) const;
    [[nodiscard]] std::optional<ClientId> controller_of(EntityId entity) const;
    void set_groups(ClientId client, std::vector<GroupId> groups);
    /// Replaces the client's default circular view with these views; an empty list restores it.
    /// `space` applies only while the client controls no entity.
    void set_views(ClientId client, std::vector<View> views, SpaceId space = 0);
    void set_layers(ClientId client, Layers layers);
    /// Sets `InterestOptions::filter`, for every client. It runs on the server's worker threads.
    void set_filter(std::function<bool(ObserverId, EntityId)> filter);

    /// Sends an event with up to 64 KiB of data at the end of the tick. Only clients that are in
    /// play receive it. docs/delivery.md says how it is ordered with enters, properties and leaves.
    void send(const To::Any& to, std::uint32_t type, std::string_view data,
              Delivery delivery = Delivery::reliable);

    WallId add_wall(const Wall& wall);
    void remove_wall(WallId wall);
    [[nodiscard]] const Walls& walls() const;
    /// The `Surroundings` that a movement rule gets in this space, for moving other entities the
    /// same way.
    [[nodiscard]] Surroundings surroundings(SpaceId space = 0) const;

    /// Finds what a shot by the input's entity hits, with lag compensation: targets are rewound to
    /// `input.moment`. Entities that were not in the client's set are tested where they are now,
    /// unless the shooter has itself spawned since that moment.
    [[nodiscard]] Shot judge(const Input& input, const ShotShape& shape,
                             std::size_t max_hits = 1) const;
    /// Like `judge`, but with no rewind, as for a projectile. The shooter need not exist, and is
    /// never hit.
    [[nodiscard]] Shot judge_now(EntityId shooter, const ShotShape& shape, std::size_t max_hits = 1,
                                 SpaceId space = 0) const;
    /// Writes the shot to the log and the recording, and returns its id.
    std::uint64_t record(const Shot& shot, std::string_view weapon);

    /// The interest sets as of the last tick. An entity that was spawned, given a reliable event
    /// and despawned in this tick is still in the index.
    [[nodiscard]] const Interest& interest() const;
    /// The current and recent poses of everything that can be hit.
    [[nodiscard]] const History& history() const;

private:
    world::State& state_;
};

}  // namespace ambit
