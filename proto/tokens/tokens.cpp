#include "proto/tokens/tokens.hpp"

#include "proto/protocol.hpp"
#include "server/text/text.hpp"
#include "server/text/text_file.hpp"

#include <stdexcept>

namespace ambit::protocol {

netcode::Key read_key_file(const std::filesystem::path& file) {
    std::string fault = " does not hold 32 bytes in hex or base64";
    try {
        const std::string content = text::decode(text::read_bytes(file, {1024, "bytes"}));
        if (const std::optional<netcode::Key> key = netcode::parse_key(content)) {
            return *key;
        }
    } catch (const std::invalid_argument& error) {
        fault = std::string(": ") + error.what();
    }
    throw std::invalid_argument("the key file " + text::escaped(file.string()) + fault +
                                "; make one with `ambit-server keygen > FILE`");
}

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

std::string mint_base64(netcode::TokenOptions options, const netcode::Key& key,
                        std::uint64_t unix_now) {
    options.protocol_id = id;
    return netcode::to_base64(
        netcode::write_connect_token(netcode::mint_token(options, key, unix_now)));
}

}  // namespace ambit::protocol
