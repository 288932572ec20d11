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
    /// Returns the views that the server's game now gives this bot with `World::set_views`, or none
    /// for the default circle. It is asked only of a bot that has an entity. If empty, what a bot
    /// with views of its own sees is not judged by distance.
    std::function<std::vector<View>(const Client& bot)> views_of;
    /// The kinds, other than the bots', whose entities are seen by distance and walls alone: they
    /// have no `EntityRules` but a space. They are judged by comparing what the bots hold.
    std::vector<std::string> npc_kinds;
};

/// Call this from a bot program's `main`. It reads the flags as `ambit-sim` does, loads a server
/// with the game's bots, checks what they are sent, and returns the exit status.
int run_simulator(const BotGame& game, int argc, const char* const* argv);

}  // namespace ambit
