#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

// What Protobuf's encodings take, for filling a datagram without serialising it. `field` is a
// generated constant such as `wire::Event::kTypeFieldNumber`: from 16 up, a tag takes two bytes.

namespace ambit::protocol {

constexpr std::size_t varint_bytes(std::uint64_t value) {
    return (std::bit_width(value | 1) + 6) / 7;
}

constexpr std::size_t tag_bytes(int field) {
    return varint_bytes(static_cast<std::uint64_t>(field) << 3);
}

/// An unsigned field that is present. Protobuf leaves out most fields whose value is 0.
constexpr std::size_t number_field_bytes(int field, std::uint64_t value) {
    return tag_bytes(field) + varint_bytes(value);
}

/// One that is left out when it is 0.
constexpr std::size_t optional_number_bytes(int field, std::uint64_t value) {
    return value != 0 ? number_field_bytes(field, value) : 0;
}

/// A message, bytes or packed field whose contents take `size`.
constexpr std::size_t sized_field_bytes(int field, std::size_t size) {
    return tag_bytes(field) + varint_bytes(size) + size;
}

/// The most that such a field adds to its contents within a datagram.
constexpr std::size_t framing_bytes(int field) {
    constexpr std::size_t two_byte_length = 16383;
    return tag_bytes(field) + varint_bytes(two_byte_length);
}

}  // namespace ambit::protocol
