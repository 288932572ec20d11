#pragma once

#include "proto/netcode/token.hpp"

#include <filesystem>

namespace ambit::protocol {

/// Guests' ids have this bit set, so that they never meet a backend's.
inline constexpr std::uint64_t guest_bit = std::uint64_t{1} << 63;

/// Throws std::invalid_argument, with a message that never quotes the file.
netcode::Key read_key_file(const std::filesystem::path& file);

/// Throws std::invalid_argument for one that is not an IP address, with or without a port.
std::vector<netcode::Address> parse_addresses(const std::vector<std::string>& texts,
                                              std::uint16_t default_port);

/// Throws std::invalid_argument for a guest's id, or more user data than a token holds.
void set_account(netcode::TokenOptions& options, std::uint64_t client_id,
                 std::string_view user_data);

/// A connect token for Ambit's protocol, in base64.
std::string mint_base64(netcode::TokenOptions options, const netcode::Key& key,
                        std::uint64_t unix_now);

}  // namespace ambit::protocol
