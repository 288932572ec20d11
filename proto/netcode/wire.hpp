#pragma once

#include "proto/netcode/crypto.hpp"

#include <algorithm>
#include <stdexcept>

// Little-endian fields, and the pieces that tokens and packets share.

namespace ambit::netcode {

inline constexpr std::array<std::uint8_t, 13> version = {'N', 'E', 'T', 'C', 'O', 'D', 'E',
                                                         ' ', '1', '.', '0', '3', 0};
inline constexpr std::size_t tag_bytes = 16;

/// Throws std::invalid_argument rather than write past the end.
class WireWriter {
public:
    explicit WireWriter(ByteSpan out) : out_(out) {}

    /// Hands over the next `count` bytes, for the caller to fill.
    ByteSpan reserve(std::size_t count) {
        if (count > out_.size() - size_) {
            throw std::invalid_argument("the buffer is too small for the packet");
        }
        size_ += count;
        return out_.subspan(size_ - count, count);
    }

    void bytes(ByteView data) { std::copy(data.begin(), data.end(), reserve(data.size()).begin()); }

    void integer(std::uint64_t value, std::size_t width) {
        for (std::uint8_t& byte : reserve(width)) {
            byte = static_cast<std::uint8_t>(value);
            value >>= 8;
        }
    }

    [[nodiscard]] std::size_t size() const { return size_; }

private:
    ByteSpan out_;
    std::size_t size_ = 0;
};

/// A read past the end gives zeros, and `ok` is false from then on.
class WireReader {
public:
    explicit WireReader(ByteView in) : rest_(in) {}

    template <typename Array>
    Array bytes() {
        Array out{};
        const ByteView data = take(out.size());
        std::copy(data.begin(), data.end(), out.begin());
        return out;
    }

    std::uint64_t integer(std::size_t width) {
        std::uint64_t value = 0;
        const ByteView data = take(width);
        for (std::size_t i = 0; i < data.size(); ++i) {
            value |= std::uint64_t{data[i]} << (8 * i);
        }
        return value;
    }

    /// Reads the version, and says whether it is ours.
    bool version_matches() { return bytes<std::array<std::uint8_t, version.size()>>() == version; }

    [[nodiscard]] ByteView rest() const { return rest_; }
    [[nodiscard]] bool ok() const { return ok_; }

private:
    ByteView take(std::size_t count) {
        if (count > rest_.size()) {
            ok_ = false;
            return {};
        }
        const ByteView data = rest_.first(count);
        rest_ = rest_.subspan(count);
        return data;
    }

    ByteView rest_;
    bool ok_ = true;
};

inline std::array<std::uint8_t, 12> nonce_for(std::uint64_t sequence) {
    std::array<std::uint8_t, 12> nonce{};
    WireWriter(ByteSpan(nonce).subspan(4)).integer(sequence, 8);
    return nonce;
}

}  // namespace ambit::netcode
