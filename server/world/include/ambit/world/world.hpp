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
    /// Its name in the interest log, and in an entity's `owner` rule.
    ObserverId observer = 0;
    /// What the player typed: up to 64 bytes that need not be text.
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
    /// The tick that it was meant for. No client can use one twice or early, so a rate of fire
    /// counted in these is fair to a late input and safe from a fast one.
    Tick number = 0;
    Blob data;
    /// What the client controls, if anything, and where this input left it.
    std::optional<EntityId> entity;
    Pose pose;
    /// The moment that the client says it drew, and the nearest one that the server allows.
    Moment claimed = 0;
    Moment moment = 0;
};

/// A ray, a swept circle, a melee arc or a blast.
using ShotShape = std::variant<Ray, Cone, Circle>;

/// A judged shot. The game acts on it, amends its words if it likes, and records it.
struct Shot {
    EntityId shooter = 0;
    std::optional<ObserverId> observer;
    SpaceId space = 0;
    ShotShape shape;
    Moment claimed = 0;
    Moment used = 0;
    /// Nearest first, and none behind a wall. Leave alone those that are not `alive`.
    std::vector<Hit> hits;
    /// The first wall in a ray's way.
    std::optional<WallHit> wall;
    /// "hit", "miss" or "refused"; and "body", "wall", "nothing", "already_dead" or "bad_aim".
    std::string verdict;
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
    /// Those whose set holds the entity, and the client that controls it.
    struct Viewers {
        EntityId entity;
    };
    /// Those who would see an entity that appeared there.
    struct Place {
        Vec2 position;
        SpaceId space = 0;
    };
    struct Everyone {};
    using Any = std::variant<Client, Group, Viewers, Place, Everyone>;
};

/// A reliable event arrives once, and in order with the other reliable ones. An unreliable one over
/// 900 bytes is sent reliably, since it would not fit a datagram.
enum class Delivery : std::uint8_t { unreliable, reliable };

/// What a game can see and do. Only `post` may be called off the tick's thread. A call with an
/// unknown id or name, or a bad value, throws std::invalid_argument that names the cause.
class World {
public:
    explicit World(world::State& state) : state_(state) {}

    [[nodiscard]] Tick tick() const;
    [[nodiscard]] float tick_seconds() const;
    /// Rounded up.
    [[nodiscard]] Tick ticks_in(double seconds) const;
    [[nodiscard]] const Settings& settings() const;
    [[nodiscard]] const Box& bounds() const;
    /// From `world.seed`, so that a run can be repeated.
    float random(float low, float high);
    /// One of the map's spawn points or, if it has none, anywhere that a body fits.
    Vec2 spawn_place(float radius, SpaceId space = 0);
    /// Has `work` run at the start of the next tick. False if 65,536 are waiting already.
    [[nodiscard]] bool post(std::function<void(World&)> work);

    /// Ids start at 1, stay below 2^53, and are never reused in a run.
    EntityId spawn(const Spawn& spawn);
    /// Spawns an entity that the client owns and controls. Its first has its observer's id.
    EntityId spawn_for(ClientId client, Spawn spawn);
    void despawn(EntityId entity);
    [[nodiscard]] bool exists(EntityId entity) const;
    [[nodiscard]] const Kind& kind_of(EntityId entity) const;

    [[nodiscard]] Motion motion_of(EntityId entity) const;
    [[nodiscard]] Vec2 position_of(EntityId entity) const { return motion_of(entity).position; }
    void move(EntityId entity, const Pose& pose);
    /// No client glides across a teleport, and no shot is judged along one.
    void teleport(EntityId entity, Vec2 position);
    /// Changes what the movement rule keeps, as for a knockback.
    void set_state(EntityId entity, const Blob& state);
    /// A new `space` is a teleport, and takes the controlling client along.
    void set_rules(EntityId entity, const EntityRules& rules);
    [[nodiscard]] EntityRules rules_of(EntityId entity) const;
    void set(EntityId entity, std::string_view property, const Value& value);
    /// The value as it was set, not as it is rounded for clients.
    [[nodiscard]] Value get(EntityId entity, std::string_view property) const;
    /// Turn this off at a death and on at a respawn: a late shot at the old life is then not
    /// `alive`.
    void set_hittable(EntityId entity, bool hittable);

    void accept(ClientId client);
    /// Ends the client's stay, with no grace. It is shown up to 256 bytes of the text.
    void refuse(ClientId client, std::string_view text);
    void kick(ClientId client, std::string_view text);
    /// Null if there is no such client; valid until its `on_quit` returns.
    [[nodiscard]] const ClientInfo* find_client(ClientId client) const;
    /// The client's inputs move this entity, and by default it sees a circle around it.
    void control(ClientId client, std::optional<EntityId> entity);
    [[nodiscard]] std::optional<EntityId> entity_of(ClientId client) const;
    [[nodiscard]] std::optional<ClientId> controller_of(EntityId entity) const;
    void set_groups(ClientId client, std::vector<GroupId> groups);
    /// Replaces the client's circle with these views; none brings it back. `space` is for a client
    /// that controls no entity.
    void set_views(ClientId client, std::vector<View> views, SpaceId space = 0);
    void set_layers(ClientId client, Layers layers);
    /// The interest library's filter, for every client. It runs on the server's workers.
    void set_filter(std::function<bool(ObserverId, EntityId)> filter);

    /// Up to 64 KiB, sent at the end of the tick to clients that are in play.
    void send(const To::Any& to, std::uint32_t type, std::string_view data,
              Delivery delivery = Delivery::reliable);

    WallId add_wall(const Wall& wall);
    void remove_wall(WallId wall);
    [[nodiscard]] const Walls& walls() const;
    /// What a movement rule would be given in this space, for moving other things alike.
    [[nodiscard]] Surroundings surroundings(SpaceId space = 0) const;

    /// Judges a shot by the input's entity as its client saw the world. Entities that were not in
    /// the client's set are judged at the present.
    [[nodiscard]] Shot judge(const Input& input, const ShotShape& shape,
                             std::size_t max_hits = 1) const;
    /// Judges at the present, as for a projectile. The shooter need not exist, and is never hit.
    [[nodiscard]] Shot judge_now(EntityId shooter, const ShotShape& shape, std::size_t max_hits = 1,
                                 SpaceId space = 0) const;
    /// Writes the shot to the log and the recording, and returns its id.
    std::uint64_t record(const Shot& shot, std::string_view weapon);

    /// The sets as of the last tick.
    [[nodiscard]] const Interest& interest() const;
    /// Hitboxes, now and in the past.
    [[nodiscard]] const History& history() const;

private:
    world::State& state_;
};

}  // namespace ambit
