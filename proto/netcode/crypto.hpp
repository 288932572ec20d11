#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ambit::netcode {

using ByteView = std::span<const std::uint8_t>;
using ByteSpan = std::span<std::uint8_t>;

using Key = std::array<std::uint8_t, 32>;
/// What the client and the server each add to a connection's keys.
using Salt = std::array<std::uint8_t, 8>;

/// A key for each direction.
struct KeyPair {
    Key client_to_server{};
    Key server_to_client{};

    friend bool operator==(const KeyPair&, const KeyPair&) = default;
};

/// Has libsodium choose its fastest code, once. Whatever holds or draws a key calls this.
void start_sodium();

/// From the system's generator, and so never repeatable by a seed.
void fill_random(ByteSpan out);
Key random_key();
std::uint64_t random_u64();

/// The keys of one connection. A token's own keys never seal a packet.
KeyPair derive_keys(const KeyPair& token_keys, const Salt& client_salt, const Salt& server_nonce);

/// A BLAKE2b hash, by which two machines can tell that they have the same bytes.
std::string digest_of(std::string_view bytes);

/// Readers skip white space, and give nothing for other text that does not belong.
std::string to_hex(ByteView bytes);
std::optional<std::vector<std::uint8_t>> from_hex(std::string_view text);
/// The standard alphabet, with padding.
std::string to_base64(ByteView bytes);
std::optional<std::vector<std::uint8_t>> from_base64(std::string_view text);
/// Reads 32 bytes, written in hex or in base64.
std::optional<Key> parse_key(std::string_view text);

}  // namespace ambit::netcode
