#pragma once

#include <ambit/spatial/geometry3.hpp>
#include <ambit/spatial/types.hpp>

#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace ambit {

namespace spatial {
class Vantage;
}

using WallId = std::uint64_t;

/// A filled polygon, convex or not; or, if `solid` is false, an open polyline with no thickness.
struct Wall {
    static constexpr std::size_t max_points = 4096;

    std::vector<Vec2> points;
    bool solid = true;
    SpaceId space = 0;
    /// It fills the heights from `base` up to, but not including, `top`: a solid wall is a prism,
    /// and a polyline is a fence. By default it has no end, below or above. Give a wall that stands
    /// on the ground no base, or sight lines that dip within their margin will pass under it.
    float base = -std::numeric_limits<float>::infinity();
    float top = std::numeric_limits<float>::infinity();

    static Wall box(const Box& box);
    /// A polygon within a centimetre of the ellipse, for half-sizes up to 100 m.
    static Wall ellipse(Vec2 centre, Vec2 half_size, float angle = 0);

    /// Whether it has a base or a top.
    [[nodiscard]] bool has_height() const { return std::isfinite(base) || std::isfinite(top); }

    friend bool operator==(const Wall&, const Wall&) = default;
};

struct WallHit {
    WallId wall = 0;
    Vec2 point;
    Vec2 normal;
    float distance = 0;
};

struct WallHit3 {
    WallId wall = 0;
    Vec3 point;
    Vec3 normal;
    float distance = 0;
};

/// Where `Walls::walk` has left a body.
struct Stride {
    Vec3 feet;
    /// It stands on a wall's top, or on the ground. Never true after a step that rises.
    bool is_grounded = false;
    /// A wall's base cut its rise short.
    bool hit_ceiling = false;
};

/// How a body gets about among walls that have heights.
struct Gait {
    /// It steps up onto a top this high above its feet. If it was standing and is not rising, it
    /// also keeps to one this far below.
    float step_height = 0.5F;
    /// The height of a floor that is everywhere.
    float ground = 0;
};

/// Holds the walls of every space. No result depends on the order in which they were added, so a
/// server and a client that hold the same walls agree. Const calls may run on many threads at once.
///
/// The queries that take a `Vec2`, a `Circle` or a `Ray` are asked at height 0: they ignore a wall
/// unless `base <= 0 < top`.
class Walls {
public:
    Walls();
    Walls(Walls&&) noexcept;
    Walls& operator=(Walls&&) noexcept;
    ~Walls();

    /// Fails with `bad_size` unless `base < top`, and with `bad_coordinate` if either is neither a
    /// coordinate nor infinite.
    Status add(WallId id, const Wall& wall);
    Status remove(WallId id);

    /// Gives `space` the walls of `source` besides its own, now and as they change, without copying
    /// them. They keep their ids, and their `Wall::space` stays `source`. Fails with `duplicate_id`
    /// if `space` already shares, and with `bad_parent` if the two are the same, if `source` itself
    /// shares, or if `space` is a source.
    Status share(SpaceId space, SpaceId source);
    /// Leaves `space` with only its own walls. Fails with `unknown_id` if it shares none.
    Status unshare(SpaceId space);
    /// The space whose walls `space` shares, if any.
    [[nodiscard]] std::optional<SpaceId> source_of(SpaceId space) const;
    /// Every space that shares another's walls, sorted.
    void sharing_spaces(std::vector<SpaceId>& out) const;

    /// A shared wall counts once.
    [[nodiscard]] std::size_t size() const;
    /// Null for an unknown id; valid until the next change.
    [[nodiscard]] const Wall* find(WallId id) const;
    /// Every wall's id, sorted.
    void ids(std::vector<WallId>& out) const;

    /// Whether the circle touches a wall or lies inside one. Use a radius of 0 to test a point.
    [[nodiscard]] bool overlaps(const Circle& circle, SpaceId space = 0) const;

    /// The first wall that a ray or swept circle hits. A ray that starts inside a solid wall hits
    /// it at distance 0. An invalid ray hits nothing.
    [[nodiscard]] std::optional<WallHit> cast(const Ray& ray, SpaceId space = 0) const;

    /// Whether an edge of a wall crosses or touches the line between two points.
    [[nodiscard]] bool blocks(Vec2 from, Vec2 to, SpaceId space = 0) const;

    /// Where a body's centre ends up when it moves by `step`, sliding along any walls that it hits.
    /// In a gap of just its own width, it may end up to 0.1% of its radius inside a wall.
    [[nodiscard]] Vec2 slide(const Circle& body, Vec2 step, SpaceId space = 0) const;

    /// A conservative line-of-sight test: true only if walls would hide `from` and `to` from each
    /// other however each of them moved, by up to `margin`.
    [[nodiscard]] bool hides(Vec2 from, Vec2 to, float margin, SpaceId space = 0) const;

    /// Whether the body touches a wall's side or lies partly inside a wall. One that only stands on
    /// a top, or reaches up to a base, does not. Use a radius and a height of 0 to test a point.
    [[nodiscard]] bool overlaps3(const Cylinder& body, SpaceId space = 0) const;

    /// The first side, top or underside that a ray or swept sphere hits. A ray that starts inside a
    /// solid wall hits it at distance 0. An invalid ray hits nothing. The ground is not a wall.
    [[nodiscard]] std::optional<WallHit3> cast3(const Ray3& ray, SpaceId space = 0) const;

    /// Whether the line between two points crosses a side, top or underside. A point that lies on
    /// a top is above it.
    [[nodiscard]] bool blocks3(Vec3 from, Vec3 to, SpaceId space = 0) const;

    /// A conservative line-of-sight test: true only if walls would hide from `from` every point
    /// between `to` and `stature` above it, however each end moved, by up to `margin` in any
    /// direction but not through a wall. It finds what is hidden by sides that each cover the full
    /// height of the sight lines, or by one top or underside. Among endless walls it gives the
    /// answers of `hides`.
    [[nodiscard]] bool hides3(Vec3 from, Vec3 to, float stature, float margin,
                              SpaceId space = 0) const;

    /// Moves a body by `step`, whose z is the caller's jump or fall. It slides along sides, steps
    /// up low walls if it has headroom, keeps to stairs on the way down, lands on tops and stops
    /// under bases. No step is so long that it passes through a wall.
    ///
    /// A top or a base holds a body only if they overlap by 1% of its radius, so the body may end
    /// that far into a side. One that starts with its feet in a low wall is lifted onto it; one
    /// that starts in a taller wall may walk out. With invalid input it stays where it is.
    [[nodiscard]] Stride walk(const Cylinder& body, Vec3 step, const Gait& gait = {},
                              SpaceId space = 0) const;

private:
    friend class spatial::Vantage;
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit
