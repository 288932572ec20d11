#pragma once

#include <ambit/maps/map.hpp>
#include <ambit/settings/settings.hpp>
#include <ambit/spatial/interest.hpp>
#include <ambit/world/types.hpp>

namespace ambit {

namespace world {
struct State;
}

/// A game's interface to the server. Only `post` may be called from outside the tick's thread. A
/// call with an unknown id or name, or a bad value, throws std::invalid_argument naming the cause.
class World {
public:
    explicit World(world::State& state) : state_(state) {}

    [[nodiscard]] Tick tick() const;
    [[nodiscard]] float tick_seconds() const;
    /// Converts seconds to ticks, rounding up. The most is 2^62, which is safe to add to a tick.
    [[nodiscard]] Tick ticks_in(double seconds) const;
    [[nodiscard]] const Settings& settings() const;
    /// Those of space 0, and of any space without a map of its own.
    [[nodiscard]] const Box& bounds() const;
    /// A uniform random number from `low` to `high`. The generator is seeded from `world.seed`, so
    /// that a run can be repeated.
    float random(float low, float high);
    /// A random spawn point of the space's map where a body of this radius is clear of walls. If
    /// the map has no such point, a random place where the body fits.
    Vec2 spawn_place(float radius, SpaceId space = 0);
    /// Queues `work` to run at the start of the next tick. False if 65,536 are already queued.
    [[nodiscard]] bool post(std::function<void(World&)> work);

    /// Opens a space with this map's walls, bounds and spawn points. Spaces that are given the same
    /// pointer share one copy of the walls; `add_wall` gives each its own doors. Ids count up from
    /// 1,000,000 and are never reused, so keep any ids of your own below that.
    SpaceId open_space(std::shared_ptr<const Map> map);
    /// In a cluster, spaces can be opened only with maps that every node has named in `on_start`,
    /// in the same order. On a lone server this does nothing.
    void share_map(std::shared_ptr<const Map> map);
    /// Whether an opened space is still open, on any node; and whether this node owns it.
    [[nodiscard]] bool is_open(SpaceId space) const;
    [[nodiscard]] bool owns_space(SpaceId space) const;
    /// Despawns all that is in an opened space, so move its players out first. A client that is
    /// still there ends up in space 0, with no entity.
    void close_space(SpaceId space);
    /// The map that the space was opened with. For any other space it is that of `world.map`, whose
    /// walls stand only in space 0.
    [[nodiscard]] const std::shared_ptr<const Map>& map(SpaceId space = 0) const;

    /// Ids start at 1, stay below 2^53, and are never reused in a run.
    EntityId spawn(const Spawn& spawn);
    /// Spawns an entity that the client owns and controls. The first one spawned for a client takes
    /// the client's observer id as its entity id.
    EntityId spawn_for(ClientId client, Spawn spawn);
    /// Its riders are set down where they are. A client that controlled it stays in its space.
    void despawn(EntityId entity);
    [[nodiscard]] bool exists(EntityId entity) const;
    /// False for a *ghost*: a copy of an entity that another node of a cluster owns. A ghost can be
    /// read, found, hit and ridden on, but a call that would change it throws. Also false for an
    /// entity that does not exist here.
    [[nodiscard]] bool is_local(EntityId entity) const;
    /// Has `Game::on_tell` called once for the entity, wherever it is, with up to 64 KiB of data.
    /// For a local entity that is before the next `on_tick`, or just after the present one. Nothing
    /// happens if the entity is gone by then. Throws if 65,536 are already waiting.
    void tell(EntityId entity, std::uint32_t type, std::string_view data);
    template <ProtobufMessage Message>
    void tell(EntityId entity, const Message& message) {
        tell(entity, message_type<Message>(), message.SerializeAsString());
    }
    [[nodiscard]] const Kind& kind_of(EntityId entity) const;

    [[nodiscard]] Motion motion_of(EntityId entity) const;
    [[nodiscard]] Vec2 position_of(EntityId entity) const;
    [[nodiscard]] SpaceId space_of(EntityId entity) const;
    void move(EntityId entity, const Pose& pose);
    /// Takes a step as a player would, and faces that way: along walls or on its deck, round
    /// solid bodies, and with height, up and down steps. It does not fall. `radius` is the body's,
    /// against walls.
    void walk(EntityId entity, Vec2 step, float radius);
    /// Moves an entity instantly: neither clients nor rewound shots interpolate across the jump.
    /// Its riders go with it, and it is set down if it was riding.
    void teleport(EntityId entity, Vec2 position);
    /// Its children in `EntityRules::parent` change space too, and so does its client.
    void teleport(EntityId entity, Vec2 position, SpaceId space);
    /// `move` and `teleport` keep an entity's height. These give it one, in a game with height.
    void move3(EntityId entity, Vec3 position, const Angles& angles);
    void teleport3(EntityId entity, Vec3 position, std::optional<SpaceId> space = {});
    /// Sets `Motion::rise`, as for a jump pad. A teleport sets it to 0.
    void set_rise(EntityId entity, float rise);
    /// Replaces the entity's `Motion::state`, for example to start a knockback.
    void set_state(EntityId entity, const Blob& state);
    /// Replaces every rule, the owner included; `set_rule` changes one. Changing `space` counts as
    /// a teleport. A `parent` decides only who sees the entity: to carry it, use `attach`.
    void set_rules(EntityId entity, const EntityRules& rules);
    /// For example, `set_rule(entity, &EntityRules::group, 7)`.
    template <class Rule>
    void set_rule(EntityId entity, Rule EntityRules::* rule, std::type_identity_t<Rule> value) {
        EntityRules rules = rules_of(entity);
        rules.*rule = value;
        set_rules(entity, rules);
    }
    [[nodiscard]] EntityRules rules_of(EntityId entity) const;

