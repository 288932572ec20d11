#include "proto/codec/row3.hpp"

#include "server/base/assert.hpp"

#include <bit>

namespace ambit::codec {
namespace {

// Each number's order is about the width in bits that it usually has when it is not 0.
constexpr int skipped_order = 1;
constexpr int age_order = 0;
constexpr int ticks_order = 3;
constexpr std::array part_orders{1, 1, 3, 3, 6, 5, 4, 8, 10, 0, 2, 5};

/// The parts from this one on are usually all 0, and one bit then stands for them.
constexpr std::size_t first_rare_part = 7;

/// An Exp-Golomb code, without its leading zeros.
std::uint64_t code_of(std::uint32_t value, int order) {
    return value + (std::uint64_t{1} << order);
}

int width_of(std::uint64_t code) {
    return 64 - std::countl_zero(code);
}

/// Calls `put(bits, count)`, with at most 33 bits at a time.
void put_code(std::uint32_t value, int order, auto put) {
    const std::uint64_t code = code_of(value, order);
    put(0, width_of(code) - order - 1);
    put(code, width_of(code));
}

void put_number(std::uint32_t number, int order, auto put) {
    put(number != 0 ? 1 : 0, 1);
    if (number != 0) {
        put_code(number - 1, order, put);
    }
}

void put_start(std::uint32_t skipped, std::uint32_t age, auto put) {
    put_code(skipped, skipped_order, put);
    put_number(age, age_order, put);
}

void put_delta(const KeyframeDelta3& delta, auto put) {
    put_code(delta.ticks - 1U, ticks_order, put);
    const bool has_rare = std::any_of(delta.parts.begin() + first_rare_part, delta.parts.end(),
                                      [](std::int32_t part) { return part != 0; });
    for (std::size_t part = 0; part < part_orders.size(); ++part) {
        if (part == first_rare_part) {
            put(has_rare ? 1 : 0, 1);
        }
        if (part < first_rare_part || has_rare) {
            put_number(zigzag(delta.parts[part]), part_orders[part], put);
        }
    }
}

/// Appends the lowest `count` bits of a value, the highest of them first.
void write_bits(std::uint64_t value, int count, std::span<std::uint8_t> out, std::size_t& used) {
    while (count > 0) {
        const int room = 8 - static_cast<int>(used % 8);
        const int taken = std::min(count, room);
        count -= taken;
        const std::uint64_t bits = (value >> count) & ((1U << taken) - 1);
        std::uint8_t& byte = out[used / 8];
        byte = static_cast<std::uint8_t>((room == 8 ? 0 : byte) | bits << (room - taken));
        used += static_cast<std::size_t>(taken);
    }
}

}  // namespace

PackedDelta3 PackedDelta3::of(const KeyframeDelta3& delta) {
    int bits = 0;
    put_delta(delta, [&](std::uint64_t, int count) { bits += count; });
    PackedDelta3 packed;
    if (delta.ticks != 0 && bits <= 8 * std::ssize(packed.bytes)) {
        std::size_t used = 0;
        put_delta(delta, [&](std::uint64_t value, int count) {
            write_bits(value, count, packed.bytes, used);
        });
        packed.bits = static_cast<std::uint8_t>(used);
    }
    return packed;
}

std::size_t PackedDelta3::most_row_bytes(std::uint32_t handle, std::uint32_t age) const {
    int all = bits;
    put_start(handle, age, [&](std::uint64_t, int count) { all += count; });
    return static_cast<std::size_t>(all + 7) / 8;
}

void PackedDelta3::write_row(std::uint32_t skipped, std::uint32_t age, std::span<std::uint8_t> out,
                             std::size_t& used) const {
    AMBIT_ASSERT(bits != 0);
    put_start(skipped, age,
              [&](std::uint64_t value, int count) { write_bits(value, count, out, used); });
    for (int done = 0; done < bits; done += 8) {
        const int count = std::min(bits - done, 8);
        write_bits(bytes[static_cast<std::size_t>(done / 8)] >> (8 - count), count, out, used);
    }
}

std::optional<Row3> Row3Reader::next() {
    // No row is as short as the padding of the last byte.
    if (has_failed_ || bits_read_ + 8 > 8 * bytes_.size()) {
        return std::nullopt;
    }
    Row3 row{least_handle_ + read_code(skipped_order), read_number(age_order)};
    least_handle_ = row.handle + 1;
    const std::uint64_t ticks = std::uint64_t{read_code(ticks_order)} + 1;
    row.delta.ticks = static_cast<std::uint8_t>(ticks);
    for (std::size_t part = 0; part < part_orders.size(); ++part) {
        if (part == first_rare_part && !read_bit()) {
            break;
        }
        row.delta.parts[part] = unzigzag(read_number(part_orders[part]));
    }
    has_failed_ = has_failed_ || ticks > KeyframeDelta::max_ticks;
    return has_failed_ ? std::nullopt : std::optional(row);
}

bool Row3Reader::read_bit() {
    const std::size_t at = bits_read_++;
    has_failed_ = has_failed_ || at / 8 >= bytes_.size();
    return !has_failed_ && (static_cast<std::uint8_t>(bytes_[at / 8]) & (0x80U >> at % 8)) != 0;
}

std::uint32_t Row3Reader::read_number(int order) {
    return read_bit() ? read_code(order) + 1 : 0;
}

std::uint32_t Row3Reader::read_code(int order) {
    int rest = order;
    while (!has_failed_ && !read_bit()) {
        has_failed_ = has_failed_ || ++rest > 32;
    }
    std::uint64_t code = 1;
    for (; rest > 0; --rest) {
        code = code << 1 | (read_bit() ? 1 : 0);
    }
    return static_cast<std::uint32_t>(code - (std::uint64_t{1} << order));
}

}  // namespace ambit::codec
