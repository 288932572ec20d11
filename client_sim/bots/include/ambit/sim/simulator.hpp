#pragma once

#include <ambit/client/client.hpp>

namespace ambit {

/// What the simulator needs to know about a game.
struct BotGame {
    GameRules rules;
    /// Makes one bot, which should derive all its random choices from `seed`. If empty, the
    /// simulator runs the stock game's bots, as `--scenario` describes them.
    std::function<std::unique_ptr<Player>(std::uint64_t seed)> make_bot;
    /// Given the entities of two bots, returns whether only distance and walls decide if the first
    /// sees the second. The simulator checks visibility only for such pairs. If empty, it checks
    /// all pairs. Ignored if `make_bot` is empty.
    std::function<bool(const Replica& observer, const Replica& target)> is_judged;
};

/// Call this from a bot program's `main`. It reads the flags as `ambit-sim` does, loads a server
/// with the game's bots, checks what they are sent, and returns the exit status.
int run_simulator(const BotGame& game, int argc, const char* const* argv);

}  // namespace ambit
