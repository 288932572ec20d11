#include "proto/codec/packet_tail.hpp"

#include "proto/codec/event_runs.hpp"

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

std::string packed_event(std::uint32_t type, std::string_view data, EntityId about,
                         bool has_height) {
    if (has_height) {
        return run_of_one(type, data, about);
    }
    wire::ServerPacket packet;
    write_event(type, data, about, *packet.add_events());
    return packet.SerializeAsString();
}

void PacketTail::add_to_runs(std::string_view run) {
    const std::string_view shared = type_and_size_of(run);
    std::uint8_t& count = event_runs_.bytes[last_run_];
    if (event_runs_.size != 0 && count < max_run_events &&
        std::memcmp(&count + 1, shared.data(), shared.size()) == 0) {
        ++count;
        run.remove_prefix(1 + shared.size());
    } else {
        last_run_ = event_runs_.size;
    }
    event_runs_.add(run, run.size());
}

std::array<std::pair<int, const PacketTail::Column*>, 6> PacketTail::columns() const {
    return {{{wire::ServerPacket::kHandleStepsFieldNumber, &handle_steps_},
             {wire::ServerPacket::kAgesFieldNumber, &ages_},
             {wire::ServerPacket::kOffsetsFieldNumber, &offsets_},
             {wire::ServerPacket::kTurnsFieldNumber, &turns_},
             {wire::ServerPacket::kRows3FieldNumber, &rows3_},
             {wire::ServerPacket::kEventRunsFieldNumber, &event_runs_}}};
}

std::size_t PacketTail::bytes() const {
    std::size_t bytes = events_.size;
    for (const auto& [field, column] : columns()) {
        bytes += column->size != 0 ? protocol::sized_field_bytes(field, column->size) : 0;
    }
    return bytes;
}

std::uint8_t* PacketTail::write(std::uint8_t* out) const {
    constexpr std::uint32_t length_delimited = 2;
    for (const auto& [field, column] : columns()) {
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
