#include "server/parties.hpp"

#include "server/refusal.hpp"
#include "server/things.hpp"

namespace island {

std::pair<EntityId, Party> Party::spawn(World& world, EntityId player, Vec2 place) {
    Party party;
    party.members_.add(player, world.ticks_in(patience_s));
    return {spawn_hidden(world, "party", place, outdoors), party};
}

void Party::tick(World& world, Scene& /*scene*/, EntityId self) {
    members_.tick();
    entering_.tick();
    // An empty party stays for a while, to answer the notes that are on their way to it.
    ticks_empty_ = members_.size() == 0 ? ticks_empty_ + 1 : 0;
    if (world.space_of(self) != outdoors) {
        close_dungeon_if_empty(world, self);
    } else if (ticks_empty_ > world.ticks_in(patience_s)) {
        world.despawn(self);
    }
}

void Party::hear(World& world, Scene& scene, EntityId self, Verb verb, const Note& note) {
    const EntityId player = note.player();
    const Tick patience = world.ticks_in(patience_s);
    if (verb == Verb::join) {
        refuse_if(members_.size() == 0, "That party has broken up.");
        refuse_if(!members_.add(player, patience), "That party is full.");
        tell_back(world, self, Verb::change_party, note);
        ++scene.totals["parties joined"];
    } else if (verb == Verb::ask_to_leave) {
        refuse_if(members_.size() == 1 && members_.contains(player), "You are already alone.");
        tell(world, player, Verb::change_party, note);
    } else if (verb == Verb::strike_off) {
        members_.remove_if([&](EntityId member) { return member == player; });
    } else if (verb == Verb::check_in && members_.contains(player)) {
        members_.add(player, patience);
        tell_back(world, self, Verb::stay_in_party, note);
    } else if (verb == Verb::ask_for_dungeon) {
        send_to_dungeon(world, scene, self, note);
    }
}

void Party::send_to_dungeon(World& world, Scene& scene, EntityId self, Note note) {
    refuse_if(!entering_.add(note.player(), world.ticks_in(patience_s)), "The gate is crowded.");
    if (world.space_of(self) == outdoors) {
        const SpaceId space = world.open_space(scene.dungeon);
        scene.things.merge(Level(world, space, 1).things);
        world.teleport(self, world.position_of(self), space);
        ++scene.totals["dungeons opened"];
    } else {
        ++scene.totals["dungeons joined"];
    }
    note.set_space(world.space_of(self));
    tell_back(world, self, Verb::enter_dungeon, note);
}

void Party::close_dungeon_if_empty(World& world, EntityId self) {
    const SpaceId space = world.space_of(self);
    entering_.remove_if(
        [&](EntityId player) { return world.exists(player) && world.space_of(player) == space; });
    // A player who has just come in from another node is still a ghost, which `clients_in` omits.
    const Box& bounds = world.map(space)->bounds;
    const Circle everywhere{bounds.centre(), distance(bounds.min, bounds.max)};
    if (entering_.size() == 0 && world.clients_in(space).empty() &&
        !nearest_player(world, everywhere, space)) {
        world.teleport(self, world.position_of(self), outdoors);
        world.close_space(space);
    }
}

}  // namespace island
