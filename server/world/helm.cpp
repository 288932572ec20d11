#include "server/world/helm.hpp"

namespace ambit::world {

std::optional<Helm> Helm::of(const ReadOnlyWorld& world, const Shot& shot) {
    const Slot body = shot.observer ? world.slots.find(shot.shooter) : no_slot;
    if (body == no_slot || !world.entities[body].controller) {
        return std::nullopt;
    }
    Helm helm;
    helm.vehicle_ = world.find_seat(*world.entities[body].controller)->vehicle;
    const Entity* const vehicle =
        helm.vehicle_ != no_slot ? &world.entities[helm.vehicle_] : nullptr;
    const std::optional<Pose> then =
        vehicle != nullptr ? world.paths.pose_at(vehicle->id, shot.used) : std::nullopt;
    if (!then) {
        return std::nullopt;
    }
    const float z_then = world.paths3.pose_at(vehicle->id, shot.used).value_or(Pose3()).position.z;
    const Quat turn = Quat::of({vehicle->motion.heading - then->heading});
    helm.shift_ = {vehicle->motion.figure().position - turn * Vec3{then->position, z_then}, turn};
    return helm;
}

bool Helm::carries(const ReadOnlyWorld& world, EntityId entity) const {
    const Slot slot = world.slots.find(entity);
    return slot != no_slot && world.entities[slot].alive && world.rides_on(slot, vehicle_);
}

Pose Helm::brought_forward(const Pose& pose) const {
    return to_world({shift_.position.xy(), shift_.rotation.angles().heading}, pose);
}

void Helm::bring_forward(Hit& hit) const {
    const Vec3 point = shift_.to_world({{hit.point, hit.z}}).position;
    hit.point = point.xy();
    hit.z = point.z;
    hit.normal = (shift_.rotation * Vec3{hit.normal, 0}).xy();
}

Vec3 Helm::take_back(Vec3& point, Vec3 direction) const {
    point = shift_.to_local({point}).position;
    return shift_.rotation.inverse() * direction;
}

ShotShape Helm::taken_back(ShotShape shape) const {
    const auto flat = [&](Vec2& point, Vec2 direction) {
        Vec3 raised{point, 0};
        const Vec2 turned = take_back(raised, {direction, 0}).xy();
        point = raised.xy();
        return turned;
    };
    if (auto* ray = std::get_if<Ray>(&shape)) {
        ray->direction = flat(ray->origin, ray->direction);
    } else if (auto* cone = std::get_if<Cone>(&shape)) {
        cone->facing = flat(cone->apex, cone->facing);
    } else {
        flat(std::get<Circle>(shape).centre, {});
    }
    return shape;
}

ShotShape3 Helm::taken_back(ShotShape3 shape) const {
    if (auto* ray = std::get_if<Ray3>(&shape)) {
        ray->direction = take_back(ray->origin, ray->direction);
    } else if (auto* cone = std::get_if<Cone3>(&shape)) {
        cone->facing = take_back(cone->apex, cone->facing);
    } else {
        take_back(std::get<Sphere>(shape).centre, {});
    }
    return shape;
}

}  // namespace ambit::world
