#pragma once

#include "client_sim/bots/run/results.hpp"
#include "client_sim/bots/run/swarm.hpp"

namespace ambit::sim {

enum class Plant : std::uint8_t { nothing, ghost, omission, miscount };

struct RunOptions {
    SwarmOptions swarm;
    LinkConditions link;
    Scenario scenario;
    std::size_t bots = 100;
    /// With none, it runs until it is interrupted.
    std::optional<double> duration_s;
    bool referee = true;
    /// Goes on adding bots until the server or the simulator cannot keep up.
    bool ramp = false;
    Plant plant = Plant::nothing;
    /// If set, the run ends by checking that each hit took this much health.
    std::optional<std::uint32_t> hit_damage;
    /// Bad datagrams to send beside the bots', once those have joined.
    double junk_per_second = 0;
    /// Certificates to trust besides the system's. Empty for none.
    std::string ca_file;
};

/// Runs bots against a server, with a status line on standard error. A game with no `make_bot` is
/// the stock one, whose bots the scenario describes.
Results run(BotGame game, RunOptions options);

}  // namespace ambit::sim
