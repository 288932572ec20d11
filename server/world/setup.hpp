#pragma once

#include <ambit/maps/map.hpp>
#include <ambit/rules/game_rules.hpp>
#include <ambit/settings/settings.hpp>

// What is needed before there is a world. Each throws std::invalid_argument that names the cause.

namespace ambit::world {

/// The map that the settings name, or else an empty square.
Map map_for(const Settings& settings, const GameRules& rules);

/// Fails just as a run with these would at its start.
void check_setup(const Settings& settings, GameRules rules, Map map);

}  // namespace ambit::world
