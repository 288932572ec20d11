#include "server/inspector/questions/miss.hpp"

#include "server/spatial/history/shapes3.hpp"

namespace ambit::inspector {
namespace {

using spatial::RoundedBox;
using spatial::RoundedBox3;
using spatial::unturned;

/// A flat hitbox's own frame.
struct Local {
    Vec2 origin;
    Vec2 turn;

    [[nodiscard]] Vec2 point(Vec2 world) const { return unturned(world - origin, turn); }
    [[nodiscard]] Vec2 direction(Vec2 world) const { return unturned(normalised(world), turn); }

    [[nodiscard]] bool touches(const Ray& ray, RoundedBox box) const {
        box.radius += ray.radius;
        return box.cast(point(ray.origin), direction(ray.direction), ray.length).has_value();
    }
    [[nodiscard]] bool touches(const Cone& cone, const RoundedBox& box) const {
        Vec2 towards;
        const Cone local{point(cone.apex), direction(cone.facing), cone.half_angle, cone.radius};
        return box.nearest_in(local, towards).has_value();
    }
    [[nodiscard]] bool touches(const Circle& circle, const RoundedBox& box) const {
        return box.nearest_to(point(circle.centre)).distance <= circle.radius;
    }
};

/// The same with height.
struct Local3 {
    Pose3 pose;

    [[nodiscard]] Vec3 point(Vec3 world) const { return pose.to_local({world}).position; }
    [[nodiscard]] Vec3 direction(Vec3 world) const {
        return normalised(pose.rotation.inverse() * world);
    }
    [[nodiscard]] Ray3 ray(const Ray3& world) const {
        return {point(world.origin), direction(world.direction), world.length, world.radius};
    }

    [[nodiscard]] bool touches(const Ray3& world, const RoundedBox3& box) const {
        return box.first_contact(ray(world)).has_value();
    }
    [[nodiscard]] bool touches(const Cone3& cone, const RoundedBox3& box) const {
        const Cone3 local{point(cone.apex), direction(cone.facing), cone.half_angle, cone.radius};
        return box.first_contact(local).has_value();
    }
    [[nodiscard]] bool touches(const Sphere& sphere, const RoundedBox3& box) const {
        return box.nearest_to(point(sphere.centre)).distance <= sphere.radius;
    }
};

/// By how much a box would have to grow to be hit, found with the tests that judge shots.
template <typename AnyLocal, typename Shape, typename AnyBox>
float least_growth(const AnyLocal& local, const Shape& shape, const AnyBox& box) {
    const auto touches = [&](float growth) {
        AnyBox grown = box;
        grown.radius += growth;
        return std::visit([&](const auto& each) { return local.touches(each, grown); }, shape);
    };
    if (touches(0)) {
        return 0;
    }
    float too_little = 0;
    float enough = 1;
    while (!touches(enough)) {
        if (enough > max_coordinate) {
            return std::numeric_limits<float>::infinity();
        }
        enough *= 2;
    }
    for (int step = 0; step < 20; ++step) {
        const float middle = (too_little + enough) / 2;
        (touches(middle) ? enough : too_little) = middle;
    }
    return enough;
}

/// Where a ray went past a box that it just touches. Empty if it ended short of the box, or began
/// beyond it.
std::string side_passed(const Local3& local, const Ray3& ray, const RoundedBox3& box) {
    const auto contact = box.first_contact(local.ray(ray));
    if (!contact) {
        return "";
    }
    const Vec3 outward = local.pose.rotation * contact->normal;
    if (std::abs(dot(outward, normalised(ray.direction))) > 0.5F) {
        return "";
    }
    if (std::abs(outward.z) <= length(outward.xy())) {
        return "beside";
    }
    return outward.z > 0 ? "over" : "under";
}

Miss miss_of(const ShotRecord& shot, const Pose& pose, const Hitbox& hitbox) {
    const Local local{pose.position + spatial::turned(hitbox.centre, direction_of(pose.heading)),
                      direction_of(pose.heading + hitbox.angle)};
    const RoundedBox box{{-hitbox.half_size, hitbox.half_size}, hitbox.radius};
    return {least_growth(local, shot.shape, box), hitbox.name};
}

Miss miss_of(const ShotRecord& shot, const Pose3& pose, const Hitbox3& hitbox) {
    const Local3 local{pose.to_world(hitbox.pose)};
    RoundedBox3 box{hitbox.half_size, hitbox.radius};
    Miss miss{least_growth(local, *shot.shape3, box), hitbox.name};
    const auto* ray = std::get_if<Ray3>(&*shot.shape3);
    if (ray != nullptr && miss.distance > 0 && std::isfinite(miss.distance)) {
        box.radius += miss.distance;
        miss.passed = side_passed(local, *ray, box);
    }
    return miss;
}

template <typename AnyPose, typename AnyHitbox>
Miss nearest_miss(const ShotRecord& shot, const AnyPose& pose,
                  const std::vector<AnyHitbox>& hitboxes) {
    Miss nearest = hitboxes.empty() ? miss_of(shot, pose, AnyHitbox{}) : Miss{};
    for (const AnyHitbox& hitbox : hitboxes) {
        if (Miss miss = miss_of(shot, pose, hitbox); miss.distance < nearest.distance) {
            nearest = std::move(miss);
        }
    }
    return nearest;
}

}  // namespace

Miss miss_of(const ShotRecord& shot, const JudgedBody& body) {
    const auto is_valid_shape = [](const auto& shape) {
        return spatial::check(shape) == Status::ok;
    };
    if (!shot.shape3) {
        return std::visit(is_valid_shape, shot.shape) ? nearest_miss(shot, body.pose, body.hitboxes)
                                                      : Miss{};
    }
    Miss miss = std::visit(is_valid_shape, *shot.shape3)
                    ? nearest_miss(shot, body.pose3, body.hitboxes3)
                    : Miss{};
    // A shot may go through several of a body's hitboxes, and the game has said which was first.
    if (miss.distance == 0 && body.entity == shot.target && !shot.hitbox.empty()) {
        miss.hitbox = shot.hitbox;
    }
    return miss;
}

}  // namespace ambit::inspector
