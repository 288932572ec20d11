#include "proto/tokens/tokens.hpp"

#include "proto/protocol.hpp"
#include "server/text/text.hpp"

#include <stdexcept>

namespace ambit::protocol {

std::vector<netcode::Address> parse_addresses(const std::vector<std::string>& texts,
                                              std::uint16_t default_port) {
    std::vector<netcode::Address> addresses;
    for (const std::string& text : texts) {
        const std::optional<netcode::Address> address = netcode::Address::parse(text, default_port);
        if (!address || address->port == 0) {
            throw std::invalid_argument(text::cited(text) +
                                        " is not an IP address and port, such as 203.0.113.7:7777");
        }
        addresses.push_back(*address);
    }
    return addresses;
}

void set_account(netcode::TokenOptions& options, std::uint64_t client_id,
                 std::string_view user_data) {
    if ((client_id & guest_bit) != 0) {
        throw std::invalid_argument("a client id must be below 2^63; the rest are for guests");
    }
    if (user_data.size() > options.user_data.size()) {
        throw std::invalid_argument("a token's user data may be at most 256 bytes");
    }
    std::copy(user_data.begin(), user_data.end(), options.user_data.begin());
    options.client_id = client_id;
}

std::string mint_base64(netcode::TokenOptions options, const netcode::Key& key,
                        std::uint64_t unix_now) {
    options.protocol_id = id;
    return netcode::to_base64(
        netcode::write_connect_token(netcode::mint_token(options, key, unix_now)));
}

}  // namespace ambit::protocol
