#include "proto/netcode/address.hpp"

#include "proto/netcode/wire.hpp"

#include <sodium.h>

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#endif

#include <algorithm>
#include <charconv>

namespace ambit::netcode {
namespace {

int system_family(Address::Family family) {
    return family == Address::Family::v4 ? AF_INET : AF_INET6;
}

std::optional<Address> parse_ip(std::string_view text, Address::Family family) {
    Address address{.family = family};
    const bool is_valid =
        text.find('\0') == std::string_view::npos &&
        inet_pton(system_family(family), std::string(text).c_str(), address.bytes.data()) == 1;
    return is_valid ? std::optional(address) : std::nullopt;
}

std::optional<std::uint16_t> parse_port(std::string_view text) {
    std::uint16_t port = 0;
    const auto result = std::from_chars(text.data(), text.data() + text.size(), port);
    const bool is_whole = result.ec == std::errc() && result.ptr == text.data() + text.size();
    return is_whole ? std::optional(port) : std::nullopt;
}

// A socket that serves both families shows IPv4 as ::ffff:a.b.c.d.
Address unmapped(const Address& address) {
    constexpr std::array<std::uint8_t, 12> prefix = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255};
    const auto& bytes = address.bytes;
    if (std::equal(prefix.begin(), prefix.end(), bytes.begin())) {
        return Address::v4({bytes[12], bytes[13], bytes[14], bytes[15]}, address.port);
    }
    return address;
}

}  // namespace

std::optional<Address> Address::parse_host(std::string_view text) {
    return parse_ip(text, text.find(':') == std::string_view::npos ? Family::v4 : Family::v6);
}

std::optional<Address> Address::parse(std::string_view text, std::uint16_t default_port) {
    std::optional<Address> address;
    std::string_view suffix;
    if (text.starts_with('[')) {
        const std::size_t close = text.find(']');
        if (close == std::string_view::npos) {
            return std::nullopt;
        }
        address = parse_ip(text.substr(1, close - 1), Family::v6);
        suffix = text.substr(close + 1);
    } else if (std::count(text.begin(), text.end(), ':') == 1) {
        address = parse_ip(text.substr(0, text.find(':')), Family::v4);
        suffix = text.substr(text.find(':'));
    } else {
        address = parse_host(text);
    }
    std::optional<std::uint16_t> port = default_port;
    if (!suffix.empty()) {
        port = suffix[0] == ':' ? parse_port(suffix.substr(1)) : std::nullopt;
    }
    if (!address || !port) {
        return std::nullopt;
    }
    address->port = *port;
    return address;
}

std::string Address::host() const {
    std::array<char, INET6_ADDRSTRLEN> text{};
    return inet_ntop(system_family(family), bytes.data(), text.data(), text.size());
}

std::string Address::to_string() const {
    const bool brackets = family == Family::v6;
    return std::string(brackets ? "[" : "") + host() + (brackets ? "]:" : ":") +
           std::to_string(port);
}

bool Address::is_loopback() const {
    constexpr decltype(bytes) v6_loopback = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};
    const Address plain = unmapped(*this);
    return plain.family == Family::v4 ? plain.bytes[0] == 127 : bytes == v6_loopback;
}

bool Address::is_wildcard() const {
    return unmapped(*this).bytes == decltype(bytes){};
}

PeerHash::PeerHash() {
    static_assert(sizeof(key_) == crypto_shorthash_KEYBYTES);
    fill_random(key_);
}

std::size_t PeerHash::operator()(const Peer& peer) const {
    std::array<std::uint8_t, 23> message{};
    WireWriter writer(message);
    writer.bytes(peer.address.bytes);
    writer.integer(peer.channel, 4);
    writer.integer(peer.address.port, 2);
    writer.integer(static_cast<std::uint8_t>(peer.address.family), 1);
    std::array<std::uint8_t, crypto_shorthash_BYTES> hash{};
    crypto_shorthash(hash.data(), message.data(), message.size(), key_.data());
    return WireReader(hash).integer(sizeof(std::size_t));
}

}  // namespace ambit::netcode
