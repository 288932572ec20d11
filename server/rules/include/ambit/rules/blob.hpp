#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace ambit {

// A game's own structs are sent as raw bytes. Build them of fixed-size integers and floats with no
// padding: a peer can send any bytes, and a client in another language must match the layout.

template <class T>
    requires std::is_trivially_copyable_v<T>
std::string_view bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof(T)};
}

/// Empty unless `bytes` is exactly `sizeof(T)` long.
template <class T>
    requires std::is_trivially_copyable_v<T>
std::optional<T> from_bytes(std::string_view bytes) {
    if (bytes.size() != sizeof(T)) {
        return std::nullopt;
    }
    T value;
    std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof(T));
    return value;
}

/// Up to `capacity` bytes, stored without allocating: an input, or a movement rule's state.
class Blob {
public:
    static constexpr std::size_t capacity = 64;

    template <class T>
        requires(sizeof(T) <= capacity)
    static Blob of(const T& value) {
        return *copy_of(bytes_of(value));
    }

    /// Empty if `bytes` is longer than `capacity`.
    static std::optional<Blob> copy_of(std::string_view bytes) {
        if (bytes.size() > capacity) {
            return std::nullopt;
        }
        Blob blob;
        blob.size_ = static_cast<std::uint8_t>(bytes.copy(blob.data_.data(), capacity));
        return blob;
    }

    template <class T>
    [[nodiscard]] std::optional<T> as() const {
        return from_bytes<T>(bytes());
    }

    [[nodiscard]] std::string_view bytes() const { return {data_.data(), size_}; }

    friend bool operator==(const Blob& a, const Blob& b) { return a.bytes() == b.bytes(); }

private:
    std::uint8_t size_ = 0;
    std::array<char, capacity> data_{};
};

}  // namespace ambit
