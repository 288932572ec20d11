#include "proto/netcode/token.hpp"
#include "proto/protocol.hpp"
#include "server/world/state.hpp"
#include "server/world/tenancy/copies.hpp"

// The parts of `Tenancy` that take clients in and out.

namespace ambit::world {
namespace {

View read_view(const mesh::View& in) {
    const auto& numbers = in.numbers();
    expect(numbers.size() == 12 && in.shape() <= static_cast<std::uint32_t>(ViewShape::cone) &&
               in.measure() <= static_cast<std::uint32_t>(ViewMeasure::sphere),
           "a view is not valid");
    return {in.has_follows() ? std::optional(in.follows()) : std::nullopt,
            {numbers[0], numbers[1]},
            {numbers[2], numbers[3]},
            static_cast<ViewShape>(in.shape()),
            numbers[4],
            {numbers[5], numbers[6]},
            numbers[7],
            numbers[8],
            static_cast<ViewMeasure>(in.measure()),
            numbers[9],
            {numbers[10], numbers[11]}};
}

}  // namespace

const Seat& Tenancy::put(const mesh::Seat& copy) {
    const ClientId client = copy.client();
    const ObserverId observer = copy.observer();
    std::vector<View> views;
    std::ranges::transform(copy.views(), std::back_inserter(views), read_view);
    if (!views.empty()) {
        require(Interest().add_observer(0, {.views = views, .sight_margin = copy.sight_margin()}));
    }
    expect(!state_.seats.contains(client) && state_.interest.observer_rules(observer) == nullptr,
           "a client is already here");
    expect(observer >= ids_per_node && observer >> 53 == 0 &&
               (observer < state_.next_id || observer >= state_.end_of_ids) &&
               copy.name().size() <= protocol::max_name_bytes && copy.sight_margin() >= 0 &&
               copy.sight_margin() <= max_coordinate / 2,
           "a client is not valid");

    Seat& seat = state_.seats[client];
    seat.info = {client, observer, copy.name(), copy.user_data()};
    seat.info.user_data.resize(sizeof(netcode::UserData));
    seat.accepted = true;
    seat.has_spawned = copy.has_spawned() || state_.slots.find(observer) != no_slot;
    seat.groups.assign(copy.groups().begin(), copy.groups().end());
    seat.revision = copy.revision();
    seat.connection = copy.connection_number();
    seat.layers = copy.layers();
    seat.sight_margin = copy.sight_margin();
    seat.generation = copy.deed().generation();
    seat.space = copy.space();
    if (!views.empty() && views[0].follows) {
        state_.followers.emplace(*views[0].follows, client);
    }
    seat.views = std::move(views);
    seat.given_space = copy.has_given_space() ? std::optional(copy.given_space()) : std::nullopt;
    // After a crash, another client may have come away with either entity.
    const auto is_free = [&](EntityId entity) {
        return state_.world.is_local(entity) && !state_.world.controller_of(entity) &&
               !state_.world.driver_of(entity);
    };
    if (is_free(copy.entity())) {
        state_.world.control(client, copy.entity());
        if (is_free(copy.vehicle()) && state_.world.space_of(copy.vehicle()) == seat.space) {
            state_.world.steer(client, copy.vehicle());
        }
    }
    state_.seating.start_observing(client);
    seat.refreshed_at = copy.refreshed_at();
    require(state_.interest.inherit(observer, span_of(copy.members())));
    state_.recent_changes.inherit(observer, span_of(copy.members()), state_.tick());
    return seat;
}

void Tenancy::release(ClientId client) {
    Seat& seat = state_.seat_of(client);
    if (const Slot vehicle = std::exchange(seat.vehicle, no_slot); vehicle != no_slot) {
        state_.tenures[vehicle].driver = std::exchange(state_.stances[vehicle].driver, {});
    }
    if (const Slot entity = std::exchange(seat.entity, no_slot); entity != no_slot) {
        state_.tenures[entity].controller = std::exchange(state_.entities[entity].controller, {});
    }
    state_.seating.remove(client);
}

void Tenancy::set_generation(ClientId client, std::uint64_t generation) {
    state_.seat_of(client).generation = generation;
}

}  // namespace ambit::world
