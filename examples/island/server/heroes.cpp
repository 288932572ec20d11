#include "server/heroes.hpp"

#include "server/inventory.hpp"
#include "server/refusal.hpp"
#include "server/things.hpp"

namespace island {
namespace {

constexpr double bite_damage = 2;

void check_reach(const World& world, EntityId player, EntityId thing) {
    refuse_if(
        !world.exists(thing) || !are_within(world, player, thing, reach_of(world.kind_of(thing))),
        "That is out of reach.");
}

void ask_to_join(World& world, EntityId member, const Note& note) {
    refuse_if(!are_within(world, note.player(), member, earshot) ||
                  world.kind_of(member).name != "player",
              "There is no such player nearby.");
    refuse_if(party_of(world, member) == party_of(world, note.player()),
              "You are already in that party.");
    tell(world, party_of(world, member), Verb::join, note);
}

void take_bite(World& world, const Scene& scene, EntityId player) {
    const double health = world.get(player, "health").number - bite_damage;
    world.set(player, "health", health > 0 ? health : full_health);
    if (health <= 0) {
        world.teleport(player, place_in_any(world, scene.camps), outdoors);
    }
}

void take_item(World& world, const Note& note) try {
    Inventory(world, note.player()).add(note.item());
    world.reply(request_of(note), note.item());
} catch (const Refusal&) {
    tell(world, note.sender(), Verb::put_back);
    throw;
}

}  // namespace

EntityId party_of(const World& world, EntityId player) {
    return static_cast<EntityId>(world.get(player, "party").number);
}

void Hero::tick(World& world, Scene& scene, EntityId self) {
    const std::optional<EntityId> boat = world.carrier_of(self);
    if (world.space_of(self) == outdoors && !boat) {
        ashore = world.position_of(self);
    }
    if (helm_request && (!boat || world.is_local(*boat))) {
        tell(world, self, Verb::take_helm, note_from(self, *helm_request));
        helm_request.reset();
    }
    if (++ticks_since_party_spoke > world.ticks_in(Party::patience_s)) {
        change_party(world, scene, self, 0);
    } else if (ticks_since_party_spoke % world.ticks_in(Party::check_in_s) == 0) {
        tell(world, party_of(world, self), Verb::check_in, note_from(self));
    }
}

void Hero::ask(World& world, Scene& scene, EntityId self, const Request& request) {
    const Note note = note_from(self, request.id);
    if (const auto used = request.as<Use>()) {
        use(world, scene, used->entity(), note);
    } else if (const auto move = request.as<MoveItem>()) {
        Inventory(world, self).move(move->from_slot(), move->to_slot());
        world.reply(request.id);
        ++scene.totals["items moved"];
    } else if (const auto drop = request.as<DropItem>()) {
        Inventory(world, self).drop(drop->slot());
        world.reply(request.id);
        ++scene.totals["items dropped"];
    } else if (const auto helm = request.as<Steer>()) {
        refuse_if(helm_request.has_value(), "You are still reaching for the helm.");
        if (helm->on()) {
            helm_request = request.id;
        } else {
            steer(world, self, false);
            world.reply(request.id);
        }
    } else if (const auto join = request.as<JoinParty>()) {
        ask_to_join(world, join->player(), note);
    } else if (request.as<LeaveParty>()) {
        refuse_if(world.space_of(self) != outdoors, "Leave the dungeon first.");
        tell(world, party_of(world, self), Verb::ask_to_leave, note);
    } else {
        throw Refusal("There is no such request.");
    }
}

void Hero::use(World& world, Scene& scene, EntityId thing, const Note& note) const {
    const EntityId self = note.player();
    check_reach(world, self, thing);
    const std::string& kind = world.kind_of(thing).name;
    if (kind == "chest") {
        refuse_if(world.walls().blocks(world.position_of(self), world.position_of(thing),
                                       world.space_of(thing)),
                  "A wall is in the way.");
        tell(world, thing, Verb::use, note);
    } else if (kind == "door") {
        tell(world, thing, Verb::use, note);
    } else if (kind == "boat") {
        refuse_if(world.carrier_of(self).has_value(), "You are already aboard.");
        tell(world, thing, Verb::use, note);
    } else if (kind == "gate") {
        tell(world, party_of(world, self), Verb::ask_for_dungeon, note);
    } else if (kind == "jetty") {
        land(world, self, thing);
        world.reply(request_of(note));
        ++scene.totals["boats left"];
    } else if (kind == "exit") {
        world.teleport(self, ashore, outdoors);
        world.reply(request_of(note));
        ++scene.totals["dungeons left"];
    } else {
        throw Refusal("That cannot be used.");
    }
}

void Hero::hear(World& world, Scene& scene, EntityId self, Verb verb, const Note& note) {
    if (verb == Verb::bite) {
        take_bite(world, scene, self);
    } else if (verb == Verb::take_item) {
        take_item(world, note);
        ++scene.totals["chests looted"];
    } else if (verb == Verb::take_seat) {
        // Either may have moved while the notes were on their way.
        check_reach(world, self, note.sender());
        take_seat(world, self, note.sender());
        world.reply(request_of(note));
        ++scene.totals["boats boarded"];
    } else if (verb == Verb::take_helm) {
        steer(world, self, true);
        world.reply(request_of(note));
        ++scene.totals["helms taken"];
    } else if (verb == Verb::change_party) {
        change_party(world, scene, self, note.sender());
        world.reply(request_of(note));
    } else if (verb == Verb::stay_in_party) {
        ticks_since_party_spoke = 0;
    } else if (verb == Verb::enter_dungeon) {
        refuse_if(!world.is_open(note.space()), "The gate is stuck. Try again.");
        // A new dungeon is lost if its node dies, and with it whoever has come in.
        scene.characters.save(world, self, ashore);
        const Vec2 entrance = place_in(world, scene.dungeon->object("entrance"), note.space());
        world.teleport(self, entrance, note.space());
        world.reply(request_of(note));
    }
}

void Hero::change_party(World& world, Scene& scene, EntityId self, EntityId party) {
    if (party == 0) {
        party = scene.things.insert(Party::spawn(world, self, ashore)).first->first;
    }
    if (const EntityId old = party_of(world, self); old != 0 && old != party) {
        tell(world, old, Verb::strike_off, note_from(self));
    }
    world.set(self, "party", party);
    ticks_since_party_spoke = 0;
}

}  // namespace island
