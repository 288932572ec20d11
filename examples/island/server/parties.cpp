#include "server/parties.hpp"

#include "server/refusal.hpp"

namespace island {
namespace {

constexpr std::ptrdiff_t largest_party = 4;

}  // namespace

void Parties::start(World& world, EntityId player) {
    put(world, player, ++last_party_);
}

void Parties::join(World& world, EntityId player, EntityId member) {
    refuse_if(!parties_.contains(member) || !are_within(world, player, member, earshot),
              "There is no such player nearby.");
    refuse_if(of(member) == of(player), "You are already in that party.");
    refuse_if(size(of(member)) >= largest_party, "That party is full.");
    put(world, player, of(member));
}

void Parties::leave(World& world, EntityId player) {
    refuse_if(world.space_of(player) != outdoors, "Leave the dungeon first.");
    refuse_if(size(of(player)) == 1, "You are already alone.");
    start(world, player);
}

void Parties::put(World& world, EntityId player, PartyId party) {
    parties_[player] = party;
    world.set(player, "party", party);
}

std::ptrdiff_t Parties::size(PartyId party) const {
    return std::ranges::count_if(parties_,
                                 [&](const auto& entry) { return entry.second == party; });
}

}  // namespace island
