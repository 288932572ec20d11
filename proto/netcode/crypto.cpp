#include "proto/netcode/crypto.hpp"

#include "proto/netcode/wire.hpp"

#include <sodium.h>

namespace ambit::netcode {
namespace {

constexpr const char* white_space = " \t\r\n";
constexpr int base64_variant = sodium_base64_VARIANT_ORIGINAL;

}  // namespace

void start_sodium() {
    static const bool started = sodium_init() >= 0;
    if (!started) {
        throw std::runtime_error("libsodium cannot start: check that the system has random bytes");
    }
}

void fill_random(ByteSpan out) {
    start_sodium();
    if (!out.empty()) {
        randombytes_buf(out.data(), out.size());
    }
}

Key random_key() {
    Key key{};
    fill_random(key);
    return key;
}

std::uint64_t random_u64() {
    std::array<std::uint8_t, 8> bytes{};
    fill_random(bytes);
    return WireReader(bytes).integer(8);
}

KeyPair derive_keys(const KeyPair& token_keys, const Salt& client_salt, const Salt& server_nonce) {
    std::array<std::uint8_t, crypto_core_hchacha20_INPUTBYTES> input{};
    WireWriter writer(input);
    writer.bytes(client_salt);
    writer.bytes(server_nonce);
    const auto derive = [&input](const Key& token_key) {
        Key key{};
        crypto_core_hchacha20(key.data(), input.data(), token_key.data(), nullptr);
        return key;
    };
    return {derive(token_keys.client_to_server), derive(token_keys.server_to_client)};
}

std::string digest_of(std::string_view bytes) {
    start_sodium();
    std::string digest(crypto_generichash_BYTES_MIN, '\0');
    crypto_generichash(reinterpret_cast<unsigned char*>(digest.data()), digest.size(),
                       reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), nullptr,
                       0);
    return digest;
}

std::string to_hex(ByteView bytes) {
    std::string text(2 * bytes.size() + 1, '\0');
    sodium_bin2hex(text.data(), text.size(), bytes.data(), bytes.size());
    text.pop_back();
    return text;
}

std::optional<std::vector<std::uint8_t>> from_hex(std::string_view text) {
    std::vector<std::uint8_t> bytes(text.size() + 1);
    std::size_t size = 0;
    // libsodium would skip a NUL, as it does the characters that it is told to ignore.
    if (text.find('\0') != std::string_view::npos ||
        sodium_hex2bin(bytes.data(), bytes.size(), text.empty() ? "" : text.data(), text.size(),
                       white_space, &size, nullptr) != 0) {
        return std::nullopt;
    }
    bytes.resize(size);
    return bytes;
}

std::string to_base64(ByteView bytes) {
    std::string text(sodium_base64_encoded_len(bytes.size(), base64_variant), '\0');
    sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(), base64_variant);
    text.pop_back();
    return text;
}

std::optional<std::vector<std::uint8_t>> from_base64(std::string_view text) {
    std::vector<std::uint8_t> bytes(text.size() + 1);
    std::size_t size = 0;
    // Besides skipping a NUL, libsodium 1.0.18 reads a byte above 127 as a digit.
    const auto is_stray = [](unsigned char letter) { return letter == 0 || letter > 127; };
    if (std::any_of(text.begin(), text.end(), is_stray) ||
        sodium_base642bin(bytes.data(), bytes.size(), text.empty() ? "" : text.data(), text.size(),
                          white_space, &size, nullptr, base64_variant) != 0) {
        return std::nullopt;
    }
    bytes.resize(size);
    return bytes;
}

std::optional<Key> parse_key(std::string_view text) {
    for (const auto& bytes : {from_hex(text), from_base64(text)}) {
        if (bytes && bytes->size() == sizeof(Key)) {
            return WireReader(*bytes).bytes<Key>();
        }
    }
    return std::nullopt;
}

}  // namespace ambit::netcode
