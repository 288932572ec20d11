#include "proto/acks.hpp"
#include "proto/messages.pb.h"
#include "proto/reliable_stream.hpp"
#include "tests/support/dice.hpp"

#include <gtest/gtest.h>

#include <set>

namespace ambit::protocol {
namespace {

wire::Stream segment(std::uint64_t index, const std::string& data) {
    wire::Stream stream;
    wire::Stream::Segment& added = *stream.add_segments();
    added.set_index(index);
    added.set_data(data);
    return stream;
}

TEST(Acks, SayJustWhatArrivedWithinTheWindow) {
    test::Dice dice(1);
    Acks acks;
    std::set<std::uint64_t> arrived;
    // It passes 2^32 on the way.
    std::uint64_t base = 0xFFFF'FF00;
    for (int round = 0; round < 5000; ++round) {
        base += dice.chance(0.01F) ? dice.below(100) : dice.below(3);
        const std::uint64_t sequence = base + dice.below(40);
        acks.add(sequence);
        arrived.insert(sequence);
        for (std::uint64_t asked = acks.next - 50; asked < acks.next + 2; ++asked) {
            ASSERT_EQ(acks.includes(asked),
                      arrived.contains(asked) && asked + Acks::window + 1 >= acks.next);
        }
    }
}

TEST(ReliableStream, KeepsWithinItsRoomAndDeliversInOrderWhateverArrives) {
    test::Dice dice(2);
    std::array<ReliableStream, 2> ends;
    std::array<std::vector<wire::Stream>, 2> flying;
    std::vector<std::string> sent;
    std::vector<std::string> received;
    for (int step = 0; step < 6000; ++step) {
        if (step < 2000 && dice.chance(0.1F)) {
            sent.push_back(std::string(dice.below(3000), 'x') + std::to_string(step));
            ASSERT_TRUE(ends[0].send(sent.back()));
        }
        for (const std::size_t end : {0, 1}) {
            const std::size_t room = dice.below(1200);
            ASSERT_LE(ends[end].write(flying[end].emplace_back(), room, step / 30.0, 0.1), room);
            std::swap(flying[end].back(), flying[end][dice.below(flying[end].size())]);
            if (dice.chance(0.7F)) {
                ASSERT_TRUE(ends[1 - end].read(flying[end].back()));
            }
            flying[end].resize(std::min<std::size_t>(flying[end].size(), 8));
        }
        while (const std::optional<std::string> message = ends[1].receive()) {
            received.push_back(*message);
        }
    }
    EXPECT_TRUE(received == sent);
    EXPECT_EQ(ends[0].backlog(), 0U);
}

TEST(ReliableStream, RefusesAPeerThatBreaksTheRules) {
    wire::Stream early_acknowledgement;
    early_acknowledgement.set_received(1);
    EXPECT_FALSE(ReliableStream().read(early_acknowledgement));
    EXPECT_FALSE(ReliableStream().read(segment(ReliableStream::window, "x")));
    EXPECT_FALSE(ReliableStream().read(segment(0, "")));
    EXPECT_FALSE(ReliableStream().read(segment(0, std::string(401, 'x'))));

    ReliableStream stream;
    ASSERT_TRUE(stream.read(segment(0, "\xFF\xFF\x7F")));
    EXPECT_EQ(stream.receive(), std::nullopt);
    EXPECT_TRUE(stream.is_broken());
}

}  // namespace
}  // namespace ambit::protocol
