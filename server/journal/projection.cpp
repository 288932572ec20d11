#include "server/journal/projection.hpp"

#include <algorithm>
#include <array>
#include <numbers>

namespace ambit::journal {
namespace {

Hitbox project(const Hitbox3& hitbox, const Pose3& pose) {
    const std::array half_edges{(pose.rotation * Vec3{hitbox.half_size.x, 0, 0}).xy(),
                                (pose.rotation * Vec3{0, hitbox.half_size.y, 0}).xy(),
                                (pose.rotation * Vec3{0, 0, hitbox.half_size.z}).xy()};
    const float angle =
        angle_of(std::ranges::max(half_edges, {}, [](Vec2 edge) { return dot(edge, edge); }));
    const Vec2 along = direction_of(angle);
    Vec2 half_size;
    for (const Vec2 edge : half_edges) {
        half_size = half_size + Vec2{std::abs(dot(along, edge)), std::abs(cross(along, edge))};
    }
    return {hitbox.name, pose.position.xy(), half_size, hitbox.radius, angle};
}

/// A flat shape needs a direction even if the shot was straight up or down.
Vec2 bearing_of(Vec3 direction) {
    return direction.xy() == Vec2{} ? Vec2{1, 0} : direction.xy();
}

Ray project(const Ray3& ray) {
    const float level_share = length(normalised(ray.direction).xy());
    return {ray.origin.xy(), bearing_of(ray.direction), ray.length * level_share, ray.radius};
}

// A cone looks wider from above the steeper it points, and goes all round once it holds the
// vertical.
Cone project(const Cone3& cone) {
    constexpr float half_turn = std::numbers::pi_v<float>;
    const float pitch = std::abs(cone.facing.pitch());
    const float sine = std::min(std::sin(cone.half_angle) / std::cos(pitch), 1.0F);
    const float half_angle = pitch + cone.half_angle < half_turn / 2 ? std::asin(sine) : half_turn;
    const float level_share = std::cos(std::max(pitch - cone.half_angle, 0.0F));
    return {cone.apex.xy(), bearing_of(cone.facing), half_angle, cone.radius * level_share};
}

Circle project(const Sphere& sphere) {
    return {sphere.centre.xy(), sphere.radius};
}

}  // namespace

std::vector<Hitbox> from_above(std::span<const Hitbox3> hitboxes, const Quat& tilt) {
    std::vector<Hitbox> flat;
    flat.reserve(hitboxes.size());
    for (const Hitbox3& hitbox : hitboxes) {
        flat.push_back(project(hitbox, Pose3{.rotation = tilt}.to_world(hitbox.pose)));
    }
    return flat;
}

ShotRecord with_flat_fields(ShotRecord shot) {
    std::visit([&](const auto& shape) { shot.shape = project(shape); }, *shot.shape3);
    for (JudgedBody& body : shot.bodies) {
        const Angles angles = body.pose3.rotation.angles();
        body.pose = {body.pose3.position.xy(), angles.heading};
        body.hitboxes = from_above(body.hitboxes3, Quat::of({0, angles.pitch, angles.roll}));
    }
    return shot;
}

}  // namespace ambit::journal
