#include "server/spatial/shapes.hpp"
#include "server/world/calls/placing.hpp"
#include "server/world/footing.hpp"
#include "server/world/state.hpp"

#include <stdexcept>

// The parts of `World` that move entities.

namespace ambit::world {
namespace {

Pose3 pose3_of(const State& state, Slot slot) {
    return state.read_only.kind_of(slot).pose_of(state.entities[slot].motion.figure());
}

void record_pose3(State& state, Slot slot) {
    const Entity& entity = state.entities[slot];
    if (entity.hittable) {
        require(state.history3.move(entity.id, pose3_of(state, slot)));
    }
    if (entity.has_path) {
        require(state.paths3.move(entity.id, {{entity.motion.position, entity.motion.z}}));
    }
}

/// Puts an entity at a height, and its riders above that.
void lift(State& state, Slot slot, float z) {
    Entity& entity = state.entities[slot];
    if (z != entity.motion.z) {
        require(state.interest.set_height(entity.id, z));
    }
    state.note_move(slot);
    entity.motion.z = z;
    record_pose3(state, slot);
    if (entity.has_path) {
        state.read_only.for_children(entity.id, [&](Slot child) {
            if (state.entities[child].rides) {
                lift(state, child, z + state.stances[child].local_z);
            }
        });
    }
}

void set_height(State& state, Slot slot, const Motion& motion) {
    Motion& held = state.entities[slot].motion;
    const Slot carrier = state.read_only.carrier_of(slot);
    const float z = motion.z + (carrier != no_slot ? state.entities[carrier].motion.z : 0);
    state.stances[slot].local_z = motion.z;
    if (std::tie(z, motion.rise, motion.pitch, motion.roll) !=
        std::tie(held.z, held.rise, held.pitch, held.roll)) {
        held.rise = motion.rise;
        held.pitch = motion.pitch;
        held.roll = motion.roll;
        lift(state, slot, z);
    }
}

void jump_alone(State& state, Slot slot, Vec3 position, SpaceId space) {
    Entity& entity = state.entities[slot];
    require(state.interest.move_entity(entity.id, position.xy()));
    if (position.z != entity.motion.z) {
        require(state.interest.set_height(entity.id, position.z));
    }
    if (space != entity.space) {
        EntityRules rules = *state.interest.entity_rules(entity.id);
        rules.space = space;
        require(state.interest.set_entity_rules(entity.id, rules));
    }
    state.note_move(slot);
    state.nearby.remove(entity);
    entity.motion.position = position.xy();
    entity.motion.z = position.z;
    entity.space = space;
    state.nearby.add(entity);
    if (entity.hittable) {
        require(state.history.teleport(entity.id, entity.pose(), space));
    }
    if (entity.has_path) {
        require(state.paths.teleport(entity.id, entity.pose(), space));
    }
    if (state.rules.has_height && entity.hittable) {
        require(state.history3.teleport(entity.id, pose3_of(state, slot), space));
    }
    if (state.rules.has_height && entity.has_path) {
        require(state.paths3.teleport(entity.id, {position}, space));
    }
    ++entity.jumps;
    state.note_edit(slot);
    state.stances[slot].teleported_at = state.tick();
}

void teleport(State& state, EntityId entity, Vec3 position, SpaceId space,
              Call call = Call::current()) {
    state.check_space(space, call);
    require(is_valid(position) ? Status::ok : Status::bad_coordinate);
    const Slot slot = state.slot_to_move(entity, call);
    state.world.detach(entity);
    state.entities[slot].motion.rise = 0;
    state.jump(slot, position, space);
}

}  // namespace

void place(State& state, Slot slot, const Pose& pose) {
    Entity& entity = state.entities[slot];
    if (pose == entity.pose()) {
        return;
    }
    require(std::isfinite(pose.heading) ? state.interest.move_entity(entity.id, pose.position)
                                        : Status::bad_direction);
    if (entity.hittable) {
        require(state.history.move(entity.id, pose));
    }
    state.note_move(slot);
    entity.motion.position = pose.position;
    entity.motion.heading = pose.heading;
    state.nearby.move(entity);
    if (state.rules.has_height) [[unlikely]] {
        record_pose3(state, slot);
    }
    if (entity.has_path) {
        require(state.paths.move(entity.id, pose));
        state.read_only.for_children(entity.id, [&](Slot child) {
            if (state.entities[child].rides) {
                place(state, child, to_world(pose, state.stances[child].local));
            }
        });
    }
}

void set_local(State& state, Slot rider, const Pose& local) {
    state.stances[rider].local = local;
    for (Slot carrier = 0; (carrier = state.read_only.carrier_of(rider)) != no_slot;
         rider = carrier) {
        const Stance& above = state.stances[rider];
        float& reach = state.stances[carrier].reach;
        reach = std::max(reach, length(above.local.position) + above.reach);
    }
}

void refresh_clients_of(State& state, Slot slot) {
    const Entity& entity = state.entities[slot];
    for (const std::optional<ClientId> client : {entity.controller, state.stances[slot].driver}) {
        if (!client) {
            continue;
        }
        Seat& seat = state.seat_of(*client);
        if (seat.vehicle != no_slot &&
            state.entities[seat.vehicle].space != state.entities[seat.entity].space) {
            state.world.steer(*client, std::nullopt);
        }
        state.refresh_observer(seat);
    }
    for (auto next = state.followers.lower_bound({entity.id, 0});
         next != state.followers.end() && next->first == entity.id; ++next) {
        state.refresh_observer(state.seat_of(next->second));
    }
}

void State::set_motion(Slot slot, const Motion& motion) {
    Entity& entity = entities[slot];
    const Pose pose{motion.position, motion.heading};
    if (!entity.rides) {
        place(*this, slot, pose);
    } else if (pose != stances[slot].local) {
        place(*this, slot, to_world(entities[read_only.carrier_of(slot)].pose(), pose));
        set_local(*this, slot, pose);
        note_move(slot);
    }
    if (rules.has_height) {
        set_height(*this, slot, motion);
    }
    if (motion.posture != entity.motion.posture) {
        set_posture(slot, motion.posture);
    }
    if (node != 0 && entity.motion.state != motion.state) {
        note_edit(slot);
    }
    entity.motion.state = motion.state;
}

void State::set_posture(Slot slot, std::uint32_t posture) {
    Entity& entity = entities[slot];
    entity.motion.posture = posture;
    note_edit(slot);
    note_move(slot);
    if (entity.hittable) {
        require(history.reshape(entity.id, shapes[entity.kind][posture]));
    }
    if (entity.hittable && rules.has_height) {
        require(history3.reshape(entity.id, shapes[entity.kind][posture]));
    }
}

void State::jump(Slot slot, Vec3 position, SpaceId space) {
    const SpaceId from = entities[slot].space;
    const Vec3 shift = position - entities[slot].motion.figure().position;
    jump_alone(*this, slot, position, space);
    std::vector<Slot> moved{slot};
    for (std::size_t at = 0; at < moved.size(); ++at) {
        const Entity& parent = entities[moved[at]];
        read_only.for_children(parent.id, [&](Slot child) {
            const Entity& entity = entities[child];
            if (entity.rides || (space != from && entity.space == from)) {
                const Vec3 seat{to_world(parent.pose(), stances[child].local).position,
                                parent.motion.z + stances[child].local_z};
                jump_alone(*this, child,
                           entity.rides ? seat : entity.motion.figure().position + shift, space);
                moved.push_back(child);
            }
        });
    }
    for (std::size_t at = 0; space != from && at < moved.size(); ++at) {
        refresh_clients_of(*this, moved[at]);
    }
}

void State::keep_path(Slot slot) {
    Entity& entity = entities[slot];
    const bool blocks = read_only.kind_of(slot).solid_radius > 0 && !stances[slot].passable;
    const ShapeId shape = blocks ? solid_shapes[entity.kind] : no_shape;
    if (rules.has_height && !entity.has_path) {
        require(paths3.add(entity.id, {no_shape, entity.space}, {entity.motion.figure().position}));
    }
    require(std::exchange(entity.has_path, true)
                ? paths.reshape(entity.id, shape)
                : paths.add(entity.id, {shape, entity.space}, entity.pose()));
}

}  // namespace ambit::world

