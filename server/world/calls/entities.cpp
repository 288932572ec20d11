#include "server/rules/schema.hpp"
#include "server/world/state.hpp"

#include <stdexcept>

namespace ambit::world {

Slot State::spawn(EntityId id, const Spawn& spawn, Call call) {
    check_has_joined(call);
    const std::uint32_t kind_index = ambit::rules::index_of_kind(rules.kinds, spawn.kind);
    const Kind& kind = rules.kinds[kind_index];
    check_space(spawn.rules.space, call);
    if (spawn.z != 0) {
        check_height("Spawn::z");
        require(is_valid(Vec3{spawn.position, spawn.z}) ? Status::ok : Status::bad_coordinate);
    }
    require(std::isfinite(spawn.heading) ? interest.add_entity(id, spawn.position, spawn.rules)
                                         : Status::bad_direction);
    const Slot slot = slots.insert(id);
    entities.resize(slots.slots());
    entities[slot] = {
        .id = id,
        .kind = kind_index,
        .alive = true,
        .space = spawn.rules.space,
        .owner = spawn.rules.owner,
        .group = spawn.rules.group,
        .parent = spawn.rules.parent,
        .values = std::vector<HeldValue>(kind.properties.size()),
        .motion = {.position = spawn.position, .heading = spawn.heading, .z = spawn.z}};
    if (spawn.z != 0) {
        require(interest.set_height(id, spawn.z));
    }
    stances.resize(slots.slots());
    stances[slot] = {};
    tenures.resize(slots.slots());
    tenures[slot] = {};
    if (spawn.rules.parent) {
        family.emplace(*spawn.rules.parent, id);
    }
    nearby.add(entities[slot]);
    if (kind.solid_radius > 0) {
        keep_path(slot);
    }
    news.spawns.push_back({slot, id, kind_index});
    note_move(slot);
    note_revision(slot);
    world.set_hittable(id, true);
    return slot;
}

void State::despawn(Slot slot, bool lives_on) {
    const GhostPermit permit(*this);
    Entity& gone = entities[slot];
    const EntityId entity = gone.id;
    if (gone.controller) {
        world.control(*gone.controller, std::nullopt);
    }
    if (const std::optional<ClientId> driver = stances[slot].driver) {
        world.steer(*driver, std::nullopt);
    }
    if (gone.has_path) {
        for (const EntityId rider : world.riders_of(entity)) {
            world.detach(rider);
        }
        require(paths.remove(entity));
        require(rules.has_height ? paths3.remove(entity) : Status::ok);
    }
    // It keeps its place on its carrier, so that clients see it go from there.
    if (gone.rides) {
        lighten(read_only.carrier_of(slot));
    }
    if (gone.parent) {
        family.erase({*gone.parent, entity});
    }
    while (!tenures[slot].walls.empty()) {
        remove_wall(tenures[slot].walls.back());
    }
    world.set_hittable(entity, false);
    references.forget_holder(entity);
    if (!lives_on) {
        drop_references(entity);
    }
    nearby.remove(gone);
    gone.alive = false;
    tenures[slot].lives_on = lives_on;
    if (!gone.must_be_seen) {
        remove(slot);
    }
}

}  // namespace ambit::world

