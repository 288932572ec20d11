#include "server/rules/schema.hpp"
#include "server/world/state.hpp"

#include <stdexcept>

namespace ambit {

using world::Entity;
using world::State;

namespace {

EntityId spawn_as(State& state, EntityId id, const Spawn& spawn) {
    const std::vector<Kind>& kinds = state.rules.kinds;
    const auto kind = std::find_if(kinds.begin(), kinds.end(),
                                   [&](const Kind& each) { return each.name == spawn.kind; });
    if (kind == kinds.end()) {
        throw std::invalid_argument("the game's rules have no kind \"" + std::string(spawn.kind) +
                                    "\"");
    }
    require(std::isfinite(spawn.heading)
                ? state.interest.add_entity(id, spawn.position, spawn.rules)
                : Status::bad_direction);
    const Slot slot = state.slots.insert(id);
    state.entities.resize(state.slots.slots());
    state.entities[slot] = {.id = id,
                            .kind = static_cast<std::uint32_t>(kind - kinds.begin()),
                            .alive = true,
                            .space = spawn.rules.space,
                            .owner = spawn.rules.owner,
                            .group = spawn.rules.group,
                            .parent = spawn.rules.parent,
                            .values = std::vector<world::HeldValue>(kind->properties.size()),
                            .motion = {spawn.position, spawn.heading}};
    state.news.spawns.push_back({slot, id, state.entities[slot].kind});
    state.note_move(slot);
    state.note_revision(slot);
    state.world.set_hittable(id, true);
    return id;
}

std::size_t property_of(const Kind& kind, std::string_view name) {
    const std::optional<std::size_t> index = kind.index_of(name);
    if (!index) {
        throw std::invalid_argument("kind \"" + kind.name + "\" has no property \"" +
                                    std::string(name) + "\"");
    }
    return *index;
}

/// Skips 0, which marks a value that was never set.
std::uint32_t revise(State& state, Slot slot) {
    state.note_revision(slot);
    std::uint32_t& revision = state.entities[slot].revision;
    return revision = std::max(revision + 1, 1U);
}

}  // namespace

EntityId World::spawn(const Spawn& spawn) {
    return spawn_as(state_, state_.next_id++, spawn);
}

EntityId World::spawn_for(ClientId client, Spawn spawn) {
    world::Seat& seat = state_.seat_of(client);
    spawn.rules.owner = seat.info.observer;
    if (state_.settings.interest.team_vision) {
        spawn.rules.always_for = std::max(spawn.rules.always_for, Audience::group);
    }
    const EntityId entity =
        spawn_as(state_, seat.has_spawned ? state_.next_id++ : seat.info.observer, spawn);
    seat.has_spawned = true;
    control(client, entity);
    return entity;
}

void World::despawn(EntityId entity) {
    const Slot slot = state_.slot_of(entity);
    if (const std::optional<ClientId> client = state_.entities[slot].controller) {
        control(*client, std::nullopt);
    }
    set_hittable(entity, false);
    state_.entities[slot].alive = false;
    if (!state_.entities[slot].must_be_seen) {
        state_.remove(slot);
    }
}

bool World::exists(EntityId entity) const {
    const Slot slot = state_.slots.find(entity);
    return slot != no_slot && state_.entities[slot].alive;
}

const Kind& World::kind_of(EntityId entity) const {
    return state_.rules.kinds[state_.entities[state_.slot_of(entity)].kind];
}

Motion World::motion_of(EntityId entity) const {
    return state_.entities[state_.slot_of(entity)].motion;
}

void World::move(EntityId entity, const Pose& pose) {
    const Slot slot = state_.slot_of(entity);
    state_.set_motion(slot, {pose.position, pose.heading, state_.entities[slot].motion.state});
}

void World::teleport(EntityId entity, Vec2 position) {
    const Slot slot = state_.slot_of(entity);
    Entity& moved = state_.entities[slot];
    require(state_.interest.move_entity(entity, position));
    if (moved.hittable) {
        require(state_.history.teleport(entity, {position, moved.motion.heading}, moved.space));
    }
    state_.note_move(slot);
    moved.motion.position = position;
    ++moved.jumps;
}

void World::set_state(EntityId entity, const Blob& state) {
    state_.entities[state_.slot_of(entity)].motion.state = state;
}

void World::set_rules(EntityId entity, const EntityRules& rules) {
    const Slot slot = state_.slot_of(entity);
    require(state_.interest.set_entity_rules(entity, rules));
    Entity& changed = state_.entities[slot];
    if (rules.owner != changed.owner || rules.group != changed.group) {
        revise(state_, slot);
    }
    changed.owner = rules.owner;
    changed.group = rules.group;
    changed.parent = rules.parent;
    if (std::exchange(changed.space, rules.space) != rules.space) {
        teleport(entity, changed.motion.position);
        if (changed.controller) {
            state_.refresh_observer(state_.seat_of(*changed.controller));
        }
    }
}

EntityRules World::rules_of(EntityId entity) const {
    return *state_.interest.entity_rules(state_.entities[state_.slot_of(entity)].id);
}

void World::set(EntityId entity, std::string_view property, const Value& value) {
    const Slot slot = state_.slot_of(entity);
    const Kind& kind = kind_of(entity);
    const std::size_t index = property_of(kind, property);
    const Property& spec = kind.properties[index];
    if (const std::string_view objection = rules::objection_to(value, spec); !objection.empty()) {
        throw std::invalid_argument(kind.name + "." + spec.name + ": " + std::string(objection));
    }
    world::HeldValue& held = state_.entities[slot].values[index];
    if (rules::as_replicated(value, spec) != rules::as_replicated(held.value, spec)) {
        held.revision = revise(state_, slot);
    }
    held.value = value;
}

Value World::get(EntityId entity, std::string_view property) const {
    return state_.entities[state_.slot_of(entity)]
        .values[property_of(kind_of(entity), property)]
        .value;
}

void World::set_hittable(EntityId entity, bool hittable) {
    Entity& body = state_.entities[state_.slot_of(entity)];
    hittable = hittable && !state_.rules.kinds[body.kind].hitboxes.empty();
    if (std::exchange(body.hittable, hittable) == hittable) {
        return;
    }
    require(hittable ? state_.history.add(entity, {state_.shapes[body.kind], body.space},
                                          {body.motion.position, body.motion.heading})
                     : state_.history.remove(entity));
}

}  // namespace ambit
