#include "proto/codec/packet_tail.hpp"

#include "proto/codec/event_runs.hpp"
#include "proto/codec/schema_codec.hpp"

#include <gtest/gtest.h>

#include <random>

// Every size that the server adds up is held here to what Protobuf really writes.

namespace ambit::codec {
namespace {

using namespace std::string_literals;

class Sizes : public testing::Test {
protected:
    /// Above 0, and equally likely to be of each length in bits.
    std::uint64_t any(unsigned most_bits) {
        return (random_() >> (63 - random_() % most_bits)) | 1;
    }
    std::int32_t any_signed(unsigned most_bits) {
        return static_cast<std::int32_t>(any(most_bits)) * (random_() % 2 == 0 ? 1 : -1);
    }
    Row any_row(std::uint32_t handle) {
        return {handle,
                static_cast<std::uint32_t>(any(20)),
                {static_cast<std::uint32_t>(any(32)), static_cast<std::int16_t>(any_signed(15)),
                 static_cast<std::int16_t>(any_signed(15)), static_cast<std::int8_t>(any_signed(7)),
                 static_cast<std::uint8_t>(any(5))}};
    }

    /// The tail as Protobuf reads it.
    wire::ServerPacket read_tail() const {
        netcode::PacketBuffer buffer;
        const std::uint8_t* const end = tail.write(buffer.data());
        wire::ServerPacket packet;
        EXPECT_TRUE(packet.ParseFromArray(buffer.data(), static_cast<int>(end - buffer.data())));
        EXPECT_EQ(packet.ByteSizeLong(), tail.bytes());
        return packet;
    }