namespace ambit {

using world::Entity;

EntityId World::spawn(const Spawn& spawn) {
    const EntityId entity = state_.take_ids(state_.next_id);
    state_.spawn(entity, spawn);
    return entity;
}

EntityId World::spawn_for(ClientId client, Spawn spawn) {
    world::Seat& seat = state_.seat_of(client);
    spawn.rules.owner = seat.info.observer;
    if (state_.settings.interest.team_vision) {
        spawn.rules.always_for = std::max(spawn.rules.always_for, Audience::group);
    }
    const EntityId entity = seat.has_spawned ? state_.take_ids(state_.next_id) : seat.info.observer;
    state_.spawn(entity, spawn);
    seat.has_spawned = true;
    control(client, entity);
    return entity;
}

void World::despawn(EntityId entity) {
    state_.despawn(state_.slot_to_move(entity));
}

bool World::exists(EntityId entity) const {
    return state_.read_only.find_alive(entity) != no_slot;
}

bool World::is_local(EntityId entity) const {
    const Slot slot = state_.read_only.find_alive(entity);
    return slot != no_slot && !state_.entities[slot].is_ghost;
}

const Kind& World::kind_of(EntityId entity) const {
    return state_.rules.kinds[state_.entity_at(entity).kind];
}

void World::set_rules(EntityId entity, const EntityRules& rules) {
    const Slot slot = state_.slot_to_edit(entity);
    Entity& changed = state_.entities[slot];
    state_.check_space(rules.space);
    // `jump` changes the space, for its children too.
    EntityRules next = rules;
    next.space = changed.space;
    if (changed.rides && rules.space != changed.space && rules.parent == changed.parent) {
        next.parent.reset();
    }
    require(state_.interest.set_entity_rules(entity, next));
    state_.nearby.remove(changed);
    state_.nearby.add(changed);
    if (next.owner != changed.owner || next.group != changed.group) {
        state_.note_new_audience(slot);
    }
    changed.owner = next.owner;
    changed.group = next.group;
    if (next.parent != changed.parent) {
        state_.set_down(slot);
        state_.family.erase({changed.parent.value_or(0), entity});
        changed.parent = next.parent;
        if (next.parent) {
            state_.family.emplace(*next.parent, entity);
        }
    }
    if (rules.space != changed.space) {
        state_.jump(slot, changed.motion.figure().position, rules.space);
    }
}

EntityRules World::rules_of(EntityId entity) const {
    return *state_.interest.entity_rules(state_.entity_at(entity).id);
}

SpaceId World::space_of(EntityId entity) const {
    return state_.entity_at(entity).space;
}

std::vector<EntityId> World::find_near(const Circle& circle, SpaceId space, const Search& search,
                                       std::size_t most) const {
    return state_.nearby.find(circle, space, search, most);
}

std::optional<EntityId> World::find_nearest(const Circle& circle, SpaceId space,
                                            const Search& search) const {
    const std::vector<EntityId> found = find_near(circle, space, search, 1);
    return found.empty() ? std::nullopt : std::optional(found[0]);
}

bool World::is_seen(EntityId entity) const {
    const Slot slot = state_.slot_of(entity);
    return state_.entities[slot].controller || state_.tenures[slot].holders != 0 ||
           state_.nearby.is_in_a_set(slot);
}

void World::set_hittable(EntityId entity, bool hittable) {
    const Slot slot = state_.slot_to_edit(entity);
    Entity& body = state_.entities[slot];
    const Kind& kind = state_.rules.kinds[body.kind];
    hittable =
        hittable && !(kind.hitboxes.empty() && kind.hitboxes3.empty() && kind.postures.empty());
    if (std::exchange(body.hittable, hittable) == hittable) {
        return;
    }
    const ShapeId shape = state_.shapes[body.kind][body.motion.posture];
    require(hittable ? state_.history.add(entity, {shape, body.space}, body.pose())
                     : state_.history.remove(entity));
    if (state_.rules.has_height) {
        require(hittable ? state_.history3.add(entity, {shape, body.space},
                                               kind.pose_of(body.motion.figure()))
                         : state_.history3.remove(entity));
    }
}

void World::set_posture(EntityId entity, std::string_view posture) {
    const Slot slot = state_.slot_to_edit(entity);
    const Kind& kind = kind_of(entity);
    const auto found = std::ranges::find(kind.postures, posture, &Posture::name);
    if (found == kind.postures.end() && !posture.empty()) {
        throw std::invalid_argument("kind \"" + kind.name + "\" has no posture \"" +
                                    std::string(posture) + "\"");
    }
    const auto index =
        static_cast<std::uint32_t>(posture.empty() ? 0 : 1 + (found - kind.postures.begin()));
    state_.set_posture(slot, index);
}

void World::animate(EntityId entity, std::span<const Pose3> hitbox_poses) {
    state_.check_height("animate");
    if (const Slot slot = state_.slot_to_move(entity); state_.entities[slot].hittable) {
        require(state_.history3.animate(entity, hitbox_poses));
        if (state_.tenures[slot].holders != 0) {
            state_.news.animations.push_back({slot, {hitbox_poses.begin(), hitbox_poses.end()}});
        }
    }
}

}  // namespace ambit