namespace ambit {

Motion World::motion_of(EntityId entity) const {
    return state_.entity_at(entity).motion;
}

Vec2 World::position_of(EntityId entity) const {
    return state_.entity_at(entity).motion.position;
}

void World::set_state(EntityId entity, const Blob& state) {
    state_.entities[state_.slot_to_edit(entity)].motion.state = state;
}

void World::move(EntityId entity, const Pose& pose) {
    const Slot slot = state_.slot_to_move(entity);
    const Slot carrier = state_.read_only.carrier_of(slot);
    const Pose local = carrier != no_slot ? to_local(state_.entities[carrier].pose(), pose) : pose;
    const Motion motion = world::local_motion(state_.read_only, slot);
    state_.set_motion(slot, rules::placed(motion, local, motion.z));
}

void World::move3(EntityId entity, Vec3 position, const Angles& angles) {
    state_.check_height("move3");
    const Slot slot = state_.slot_to_move(entity);
    Motion motion = rules::placed(motion_of(entity), {position.xy(), angles.heading}, position.z);
    motion.pitch = angles.pitch;
    motion.roll = angles.roll;
    require(is_valid(position) ? Status::ok : Status::bad_coordinate);
    if (!rules::is_a_place(motion)) {
        throw std::invalid_argument("an angle is not finite");
    }
    if (const Slot carrier = state_.read_only.carrier_of(slot); carrier != no_slot) {
        const world::Entity& below = state_.entities[carrier];
        motion = rules::placed(motion, to_local(below.pose(), {position.xy(), angles.heading}),
                               position.z - below.motion.z);
    }
    state_.set_motion(slot, motion);
}

void World::set_rise(EntityId entity, float rise) {
    state_.check_height("set_rise");
    const Slot slot = state_.slot_to_move(entity);
    if (!(std::abs(rise) <= max_coordinate)) {
        throw std::invalid_argument("a rise must be within 16,777,216 m/s of zero");
    }
    Motion motion = world::local_motion(state_.read_only, slot);
    motion.rise = rise;
    state_.set_motion(slot, motion);
}

void World::walk(EntityId entity, Vec2 step, float radius) {
    const Slot slot = state_.slot_to_move(entity);
    require(is_valid(step) ? spatial::check(Circle{{}, radius}) : Status::bad_direction);
    const MovementRule rule = [step, radius](Motion& motion, const Blob&,
                                             const Surroundings& around) {
        if (around.has_height) {
            const Stride stride =
                around.walk({{motion.position, motion.z}, radius, around.kind->height}, {step, 0});
            motion.position = stride.feet.xy();
            motion.z = stride.feet.z;
        } else {
            motion.position = around.slide({motion.position, radius}, step);
        }
        motion.heading = step != Vec2{} ? angle_of(step) : motion.heading;
        return true;
    };
    const world::ReadOnlyWorld& world = state_.read_only;
    Motion motion = world::local_motion(world, slot);
    rules::apply_input(rule, motion, {}, world.surroundings(space_of(entity), &world.kind_of(slot)),
                       world::footing_of(world, slot, static_cast<Moment>(tick())));
    state_.set_motion(slot, motion);
}

void World::teleport(EntityId entity, Vec2 position) {
    teleport(entity, position, state_.entity_at(entity).space);
}

void World::teleport(EntityId entity, Vec2 position, SpaceId space) {
    world::teleport(state_, entity, {position, state_.entity_at(entity).motion.z}, space);
}

void World::teleport3(EntityId entity, Vec3 position, std::optional<SpaceId> space) {
    state_.check_height("teleport3");
    world::teleport(state_, entity, position, space.value_or(state_.entity_at(entity).space));
}

}  // namespace ambit
