#pragma once

#include "proto/codec/row.hpp"
#include "proto/codec/row3.hpp"
#include "proto/netcode/packet.hpp"

#include <google/protobuf/io/coded_stream.h>

#include <cstring>

// Rows and unreliable events are most of what a server sends, and the same ones go to many clients.
// So each is encoded once, and copied to the end of each packet that carries it, after the fields
// that Protobuf has written. A reader takes a message's fields in any order.

namespace ambit::codec {

/// A `KeyframeDelta` as its bytes in the columns `offsets` and `turns`.
struct PackedDelta {
    std::array<std::uint8_t, 8> turns{};
    std::array<std::uint8_t, 5> offset{};
    std::uint8_t turns_size = 0;
    std::uint8_t offset_size = 0;
    /// 0 marks a delta that does not exist.
    std::uint8_t ticks = 0;

    static PackedDelta of(const KeyframeDelta& delta);

    /// Exact but for the handle, which is written as its step from the previous row's.
    [[nodiscard]] std::size_t most_row_bytes(std::uint32_t handle, std::uint32_t age) const {
        return protocol::varint_bytes(handle) + protocol::varint_bytes(age_and_span(age)) +
               offset_size + turns_size;
    }
    [[nodiscard]] std::uint32_t age_and_span(std::uint32_t age) const {
        return age << Row::span_bits | ticks;
    }
};

/// An event as one of a `ServerPacket`'s `events` or, with height, of its `event_runs`.
std::string packed_event(std::uint32_t type, std::string_view data, EntityId about,
                         bool has_height);

/// The rows and events of one packet. The caller must keep them within a payload.
class PacketTail {
public:
    void clear(bool has_height = false) {
        has_height_ = has_height;
        handle_steps_.size = ages_.size = offsets_.size = turns_.size = events_.size = 0;
        rows3_.size = rows3_bits_ = event_runs_.size = 0;
        last_handle_ = 0;
    }

    /// Rows go in rising order of handle. `age` is the packet's tick less the keyframe's.
    void add_row(std::uint32_t handle, std::uint32_t age, const PackedDelta& delta) {
        AMBIT_ASSERT(handle >= last_handle_ && age <= Row::max_age && delta.ticks != 0);
        handle_steps_.add_varint(handle - std::exchange(last_handle_, handle));
        ages_.add_varint(delta.age_and_span(age));
        offsets_.add(delta.offset, delta.offset_size);
        turns_.add(delta.turns, delta.turns_size);
    }

    void add_row(std::uint32_t handle, std::uint32_t age, const PackedDelta3& delta) {
        const std::uint32_t least = rows3_bits_ != 0 ? last_handle_ + 1 : 0;
        AMBIT_ASSERT(handle >= least);
        delta.write_row(handle - least, age, rows3_.bytes, rows3_bits_);
        last_handle_ = handle;
        rows3_.size = (rows3_bits_ + 7) / 8;
    }

    /// It takes at most the size of `packed`, which is from `packed_event`.
    void add_event(std::string_view packed) {
        has_height_ ? add_to_runs(packed) : events_.add(packed, packed.size());
    }
    [[nodiscard]] bool has_events() const { return events_.size + event_runs_.size != 0; }

    [[nodiscard]] std::size_t bytes() const;
    /// Writes that many bytes, and gives their end.
    std::uint8_t* write(std::uint8_t* out) const;

private:
    struct Column {
        std::size_t size = 0;
        /// Longer than any payload by more than one delta.
        netcode::PacketBuffer bytes{};

        void add_varint(std::uint32_t value) {
            using google::protobuf::io::CodedOutputStream;
            size = CodedOutputStream::WriteVarint32ToArray(value, &bytes[size]) - bytes.data();
        }
        /// Copying the whole of an array, used or not, takes no branch.
        void add(const auto& source, std::size_t used) {
            AMBIT_ASSERT(size + source.size() <= bytes.size());
            std::memcpy(&bytes[size], source.data(), source.size());
            size += used;
        }
    };

    void add_to_runs(std::string_view run);
    [[nodiscard]] std::array<std::pair<int, const Column*>, 6> columns() const;

    bool has_height_ = false;
    std::uint32_t last_handle_ = 0;
    Column handle_steps_;
    Column ages_;
    Column offsets_;
    Column turns_;
    Column events_;
    Column rows3_;
    std::size_t rows3_bits_ = 0;
    Column event_runs_;
    /// Where the last of those starts.
    std::size_t last_run_ = 0;
};

}  // namespace ambit::codec
