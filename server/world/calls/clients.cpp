#include "server/world/state.hpp"

#include <stdexcept>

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

std::vector<ClientId> World::clients_in(SpaceId space) const {
    std::vector<ClientId> clients;
    for (auto next = state_.residents.lower_bound({space, 0});
         next != state_.residents.end() && next->first == space; ++next) {
        if (state_.seat_of(next->second).observing) {
            clients.push_back(next->second);
        }
    }
    return clients;
}

void World::control(ClientId client, std::optional<EntityId> entity) {
    Seat& seat = state_.seat_of(client);
    const Slot slot = entity ? state_.slot_to_edit(*entity) : no_slot;
    if (slot == seat.entity) {
        return;
    }
    if (seat.entity != no_slot) {
        steer(client, std::nullopt);
        state_.entities[seat.entity].controller.reset();
        state_.note_edit(seat.entity);
    }
    if (slot != no_slot) {
        if (const std::optional<ClientId> driver = state_.stances[slot].driver) {
            steer(*driver, std::nullopt);
        }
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

void World::steer(ClientId client, std::optional<EntityId> vehicle) {
    Seat& seat = state_.seat_of(client);
    const Slot slot = vehicle ? state_.slot_to_edit(*vehicle) : no_slot;
    if (slot == seat.vehicle) {
        return;
    }
    if (slot != no_slot) {
        if (seat.entity == no_slot || state_.entities[slot].space != seat.space) {
            throw std::invalid_argument(
                "to steer, a client needs an entity in the vehicle's space");
        }
        if (state_.entities[slot].controller) {
            throw std::invalid_argument("an entity that a client controls cannot be steered");
        }
        if (const std::optional<ClientId> other = state_.stances[slot].driver) {
            steer(*other, std::nullopt);
        }
        state_.needed_features.add(protocol::Feature::riders);
        state_.stances[slot].driver = client;
    }
    if (seat.vehicle != no_slot) {
        state_.stances[seat.vehicle].driver.reset();
        state_.note_edit(seat.vehicle);
    }
    seat.vehicle = slot;
    state_.refresh_observer(seat);
}

std::optional<EntityId> World::vehicle_of(ClientId client) const {
    const Slot slot = state_.seat_of(client).vehicle;
    return slot == no_slot ? std::nullopt : std::optional(state_.entities[slot].id);
}

std::optional<ClientId> World::driver_of(EntityId vehicle) const {
    const Slot slot = state_.slot_of(vehicle);
    return state_.entities[slot].is_ghost ? state_.tenures[slot].driver
                                          : state_.stances[slot].driver;
}

std::optional<ClientId> World::controller_of(EntityId entity) const {
    const Slot slot = state_.slot_of(entity);
    return state_.entities[slot].is_ghost ? state_.tenures[slot].controller
                                          : state_.entities[slot].controller;
}

void World::set_groups(ClientId client, std::vector<GroupId> groups) {
    Seat& seat = state_.seat_of(client);
    seat.groups = std::move(groups);
    ++seat.revision;
    state_.refresh_observer(seat);
}

void World::set_views(ClientId client, std::vector<View> views) {
    Seat& seat = state_.seat_of(client);
    // The client may not observe yet, and bad views must be refused now, not when it does.
    require(Interest().add_observer(0, {.views = views}));
    if (!seat.views.empty()) {
        state_.followers.erase({seat.views[0].follows.value_or(0), client});
    }
    if (!views.empty() && views[0].follows) {
        state_.followers.emplace(*views[0].follows, client);
    }
    seat.views = std::move(views);
    seat.given_space.reset();
    state_.refresh_observer(seat);
}

void World::set_views(ClientId client, std::vector<View> views, SpaceId space) {
    state_.check_space(space);
    set_views(client, std::move(views));
    Seat& seat = state_.seat_of(client);
    seat.given_space = space;
    state_.refresh_observer(seat);
}

void World::set_layers(ClientId client, Layers layers) {
    Seat& seat = state_.seat_of(client);
    seat.layers = layers;
    state_.refresh_observer(seat);
}

void World::set_filter(std::function<bool(ObserverId, EntityId)> filter) {
    state_.filter = std::move(filter);
    state_.refresh_observers();
}

}  // namespace ambit
