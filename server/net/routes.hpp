#pragma once

#include "proto/netcode/token.hpp"
#include "server/net/http.hpp"
#include "server/net/status_board.hpp"

#include <ambit/settings/settings.hpp>

namespace ambit::inspector {
class PageServer;
}

// What each port answers. Everything passed in must outlive the routes.

namespace ambit::net {

/// For players: /join, /play and /healthz.
HttpRoutes player_routes(const Settings& settings, const netcode::Key& key,
                         const std::vector<netcode::Address>& public_addresses,
                         const StatusBoard& board);

/// For operators: the inspector, if there is a recording, and /metrics and /healthz, if there is a
/// server. Throws std::invalid_argument if the admin token cannot be read.
HttpRoutes admin_routes(const Settings& settings, std::shared_ptr<inspector::PageServer> page,
                        const StatusBoard* board);

/// Empty if the settings name no file. Throws std::invalid_argument.
std::string read_admin_token(const Settings& settings);

}  // namespace ambit::net
