#include "server/cluster/context.hpp"

namespace ambit::cluster {

std::optional<world::Deed> Context::deed_of(const Traveller& thing) const {
    if (thing.type == Traveller::Type::entity) {
        const Slot slot = world.find_alive(thing.id);
        return slot != no_slot ? std::optional(world.tenures[slot].deed) : std::nullopt;
    }
    if (thing.type == Traveller::Type::client) {
        const world::Seat* const seat = world.find_seat(thing.id);
        return seat != nullptr ? std::optional(world::Deed{0, seat->generation}) : std::nullopt;
    }
    const auto space = world.open_spaces.find(static_cast<SpaceId>(thing.id));
    return space != world.open_spaces.end() ? std::optional(space->second.deed) : std::nullopt;
}

void write_key(const Traveller& thing, mesh::Key& out) {
    out.set_type(static_cast<std::uint32_t>(thing.type));
    out.set_id(thing.id);
}

Traveller read_key(const mesh::Key& in) {
    const auto type = static_cast<Traveller::Type>(in.type());
    world::expect(in.type() <= static_cast<std::uint32_t>(Traveller::Type::space) &&
                      (type != Traveller::Type::space || in.id() <= UINT32_MAX),
                  "a key is not valid");
    return {type, in.id()};
}

void sort_parents_first(google::protobuf::RepeatedPtrField<mesh::Entity>& copies) {
    std::unordered_map<EntityId, EntityId> parents;
    for (const mesh::Entity& copy : copies) {
        if (copy.rules().has_parent()) {
            parents[copy.id()] = copy.rules().parent();
        }
    }
    if (parents.empty()) {
        return;
    }
    const auto rank_of = [&](const mesh::Entity* copy) {
        // Only riders need the order, and they are stacked no deeper.
        constexpr int max_depth = 32;
        int depth = 0;
        for (auto above = parents.find(copy->id()); above != parents.end() && depth < max_depth;
             above = parents.find(above->second)) {
            ++depth;
        }
        return std::pair(depth, copy->id());
    };
    std::sort(
        copies.pointer_begin(), copies.pointer_end(),
        [&](const mesh::Entity* a, const mesh::Entity* b) { return rank_of(a) < rank_of(b); });
}

}  // namespace ambit::cluster
