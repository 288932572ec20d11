#pragma once

#include "proto/messages.pb.h"
#include "server/world/read_only_world.hpp"

namespace ambit::core {

wire::ServerMessage welcome_for(const world::ReadOnlyWorld& world, const ClientInfo& client);

/// The present state of the first walls of a list, as many as suit one message. Shortens the list.
wire::ServerMessage next_walls(const Walls& walls, std::span<const WallId>& ids);

}  // namespace ambit::core
