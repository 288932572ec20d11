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

/// A part of a body that can be hit, in the body's own frame, where +x is ahead. It is a box with
/// rounded corners, of which circles and capsules are the cases with no width or height.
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

/// Hitboxes that many bodies share, as `History::add_shape` numbered them.
enum class ShapeId : std::uint32_t {};

struct Body {
    ShapeId shape{};
    SpaceId space = 0;
    Layers layers = 1;
};

struct Hit {
    EntityId entity = 0;
    /// The hitbox's place in its shape, and its name, which lives as long as the history.
    std::uint32_t hitbox = 0;
    std::string_view hitbox_name;
    /// On the hitbox's edge, with the normal pointing out of it. A query that starts inside a
    /// hitbox gives its own origin, at distance 0.
    Vec2 point;
    Vec2 normal;
    float distance = 0;
    /// False if the body has been removed since the moment, even if its id has come back.
    bool alive = true;
};

struct HitQuery {
    Moment moment = 0;
    SpaceId space = 0;
    Layers mask = all_layers;
    /// Usually the shooter.
    std::optional<EntityId> ignore;
    /// How many of the nearest hits to give: 1 for a shot that stops at the first body.
    std::size_t max_hits = SIZE_MAX;
};

struct HistoryOptions {
    /// How many ticks back a query may go.
    std::uint32_t ticks = 32;
};

/// Where every body has been lately, and what a shot at any moment in that time would have hit.
///
/// Changes describe the open tick, `now()`, and `advance` opens the next. Between ticks a body
/// moves in a straight line, except that it stands still up to a teleport, exists from the tick
/// that added it, and is gone from the tick that removed it. Queries move nothing, so they may run
/// on many threads at once. Each replaces what `out` held with one hit a body, nearest first.
class History {
public:
    explicit History(HistoryOptions options = {}, Tick first = 0);
    History(History&&) noexcept;
    History& operator=(History&&) noexcept;
    ~History();

    Status add_shape(std::span<const Hitbox> hitboxes, ShapeId& out);

    Status add(EntityId entity, const Body& body, const Pose& pose);
    Status move(EntityId entity, const Pose& pose);
    Status teleport(EntityId entity, const Pose& pose, SpaceId space = 0);
    Status remove(EntityId entity);
    void advance();

    [[nodiscard]] Tick now() const;
    [[nodiscard]] Tick oldest() const;

    /// A ray, or with a radius a swept circle.
    Status cast(const Ray& ray, const HitQuery& query, std::vector<Hit>& out) const;
    /// A melee swing: every body with a part inside the cone.
    Status arc(const Cone& cone, const HitQuery& query, std::vector<Hit>& out) const;
    Status blast(const Circle& circle, const HitQuery& query, std::vector<Hit>& out) const;

    /// Empty if the entity had no body at that moment, or the moment is not kept.
    [[nodiscard]] std::optional<Pose> pose_at(EntityId entity, Moment moment) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit
