#include "bots/adventurer.hpp"

#include <ambit/sim/simulator.hpp>

using namespace island;

int main(int argc, char** argv) {
    const BotGame game{
        .rules = shared_rules(),
        .make_bot = [](std::uint64_t seed) { return std::make_unique<Adventurer>(seed); },
        .views_of = [](const Client& bot) { return std::vector{camera(bot.own()->entity)}; },
        .npc_kinds = {"monster", "boat", "chest", "door", "jetty", "gate", "exit"}};
    return run_simulator(game, argc, argv);
}
