#include "server/world/state.hpp"

namespace ambit {

using world::Seat;

void World::accept(ClientId client) {
    state_.seat_of(client).accepted = true;
}

void World::refuse(ClientId client, std::string_view text) {
    state_.dismissals.push_back({state_.seat_of(client).info.id, true, std::string(text)});
}

void World::kick(ClientId client, std::string_view text) {
    state_.dismissals.push_back({state_.seat_of(client).info.id, false, std::string(text)});
}

const ClientInfo* World::find_client(ClientId client) const {
    const auto seat = state_.seats.find(client);
    return seat == state_.seats.end() ? nullptr : &seat->second.info;
}

void World::control(ClientId client, std::optional<EntityId> entity) {
    Seat& seat = state_.seat_of(client);
    const Slot slot = entity ? state_.slot_of(*entity) : no_slot;
    if (seat.entity != no_slot) {
        state_.entities[seat.entity].controller.reset();
    }
    if (slot != no_slot) {
        if (const std::optional<ClientId> other = state_.entities[slot].controller) {
            control(*other, std::nullopt);
        }
        state_.entities[slot].controller = client;
    }
    seat.entity = slot;
    state_.refresh_observer(seat);
}

std::optional<EntityId> World::entity_of(ClientId client) const {
    const Slot slot = state_.seat_of(client).entity;
    return slot == no_slot ? std::nullopt : std::optional(state_.entities[slot].id);
}

std::optional<ClientId> World::controller_of(EntityId entity) const {
    return state_.entities[state_.slot_of(entity)].controller;
}

void World::set_groups(ClientId client, std::vector<GroupId> groups) {
    Seat& seat = state_.seat_of(client);
    seat.groups = std::move(groups);
    ++seat.revision;
    state_.refresh_observer(seat);
}

void World::set_views(ClientId client, std::vector<View> views, SpaceId space) {
    Seat& seat = state_.seat_of(client);
    // The client may not observe yet, and bad views must be refused now, not when it does.
    require(Interest().add_observer(0, {.views = views}));
    seat.views = std::move(views);
    seat.space = space;
    state_.refresh_observer(seat);
}

void World::set_layers(ClientId client, Layers layers) {
    Seat& seat = state_.seat_of(client);
    seat.layers = layers;
    state_.refresh_observer(seat);
}

void World::set_filter(std::function<bool(ObserverId, EntityId)> filter) {
    state_.filter = std::move(filter);
    // In order of id, so that the table's order cannot reach the order of the log.
    std::map<ClientId, const Seat*> seats;
    for (const auto& [id, seat] : state_.seats) {
        seats[id] = &seat;
    }
    for (const auto& [id, seat] : seats) {
        state_.refresh_observer(*seat);
    }
}

}  // namespace ambit
