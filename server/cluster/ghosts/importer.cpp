#include "server/cluster/ghosts/importer.hpp"

namespace ambit::cluster {
namespace {

constexpr double unclaimed_s = 1;
constexpr double closed_memory_s = 60;

}  // namespace

Slot Importer::ghost_from(NodeNumber node, EntityId entity) const {
    const Slot slot = context_.world.find_alive(entity);
    return slot != no_slot && context_.world.tenures[slot].deed.node == node ? slot : no_slot;
}

void Importer::read(const mesh::Frame& frame, NodeNumber from) {
    for (const mesh::Space& copy : frame.spaces()) {
        if (take(copy, {from, copy.deed().generation()})) {
            note_claim(space_key(copy.id()));
        }
    }
    for (const mesh::Entity& copy : frame.entities()) {
        context_.skip_if_invalid([&] { read_entity(copy, from, frame.tick()); });
    }
    read_moves(frame, from);
    for (const mesh::Frame::Broadcast& broadcast : frame.broadcasts()) {
        broadcasts_.read(broadcast, from, frame.tick());
    }
    read_endings(frame, from);
}

bool Importer::take(const mesh::Space& copy, const world::Deed& deed) {
    const std::optional<world::Deed> held = context_.deed_of(space_key(copy.id()));
    // A later deed is from a checkpoint, which undoes the closing.
    const auto closed = closed_.find(copy.id());
    const bool has_closed = (closed != closed_.end() && deed.generation <= closed->second) ||
                            std::ranges::count(context_.tenancy.news().closed, copy.id()) != 0;
    if (has_closed || (held && (held->node == 0 || held->generation > deed.generation))) {
        return false;
    }
    context_.tenancy.put(copy, deed);
    return true;
}

void Importer::take_space_of(const mesh::Entity& copy) {
    const mesh::Space& space = copy.opened_space();
    const NodeNumber owner = space.deed().node();
    if (owner != 0 && !context_.deed_of(space_key(space.id())) &&
        take(space, {owner, space.deed().generation()})) {
        await_claim(space_key(space.id()));
    }
}

void Importer::read_entity(const mesh::Entity& copy, NodeNumber from, Tick tick) {
    const world::ReadOnlyWorld& world = context_.world;
    const world::Deed deed{from, copy.deed().generation()};
    // A frame from its last owner but one may come late.
    if (const Slot known = world.slots.find(copy.id()); known != no_slot) {
        const world::Deed& held = world.tenures[known].deed;
        if (held.generation > deed.generation ||
            (held.generation == deed.generation && held.node != from)) {
            return;
        }
    }
    take_space_of(copy);
    if (const Slot slot = context_.tenancy.put(copy, deed, tick); slot != no_slot) {
        note_claim(entity_key(copy.id()));
        unwanted_.erase(copy.id());
        echo(slot, copy, tick);
    }
}

void Importer::echo(Slot slot, const mesh::Entity& copy, Tick tick) {
    const world::ReadOnlyWorld& world = context_.world;
    replication::Echo& echo = context_.echoes.emplace_back(replication::Echo{slot});
    if (copy.has_keyframe()) {
        echo.keyframe = codec::Keyframe::read(copy.keyframe(), tick);
    }
    if (const world::Entity& entity = world.entities[slot]; !entity.is_ghost) {
        const Motion& motion = entity.motion;
        const world::Stance& stance = world.stances[slot];
        echo.start = {entity.rides ? stance.local : entity.pose(),
                      {entity.rides ? stance.local_z : motion.z, motion.rise, motion.pitch,
                       motion.roll, motion.posture}};
    }
}

void Importer::read_moves(const mesh::Frame& frame, NodeNumber from) {
    world::Tenancy& tenancy = context_.tenancy;
    const auto size = static_cast<std::size_t>(world::place_size(context_.world.rules));
    std::span<const float> places = world::span_of(frame.places());
    world::expect(places.size() == size * frame.movers_size(), "a frame's places are not valid");
    moved_.clear();
    const auto move = [&](EntityId entity, std::span<const float> place) {
        if (const Slot slot = ghost_from(from, entity); slot != no_slot) {
            tenancy.move(moved_.emplace_back(slot), place);
        }
    };
    for (const EntityId entity : frame.movers()) {
        move(entity, places.first(size));
        places = places.subspan(size);
    }
    for (const mesh::Frame::Numbers& rider : frame.riders()) {
        move(rider.entity(), world::span_of(rider.numbers()));
    }
    for (const Slot slot : moved_) {
        tenancy.amend(slot, frame.tick());
    }
    for (const mesh::Frame::Numbers& animation : frame.animations()) {
        if (const Slot slot = ghost_from(from, animation.entity()); slot != no_slot) {
            tenancy.animate(slot, world::span_of(animation.numbers()));
        }
    }
    for (const mesh::Frame::Keyframe& each : frame.keyframes()) {
        if (const Slot slot = ghost_from(from, each.entity()); slot != no_slot) {
            context_.echoes.push_back({slot, codec::Keyframe::read(each.keyframe(), frame.tick())});
        }
    }
}

void Importer::read_endings(const mesh::Frame& frame, NodeNumber from) {
    for (const EntityId entity : frame.destroyed()) {
        if (const Slot slot = ghost_from(from, entity); slot != no_slot) {
            context_.tenancy.drop(slot, true);
        }
    }
    for (const EntityId entity : frame.unwanted()) {
        if (ghost_from(from, entity) != no_slot) {
            unwanted_[entity] = context_.now;
        }
    }
    for (const SpaceId space : frame.closed_spaces()) {
        closed_[space] = std::max(closed_[space], frame.tick());
        if (context_.deed_of(space_key(space)).value_or(world::Deed()).node != 0) {
            context_.tenancy.close(space);
        }
    }
    for (const mesh::Frame::Moved& moved : frame.moved()) {
        const Traveller thing = read_key(moved.key());
        const world::Deed deed{moved.deed().node(), moved.deed().generation()};
        const std::optional<world::Deed> held = context_.deed_of(thing);
        if (!held || held->node == 0 || deed.node == 0 || held->generation >= deed.generation) {
            continue;
        }
        if (thing.type == Traveller::Type::entity) {
            context_.tenancy.sign_over(context_.world.slots.find(thing.id), deed);
        } else {
            context_.tenancy.sign_over_space(static_cast<SpaceId>(thing.id), deed);
        }
        await_claim(thing);
    }
}

void Importer::sweep() {
    const world::ReadOnlyWorld& world = context_.world;
    const auto drop = [&](EntityId entity) {
        if (const Slot slot = world.find_alive(entity);
            slot != no_slot && world.entities[slot].is_ghost) {
            context_.tenancy.drop(slot, false);
        }
    };
    // One that is still in a set is wanted again, as its owner will soon hear.
    std::vector<ObserverId> observers;
    std::erase_if(unwanted_, [&](const auto& entry) {
        const auto [entity, since] = entry;
        const bool is_due =
            since < context_.now && (world.interest.observers_of(entity, observers) != Status::ok ||
                                     observers.empty() || context_.has_waited(since, unclaimed_s));
        if (is_due) {
            drop(entry.first);
        }
        return is_due;
    });
    std::erase_if(unclaimed_, [&](const auto& entry) {
        const auto& [thing, since] = entry;
        if (!context_.has_waited(since, unclaimed_s)) {
            return false;
        }
        if (thing.type == Traveller::Type::entity) {
            drop(thing.id);
        } else if (context_.deed_of(thing).value_or(world::Deed()).node != 0) {
            context_.tenancy.close(static_cast<SpaceId>(thing.id));
        }
        return true;
    });
    if (world.tick() % world.settings.server.tick_rate == 0) {
        std::erase_if(closed_, [&](const auto& entry) {
            return entry.second + context_.ticks_in(closed_memory_s) < world.tick();
        });
    }
}

void Importer::note_closed(const world::News& news) {
    for (const SpaceId space : news.closed) {
        closed_[space] = std::max(closed_[space], news.tick);
    }
}

void Importer::orphan(NodeNumber node) {
    const world::ReadOnlyWorld& world = context_.world;
    for (Slot slot = 0; slot < world.entities.size(); ++slot) {
        if (world.entities[slot].alive && world.tenures[slot].deed.node == node) {
            await_claim(entity_key(world.entities[slot].id));
        }
    }
    for (const auto& [space, open] : world.open_spaces) {
        if (open.deed.node == node) {
            await_claim(space_key(space));
        }
    }
}

}  // namespace ambit::cluster
