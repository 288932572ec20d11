#include "server/rules/movement.hpp"
#include "server/rules/schema.hpp"
#include "server/world/state.hpp"
#include "server/world/tenancy/copies.hpp"

// The parts of `Tenancy` that bring an entity into line with another node's copy of it.

namespace ambit::world {
namespace {

Audience read_audience(std::uint32_t in) {
    expect(in <= static_cast<std::uint32_t>(Audience::everyone), "an audience is not valid");
    return static_cast<Audience>(in);
}

EntityRules read_rules(const mesh::Rules& in) {
    return {in.space(),
            in.layers(),
            in.has_range() ? std::optional(Radii{in.range().enter(), in.range().leave()})
                           : std::nullopt,
            in.has_owner() ? std::optional(in.owner()) : std::nullopt,
            in.has_group() ? std::optional(in.group()) : std::nullopt,
            read_audience(in.always_for()),
            read_audience(in.only_for()),
            in.has_parent() ? std::optional(in.parent()) : std::nullopt};
}

/// In the carrier's coordinates if the entity `rides` here, and the place has those.
Motion read_place(const GameRules& rules, std::span<const float> place, bool rides, Motion motion) {
    const auto size = static_cast<std::size_t>(place_size(rules));
    expect(place.size() == size + rider_place_size || (place.size() == size && !rides),
           "a place has the wrong length");
    const std::span<const float> pose = rides ? place.subspan(size) : place;
    motion.position = {pose[0], pose[1]};
    motion.heading = pose[2];
    if (rules.has_height) {
        motion.z = pose[3];
        motion.rise = place[4];
        motion.pitch = place[5];
        motion.roll = place[6];
    }
    expect(rules::is_a_place(motion), "a place is not valid");
    return motion;
}

/// Takes the copy's rules, and its teleport or its carrier if those are new.
void take_stance(State& state, Slot slot, const mesh::Entity& copy, Vec3 position, bool is_local) {
    Entity& entity = state.entities[slot];
    EntityRules rules = read_rules(copy.rules());
    const SpaceId space = std::exchange(rules.space, entity.space);
    // Two nodes may each have made their own entity the other's child.
    Slot above = rules.parent ? state.read_only.find_alive(*rules.parent) : no_slot;
    const Slot parent = above;
    while (above != no_slot && above != slot) {
        const std::optional<EntityId> next = state.entities[above].parent;
        above = next ? state.read_only.find_alive(*next) : no_slot;
    }
    const bool rides = copy.rides() && parent != no_slot && above == no_slot &&
                       state.entities[parent].space == space;
    if (above == slot || (is_local && copy.rides() && !rides)) {
        rules.parent.reset();
    }
    if (!rides) {
        state.set_down(slot);
    }
    if (rules != state.world.rules_of(entity.id)) {
        state.world.set_rules(entity.id, rules);
    }
    if (space != entity.space || copy.jumps() != entity.jumps) {
        state.jump(slot, position, space);
    }
    if (rides && !entity.rides) {
        state.world.attach(entity.id, *rules.parent);
    }
    if (copy.passable() != state.stances[slot].passable) {
        state.world.set_solid(entity.id, !copy.passable());
    }
    entity.jumps = copy.jumps();
    state.stances[slot].changes = copy.stance_changes();
}

/// Checks a value, and notes whom it names and what the recording needs of it.
void note_value(State& state, const rules::References::Place& place, const Property& property,
                const std::optional<Value>& value) {
    expect(!value || rules::objection_to(*value, property).empty(), "a value is not valid");
    if (property.type == PropertyType::entity) {
        state.references.set(place, value ? value->entity() : std::nullopt);
    }
    if (property.recorded) {
        state.news.recorded_changes.push_back({place.holder, &property, place.key, value});
    }
}

Value read_value(const mesh::Value& in) {
    Value value(in.number());
    value.bytes = in.data();
    return value;
}

void take_values(State& state, Slot slot, const mesh::Entity& copy) {
    Entity& entity = state.entities[slot];
    const std::vector<Property>& properties = state.read_only.kind_of(slot).properties;
    state.note_revision(slot);
    entity.revision = copy.revision();
    for (std::uint32_t index = 0; index < properties.size(); ++index) {
        HeldValue& held = entity.values[index];
        const mesh::Value& in = copy.values(static_cast<int>(index));
        if (properties[index].max_entries != 0) {
            continue;
        }
        if (Value value = read_value(in); value != held.value) {
            note_value(state, {entity.id, index}, properties[index], value);
            held.value = std::move(value);
        }
        held.revision = in.revision();
    }
}

void take_collection(State& state, Slot slot, const mesh::Collection& in) {
    Entity& entity = state.entities[slot];
    const std::vector<Property>& properties = state.read_only.kind_of(slot).properties;
    expect(in.property() < properties.size() && properties[in.property()].max_entries != 0,
           "a collection is not the kind's");
    const Property& property = properties[in.property()];
    std::shared_ptr<Collection>& held = entity.values[in.property()].collection;
    held = held != nullptr ? held : std::make_shared<Collection>(property);
    state.news.collections.push_back(slot);
    if (in.is_whole()) {
        for (const auto& [key, value] : held->entries()) {
            note_value(state, {entity.id, in.property(), key}, property, std::nullopt);
        }
        held->clear();
    }
    for (const mesh::Collection::Change& change : in.changes()) {
        const EntryKey key =
            change.has_text() ? EntryKey(change.text()) : EntryKey(change.number());
        const auto value =
            change.has_value() ? std::optional(read_value(change.value())) : std::nullopt;
        expect(rules::objection_to(key).empty() &&
                   held->entries().size() <= 2 * std::size_t{property.max_entries},
               "an entry is not valid");
        note_value(state, {entity.id, in.property(), key}, property, value);
        held->copy_change(key, value, change.revision());
    }
    held->copy_revisions(in.revision(), in.forgotten());
}

void take_walls(State& state, Slot slot, const mesh::Entity& copy) {
    for (const WallId held : std::vector(state.tenures[slot].walls)) {
        if (std::ranges::count(copy.walls(), held, &mesh::Wall::id) == 0) {
            state.remove_wall(held);
        }
    }
    for (const mesh::Wall& in : copy.walls()) {
        expect(in.id() >= Tenancy::ids_per_node && in.id() >> 53 == 0, "a wall's id is not valid");
        if (state.walls.find(in.id()) == nullptr && !state.is_closed(in.space())) {
            Wall wall{{}, in.solid(), in.space(), in.base(), in.top()};
            for (int at = 0; at + 1 < in.points_size(); at += 2) {
                wall.points.push_back({in.points(at), in.points(at + 1)});
            }
            state.add_wall(in.id(), wall, slot);
        }
    }
}

void take_projectile(State& state, Slot slot, const mesh::Projectile& in) {
    const std::optional<Flight>& flight = state.read_only.kind_of(slot).flight;
    const auto& origin = in.origin();
    expect(flight && origin.size() == 5 && is_valid(Vec3{origin[0], origin[1], origin[2]}) &&
               std::isfinite(origin[3] + origin[4] + in.claimed() + in.used()) &&
               in.launched_at() <= state.tick() &&
               in.used() <= static_cast<Moment>(in.launched_at()),
           "a projectile is not valid");
    const EntityId entity = state.entities[slot].id;
    state.projectiles[entity] = {
        {.shooter = in.shooter(),
         .observer = in.has_observer() ? std::optional(in.observer()) : std::nullopt,
         .claimed = in.claimed(),
         .used = in.used(),
         .search = {.kinds = flight->targets, .ignore = {entity}},
         .is_flight = true},
        in.input(),
        in.launched_at(),
        {{origin[0], origin[1], origin[2]}, {origin[3], origin[4]}}};
}

}  // namespace

Slot Tenancy::put(const mesh::Entity& copy, const Deed& deed, Tick tick) {
    const GhostPermit permit(state_);
    const std::vector<Kind>& kinds = state_.rules.kinds;
    const std::optional<Blob> game_state = Blob::copy_of(copy.state());
    expect(copy.id() >= ids_per_node && copy.id() >> 53 == 0 && copy.kind() < kinds.size() &&
               game_state && copy.posture() <= kinds[copy.kind()].postures.size() &&
               std::cmp_equal(copy.values_size(), kinds[copy.kind()].properties.size()),
           "an entity is not valid");
    const Motion in_world = read_place(state_.rules, span_of(copy.place()), false, {});
    Slot slot = state_.read_only.find_alive(copy.id());
    if (slot == no_slot) {
        const Slot grave = state_.slots.find(copy.id());
        if (!copy.has_rules() || state_.is_closed(copy.rules().space()) ||
            (grave != no_slot && !state_.tenures[grave].is_buried)) {
            return no_slot;
        }
        expect(copy.id() < state_.next_id || copy.id() >= state_.end_of_ids,
               "an entity has an id that this node has yet to give");
        if (grave != no_slot) {
            state_.slots.unlink(grave);
        }
        EntityRules rules = read_rules(copy.rules());
        rules.parent.reset();
        slot = state_.spawn(copy.id(), {kinds[copy.kind()].name, in_world.position,
                                        in_world.heading, rules, in_world.z});
        state_.entities[slot].jumps = copy.jumps();
    } else {
        expect(state_.entities[slot].is_ghost && state_.entities[slot].kind == copy.kind(),
               "an entity is already this node's, or of another kind");
    }
    sign_over(slot, deed);
    state_.tenures[slot].controller =
        copy.has_controller() ? std::optional(copy.controller()) : std::nullopt;
    state_.tenures[slot].driver = copy.has_driver() ? std::optional(copy.driver()) : std::nullopt;
    if (copy.has_rules() && state_.is_closed(copy.rules().space())) {
        state_.despawn(slot);
        return no_slot;
    }
    if (copy.has_rules()) {
        take_stance(state_, slot, copy, in_world.figure().position, deed.node == 0);
    } else if (!copy.rides()) {
        state_.set_down(slot);
    }
    state_.note_move(slot);
    state_.set_motion(slot,
                      read_place(state_.rules, span_of(copy.place()), state_.entities[slot].rides,
                                 {.state = *game_state, .posture = copy.posture()}));
    amend(slot, tick);
    state_.world.set_hittable(copy.id(), copy.hittable());
    take_values(state_, slot, copy);
    for (const mesh::Collection& collection : copy.collections()) {
        take_collection(state_, slot, collection);
    }
    take_walls(state_, slot, copy);
    if (copy.has_projectile()) {
        take_projectile(state_, slot, copy.projectile());
    }
    return slot;
}

void Tenancy::move(Slot ghost, std::span<const float> place) {
    const Entity& entity = state_.entities[ghost];
    // A rider whose carrier was despawned here may have been set down a tick early, or the reverse.
    if (!entity.rides || std::cmp_greater(place.size(), place_size(state_.rules))) {
        state_.set_motion(ghost, read_place(state_.rules, place, entity.rides, entity.motion));
    }
}

void Tenancy::amend(Slot ghost, Tick tick) {
    const Entity& entity = state_.entities[ghost];
    if (entity.hittable) {
        require(state_.history.amend(entity.id, tick, entity.pose()));
    }
    if (entity.has_path) {
        require(state_.paths.amend(entity.id, tick, entity.pose()));
    }
    if (state_.rules.has_height && entity.hittable) {
        require(state_.history3.amend(
            entity.id, tick, state_.read_only.kind_of(ghost).pose_of(entity.motion.figure())));
    }
    if (state_.rules.has_height && entity.has_path) {
        require(state_.paths3.amend(entity.id, tick, {entity.motion.figure().position}));
    }
}

void Tenancy::animate(Slot ghost, std::span<const float> poses) {
    std::vector<Pose3> read;
    for (; poses.size() >= pose3_size; poses = poses.subspan(pose3_size)) {
        read.push_back({{poses[0], poses[1], poses[2]}, {poses[3], poses[4], poses[5], poses[6]}});
    }
    // It may have changed its posture since, or stopped being hittable.
    static_cast<void>(state_.history3.animate(state_.entities[ghost].id, read));
}

}  // namespace ambit::world
