#pragma once

#include <ambit/rules/arena.hpp>

#include <string>
#include <vector>

namespace ambit::sim {

enum class Gait : std::uint8_t { wander, strafe, crowd, stand, climb };

enum class Cheat : std::uint8_t {
    none,
    /// Asks for ten times top speed.
    long_stride,
    /// Sends inputs for ticks that have not come.
    fast_clock,
    /// Claims to be looking half a second further back than it is.
    backdate,
    /// Sends NaN in every second input.
    nan,
};

/// Bots of the stock game that behave alike.
struct BotGroup {
    std::string name;
    /// Its part of the bots, relative to the other groups'.
    double share = 1;
    Gait gait = Gait::wander;
    arena::Weapon weapon = arena::Weapon::rifle;
    double shots_per_second = 0.2;
    /// At a body in view, rather than straight ahead.
    bool aims = false;
    Cheat cheat = Cheat::none;
};

struct Scenario {
    std::vector<BotGroup> groups;
    /// The share of the bots that leave each second, half of them without a goodbye; as many join.
    double churn = 0;

    /// Deals bots out to the groups in turn, by their shares.
    [[nodiscard]] std::size_t group_of(std::size_t bot) const;
};

/// A built-in scenario by name, or else a file. Throws std::invalid_argument, naming the line.
Scenario load_scenario(const std::string& name_or_file);

}  // namespace ambit::sim
