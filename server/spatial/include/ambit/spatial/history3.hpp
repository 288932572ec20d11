#pragma once

#include <ambit/spatial/geometry3.hpp>
#include <ambit/spatial/history.hpp>

namespace ambit {

/// A part of a body that can be hit: a box with rounded edges, at `pose` in the body's coordinates.
/// A sphere has a zero `half_size`, and a capsule has only `half_size.x`.
struct Hitbox3 {
    std::string name;
    Pose3 pose;
    Vec3 half_size;
    float radius = 0;

    static Hitbox3 sphere(std::string name, float radius, Vec3 centre = {}) {
        return {std::move(name), {centre}, {}, radius};
    }
    static Hitbox3 capsule(std::string name, Vec3 from, Vec3 to, float radius) {
        const Vec3 axis = to - from;
        return {std::move(name),
                {lerp(from, to, 0.5F), Quat::of({axis.heading(), axis.pitch()})},
                {length(axis) / 2, 0, 0},
                radius};
    }
    static Hitbox3 box(std::string name, Vec3 half_size, const Pose3& pose = {}) {
        return {std::move(name), pose, half_size};
    }

    friend bool operator==(const Hitbox3&, const Hitbox3&) = default;
};

/// As `Hit`.
struct Hit3 {
    EntityId entity = 0;
    std::uint32_t hitbox = 0;
    std::string_view hitbox_name;
    Vec3 point;
    Vec3 normal;
    float distance = 0;
    bool alive = true;
};

/// `History` with height, full rotations and animated hitboxes. Each call does what its namesake
/// there does, with the same guarantees. A rotation is normalised as it is stored, and is refused
/// with `bad_rotation` unless its length is within 1% of 1.
class History3 {
public:
    explicit History3(HistoryOptions options = {}, Tick first = 0);
    History3(History3&&) noexcept;
    History3& operator=(History3&&) noexcept;
    ~History3();

    Status add_shape(std::span<const Hitbox3> hitboxes, ShapeId& out);

    Status add(EntityId entity, const Body& body, const Pose3& pose);
    Status move(EntityId entity, const Pose3& pose);
    Status amend(EntityId entity, Tick tick, const Pose3& pose);
    /// Gives each of the body's hitboxes a new pose in the body's coordinates, in place of its
    /// `Hitbox3::pose`. They keep it until the next call or a change of shape. Fails with
    /// `bad_length` unless there is one pose for each hitbox.
    Status animate(EntityId entity, std::span<const Pose3> hitbox_poses);
    Status teleport(EntityId entity, const Pose3& pose);
    Status teleport(EntityId entity, const Pose3& pose, SpaceId space);
    Status reshape(EntityId entity, ShapeId shape);
    Status remove(EntityId entity);
    void advance();
    void skip(Tick ticks);

    [[nodiscard]] Tick now() const;
    [[nodiscard]] Tick oldest() const;

    Status cast(const Ray3& ray, const HitQuery& query, std::vector<Hit3>& out) const;
    Status arc(const Cone3& cone, const HitQuery& query, std::vector<Hit3>& out) const;
    Status blast(const Sphere& sphere, const HitQuery& query, std::vector<Hit3>& out) const;

    [[nodiscard]] std::optional<Pose3> pose_at(EntityId entity, Moment moment) const;
    /// Its hitboxes as they were posed then, in the body's coordinates.
    [[nodiscard]] std::vector<Hitbox3> hitboxes_at(EntityId entity, Moment moment) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit
