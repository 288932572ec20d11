#include "server/rules/movement.hpp"
#include "server/world/calls/placing.hpp"
#include "server/world/state.hpp"

#include <stdexcept>

// The parts of `World` that have one entity ride on another, or stop blocking others.

namespace ambit::world {
namespace {

/// Calls `visit(slot, depth)` for an entity and for all that rides on it.
template <class Visit>
void for_stack(const State& state, Slot slot, const Visit& visit, int depth = 0) {
    visit(slot, depth);
    state.read_only.for_children(state.entities[slot].id, [&](Slot child) {
        if (state.entities[child].rides) {
            for_stack(state, child, visit, depth + 1);
        }
    });
}

void note_new_stance(State& state, Slot slot) {
    ++state.stances[slot].changes;
    state.note_edit(slot);
    state.note_move(slot);
    state.keep_path(slot);
}

void check_can_ride(const State& state, Slot rider, Slot carrier, const Pose& local) {
    const Pose pose = to_world(state.entities[carrier].pose(), local);
    require(is_valid(pose.position) && std::isfinite(pose.heading) ? Status::ok
                                                                   : Status::bad_coordinate);
    if (rider == carrier || state.read_only.rides_on(carrier, rider)) {
        throw std::invalid_argument("an entity cannot ride on itself, or on one of its riders");
    }
    int depth = 0;
    for_stack(state, rider, [&](Slot, int above) { depth = std::max(depth, above); });
    for (Slot below = carrier; below != no_slot; below = state.read_only.carrier_of(below)) {
        ++depth;
    }
    if (depth > rules::max_riding_depth) {
        throw std::invalid_argument("riders may be stacked at most 16 deep");
    }
}

/// `jumps` says that the rider does not simply stay where it is.
void mount(State& state, Slot rider, Slot carrier, const Pose& local, float local_z, bool jumps) {
    check_can_ride(state, rider, carrier, local);
    Entity& entity = state.entities[rider];
    const Entity& below = state.entities[carrier];
    state.world.set_rule(entity.id, &EntityRules::parent, below.id);
    state.needed_features.add(protocol::Feature::riders);
    if (!std::exchange(entity.rides, true)) {
        Stance& stance = state.stances[carrier];
        const Box deck = state.read_only.kind_of(carrier).deck.value_or(Box());
        stance.reach = std::max({stance.reach, length(deck.min), length(deck.max)});
        ++stance.riders;
    }
    state.keep_path(carrier);
    state.note_move(carrier);
    note_new_stance(state, rider);
    set_local(state, rider, local);
    state.stances[rider].local_z = local_z;
    const Pose pose = to_world(below.pose(), local);
    if (jumps) {
        state.jump(rider, {pose.position, below.motion.z + local_z}, below.space);
    }
    place(state, rider, pose);
    for_stack(state, rider, [&](Slot slot, int) { refresh_clients_of(state, slot); });
}

}  // namespace

void State::set_down(Slot slot) {
    if (const Slot carrier = read_only.carrier_of(slot); carrier != no_slot) {
        for_stack(*this, slot, [&](Slot each, int) {
            const std::optional<ClientId> client = entities[each].controller;
            // What it steers may be its carrier, or something else aboard, such as a gun.
            const Slot vehicle = client ? seat_of(*client).vehicle : no_slot;
            if (vehicle != no_slot && vehicle != slot && !read_only.rides_on(vehicle, slot) &&
                read_only.lowest_under(vehicle) == read_only.lowest_under(slot)) {
                world.steer(*client, std::nullopt);
            }
        });
        entities[slot].rides = false;
        lighten(carrier);
        note_new_stance(*this, slot);
        for_stack(*this, slot, [&](Slot each, int) { refresh_clients_of(*this, each); });
    }
}

void State::lighten(Slot carrier) {
    if (--stances[carrier].riders == 0) {
        stances[carrier].reach = 0;
    }
}

}  // namespace ambit::world

namespace ambit {

void World::set_solid(EntityId entity, bool solid) {
    const Slot slot = state_.slot_to_move(entity);
    if (kind_of(entity).solid_radius == 0) {
        throw std::invalid_argument("kind \"" + kind_of(entity).name + "\" has no solid_radius");
    }
    if (std::exchange(state_.stances[slot].passable, !solid) == solid) {
        world::note_new_stance(state_, slot);
    }
}

void World::attach(EntityId rider, EntityId carrier) {
    const Slot above = state_.slot_to_move(rider);
    const Slot below = state_.slot_of(carrier);
    world::mount(state_, above, below,
                 to_local(state_.entities[below].pose(), state_.entities[above].pose()),
                 motion_of(rider).z - motion_of(carrier).z, space_of(rider) != space_of(carrier));
}

void World::attach(EntityId rider, EntityId carrier, const Pose& local, float z) {
    if (z != 0) {
        state_.check_height("a rider's z");
    }
    const float carrier_z = state_.entity_at(carrier).motion.z;
    require(is_valid(Vec3{0, 0, carrier_z + z}) ? Status::ok : Status::bad_coordinate);
    world::mount(state_, state_.slot_to_move(rider), state_.slot_of(carrier), local, z, true);
}

void World::detach(EntityId rider) {
    if (state_.entities[state_.slot_to_move(rider)].rides) {
        set_rule(rider, &EntityRules::parent, std::nullopt);
    }
}

std::optional<EntityId> World::carrier_of(EntityId rider) const {
    const world::Entity& entity = state_.entity_at(rider);
    return entity.rides ? entity.parent : std::nullopt;
}

std::vector<EntityId> World::riders_of(EntityId carrier) const {
    std::vector<EntityId> riders;
    state_.read_only.for_children(state_.entity_at(carrier).id, [&](Slot child) {
        if (state_.entities[child].rides) {
            riders.push_back(state_.entities[child].id);
        }
    });
    return riders;
}

}  // namespace ambit
