// An entity changes only itself. To change another, which in a cluster may be a ghost, it tells
// that one a `Note`. On a lone server the note arrives in the same tick.
#pragma once

#include "island.pb.h"
#include "rules.hpp"

#include <ambit/world/world.hpp>

namespace island {

enum class Verb : std::uint8_t {
    // To a chest, a door, a boat or a monster.
    use,
    put_back,
    wound,
    // To a party.
    join,
    ask_to_leave,
    strike_off,
    check_in,
    ask_for_dungeon,
    // To a player.
    bite,
    take_item,
    take_seat,
    take_helm,
    change_party,
    stay_in_party,
    enter_dungeon,
};

inline Note note_from(EntityId player, const RequestId& request = {}) {
    Note note;
    note.set_player(player);
    note.set_request(std::string(bytes_of(request)));
    return note;
}

/// Any node can answer it.
inline RequestId request_of(const Note& note) {
    return from_bytes<RequestId>(note.request()).value_or(RequestId{});
}

inline void tell(World& world, EntityId to, Verb verb, const Note& note = {}) {
    world.tell(to, static_cast<std::uint32_t>(verb), note.SerializeAsString());
}

/// Returns a note to the player who began it.
inline void tell_back(World& world, EntityId sender, Verb verb, Note note) {
    note.set_sender(sender);
    tell(world, note.player(), verb, note);
}

}  // namespace island
