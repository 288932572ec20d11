#include "proto/netcode/address.hpp"

#include "proto/netcode/wire.hpp"

#include <sodium.h>

#include <charconv>

namespace ambit::netcode {
namespace {

using Groups = std::vector<std::uint16_t>;

template <typename T>
std::optional<T> parse_number(std::string_view text, int base) {
    T value = 0;
    const auto result = std::from_chars(text.data(), text.data() + text.size(), value, base);
    const bool is_whole = result.ec == std::errc() && result.ptr == text.data() + text.size();
    return is_whole ? std::optional(value) : std::nullopt;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = 0; end != std::string_view::npos; text.remove_prefix(end + 1)) {
        end = text.find(separator);
        parts.push_back(text.substr(0, end));
    }
    return parts;
}

std::optional<Address> parse_v4(std::string_view text) {
    const auto parts = split(text, '.');
    if (parts.size() != 4) {
        return std::nullopt;
    }
    Address address;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const auto byte = parse_number<std::uint8_t>(parts[i], 10);
        // Some parsers take a leading zero to mean octal, so it is ambiguous.
        if (!byte || (parts[i].size() > 1 && parts[i].front() == '0')) {
            return std::nullopt;
        }
        address.bytes[i] = *byte;
    }
    return address;
}

std::uint16_t group_at(const Address& address, std::size_t index) {
    return static_cast<std::uint16_t>(address.bytes[2 * index] << 8 | address.bytes[2 * index + 1]);
}

// One side of a `::`. The last two groups of an address may be written as IPv4.
std::optional<Groups> parse_groups(std::string_view text, bool ends_address) {
    Groups groups;
    if (text.empty()) {
        return groups;
    }
    const auto parts = split(text, ':');
    for (const std::string_view& part : parts) {
        const auto group = parse_number<std::uint16_t>(part, 16);
        const auto tail = ends_address && &part == &parts.back() ? parse_v4(part) : std::nullopt;
        if (group && part.size() <= 4) {
            groups.push_back(*group);
        } else if (tail) {
            groups.push_back(group_at(*tail, 0));
            groups.push_back(group_at(*tail, 1));
        } else {
            return std::nullopt;
        }
    }
    return groups;
}

std::optional<Address> parse_v6(std::string_view text) {
    const std::size_t gap = text.find("::");
    const bool has_gap = gap != std::string_view::npos;
    auto groups = parse_groups(text.substr(0, gap), !has_gap);
    const auto tail = parse_groups(has_gap ? text.substr(gap + 2) : "", true);
    if (!groups || !tail || (has_gap ? groups->size() + tail->size() > 7 : groups->size() != 8)) {
        return std::nullopt;
    }
    groups->resize(8 - tail->size());
    groups->insert(groups->end(), tail->begin(), tail->end());
    Address address{.family = Address::Family::v6};
    for (std::size_t i = 0; i < 8; ++i) {
        address.bytes[2 * i] = static_cast<std::uint8_t>((*groups)[i] >> 8);
        address.bytes[2 * i + 1] = static_cast<std::uint8_t>((*groups)[i]);
    }
    return address;
}

std::string join_groups(const Address& address, std::size_t begin, std::size_t end) {
    std::string text;
    for (std::size_t i = begin; i < end; ++i) {
        std::array<char, 4> digits{};
        char* last = std::to_chars(digits.data(), digits.data() + 4, group_at(address, i), 16).ptr;
        text.append(i == begin ? "" : ":").append(digits.data(), last);
    }
    return text;
}

// As RFC 5952 has it: the first of the longest runs of two or more zero groups becomes `::`.
std::string format_v6(const Address& address) {
    std::size_t longest = 0;
    std::size_t longest_end = 0;
    for (std::size_t i = 0, run = 0; i < 8; ++i) {
        run = group_at(address, i) == 0 ? run + 1 : 0;
        if (run > longest) {
            longest = run;
            longest_end = i + 1;
        }
    }
    if (longest < 2) {
        return join_groups(address, 0, 8);
    }
    return join_groups(address, 0, longest_end - longest) +
           "::" + join_groups(address, longest_end, 8);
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
    return text.find(':') == std::string_view::npos ? parse_v4(text) : parse_v6(text);
}

std::optional<Address> Address::parse(std::string_view text, std::uint16_t default_port) {
    std::optional<Address> address;
    std::string_view suffix;
    if (text.starts_with('[')) {
        const std::size_t close = text.find(']');
        if (close == std::string_view::npos) {
            return std::nullopt;
        }
        address = parse_v6(text.substr(1, close - 1));
        suffix = text.substr(close + 1);
    } else if (std::count(text.begin(), text.end(), ':') == 1) {
        address = parse_v4(text.substr(0, text.find(':')));
        suffix = text.substr(text.find(':'));
    } else {
        address = parse_host(text);
    }
    std::optional<std::uint16_t> port = default_port;
    if (!suffix.empty()) {
        port = suffix[0] == ':' ? parse_number<std::uint16_t>(suffix.substr(1), 10) : std::nullopt;
    }
    if (!address || !port) {
        return std::nullopt;
    }
    address->port = *port;
    return address;
}

std::string Address::host() const {
    if (family == Family::v6) {
        return format_v6(*this);
    }
    return std::to_string(bytes[0]) + '.' + std::to_string(bytes[1]) + '.' +
           std::to_string(bytes[2]) + '.' + std::to_string(bytes[3]);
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
