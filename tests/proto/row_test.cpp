#include "proto/codec/packet_tail.hpp"

#include "proto/codec/schema_codec.hpp"

#include <gtest/gtest.h>

#include <random>

// Every size that the server adds up is held here to what Protobuf really writes.

namespace ambit::codec {
namespace {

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

TEST_F(Sizes, ALiftIsReadBackAndGivesItsKeyframeExactly) {
    const auto any_keyframe = [&](Tick tick) {
        const auto small = [&] { return static_cast<std::int16_t>(any_signed(15)); };
        return Keyframe{.tick = tick,
                        .fine_heading = static_cast<std::int8_t>(any_signed(7)),
                        .lift = {any_signed(31), any_signed(31), small(), small(), small(),
                                 static_cast<std::uint8_t>(any(8))}};
    };
    int fitted = 0;
    for (int count = 0; count < 2000; ++count) {
        const Tick ticks = any(5);
        Keyframe baseline = any_keyframe(100);
        const Keyframe next = any_keyframe(100 + ticks);
        const PackedLift packed = PackedLift::of(LiftDelta::between(baseline, next));
        if (packed.size == 0) {
            continue;
        }
        ++fitted;
        tail.clear();
        tail.add_lift(packed);
        const wire::ServerPacket packet = read_tail();
        ASSERT_LE(tail.bytes(), packed.size + most_lift_framing_bytes);

        std::span<const std::int32_t> column(packet.lifts().data(), packet.lifts().size());
        std::span<const std::int32_t> cut_short = column.first(column.size() - 1);
        ASSERT_FALSE(take_lift(cut_short));
        take_lift(column).value().apply(baseline, ticks);
        ASSERT_TRUE(column.empty() && baseline.has_pose_of(next));
    }
    EXPECT_GT(fitted, 200);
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
    tail.add_event(packed_event(0, "", 0));
    tail.add_row(3, 0, PackedDelta::of({.ticks = 1}));
    tail.add_event(packed_event(7, std::string(900, 'x'), 9));
    const wire::ServerPacket packet = read_tail();

    ASSERT_EQ(packet.events_size(), 2);
    EXPECT_EQ(packet.events(1).data().size(), 900U);
    EXPECT_EQ(packet.events(1).entity(), 9U);
    EXPECT_EQ(Row::count_in(packet), 1);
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
