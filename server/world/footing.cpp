#include "server/world/footing.hpp"

namespace ambit::world {
namespace {

/// Where an entity with a path was at that moment; or where it is, if it has teleported since.
Pose pose_at(const ReadOnlyWorld& world, Slot slot, Moment moment) {
    const Entity& entity = world.entities[slot];
    const bool has_jumped = moment < static_cast<Moment>(world.stances[slot].teleported_at);
    return has_jumped ? entity.pose()
                      : world.paths.pose_at(entity.id, moment).value_or(entity.pose());
}

float height_at(const ReadOnlyWorld& world, Slot slot, Moment moment) {
    const Entity& entity = world.entities[slot];
    const bool has_jumped = moment < static_cast<Moment>(world.stances[slot].teleported_at);
    const std::optional<Pose3> pose = world.rules.has_height && !has_jumped
                                          ? world.paths3.pose_at(entity.id, moment)
                                          : std::nullopt;
    return pose ? pose->position.z : entity.motion.z;
}

float blocking_radius(const ReadOnlyWorld& world, Slot slot) {
    return world.stances[slot].passable ? 0 : world.kind_of(slot).solid_radius;
}

/// Appends the solid bodies that stood near a mover at that moment, on the ground or on its
/// carrier.
void find_obstacles(const ReadOnlyWorld& world, Slot mover, Moment moment, const Circle& reach,
                    float z, std::vector<Circle>& out) {
    const Entity& entity = world.entities[mover];
    const Slot carrier = world.carrier_of(mover);
    const bool rides = carrier != no_slot;
    const Pose frame = rides ? pose_at(world, carrier, moment) : Pose();
    const float floor = rides ? height_at(world, carrier, moment) : 0;
    const Circle around{to_world(frame, {reach.centre}).position, reach.radius};
    std::vector<Hit> hits;
    if (world.paths.blast(around, {moment, entity.space, all_layers, entity.id}, hits) !=
        Status::ok) {
        return;
    }
    for (const Hit& hit : hits) {
        const Slot other = hit.alive ? world.slots.find(hit.entity) : no_slot;
        if (other != no_slot && world.carrier_of(other) == carrier &&
            rules::are_level(world.kind_of(mover), z, world.kind_of(other),
                             height_at(world, other, moment) - floor)) {
            out.push_back({to_local(frame, *world.paths.pose_at(hit.entity, moment)).position,
                           world.kind_of(other).solid_radius});
        }
    }
}

/// Where the seat's client was drawing its own entity, with its vehicle drawn at `vehicle_pose`.
Pose pose_of_driver(const ReadOnlyWorld& world, const Seat& seat, const Pose& vehicle_pose,
                    Moment moment) {
    const Pose body = world.entities[seat.entity].pose();
    if (world.rides_on(seat.entity, seat.vehicle)) {
        return to_world(vehicle_pose, to_local(world.entities[seat.vehicle].pose(), body));
    }
    const Slot carrier = world.carrier_of(seat.entity);
    return carrier != no_slot
               ? to_world(pose_at(world, carrier, moment), world.stances[seat.entity].local)
               : body;
}

/// Gives the input its eye and its pitch. `motion` is the mover's, in its carrier's coordinates.
void add_height(const ReadOnlyWorld& world, const Seat& seat, const Motion& motion, Input& input) {
    const Slot mover = seat.vehicle != no_slot ? seat.vehicle : seat.entity;
    const auto drawn_z = [&](Slot slot, float local_z) {
        const Slot carrier = world.carrier_of(slot);
        return local_z + (carrier != no_slot ? height_at(world, carrier, input.moment) : 0);
    };
    Figure body = (mover == seat.entity ? motion : local_motion(world, seat.entity)).figure();
    const float z = world.rides_on(seat.entity, mover)
                        ? drawn_z(mover, motion.z) + world.entities[seat.entity].motion.z -
                              world.entities[mover].motion.z
                        : drawn_z(seat.entity, body.position.z);
    body.position = {input.pose.position, z};
    input.eye = world.kind_of(seat.entity).eye_of(body);
    input.pitch = body.angles.pitch;
}

}  // namespace

Motion local_motion(const ReadOnlyWorld& world, Slot slot) {
    const Entity& entity = world.entities[slot];
    if (!entity.rides) {
        return entity.motion;
    }
    return rules::placed(entity.motion, world.stances[slot].local, world.stances[slot].local_z);
}

rules::Footing footing_of(const ReadOnlyWorld& world, Slot slot, Moment moment) {
    rules::Footing footing{.solid_radius = blocking_radius(world, slot)};
    if (const Slot carrier = world.carrier_of(slot); carrier != no_slot) {
        footing.carrier = pose_at(world, carrier, moment);
        footing.deck = world.kind_of(carrier).deck;
    }
    if (footing.solid_radius == 0) {
        return footing;
    }
    footing.find_obstacles = [&world, slot, moment](const Circle& reach, float z,
                                                    std::vector<Circle>& out) {
        find_obstacles(world, slot, moment, reach, z, out);
        if (const auto now = static_cast<Moment>(world.tick()); moment != now) {
            find_obstacles(world, slot, now, reach, z, out);
        }
    };
    return footing;
}

bool apply_input(const ReadOnlyWorld& world, const Seat& seat, Motion& motion, Input& input) {
    const Slot mover = seat.vehicle != no_slot ? seat.vehicle : seat.entity;
    const Entity& entity = world.entities[mover];
    const Surroundings around = world.surroundings(entity.space, &world.kind_of(mover));
    std::optional<Pose> frame;
    if (entity.has_path) {
        const rules::Footing footing = footing_of(world, mover, input.moment);
        frame = footing.carrier;
        if (!rules::apply_input(world.rules.movement, motion, input.data, around, footing)) {
            return false;
        }
    } else if (!rules::apply_input(world.rules.movement, motion, input.data, around)) {
        return false;
    }
    input.entity = world.entities[seat.entity].id;
    input.space = entity.space;
    input.pose = {motion.position, motion.heading};
    if (frame) {
        input.pose = to_world(*frame, input.pose);
    }
    if (seat.vehicle != no_slot) {
        input.pose = pose_of_driver(world, seat, input.pose, input.moment);
    }
    if (world.rules.has_height) {
        add_height(world, seat, motion, input);
    }
    return true;
}

}  // namespace ambit::world
