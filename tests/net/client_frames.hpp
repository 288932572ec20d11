#pragma once

#include "proto/netcode/crypto.hpp"

#include <string>

namespace ambit::test {

inline netcode::ByteView view_of(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

/// A frame as a client sends it. `first` holds the final bit and the opcode.
inline std::string frame_of(const std::string& payload, std::uint8_t first = 0x82) {
    const std::string mask = "\x37\xFA\x21\x3D";
    const std::size_t size = payload.size();
    std::string frame(1, static_cast<char>(first));
    frame += size < 126
                 ? std::string{static_cast<char>(0x80 | size)}
                 : std::string{'\xFE', static_cast<char>(size >> 8), static_cast<char>(size)};
    frame += mask;
    for (std::size_t i = 0; i < size; ++i) {
        frame += static_cast<char>(payload[i] ^ mask[i % 4]);
    }
    return frame;
}

}  // namespace ambit::test
