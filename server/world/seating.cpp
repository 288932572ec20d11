#include "server/world/seating.hpp"

#include "server/base/assert.hpp"
#include "server/world/state.hpp"

namespace ambit::world {

const Seat& Seating::add(ClientInfo info) {
    AMBIT_ASSERT(!state_.is_published && !state_.seats.contains(info.id));
    info.observer = state_.take_ids(state_.next_id);
    Seat& seat = state_.seats[info.id];
    seat.info = std::move(info);
    return seat;
}

void Seating::remove(ClientId client) {
    AMBIT_ASSERT(!state_.is_published);
    const Seat& seat = state_.seat_of(client);
    if (seat.entity != no_slot) {
        state_.world.despawn(state_.entities[seat.entity].id);
    }
    if (seat.observing) {
        require(state_.interest.remove_observer(seat.info.observer));
        state_.recent_changes.remove_observer(seat.info.observer);
    }
    if (!seat.views.empty()) {
        state_.followers.erase({seat.views[0].follows.value_or(0), client});
    }
    state_.residents.erase({seat.space, client});
    state_.seats.erase(client);
}

void Seating::start_observing(ClientId client) {
    Seat& seat = state_.seat_of(client);
    AMBIT_ASSERT(!seat.observing);
    seat.observing = true;
    state_.recent_changes.add_observer(seat.info.observer);
    state_.refresh_observer(seat);
}

void Seating::note_connection(ClientId client, std::uint32_t connection) {
    state_.seat_of(client).connection = connection;
}

void Seating::note_round_trip(const Seat& seat, double round_trip_s) {
    // By the time that an update is drawn, the client's own body has gone on for a round trip, the
    // lead of its inputs and its drawing delay. Half a metre covers a body's width; the cap keeps a
    // slow or lying client from seeing round every corner.
    const double lead_and_drawing_ticks = 3 + 2 * state_.settings.snapshot_ticks();
    constexpr float body_m = 0.5F;
    constexpr double longest_round_trip_s = 1.0 / 3;
    const double delay_s = std::min(round_trip_s, longest_round_trip_s) +
                           lead_and_drawing_ticks / state_.settings.server.tick_rate;
    const float margin = body_m + state_.rules.top_speed * static_cast<float>(delay_s);
    // New rules cost a full judgement and a line in the recording, so small changes are let go.
    if (std::abs(margin - seat.sight_margin) > 0.25F) {
        Seat& changed = state_.seat_of(seat.info.id);
        changed.sight_margin = margin;
        state_.refresh_observer(changed);
    }
}

std::vector<Dismissal> Seating::take_dismissals() {
    return std::exchange(state_.dismissals, {});
}

bool Seating::has_dismissals() const {
    return !state_.dismissals.empty();
}

}  // namespace ambit::world
