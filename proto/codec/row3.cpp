#include "proto/codec/row3.hpp"

#include "server/base/assert.hpp"

#include <bit>

namespace ambit::codec {
namespace {

// Each number's order is about the width in bits that it usually has when it is not 0.
constexpr int handle_step_order = 1;
constexpr int age_order = 0;
constexpr int ticks_order = 3;
constexpr std::array part_orders{1, 1, 3, 3, 6, 5, 8, 10, 4, 0, 2, 5};

/// An Exp-Golomb code of the number less 1, without its leading zeros. The number is not 0.
std::uint64_t code_of(std::uint32_t number, int order) {
    return std::uint64_t{number} - 1 + (std::uint64_t{1} << order);
}

int width_of(std::uint64_t code) {
    return 64 - std::countl_zero(code);
}

int bits_for(std::uint32_t number, int order) {
    return number == 0 ? 1 : 2 * width_of(code_of(number, order)) - order;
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

void write_number(std::uint32_t number, int order, std::span<std::uint8_t> out, std::size_t& used) {
    write_bits(number != 0 ? 1 : 0, 1, out, used);
    if (number != 0) {
        const std::uint64_t code = code_of(number, order);
        write_bits(0, width_of(code) - order - 1, out, used);
        write_bits(code, width_of(code), out, used);
    }
}

}  // namespace

PackedDelta3 PackedDelta3::of(const KeyframeDelta3& delta) {
    int bits = bits_for(delta.ticks, ticks_order);
    for (std::size_t part = 0; part < part_orders.size(); ++part) {
        bits += bits_for(zigzag(delta.parts[part]), part_orders[part]);
    }
    PackedDelta3 packed;
    if (delta.ticks != 0 && bits <= 8 * std::ssize(packed.bytes)) {
        std::size_t used = 0;
        write_number(delta.ticks, ticks_order, packed.bytes, used);
        for (std::size_t part = 0; part < part_orders.size(); ++part) {
            write_number(zigzag(delta.parts[part]), part_orders[part], packed.bytes, used);
        }
        packed.bits = static_cast<std::uint8_t>(used);
    }
    return packed;
}

std::size_t PackedDelta3::most_row_bytes(std::uint32_t handle, std::uint32_t age) const {
    const int all = bits_for(handle, handle_step_order) + bits_for(age, age_order) + bits;
    return static_cast<std::size_t>(all + 7) / 8;
}

void PackedDelta3::write_row(std::uint32_t handle_step, std::uint32_t age,
                             std::span<std::uint8_t> out, std::size_t& used) const {
    AMBIT_ASSERT(bits != 0);
    write_number(handle_step, handle_step_order, out, used);
    write_number(age, age_order, out, used);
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
    handle_ += read_number(handle_step_order);
    Row3 row{handle_, read_number(age_order)};
    const std::uint32_t ticks = read_number(ticks_order);
    row.delta.ticks = static_cast<std::uint8_t>(ticks);
    for (std::size_t part = 0; part < part_orders.size(); ++part) {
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
    if (!read_bit()) {
        return 0;
    }
    int rest = order;
    while (!has_failed_ && !read_bit()) {
        has_failed_ = has_failed_ || ++rest > 32;
    }
    std::uint64_t code = 1;
    for (; rest > 0; --rest) {
        code = code << 1 | (read_bit() ? 1 : 0);
    }
    return static_cast<std::uint32_t>(code + 1 - (std::uint64_t{1} << order));
}

}  // namespace ambit::codec
