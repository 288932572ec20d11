#include <ambit/server/token.hpp>

#include "proto/tokens/tokens.hpp"

#include <ctime>
#include <stdexcept>

namespace ambit {

std::string mint_token(const std::filesystem::path& key_file, const TokenRequest& request) {
    netcode::TokenOptions options{.client_id = request.client_id,
                                  .addresses = protocol::parse_addresses(request.addresses, 0),
                                  .timeout_s = request.timeout_s,
                                  .lifetime_s = request.lifetime_s};
    if ((request.client_id & protocol::guest_bit) != 0) {
        throw std::invalid_argument("a client id must be below 2^63; the rest are for guests");
    }
    if (request.user_data.size() > options.user_data.size()) {
        throw std::invalid_argument("a token's user data may be at most 256 bytes");
    }
    std::copy(request.user_data.begin(), request.user_data.end(), options.user_data.begin());
    return protocol::mint_base64(options, protocol::read_key_file(key_file), std::time(nullptr));
}

}  // namespace ambit
