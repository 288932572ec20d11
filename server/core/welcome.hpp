#pragma once

#include "proto/features.hpp"
#include "proto/messages.pb.h"
#include "server/world/read_only_world.hpp"

namespace ambit::core {

wire::ServerMessage welcome_for(const world::ReadOnlyWorld& world, const ClientInfo& client,
                                protocol::Features features);

}  // namespace ambit::core