    /// Has an entity ride on another, at a pose in the carrier's coordinates or else where it is.
    /// It then moves, changes space, and is seen, drawn and rewound with the carrier, which becomes
    /// its `parent`. Riders may be stacked 16 deep.
    void attach(EntityId rider, EntityId carrier);
    void attach(EntityId rider, EntityId carrier, const Pose& local, float z = 0);
    /// Sets the entity down where it is, if it rides.
    void detach(EntityId rider);
    [[nodiscard]] std::optional<EntityId> carrier_of(EntityId rider) const;
    /// In order of id.
    [[nodiscard]] std::vector<EntityId> riders_of(EntityId carrier) const;

    [[nodiscard]] PropertyId property(std::string_view kind, std::string_view name) const;
    void set(EntityId entity, std::string_view property, const Value& value);
    void set(EntityId entity, PropertyId property, const Value& value);
    /// The value as it was set, not as it is rounded for clients.
    [[nodiscard]] Value get(EntityId entity, std::string_view property) const;
    [[nodiscard]] Value get(EntityId entity, PropertyId property) const;
    /// Adds or replaces an entry of a collection. Throws if a new one would pass `max_entries`.
    void set_entry(EntityId entity, PropertyRef collection, const EntryKey& key,
                   const Value& value);
    /// False if there was no such entry.
    bool erase_entry(EntityId entity, PropertyRef collection, const EntryKey& key);
    /// Valid until the entity is despawned.
    [[nodiscard]] const Entries& entries(EntityId entity, PropertyRef collection) const;

    /// Sets whether shots can hit the entity. Turn it off at a death and on at a respawn: a shot
    /// that is rewound to before the death then gives a `Hit` that is not `alive`.
    void set_hittable(EntityId entity, bool hittable);
    /// Gives the entity the hitboxes of one of `Kind::postures`, or with an empty name the kind's
    /// own. A shot that is rewound to before the change meets the old ones.
    void set_posture(EntityId entity, std::string_view posture);
    /// Poses each of its present `hitboxes3`, as `History3::animate` does. Clients are not sent
    /// this. It does nothing while the entity is not hittable.
    void animate(EntityId entity, std::span<const Pose3> hitbox_poses);
    /// Sets whether an entity of a solid kind blocks and is blocked, as it does at first.
    void set_solid(EntityId entity, bool solid);

    /// The entities whose positions are in the circle, nearest first, and at most `most` of them.
    [[nodiscard]] std::vector<EntityId> find_near(const Circle& circle, SpaceId space,
                                                  const Search& search = {},
                                                  std::size_t most = SIZE_MAX) const;
    [[nodiscard]] std::optional<EntityId> find_nearest(const Circle& circle, SpaceId space,
                                                       const Search& search = {}) const;
    /// Whether a client controls the entity, or had it in its set at the last tick. What nobody
    /// sees may sleep. In a cluster, it is also true if another node has a ghost of it.
    [[nodiscard]] bool is_seen(EntityId entity) const;

    void accept(ClientId client);
    /// `refuse` and `kick` disconnect the client, with no grace period for reconnecting. The client
    /// is sent its reliable events so far, for up to a second, and then up to 256 bytes of `text`.
    void refuse(ClientId client, std::string_view text);
    void kick(ClientId client, std::string_view text);
    /// Null if there is no such client; valid until its `on_quit` returns.
    [[nodiscard]] const ClientInfo* find_client(ClientId client) const;
    /// The clients that have come into play and are in this space, in order of id.
    [[nodiscard]] std::vector<ClientId> clients_in(SpaceId space) const;
    /// Makes the client's inputs move this entity. By default the client sees a circle around it.
    void control(ClientId client, std::optional<EntityId> entity);
    [[nodiscard]] std::optional<EntityId> entity_of(ClientId client) const;
    /// Makes the client's inputs move this vehicle, while it keeps its own entity. That lasts until
    /// another client steers it, either entity is despawned, they are in different spaces, or the
    /// client's entity gets off it.
    void steer(ClientId client, std::optional<EntityId> vehicle);
    [[nodiscard]] std::optional<EntityId> vehicle_of(ClientId client) const;
    [[nodiscard]] std::optional<ClientId> driver_of(EntityId vehicle) const;
    [[nodiscard]] std::optional<ClientId> controller_of(EntityId entity) const;
    void set_groups(ClientId client, std::vector<GroupId> groups);
    /// Replaces the client's default circular view with these views; an empty list restores it.
    /// While the client controls no entity, it is in the space of the entity that its first view
    /// follows; or else in `space`, if one is given; or else in the space that it was last in.
    void set_views(ClientId client, std::vector<View> views);
    void set_views(ClientId client, std::vector<View> views, SpaceId space);
    void set_layers(ClientId client, Layers layers);
    /// Sets `InterestOptions::filter`, for every client. It runs on the server's worker threads.
    void set_filter(std::function<bool(ObserverId, EntityId)> filter);

