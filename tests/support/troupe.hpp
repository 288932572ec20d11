#pragma once

#include "client_sim/bots/arena_bot.hpp"
#include "client_sim/bots/tampering.hpp"
#include "server/arena/arena_game.hpp"
#include "tests/support/stage.hpp"

namespace ambit::test {

/// What the bots of a scenario write to, which must outlive them.
struct Script {
    sim::Scenario scenario;
    std::vector<sim::GroupTally> tallies{scenario.groups.size()};
    sim::HitTally hits;
};

/// The simulator's own bots in the stock game, in play and with their figures just begun.
struct Troupe : Script, Stage<arena::ArenaGame> {
    Troupe(const std::string& scenario_name, std::size_t bots, const RigOptions& options)
        : Script{sim::load_scenario(scenario_name)}, Stage(options) {
        for (std::size_t bot = 0; bot < bots; ++bot) {
            const std::size_t group = scenario.group_of(bot);
            const Member& member = add_bot(std::make_unique<sim::ArenaBot>(
                scenario.groups[group], tallies[group], hits, options.seed * 65536 + bot));
            sim::rig_cheat(*member.bot);
        }
        settle();
        run(60);
        hits = {};
        std::fill(tallies.begin(), tallies.end(), sim::GroupTally{});
    }
};

}  // namespace ambit::test
