#pragma once

#include "client_sim/bots/bot.hpp"

// Ways of making a client misbehave, on purpose.

namespace ambit::sim {

/// If the bot is one of the stock game's, with a cheat that its input alone cannot carry out, has
/// its packets lie.
void rig_cheat(Bot& bot);

// Faults in what a client receives, as a broken server would make them, to show that the referee
// can fail.

/// Every snapshot also says that this entity is in view.
void plant_ghost(Bot& bot, EntityId entity);
/// No entity but its own ever enters under its true id.
void plant_omission(Bot& bot);

}  // namespace ambit::sim
