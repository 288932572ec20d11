#pragma once

#include <ambit/spatial/geometry.hpp>
#include <ambit/spatial/types.hpp>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace ambit {

using Tick = std::uint64_t;

/// A time in ticks: 103.5 is half way from tick 103 to tick 104.
using Moment = double;

struct Pose {
    Vec2 position;
    float heading = 0;

    friend bool operator==(const Pose&, const Pose&) = default;
};

/// The world pose of something that has the pose `local` in the coordinates of `frame`, where +x is
/// forward; and the reverse.
[[nodiscard]] Pose to_world(const Pose& frame, const Pose& local);
[[nodiscard]] Pose to_local(const Pose& frame, const Pose& world);

/// A part of a body that can be hit, in the body's local coordinates, where +x is forward. It is a
/// box with rounded corners: a circle has a zero `half_size`, and a capsule a zero `half_size.y`.
struct Hitbox {
    std::string name;
    Vec2 centre;
    Vec2 half_size;
    float radius = 0;
    float angle = 0;

    static Hitbox circle(std::string name, float radius, Vec2 centre = {});
    static Hitbox capsule(std::string name, Vec2 from, Vec2 to, float radius);
    static Hitbox box(std::string name, Vec2 half_size, Vec2 centre = {}, float angle = 0);

    friend bool operator==(const Hitbox&, const Hitbox&) = default;
};

/// Names a list of hitboxes that many bodies can share. `History::add_shape` assigns it.
enum class ShapeId : std::uint32_t {};

struct Body {
    ShapeId shape{};
    SpaceId space = 0;
    Layers layers = 1;
};

struct Hit {
    EntityId entity = 0;
    /// The index of the hitbox in the body's shape.
    std::uint32_t hitbox = 0;
    /// Valid for as long as the `History` exists.
    std::string_view hitbox_name;
    /// `point` is on the hitbox's edge, and `normal` points out of the hitbox. If the query starts
    /// inside a hitbox, `point` is the query's origin and `distance` is 0.
    Vec2 point;
    Vec2 normal;
    float distance = 0;
    /// False if the body has been removed since the query's moment, even if its id was added again.
    bool alive = true;
    /// What `point` and `normal` lack, for a shot with height that a `World` has judged.
    float z = 0;
    float normal_z = 0;
};

struct HitQuery {
    Moment moment = 0;
    SpaceId space = 0;
    Layers mask = all_layers;
    /// An entity that the query cannot hit, usually the shooter.
    std::optional<EntityId> ignore;
    /// How many of the nearest hits to return: 1 for a shot that stops at the first body.
    std::size_t max_hits = SIZE_MAX;
};

struct HistoryOptions {
    /// How many ticks back a query may go.
    std::uint32_t ticks = 32;
};

/// Keeps the recent poses of every body, for lag compensation: a query finds what a shot would have
/// hit at any moment from `oldest()` to `now()`.
///
/// Edits apply to the current tick, `now()`, and `advance` starts the next. Between ticks a body
/// moves in a straight line, except that it stands still before a teleport. It exists from the tick
/// that added it, and is gone from the tick that removed it. Queries change nothing, so they may
/// run on many threads at once. Each replaces the contents of `out` with at most one hit for each
/// body, nearest first.
class History {
public:
    explicit History(HistoryOptions options = {}, Tick first = 0);
    History(History&&) noexcept;
    History& operator=(History&&) noexcept;
    ~History();

    Status add_shape(std::span<const Hitbox> hitboxes, ShapeId& out);

    Status add(EntityId entity, const Body& body, const Pose& pose);
    Status move(EntityId entity, const Pose& pose);
    /// A `move` that is learnt of late: the body has had this pose from `tick` until now. It
    /// reaches back no further than `oldest()`, or the body's last add, teleport or change of
    /// shape. Fails with `bad_moment` for a tick after `now()`.
    Status amend(EntityId entity, Tick tick, const Pose& pose);
    /// The body stays in its space, unless it is given another.
    Status teleport(EntityId entity, const Pose& pose);
    Status teleport(EntityId entity, const Pose& pose, SpaceId space);
    /// Gives the body other hitboxes from this tick on, as when it crouches. Queries at earlier
    /// moments meet the old ones.
    Status reshape(EntityId entity, ShapeId shape);
    Status remove(EntityId entity);
    void advance();
    /// As that many calls of `advance()`, in a time that does not depend on their number.
    void skip(Tick ticks);

    [[nodiscard]] Tick now() const;
    [[nodiscard]] Tick oldest() const;

    /// Finds the bodies that a ray hits or, if the ray has a radius, a swept circle.
    Status cast(const Ray& ray, const HitQuery& query, std::vector<Hit>& out) const;
    /// Finds the bodies with any part inside the cone, as for a melee swing.
    Status arc(const Cone& cone, const HitQuery& query, std::vector<Hit>& out) const;
    Status blast(const Circle& circle, const HitQuery& query, std::vector<Hit>& out) const;

    /// Empty if the entity had no body at that moment, or the moment is outside the history.
    [[nodiscard]] std::optional<Pose> pose_at(EntityId entity, Moment moment) const;
    /// The hitboxes that it had then; empty likewise. Valid for as long as the `History` exists.
    [[nodiscard]] std::span<const Hitbox> hitboxes_at(EntityId entity, Moment moment) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit
