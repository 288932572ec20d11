#pragma once

#include <ambit/rules/game_rules.hpp>

#include <variant>

// What a game and its `World` pass to each other.

namespace ambit {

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
    float z = 0;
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
    /// The pose of `entity` just after this input was applied. A rider's is on its carrier as the
    /// client was drawing that, so a shot from here starts where the player saw it start.
    Pose pose;
    /// `claimed` is the moment that the client says it was displaying. `moment` is the nearest to
    /// it that the server allows a rewind to.
    Moment claimed = 0;
    Moment moment = 0;
    /// In a game with height, these go with `pose`: where its shots start, and how far up it looks.
    Vec3 eye;
    float pitch = 0;
    /// The space that `pose` is in. Another input of this tick may have taken the entity elsewhere.
    std::optional<SpaceId> space;
};

/// A ray, a swept circle, a melee arc or a blast.
using ShotShape = std::variant<Ray, Cone, Circle>;
using ShotShape3 = std::variant<Ray3, Cone3, Sphere>;

/// Narrows what a query or a shot finds. By default, it finds everything.
struct Search {
    /// Empty for all kinds.
    std::vector<std::string> kinds;
    /// It finds the entities whose `EntityRules::layers` share a bit with these.
    Layers layers = all_layers;
    std::vector<EntityId> ignore;
};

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
    /// What it could hit.
    Search search;
    /// For a shot with height, in place of `shape`. Its `wall3` is also given, flattened, as
    /// `wall`.
    std::optional<ShotShape3> shape3;
    std::optional<WallHit3> wall3;
    /// It is a stretch of a projectile's flight. That meets every body at `used`, whether or not
    /// the shooter, who may by now be gone, was shown it.
    bool is_flight = false;
    /// For a projectile's impact, set this to what `World::record` returned for its launch. `shot`
    /// then leads from each to the other.
    std::optional<std::uint64_t> launched_by;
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
    /// The clients that would see an entity at this position. With a `radius`, it is instead those
    /// whose own entity is within that distance, whatever they see.
    struct Place {
        Vec2 position;
        SpaceId space = 0;
        std::optional<float> radius;
        /// For views that notice height. A `radius` is measured in the plane.
        float z = 0;
    };
    struct Everyone {};
    using Any = std::variant<Client, Group, Viewers, Place, Everyone>;
};

/// A reliable event arrives exactly once, in order with the other reliable events. An unreliable
/// event over 900 bytes is sent reliably, since it would not fit a datagram.
enum class Delivery : std::uint8_t { unreliable, reliable };

/// Something that one node of a cluster owns, and can hand to another.
struct Traveller {
    enum class Type : std::uint8_t { entity, client, space };

    Type type = Type::entity;
    /// An `EntityId`, a `ClientId`, or the `SpaceId` of an opened space.
    std::uint64_t id = 0;

    friend auto operator<=>(const Traveller&, const Traveller&) = default;
};

struct Arrival {
    Traveller traveller;
    /// What `Game::on_pack` returned. Valid only until `Game::on_arrive` returns.
    std::string_view data;
    /// Its node died, and this is its state of up to two seconds before that.
    bool is_restored = false;
};

/// Says which request `World::reply` answers. It may be kept for as long as the answer takes.
struct RequestId {
    ClientId client = 0;
    std::uint32_t connection = 0;
    std::uint64_t number = 0;
};

struct Request {
    RequestId id;
    std::uint32_t type = 0;
    /// Valid only until `Game::on_request` returns.
    std::string_view data;

    /// Empty unless the request is a valid `Message`.
    template <ProtobufMessage Message>
    [[nodiscard]] std::optional<Message> as() const {
        return parse_message<Message>(type, data);
    }
};

}  // namespace ambit