    PacketTail tail;

private:
    std::mt19937_64 random_{1};
};

TEST_F(Sizes, ARowTakesWhatItSaysAndIsReadBack) {
    for (int count = 0; count < 2000; ++count) {
        const Row row = any_row(static_cast<std::uint32_t>(any(20)));
        const PackedDelta delta = PackedDelta::of(row.delta);
        tail.clear();
        tail.add_row(0, row.age, delta);
        const std::size_t one_row = tail.bytes();
        tail.add_row(row.handle, row.age, delta);
        const wire::ServerPacket packet = read_tail();
        ASSERT_EQ(tail.bytes() - one_row, delta.most_row_bytes(row.handle, row.age));

        ASSERT_EQ(Row::count_in(packet), 2);
        const auto fields = [](const Row& of) {
            return std::tuple(of.handle, of.age, of.delta.offset, of.delta.velocity_x,
                              of.delta.velocity_y, of.delta.heading, of.delta.ticks);
        };
        ASSERT_EQ(fields(Row::read(packet, 1, 0)), fields(row));
    }
}

TEST_F(Sizes, RowsWithHeightTakeNoMoreThanTheySayAndGiveTheirKeyframesExactly) {
    const auto any_keyframe = [&](Tick tick, unsigned bits) {
        const auto part = [&] { return any(2) == 1 ? 0 : any_signed(bits); };
        const auto small = [&] { return static_cast<std::int16_t>(part()); };
        return Keyframe{
            .tick = tick,
            .x = part(),
            .y = part(),
            .velocity_x = part(),
            .velocity_y = part(),
            .heading = static_cast<std::uint8_t>(part()),
            .fine_heading = static_cast<std::int8_t>(part()),
            .lift = {part(), part(), small(), small(), small(), static_cast<std::uint8_t>(part())}};
    };
    std::size_t fitted = 0;
    for (int round = 0; round < 500; ++round) {
        tail.clear();
        std::size_t counted = most_column_framing_bytes;
        std::vector<std::tuple<std::uint32_t, std::uint32_t, Keyframe, Keyframe>> rows;
        for (std::uint32_t handle = 0; handle < 3000;
             handle += static_cast<std::uint32_t>(any(12))) {
            const Keyframe baseline = any_keyframe(100, 1 + round % 31);
            const Keyframe next = any_keyframe(100 + any(5), 1 + round % 31);
            const auto packed = PackedDelta3::of(KeyframeDelta3::between(baseline, next));
            if (const auto age = static_cast<std::uint32_t>(any(20) - 1);
                packed.bits != 0 && rows.size() < 30) {
                tail.add_row(handle, age, packed);
                counted += packed.most_row_bytes(handle, age);
                rows.emplace_back(handle, age, baseline, next);
            }
        }
        const wire::ServerPacket packet = read_tail();
        ASSERT_LE(tail.bytes(), counted);

        Row3Reader reader(packet.rows3());
        for (const auto& [handle, age, baseline, next] : rows) {
            const Row3 row = reader.next().value();
            const Keyframe read = row.delta.applied_to(baseline);
            ASSERT_EQ(std::tie(row.handle, row.age, read.tick, read.velocity_x, read.velocity_y),
                      std::tie(handle, age, next.tick, next.velocity_x, next.velocity_y));
            ASSERT_TRUE(read.has_pose_of(next));
        }
        ASSERT_FALSE(reader.next() || reader.has_failed());
        fitted += rows.size();
    }
    EXPECT_GT(fitted, 2000U);
}

TEST_F(Sizes, ARowWithHeightHasTheBitsOfTheManual) {
    tail.add_row(3, 0, PackedDelta3::of({5, {-1, 0, 4, 0, 0, 19}}));
    const std::string bits = read_tail().rows3();
    EXPECT_EQ(bits, "\x56\x67\xca\x28"s);

    for (const std::string& bad : {bits.substr(0, 3), "\0\0\0\0\0\xff\xff\xff\xff\xff\xff\xff"s}) {
        Row3Reader reader(bad);
        EXPECT_FALSE(reader.next());
        EXPECT_TRUE(reader.has_failed());
    }
}

TEST_F(Sizes, TheFramingOfLongColumnsIsCounted) {
    wire::ServerPacket packet;
    std::size_t counted = most_column_framing_bytes;
    for (std::uint32_t count = 0; count < 128; ++count) {
        const PackedDelta delta = PackedDelta::of({.ticks = 1});
        tail.add_row(count, 0, delta);
        write_leave(count, true, packet);
        write_leave(count, false, packet);
        counted += delta.most_row_bytes(count, 0) + 2 * leave_bytes(count);
        ASSERT_LE(packet.ByteSizeLong() + read_tail().ByteSizeLong(), counted);
    }
    EXPECT_EQ(packet.ByteSizeLong() + tail.bytes(), counted);
}

TEST_F(Sizes, AnEnterOrAChangeTakesWhatItSays) {
    constexpr Tick now = Tick{1} << 40;
    for (int count = 0; count < 2000; ++count) {
        Keyframe moving{now - any(40),
                        any_signed(31),
                        any_signed(31),
                        any_signed(31),
                        any_signed(31),
                        static_cast<std::uint32_t>(any(32)),
                        static_cast<std::uint8_t>(any(8))};
        if (count % 5 == 0) {
            moving.lift = {any_signed(31), any_signed(31), 300, -2, 400, 200};
        }
        const Keyframe keyframe = count == 0 ? Keyframe{now} : moving;
        const bool is_enter = count % 2 != 0;
        const Property property{.type = count % 4 < 2 ? PropertyType::number : PropertyType::bytes};
        const Value value = count % 4 < 2 ? Value(any_signed(31)) : Value(std::string(any(9), 'x'));
        const auto index = static_cast<std::uint32_t>(any(6));
        const EntityOutline outline{
            static_cast<std::uint32_t>(any(20)),    is_enter ? 1 + any(52) : 0,
            static_cast<std::uint32_t>(any(9)),     count % 7 != 1 ? &keyframe : nullptr,
            property_bytes(value, property, index), count % 3 == 0};
        wire::ServerPacket packet;
        wire::Property& written = *outline.write(packet, now).add_properties();
        written.set_index(index);
        write_value(value, property, written);
        ASSERT_EQ(packet.ByteSizeLong(), outline.bytes(now));
    }
}

TEST_F(Sizes, EventsAreReadBackInOrderBesideRows) {
    tail.add_event(packed_event(0, "", 0, false));
    tail.add_row(3, 0, PackedDelta::of({.ticks = 1}));
    tail.add_event(packed_event(7, std::string(900, 'x'), 9, false));
    const wire::ServerPacket packet = read_tail();

    ASSERT_EQ(packet.events_size(), 2);
    EXPECT_EQ(packet.events(1).data().size(), 900U);
    EXPECT_EQ(packet.events(1).entity(), 9U);
    EXPECT_EQ(Row::count_in(packet), 1);
}

TEST_F(Sizes, RunsOfEventsHaveTheBytesOfTheManual) {
    tail.clear(true);
    tail.add_event(packed_event(7, "a", 5, true));
    tail.add_event(packed_event(7, "b", 128, true));
    tail.add_event(packed_event(8, "", 0, true));
    const std::string runs = read_tail().event_runs();
    EXPECT_EQ(runs, "\x02\x07\x01\x05\x61\x80\x01\x62\x01\x08\x00\x00"s);

    for (std::size_t length = 1; length < runs.size(); ++length) {
        wire::ServerPacket packet;
        packet.set_event_runs(runs.substr(0, length));
        EXPECT_EQ(unpack_event_runs(packet), length == 8) << length;
    }
}

TEST_F(Sizes, RunsOfEventsTakeNoMoreThanTheySayAndAreReadBackInOrder) {
    for (unsigned round = 0; round < 300; ++round) {
        tail.clear(true);
        wire::ServerPacket sent;
        std::size_t counted = most_column_framing_bytes;
        while (counted < 1000) {
            const auto type = static_cast<std::uint32_t>(any(1 + round % 32));
            const std::string data(any(1 + round % 7), 'x');
            const EntityId about = any(1 + round % 63);
            write_event(type, data, about, *sent.add_events());
            const std::string packed = packed_event(type, data, about, true);
            tail.add_event(packed);
            counted += packed.size();
        }
        ASSERT_LE(tail.bytes(), counted);

        wire::ServerPacket packet = read_tail();
        ASSERT_TRUE(unpack_event_runs(packet));
        packet.clear_event_runs();
        ASSERT_EQ(packet.SerializeAsString(), sent.SerializeAsString());
    }
}

TEST_F(Sizes, AFieldFrom16UpHasALongerTag) {
    using google::protobuf::internal::WireFormatLite;
    for (const int field : {1, 15, 16, 2047, 2048}) {
        EXPECT_EQ(protocol::tag_bytes(field),
                  WireFormatLite::TagSize(field, WireFormatLite::TYPE_BYTES));
    }
}

}  // namespace
}  // namespace ambit::codec
