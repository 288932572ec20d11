#pragma once

#include "proto/codec/keyframe.hpp"

// A row with height has fifteen numbers, most of them small or 0. So each takes as few bits as it
// can, where a flat row gives each a byte or more. docs/protocol.md has the code.

namespace ambit::codec {

/// A `KeyframeDelta3` as its bits in `ServerPacket::rows3`.
struct PackedDelta3 {
    std::array<std::uint8_t, 23> bytes{};
    /// 0 if there is no such delta, or it would not fit.
    std::uint8_t bits = 0;

    static PackedDelta3 of(const KeyframeDelta3& delta);

    /// Rounded up, and with the handle in place of how many the row skips.
    [[nodiscard]] std::size_t most_row_bytes(std::uint32_t handle, std::uint32_t age) const;
    /// Adds a row to the `used` bits at the start of `out`, and counts it there.
    void write_row(std::uint32_t skipped, std::uint32_t age, std::span<std::uint8_t> out,
                   std::size_t& used) const;
};

struct Row3 {
    std::uint32_t handle = 0;
    /// The packet's tick less the keyframe's.
    std::uint32_t age = 0;
    KeyframeDelta3 delta;
};

class Row3Reader {
public:
    /// The bytes must outlive it.
    explicit Row3Reader(std::string_view bytes) : bytes_(bytes) {}

    /// Empty at the end, or at a row that is cut short or has a number that is too large.
    std::optional<Row3> next();
    [[nodiscard]] bool has_failed() const { return has_failed_; }

private:
    bool read_bit();
    std::uint32_t read_code(int order);
    std::uint32_t read_number(int order);

    std::string_view bytes_;
    std::size_t bits_read_ = 0;
    std::uint32_t least_handle_ = 0;
    bool has_failed_ = false;
};

}  // namespace ambit::codec
