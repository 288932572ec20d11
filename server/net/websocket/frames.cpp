#include "server/net/websocket/frames.hpp"

#include "proto/netcode/packet.hpp"
#include "server/base/assert.hpp"

namespace ambit::net {
namespace {

// A frame's first byte.
constexpr std::uint8_t final_bit = 0x80;
constexpr std::uint8_t extension_bits = 0x70;
constexpr std::uint8_t opcode_bits = 0x0F;
constexpr std::uint8_t control_bit = 0x08;
// Its second byte. The two highest lengths say that the true one follows.
constexpr std::uint8_t masked_bit = 0x80;
constexpr std::uint8_t length_bits = 0x7F;
constexpr std::uint8_t length_in_2_bytes = 126;
constexpr std::uint8_t length_in_8_bytes = 127;

constexpr std::size_t mask_bytes = 4;

std::uint64_t big_endian(netcode::ByteView bytes) {
    std::uint64_t value = 0;
    for (const std::uint8_t byte : bytes) {
        value = value << 8 | byte;
    }
    return value;
}

ClientFrame closing_with(CloseCode code) {
    return {.kind = ClientFrame::Kind::close, .code = code};
}

}  // namespace

void append_frame(std::vector<std::uint8_t>& out, Opcode opcode, netcode::ByteView payload) {
    AMBIT_ASSERT(payload.size() <= netcode::max_packet_bytes);
    out.push_back(final_bit | static_cast<std::uint8_t>(opcode));
    if (payload.size() >= length_in_2_bytes) {
        out.push_back(length_in_2_bytes);
        out.push_back(static_cast<std::uint8_t>(payload.size() >> 8));
    }
    out.push_back(static_cast<std::uint8_t>(payload.size()));
    out.insert(out.end(), payload.begin(), payload.end());
}

std::size_t first_frame_bytes(netcode::ByteView frames) {
    return frames[1] == length_in_2_bytes ? 4 + big_endian(frames.subspan(2, 2)) : 2U + frames[1];
}

std::optional<ClientFrame> FrameReader::read(std::span<std::uint8_t>& input) {
    if (input.size() < 2) {
        return std::nullopt;
    }
    const std::uint8_t first = input[0];
    if (const std::optional<CloseCode> fault = fault_in(first, input[1])) {
        return closing_with(*fault);
    }
    std::uint64_t length = input[1] & length_bits;
    std::size_t mask_at = 2;
    if (length >= length_in_2_bytes) {
        const std::size_t length_bytes = length == length_in_8_bytes ? 8 : 2;
        mask_at += length_bytes;
        if (input.size() < mask_at) {
            return std::nullopt;
        }
        length = big_endian(input.subspan(2, length_bytes));
        // A length must be written in its shortest form.
        if (length < (length_bytes == 8 ? 0x10000U : length_in_2_bytes)) {
            return closing_with(CloseCode::protocol_error);
        }
    }
    const auto opcode = static_cast<Opcode>(first & opcode_bits);
    const std::size_t so_far = opcode == Opcode::continuation ? fragments_.size() : 0;
    if (length > netcode::max_packet_bytes - so_far) {
        return closing_with(CloseCode::too_big);
    }
    if (input.size() < mask_at + mask_bytes + length) {
        return std::nullopt;
    }
    const auto mask = input.subspan(mask_at, mask_bytes);
    const auto payload = input.subspan(mask_at + mask_bytes, length);
    input = input.subspan(mask_at + mask_bytes + length);
    for (std::size_t i = 0; i < payload.size(); ++i) {
        payload[i] ^= mask[i % mask_bytes];
    }
    switch (opcode) {
    case Opcode::ping:
        return ClientFrame{ClientFrame::Kind::ping, payload};
    case Opcode::pong:
        return ClientFrame{};
    case Opcode::close:
        // A payload starts with a code of two bytes.
        return closing_with(length == 1 ? CloseCode::protocol_error : CloseCode::normal);
    default:
        return take_data(payload, (first & final_bit) != 0);
    }
}

std::optional<CloseCode> FrameReader::fault_in(std::uint8_t first, std::uint8_t second) const {
    const auto opcode = static_cast<Opcode>(first & opcode_bits);
    if (opcode == Opcode::text) {
        return CloseCode::unsupported_data;
    }
    const bool is_allowed = (first & control_bit) != 0
                                ? opcode <= Opcode::pong && (first & final_bit) != 0 &&
                                      (second & length_bits) < length_in_2_bytes
                                : opcode == (is_midway_ ? Opcode::continuation : Opcode::binary);
    if (!is_allowed || (first & extension_bits) != 0 || (second & masked_bit) == 0) {
        return CloseCode::protocol_error;
    }
    return std::nullopt;
}

ClientFrame FrameReader::take_data(netcode::ByteView payload, bool is_final) {
    if (!is_midway_ && is_final) {
        return {ClientFrame::Kind::message, payload};
    }
    if (!is_midway_) {
        fragments_.clear();
    }
    fragments_.insert(fragments_.end(), payload.begin(), payload.end());
    is_midway_ = !is_final;
    return is_final ? ClientFrame{ClientFrame::Kind::message, fragments_} : ClientFrame{};
}

}  // namespace ambit::net
