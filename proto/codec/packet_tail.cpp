#include "proto/codec/packet_tail.hpp"

namespace ambit::codec {

using google::protobuf::io::CodedOutputStream;

PackedDelta PackedDelta::of(const KeyframeDelta& delta) {
    PackedDelta packed{.ticks = delta.ticks};
    std::uint8_t* end = CodedOutputStream::WriteVarint32ToArray(delta.offset, packed.offset.data());
    packed.offset_size = static_cast<std::uint8_t>(end - packed.offset.data());
    end = packed.turns.data();
    for (const std::int32_t turn :
         {int{delta.velocity_x}, int{delta.velocity_y}, int{delta.heading}}) {
        end = CodedOutputStream::WriteVarint32ToArray(zigzag(turn), end);
    }
    packed.turns_size = static_cast<std::uint8_t>(end - packed.turns.data());
    return packed;
}

std::string packed_event(std::uint32_t type, std::string_view data, EntityId about) {
    wire::ServerPacket packet;
    write_event(type, data, about, *packet.add_events());
    return packet.SerializeAsString();
}

std::array<std::pair<int, const PacketTail::Column*>, 5> PacketTail::row_columns() const {
    return {{{wire::ServerPacket::kHandleStepsFieldNumber, &handle_steps_},
             {wire::ServerPacket::kAgesFieldNumber, &ages_},
             {wire::ServerPacket::kOffsetsFieldNumber, &offsets_},
             {wire::ServerPacket::kTurnsFieldNumber, &turns_},
             {wire::ServerPacket::kRows3FieldNumber, &rows3_}}};
}

std::size_t PacketTail::bytes() const {
    std::size_t bytes = events_.size;
    for (const auto& [field, column] : row_columns()) {
        bytes += column->size != 0 ? protocol::sized_field_bytes(field, column->size) : 0;
    }
    return bytes;
}

std::uint8_t* PacketTail::write(std::uint8_t* out) const {
    constexpr std::uint32_t length_delimited = 2;
    for (const auto& [field, column] : row_columns()) {
        if (column->size != 0) {
            out = CodedOutputStream::WriteTagToArray(
                static_cast<std::uint32_t>(field) << 3 | length_delimited, out);
            out = CodedOutputStream::WriteVarint64ToArray(column->size, out);
            out = std::copy_n(column->bytes.data(), column->size, out);
        }
    }
    return std::copy_n(events_.bytes.data(), events_.size, out);
}

}  // namespace ambit::codec
