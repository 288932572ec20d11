#include "proto/codec/event_runs.hpp"

#include <google/protobuf/io/coded_stream.h>

namespace ambit::codec {
namespace {

google::protobuf::io::CodedInputStream reader_of(std::string_view bytes) {
    return google::protobuf::io::CodedInputStream(
        reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size()));
}

}  // namespace

std::string run_of_one(std::uint32_t type, std::string_view data, EntityId about) {
    std::array<std::uint8_t, 24> head{1};
    std::uint8_t* end = &head[1];
    for (const std::uint64_t number : {std::uint64_t{type}, std::uint64_t{data.size()}, about}) {
        end = google::protobuf::io::CodedOutputStream::WriteVarint64ToArray(number, end);
    }
    return std::string(head.data(), end).append(data);
}

std::string_view type_and_size_of(std::string_view run) {
    const auto end_of_varint = [](std::string_view::iterator byte) {
        while ((*byte++ & 0x80) != 0) {
        }
        return byte;
    };
    return {run.begin() + 1, end_of_varint(end_of_varint(run.begin() + 1))};
}

bool unpack_event_runs(wire::ServerPacket& packet) {
    auto in = reader_of(packet.event_runs());
    while (!in.ExpectAtEnd()) {
        std::uint32_t count = 0;
        std::uint32_t type = 0;
        int size = 0;
        if (!in.ReadVarint32(&count) || !in.ReadVarint32(&type) || !in.ReadVarintSizeAsInt(&size)) {
            return false;
        }
        for (; count > 0; --count) {
            wire::Event& event = *packet.add_events();
            std::uint64_t about = 0;
            if (!in.ReadVarint64(&about) || !in.ReadString(event.mutable_data(), size)) {
                return false;
            }
            event.set_type(type);
            event.set_entity(about);
        }
    }
    return true;
}

}  // namespace ambit::codec
