#pragma once

#include <ambit/client/client.hpp>

namespace ambit {

/// A game, as the simulator needs it.
struct BotGame {
    GameRules rules;
    /// Makes one bot. It should draw all its choices from the seed. If empty, the bots are the
    /// stock game's, as `--scenario` describes them.
    std::function<std::unique_ptr<Player>(std::uint64_t seed)> make_bot;
    /// Whether distance and walls alone decide if one bot sees another, given each one's own
    /// entity. The referee leaves the other pairs alone. If empty, it judges all.
    std::function<bool(const Replica& observer, const Replica& target)> is_judged;
};

/// A bot program's whole `main`: reads the flags as `ambit-sim` does, floods a server with the
/// game's bots, checks what they are sent, and returns the exit status.
int run_simulator(const BotGame& game, int argc, const char* const* argv);

}  // namespace ambit
