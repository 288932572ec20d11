#pragma once

#include "client_sim/bots/scenario.hpp"

#include <ambit/client/client.hpp>

// Ways of making a client misbehave, on purpose.

namespace ambit::sim {

/// Has the client's packets lie, for the cheats that its input alone cannot carry out.
void rig_cheat(Client& client, Cheat cheat);

// Faults in what a client receives, as a broken server would make them, to show that the referee
// can fail.

/// Every snapshot also says that this entity is in view.
void plant_ghost(Client& client, EntityId entity);
/// No entity but its own ever enters under its true id.
void plant_omission(Client& client);

}  // namespace ambit::sim
