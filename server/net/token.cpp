#include <ambit/server/token.hpp>

#include "proto/tokens/tokens.hpp"

#include <chrono>

namespace ambit {

std::string mint_token(const std::filesystem::path& key_file, const TokenRequest& request) {
    netcode::TokenOptions options{.addresses = protocol::parse_addresses(request.addresses, 0),
                                  .timeout_s = request.timeout_s,
                                  .lifetime_s = request.lifetime_s};
    protocol::set_account(options, request.client_id, request.user_data);
    const std::time_t now = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
    return protocol::mint_base64(options, protocol::read_key_file(key_file), now);
}

}  // namespace ambit
