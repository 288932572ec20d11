#pragma once

#include "proto/messages.pb.h"
#include "server/world/state.hpp"

namespace ambit::core {

wire::ServerMessage welcome_for(const world::State& world, const ClientInfo& client);

/// The present state of the first walls of a list, as many as suit one message. Shortens the list.
wire::ServerMessage next_walls(const Walls& walls, std::span<const WallId>& ids);

}  // namespace ambit::core
