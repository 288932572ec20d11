#include "proto/tokens/tokens.hpp"

#include "proto/protocol.hpp"

#include <fstream>
#include <stdexcept>

namespace ambit::protocol {

netcode::Key read_key_file(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    std::string text(1024, '\0');
    stream.read(text.data(), static_cast<std::streamsize>(text.size()));
    text.resize(static_cast<std::size_t>(stream.gcount()));
    if (text.starts_with("\xEF\xBB\xBF")) {
        text.erase(0, 3);
    }
    if (const std::optional<netcode::Key> key = netcode::parse_key(text)) {
        return *key;
    }
    throw std::invalid_argument(
        "the key file " + file.string() +
        (stream.is_open() ? " does not hold 32 bytes in hex or base64" : " cannot be read") +
        "; make one with `ambit-server keygen > FILE`");
}

std::vector<netcode::Address> parse_addresses(const std::vector<std::string>& texts,
                                              std::uint16_t default_port) {
    std::vector<netcode::Address> addresses;
    for (const std::string& text : texts) {
        const std::optional<netcode::Address> address = netcode::Address::parse(text, default_port);
        if (!address || address->port == 0) {
            throw std::invalid_argument(
                "\"" + text + "\" is not an IP address and port, such as 203.0.113.7:7777");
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