    /// Sends an event with up to 64 KiB of data at the end of the tick. Only clients that are in
    /// play receive it. docs/delivery.md says how it is ordered with enters, properties and leaves.
    void send(const To::Any& to, std::uint32_t type, std::string_view data,
              Delivery delivery = Delivery::reliable);
    template <ProtobufMessage Message>
    void send(const To::Any& to, const Message& message, Delivery delivery = Delivery::reliable) {
        send(to, message_type<Message>(), message.SerializeAsString(), delivery);
    }
    /// `reply` and `reject` answer a request, now or in any later tick. They do nothing if its
    /// connection has ended. The answer arrives after this tick's changes to the client's entity.
    void reply(const RequestId& request, std::uint32_t type = 0, std::string_view data = {});
    template <ProtobufMessage Message>
    void reply(const RequestId& request, const Message& message) {
        reply(request, message_type<Message>(), message.SerializeAsString());
    }
    void reject(const RequestId& request, std::string_view text);

    WallId add_wall(const Wall& wall);
    /// Adds a wall that belongs to an entity, such as a door, and goes when that is despawned. In a
    /// cluster every wall that is added after `on_start` needs one, and only its node may remove
    /// it.
    WallId add_wall(const Wall& wall, EntityId keeper);
    /// The walls of an opened space's map are shared, and cannot be removed.
    void remove_wall(WallId wall);
    [[nodiscard]] const Walls& walls() const;
    /// The `Surroundings` that a movement rule gets in this space, for moving other entities the
    /// same way.
    [[nodiscard]] Surroundings surroundings(SpaceId space = 0) const;

    /// Finds what a shot by the input's entity hits, with lag compensation: targets are rewound to
    /// `input.moment`. Entities that were not in the client's set are tested where they are now,
    /// unless the shooter has itself spawned since that moment. No shot hits its shooter, the
    /// shooter's children and riders, or what it rides on.
    [[nodiscard]] Shot judge(const Input& input, const ShotShape& shape,
                             std::size_t max_hits = 1) const;
    [[nodiscard]] Shot judge(const Input& input, const ShotShape& shape, const Search& search,
                             std::size_t max_hits = 1) const;
    /// Like `judge`, but with no rewind. The shooter need not exist. Unless a space is given, the
    /// shot is in the shooter's, or in space 0 if there is no shooter.
    [[nodiscard]] Shot judge_now(EntityId shooter, const ShotShape& shape,
                                 std::size_t max_hits = 1) const;
    [[nodiscard]] Shot judge_now(EntityId shooter, const ShotShape& shape, std::size_t max_hits,
                                 SpaceId space) const;
    [[nodiscard]] Shot judge_now(EntityId shooter, const ShotShape& shape, const Search& search,
                                 std::size_t max_hits = 1, std::optional<SpaceId> space = {}) const;
    /// `judge` and `judge_now` with height. They meet `Kind::hitboxes3`, and pass over and under
    /// walls.
    [[nodiscard]] Shot judge3(const Input& input, const ShotShape3& shape,
                              const Search& search = {}, std::size_t max_hits = 1) const;
    [[nodiscard]] Shot judge_now3(EntityId shooter, const ShotShape3& shape,
                                  const Search& search = {}, std::size_t max_hits = 1,
                                  std::optional<SpaceId> space = {}) const;
    /// Spawns a projectile of a kind with a `flight`, at `input.pose`. The server flies it, and
    /// calls `Game::on_impact` where it ends. All the way, its targets are rewound by as much as
    /// they are for this input, so it hits what the shooter saw it hit. In a game with height, it
    /// starts at `input.eye`, and also ends at the ground.
    EntityId launch(const Input& input, std::string_view kind, float heading, float pitch = 0);
    /// The same from any entity, with no rewind.
    EntityId launch(EntityId shooter, std::string_view kind, float heading, float pitch = 0);
    /// Writes the shot to the log and the recording, and returns its id.
    std::uint64_t record(const Shot& shot, std::string_view weapon);

    /// The interest sets as of the last tick. An entity that was spawned, given a reliable event
    /// and despawned in this tick is still in the index.
    [[nodiscard]] const Interest& interest() const;
    /// The current and recent poses of everything that can be hit.
    [[nodiscard]] const History& history() const;
    [[nodiscard]] const History3& history3() const;

private:
    world::State& state_;
};

}  // namespace ambit
