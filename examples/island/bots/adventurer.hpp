#pragma once

#include "bots/walker.hpp"
#include "island.pb.h"

#include <ambit/sim/simulator.hpp>

namespace island {

/// A bot that runs errands from its camp: a dungeon, a hunt inland, or a trip by boat. It knows
/// only what its client is sent.
class Adventurer final : public Player {
public:
    explicit Adventurer(std::uint64_t seed) : dice_(seed), walker_(~seed) {}

    Blob input(Client& client) override;

private:
    enum class Errand : std::uint8_t {
        rest,
        find_party,
        find_gate,
        explore,
        go_back,
        find_boat,
        sail
    };

    void begin(const Client& client, Errand errand, float seconds);
    void notice_arrival(Client& client);
    void choose_errand(const Client& client);

    // Each of these gives the move for one tick.
    Vec2 run_errand(Client& client);
    Vec2 explore(Client& client);
    Vec2 go_back(Client& client);
    Vec2 sail(Client& client);
    Vec2 go_and_use(Client& client, const std::optional<Sighting>& thing);

    /// Sends a request, unless the last one is unanswered or was answered a moment ago.
    template <ProtobufMessage Message>
    void ask(Client& client, const Message& message) {
        if (seconds_on(client) >= next_request_s_) {
            next_request_s_ = HUGE_VAL;
            client.request(message, [this, &client](const Reply& reply) {
                next_request_s_ = seconds_on(client) + (reply.ok() ? 0.3 : 1);
            });
        }
    }

    Dice dice_;
    Walker walker_;
    Bow bow_;
    Errand errand_ = Errand::rest;
    double errand_ends_s_ = 0;
    double next_request_s_ = 0;
    SpaceId space_ = 0;
    std::uint32_t jumps_ = 0;
    bool is_aboard_ = false;
    /// Where the boat was boarded, and the place at sea to make for.
    Vec2 mooring_;
    Vec2 offing_;
};

/// Tells the simulator how to play the island, and its referee what a bot should see.
BotGame bot_game();

}  // namespace island
