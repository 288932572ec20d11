#include "proto/tokens/tokens.hpp"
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

}  // namespace ambit::protocol
