#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace ambit::netcode {

/// An IP address and a port.
struct Address {
    /// The values are those in a token.
    enum class Family : std::uint8_t { v4 = 1, v6 = 2 };

    Family family = Family::v4;
    /// In network order. IPv4 uses the first four, and the rest are zero.
    std::array<std::uint8_t, 16> bytes{};
    std::uint16_t port = 0;

    static Address v4(const std::array<std::uint8_t, 4>& ip, std::uint16_t port) {
        return {Family::v4, {ip[0], ip[1], ip[2], ip[3]}, port};
    }
    static Address v6(const std::array<std::uint8_t, 16>& ip, std::uint16_t port) {
        return {Family::v6, ip, port};
    }

    /// Reads `1.2.3.4`, `1.2.3.4:80`, `::1`, `[::1]` or `[::1]:80`. Empty for anything else,
    /// host names included.
    static std::optional<Address> parse(std::string_view text, std::uint16_t default_port = 0);
    /// Reads `1.2.3.4` or `::1` only. The port is 0.
    static std::optional<Address> parse_host(std::string_view text);

    /// `1.2.3.4` or `::1`.
    [[nodiscard]] std::string host() const;
    /// `1.2.3.4:80` or `[::1]:80`.
    [[nodiscard]] std::string to_string() const;

    [[nodiscard]] bool is_loopback() const;
    /// `0.0.0.0` or `::`.
    [[nodiscard]] bool is_wildcard() const;

    friend bool operator==(const Address&, const Address&) = default;
};

/// Where a datagram came from, or is to go.
struct Peer {
    Address address;
    /// The transport's own: which local address a datagram came to, or which WebSocket it came by.
    std::uint32_t channel = 0;

    friend bool operator==(const Peer&, const Peer&) = default;
};

/// SipHash under a key drawn for each table, so that senders cannot choose addresses that collide.
class PeerHash {
public:
    PeerHash();

    // Not noexcept, which makes libstdc++'s tables store each hash and not compute it again.
    std::size_t operator()(const Peer& peer) const;

private:
    std::array<std::uint8_t, 16> key_{};
};

}  // namespace ambit::netcode
