#include "server/world/tenancy/copies.hpp"

#include "proto/protocol.hpp"

namespace ambit::world {
namespace {

void write_value(const Value& value, mesh::Value& out) {
    out.set_number(value.number);
    if (!value.bytes.empty()) {
        out.set_data(value.bytes);
    }
}

void write_rules(const EntityRules& rules, mesh::Rules& out) {
    out.set_space(rules.space);
    out.set_layers(rules.layers);
    out.set_always_for(static_cast<std::uint32_t>(rules.always_for));
    out.set_only_for(static_cast<std::uint32_t>(rules.only_for));
    if (rules.range) {
        out.mutable_range()->set_enter(rules.range->enter);
        out.mutable_range()->set_leave(rules.range->leave);
    }
    if (rules.owner) {
        out.set_owner(*rules.owner);
    }
    if (rules.group) {
        out.set_group(*rules.group);
    }
    if (rules.parent) {
        out.set_parent(*rules.parent);
    }
}

void write_collection(const Collection& collection, bool is_whole, mesh::Collection& out) {
    out.set_is_whole(is_whole || collection.forgotten() > collection.published());
    out.set_revision(collection.revision());
    out.set_forgotten(collection.forgotten());
    const Collection::Log& log = collection.log();
    for (auto next = log.upper_bound(out.is_whole() ? 0 : collection.published());
         next != log.end(); ++next) {
        const EntryKey& key = *next->second;
        mesh::Collection::Change& change = *out.add_changes();
        change.set_revision(next->first);
        key.is_text ? change.set_text(key.text) : change.set_number(key.number);
        if (const auto entry = collection.entries().find(key);
            entry != collection.entries().end()) {
            write_value(entry->second, *change.mutable_value());
        }
    }
}

void write_wall(WallId id, const Wall& wall, mesh::Wall& out) {
    out.set_id(id);
    out.set_space(wall.space);
    out.set_solid(wall.solid);
    out.set_base(wall.base);
    out.set_top(wall.top);
    for (const Vec2 point : wall.points) {
        out.add_points(point.x);
        out.add_points(point.y);
    }
}

void write_projectile(const Projectile& projectile, mesh::Projectile& out) {
    out.set_shooter(projectile.shot.shooter);
    if (projectile.shot.observer) {
        out.set_observer(*projectile.shot.observer);
    }
    out.set_claimed(projectile.shot.claimed);
    out.set_used(projectile.shot.used);
    out.set_input(projectile.input);
    out.set_launched_at(projectile.launched_at);
    const auto& [start, angles, posture] = projectile.origin;
    for (const float number : {start.x, start.y, start.z, angles.heading, angles.pitch}) {
        out.add_origin(number);
    }
}

void write_view(const View& view, mesh::View& out) {
    if (view.follows) {
        out.set_follows(*view.follows);
    }
    out.set_shape(static_cast<std::uint32_t>(view.shape));
    out.set_measure(static_cast<std::uint32_t>(view.measure));
    for (const float number :
         {view.position.x, view.position.y, view.radii.enter, view.radii.leave, view.aspect,
          view.facing.x, view.facing.y, view.enter_angle, view.leave_angle, view.z,
          view.half_height.enter, view.half_height.leave}) {
        out.add_numbers(number);
    }
}

}  // namespace

void write_place(const ReadOnlyWorld& world, Slot slot,
                 google::protobuf::RepeatedField<float>& out) {
    const auto add = [&](auto... numbers) { (out.Add(numbers), ...); };
    const Motion& motion = world.entities[slot].motion;
    add(motion.position.x, motion.position.y, motion.heading);
    if (world.rules.has_height) {
        add(motion.z, motion.rise, motion.pitch, motion.roll);
    }
    if (world.entities[slot].rides) {
        const Stance& stance = world.stances[slot];
        add(stance.local.position.x, stance.local.position.y, stance.local.heading, stance.local_z);
    }
}

void write_deed(const Deed& deed, std::uint32_t self, mesh::Deed& out) {
    out.set_node(deed.node != 0 ? deed.node : self);
    out.set_generation(deed.generation);
}

void write_entity(const ReadOnlyWorld& world, Slot slot, std::uint32_t self, bool is_whole,
                  mesh::Entity& out) {
    const Entity& entity = world.entities[slot];
    const Stance& stance = world.stances[slot];
    out.set_id(entity.id);
    write_deed(world.tenures[slot].deed, self, *out.mutable_deed());
    out.set_kind(entity.kind);
    if (const EntityRules* const rules = world.interest.entity_rules(entity.id)) {
        write_rules(*rules, *out.mutable_rules());
    }
    if (entity.space != 0 && world.open_spaces.contains(entity.space)) {
        write_space(world, entity.space, self, *out.mutable_opened_space());
    }
    write_place(world, slot, *out.mutable_place());
    out.set_rides(entity.rides);
    if (const std::string_view state = entity.motion.state.bytes(); !state.empty()) {
        out.mutable_state()->assign(state);
    }
    out.set_posture(entity.motion.posture);
    out.set_jumps(entity.jumps);
    out.set_stance_changes(stance.changes);
    out.set_hittable(entity.hittable);
    out.set_passable(stance.passable);
    out.set_revision(entity.revision);
    for (std::uint32_t index = 0; index < entity.values.size(); ++index) {
        const HeldValue& held = entity.values[index];
        mesh::Value& value = *out.add_values();
        write_value(held.value, value);
        value.set_revision(held.revision);
        if (held.collection != nullptr) {
            out.add_collections()->set_property(index);
            write_collection(*held.collection, is_whole, *out.mutable_collections()->rbegin());
        }
    }
    for (const WallId wall : world.tenures[slot].walls) {
        write_wall(wall, *world.walls.find(wall), *out.add_walls());
    }
    if (const auto found = world.projectiles.find(entity.id); found != world.projectiles.end()) {
        write_projectile(found->second, *out.mutable_projectile());
    }
    if (entity.controller) {
        out.set_controller(*entity.controller);
    }
    if (stance.driver) {
        out.set_driver(*stance.driver);
    }
}

void write_space(const ReadOnlyWorld& world, SpaceId space, std::uint32_t self, mesh::Space& out) {
    const OpenSpace& open = world.open_spaces.at(space);
    out.set_id(space);
    write_deed(open.deed, self, *out.mutable_deed());
    out.set_map(static_cast<std::uint32_t>(std::ranges::find(world.shared_maps, open.map) -
                                           world.shared_maps.begin()));
    out.set_first_wall(open.first_wall);
}

void write_seat(const ReadOnlyWorld& world, const Seat& seat, mesh::Seat& out) {
    const auto id_of = [&](Slot slot) { return slot != no_slot ? world.entities[slot].id : 0; };
    const std::string& user_data = seat.info.user_data;
    out.set_client(seat.info.id);
    out.mutable_deed()->set_generation(seat.generation);
    out.set_observer(seat.info.observer);
    out.set_name(seat.info.name);
    out.mutable_user_data()->assign(user_data, 0, user_data.find_last_not_of('\0') + 1);
    out.set_has_spawned(seat.has_spawned);
    out.set_entity(id_of(seat.entity));
    out.set_vehicle(id_of(seat.vehicle));
    out.mutable_groups()->Add(seat.groups.begin(), seat.groups.end());
    out.set_revision(seat.revision);
    for (const View& view : seat.views) {
        write_view(view, *out.add_views());
    }
    out.set_space(seat.space);
    if (seat.given_space) {
        out.set_given_space(*seat.given_space);
    }
    out.set_refreshed_at(seat.refreshed_at);
    out.set_connection_number(seat.connection);
    out.set_layers(seat.layers);
    out.set_sight_margin(seat.sight_margin);
}

void write_event(const GameEvent& event, mesh::Event& out) {
    out.set_type(event.type);
    out.set_data(event.data);
    out.set_reliable(event.reliable);
    out.set_about(event.about);
    out.set_request(event.request);
    out.set_rejected(event.rejected);
}

GameEvent read_event(const mesh::Event& in) {
    expect(in.data().size() <=
               (in.reliable() ? protocol::max_event_bytes : GameEvent::max_unreliable_bytes),
           "an event is too long");
    return {in.type(), in.data(), in.reliable(), in.about(), in.request(), in.rejected()};
}

void outdate_what_was_lost(mesh::Entity& copy) {
    // Far more than can have happened since a checkpoint.
    constexpr std::uint32_t leap = 1U << 24;
    constexpr std::uint32_t jumps = 1000;
    copy.clear_keyframe();
    copy.clear_holders();
    copy.set_jumps(copy.jumps() + jumps);
    copy.set_revision((copy.revision() + leap) | 1);
    for (mesh::Value& value : *copy.mutable_values()) {
        value.set_revision(copy.revision());
    }
    for (mesh::Collection& collection : *copy.mutable_collections()) {
        collection.set_forgotten(collection.revision() + leap);
        for (mesh::Collection::Change& change : *collection.mutable_changes()) {
            change.set_revision(change.revision() + collection.forgotten());
        }
        collection.set_revision(collection.revision() + collection.forgotten());
    }
}

}  // namespace ambit::world
