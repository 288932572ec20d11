#pragma once

#include "server/world/records.hpp"

namespace ambit::world {

/// A kick or a refusal that the game has asked for.
struct Dismissal {
    ClientId client = 0;
    bool refused = false;
    std::string text;
};

/// All that the lobby may change in the world: who has a seat. For the tick's thread only.
class Seating {
public:
    explicit Seating(State& state) : state_(state) {}

    /// Gives the client an observer's id. The seat stays where it is until `remove`.
    const Seat& add(ClientInfo info);
    /// Also despawns the entity that the client controls.
    void remove(ClientId client);

    /// The client is in play for the first time, and gets an interest set.
    void start_observing(ClientId client);
    /// From now on, only requests that came on this connection are answered.
    void note_connection(ClientId client, std::uint32_t connection);
    /// Line of sight allows for how far the client moves during a round trip.
    void note_round_trip(const Seat& seat, double round_trip_s);

    /// Those that the game has asked for since the last call.
    [[nodiscard]] std::vector<Dismissal> take_dismissals();
    [[nodiscard]] bool has_dismissals() const;

private:
    State& state_;
};

}  // namespace ambit::world
