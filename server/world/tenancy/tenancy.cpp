#include "server/spatial/history/shapes3.hpp"
#include "server/world/state.hpp"
#include "server/world/tenancy/copies.hpp"

namespace ambit::world {
namespace {

constexpr SpaceId spaces_per_node = 1'000'000;

}  // namespace

void Tenancy::join(std::uint32_t node) {
    state_.node = node;
    state_.next_id = state_.next_wall = state_.next_shot = node * ids_per_node + 1;
    state_.end_of_ids = (node + 1) * ids_per_node;
    // The block before the first holds the shared maps' walls.
    state_.next_space =
        State::first_opened_space + ((node - 1) % space_blocks + 1) * spaces_per_node;
    state_.end_of_spaces = state_.next_space + spaces_per_node;
    state_.random.seed(state_.settings.world.seed + node - 1);
    if (!state_.shared_maps.empty()) {
        state_.needed_features.add(protocol::Feature::spaces);
    }
}

void Tenancy::skip_to(Tick tick) {
    state_.skip_to(tick);
}

const News& Tenancy::news() const {
    return state_.news;
}

void Tenancy::drop(Slot ghost, bool destroyed) {
    state_.despawn(ghost, !destroyed);
}

void Tenancy::sign_over(Slot slot, const Deed& deed) {
    if (std::exchange(state_.tenures[slot].deed, deed).node != deed.node) {
        state_.news.new_owners.push_back(slot);
    }
    state_.entities[slot].is_ghost = deed.node != 0;
}

void Tenancy::count_holder(Slot slot, int change) {
    state_.tenures[slot].holders += change;
}

void Tenancy::put(const mesh::Space& copy, const Deed& deed) {
    if (state_.open_spaces.contains(copy.id())) {
        sign_over_space(copy.id(), deed);
        return;
    }
    expect(copy.id() >= State::first_opened_space + spaces_per_node &&
               copy.map() < state_.shared_maps.size() && copy.first_wall() >= ids_per_node &&
               copy.first_wall() >> 53 == 0 &&
               std::ranges::count(state_.news.closed, copy.id()) == 0,
           "a space is not valid");
    state_.open_space(copy.id(), {state_.shared_maps[copy.map()], {}, copy.first_wall(), deed});
}

void Tenancy::sign_over_space(SpaceId space, const Deed& deed) {
    state_.open_spaces.at(space).deed = deed;
}

void Tenancy::close(SpaceId space) {
    state_.close_space(space);
}

std::vector<EntityId> Tenancy::entities_in(SpaceId space) {
    return state_.nearby.all_in(space);
}

std::vector<ClientId> Tenancy::clients_in(SpaceId space) const {
    return state_.world.clients_in(space);
}

void Tenancy::announce(News::AddressedEvent event) {
    if (const auto* place = std::get_if<To::Place>(&event.to); place != nullptr && place->radius) {
        require(spatial::check(Sphere{{place->position, place->z}, *place->radius}));
    }
    if (event.event->about != 0) {
        const Slot slot = state_.slots.find(event.event->about);
        if (slot == no_slot) {
            return;
        }
        if (event.event->reliable) {
            state_.keep_until_seen(slot);
        }
    }
    state_.news.events.push_back(std::move(event));
}

void Tenancy::repeat(std::span<const News::AddressedEvent> events) {
    state_.news.events.insert(state_.news.events.begin(), events.begin(), events.end());
}

void Tenancy::post(Letter letter) {
    state_.post(std::move(letter), SIZE_MAX);
}

std::vector<Letter> Tenancy::take_letters() {
    return std::exchange(state_.letters, {});
}

std::size_t Tenancy::letters() const {
    return state_.letters.size();
}

void Tenancy::for_references(const std::function<void(EntityId)>& visit) const {
    for (const auto& [place, target] : state_.references.targets()) {
        if (state_.world.is_local(place.holder)) {
            visit(target);
        }
    }
}

void Tenancy::drop_references(EntityId entity) {
    state_.drop_references(entity);
}

}  // namespace ambit::world
