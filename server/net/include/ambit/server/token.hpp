#pragma once

#include <ambit/rules/game_rules.hpp>

#include <filesystem>

namespace ambit {

struct TokenRequest {
    /// Below 2^63; the ids above are guests'.
    ClientId client_id = 0;
    /// The server's public UDP addresses, such as "203.0.113.7:7777", in the order to try.
    std::vector<std::string> addresses;
    /// Up to 256 bytes for the game to read, which the client can neither read nor change.
    std::string user_data;
    /// These must be the server's `auth.token_lifetime_s` and `net.timeout_s`.
    std::uint32_t lifetime_s = 60;
    std::int32_t timeout_s = 5;
};

/// For a backend: a token that lets one client connect once, in base64. It holds keys, so give it
/// to that client over HTTPS and keep it out of logs. Throws std::invalid_argument.
std::string mint_token(const std::filesystem::path& key_file, const TokenRequest& request);

}  // namespace ambit
