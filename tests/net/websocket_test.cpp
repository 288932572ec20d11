#include "server/net/websocket/websocket.hpp"

#include "proto/netcode/packet.hpp"
#include "tests/net/client_frames.hpp"

#include <gtest/gtest.h>

#include <random>

// One WebSocket, on a scripted stream and a virtual clock.

namespace ambit::net {
namespace {

using namespace std::string_literals;
using test::frame_of;
using Texts = std::vector<std::string>;

struct ScriptedStream final : ByteStream {
    std::optional<std::size_t> read(std::span<std::uint8_t> into) override {
        if (input.empty() && has_hung_up) {
            return std::nullopt;
        }
        const std::size_t count = input.copy(reinterpret_cast<char*>(into.data()), into.size());
        input.erase(0, count);
        return count;
    }
    std::size_t write(netcode::ByteView bytes) override {
        const std::size_t count = std::min(room, bytes.size());
        output.append(reinterpret_cast<const char*>(bytes.data()), count);
        room -= count;
        ++writes;
        return count;
    }
    void finish() override { is_finished = true; }

    std::string input;
    std::string output;
    std::size_t room = SIZE_MAX;
    std::size_t writes = 0;
    bool has_hung_up = false;
    bool is_finished = false;
};

std::string server_frames(const Texts& datagrams) {
    std::vector<std::uint8_t> frames;
    for (const std::string& datagram : datagrams) {
        append_frame(frames, Opcode::binary, test::view_of(datagram));
    }
    return {frames.begin(), frames.end()};
}

std::string close_frame(int code) {
    return {'\x88', '\x02', static_cast<char>(code >> 8), static_cast<char>(code)};
}

struct Scripted {
    explicit Scripted(std::unique_ptr<ScriptedStream> owned = std::make_unique<ScriptedStream>())
        : stream(*owned), socket(std::move(owned), 300, 10, 0) {}

    /// The messages of one tick.
    Texts poll(const std::string& arriving = {}) {
        stream.input += arriving;
        WebSocketInbox inbox;
        is_open = socket.poll(inbox, now);
        const std::string bytes(inbox.bytes.begin(), inbox.bytes.end());
        Texts messages;
        for (std::size_t at = 0; const auto& message : inbox.messages) {
            messages.push_back(bytes.substr(at, message.size));
            at += message.size;
        }
        return messages;
    }

    void send(const Texts& datagrams) { socket.send(test::view_of(server_frames(datagrams)), now); }

    ScriptedStream& stream;
    WebSocket socket;
    double now = 0;
    bool is_open = true;
};

TEST(WebSocket, MatchesTheExamplesOfTheRfc) {
    // Section 5.7, with the binary opcode in place of text.
    EXPECT_EQ(Scripted().poll("\x82\x85\x37\xfa\x21\x3d\x7f\x9f\x4d\x51\x58"), Texts{"Hello"});
    EXPECT_EQ(server_frames({"Hello"}), "\x82\x05Hello");
    EXPECT_EQ(server_frames({std::string(256, 'x')}), "\x82\x7E\x01\x00"s + std::string(256, 'x'));
    EXPECT_EQ(server_frames({std::string(125, 'x')}).substr(0, 3), "\x82\x7Dx");
    EXPECT_EQ(server_frames({std::string(126, 'x')}).substr(0, 4), "\x82\x7E\x00\x7E"s);
}

TEST(WebSocket, ReadsTheSameMessagesWhereverTheStreamIsCut) {
    const std::string largest(netcode::max_packet_bytes, 'L');
    const std::string fragments = frame_of("fr", 0x02) + frame_of("are you there", 0x89) +
                                  frame_of("", 0x00) + frame_of("unasked", 0x8A) +
                                  frame_of("ag", 0x80);
    const std::string all = frame_of("") + fragments + frame_of(largest) +
                            frame_of(largest.substr(1), 0x02) + frame_of("L", 0x80) + frame_of("z");
    for (const std::size_t piece : {1, 2, 3, 7, 100, 1229, 5000}) {
        Scripted link;
        Texts messages;
        for (std::size_t at = 0; at < all.size(); at += piece) {
            for (const std::string& message : link.poll(all.substr(at, piece))) {
                messages.push_back(message);
            }
        }
        EXPECT_EQ(messages, (Texts{"", "frag", largest, largest, "z"})) << piece;
        EXPECT_EQ(link.stream.output,
                  "\x8A\r"
                  "are you there");
    }
}

TEST(WebSocket, ClosesWithTheCodeForWhatTheClientDid) {
    const std::string largest(netcode::max_packet_bytes, 'x');
    const std::vector<std::pair<std::string, int>> cases{
        {frame_of("", 0x88), 1000},
        {frame_of("\x03\xE9going", 0x88), 1000},
        {frame_of("x", 0x88), 1002},                    // half a code
        {"\x82\x01x", 1002},                            // no mask
        {frame_of("x", 0xC2), 1002},                    // an extension's bit
        {frame_of("x", 0x83), 1002},                    // a reserved opcode
        {frame_of("x", 0x8B), 1002},                    // a reserved control opcode
        {frame_of("x", 0x80), 1002},                    // continues nothing
        {frame_of("x", 0x02) + frame_of("x"), 1002},    // interrupts a message
        {frame_of("x", 0x09), 1002},                    // a ping in fragments
        {frame_of(std::string(126, 'x'), 0x89), 1002},  // a long ping
        {"\x82\xFE\x00\x05"s, 1002},                    // a padded length
        {"\x82\xFF\0\0\0\0\0\0\x01\0"s, 1002},          // the same, in eight bytes
        {frame_of("text", 0x81), 1003},
        {frame_of(largest + 'x').substr(0, 4), 1009},
        {frame_of(largest, 0x02) + frame_of("x", 0x80), 1009},
        {"\x82\xFF" + std::string(8, '\xFF'), 1009}};
    for (const auto& [input, code] : cases) {
        SCOPED_TRACE(testing::PrintToString(input.substr(0, 12)));
        Scripted link;
        EXPECT_EQ(link.poll(frame_of("before") + input), Texts{"before"});
        EXPECT_EQ(link.poll(frame_of("after")), Texts{});
        link.send({"too late"});
        EXPECT_EQ(link.stream.output, close_frame(code));
        EXPECT_EQ(link.socket.take_over_limit(), code == 1009 ? 1U : 0U);
        EXPECT_TRUE(link.stream.is_finished && link.is_open);
        link.stream.has_hung_up = true;
        link.poll();
        EXPECT_FALSE(link.is_open);
    }
}

TEST(WebSocket, GivesNoOversizedMessageForDamagedInput) {
    std::mt19937 random(1);
    const std::string whole = frame_of(std::string(700, 'a'), 0x02) + frame_of("ping", 0x89) +
                              frame_of(std::string(500, 'b'), 0x80) + frame_of("c");
    for (int round = 0; round < 2000; ++round) {
        std::string input = whole + whole;
        for (const std::size_t header : {0, 708, 718}) {
            input[header + random() % 4] ^= static_cast<char>(random() % 2 << random() % 8);
        }
        for (const std::string& message : Scripted().poll(input)) {
            ASSERT_LE(message.size(), netcode::max_packet_bytes);
        }
    }
}

TEST(WebSocket, TakesOnlySoMuchInATick) {
    const auto times = [](std::size_t count, const std::string& frame) {
        std::string frames;
        while (count-- != 0) {
            frames += frame;
        }
        return frames;
    };
    constexpr std::size_t most = WebSocket::max_queued_in;
    Scripted link;
    EXPECT_EQ(link.poll(times(most, frame_of(std::string(1200, 'x')))).size(), most);
    EXPECT_EQ(link.poll(times(most + 10, frame_of("x"))).size(), most);
    EXPECT_EQ(link.socket.take_over_limit(), 10U);

    // The rest of a flood is left in the kernel, and its pings cost one pong.
    link.poll(times(100'000, frame_of("", 0x89)));
    EXPECT_GT(link.stream.input.size(), 500'000U);
    EXPECT_EQ(link.stream.output, "\x8A\x00"s);
}

TEST(WebSocket, WritesATicksDatagramsAtOnce) {
    Scripted link;
    link.send({"a", "b", std::string(1200, 'c')});
    EXPECT_EQ(link.stream.writes, 1U);
}

TEST(WebSocket, KeepsFramesWholeWhereverAWriteStops) {
    const Texts datagrams{"first", std::string(130, 's'), "third"};
    const std::string frames = server_frames(datagrams);
    for (std::size_t room = 0; room <= frames.size(); ++room) {
        Scripted link;
        link.stream.room = room;
        link.send(datagrams);
        link.send({"fourth"});
        link.socket.close(CloseCode::going_away, 0);
        for (std::size_t tick = 0; tick < frames.size() && !link.stream.is_finished; ++tick) {
            link.stream.room = 3;
            link.poll();
        }
        ASSERT_EQ(link.stream.output, frames + server_frames({"fourth"}) + close_frame(1001));
    }
}

TEST(WebSocket, AFullLinkLosesWhatIsStaleOrTooMany) {
    Scripted link;
    link.stream.room = 3;
    link.send({"begun", "stale"});
    link.now = WebSocket::max_wait_s / 2;
    link.send({"recent"});
    link.now = WebSocket::max_wait_s;
    link.send(Texts(WebSocket::max_queued_out, "new"));
    EXPECT_EQ(link.socket.take_over_limit(), 3U);
    link.stream.room = SIZE_MAX;
    link.poll();
    EXPECT_EQ(link.stream.output, server_frames({"begun", "recent"}) +
                                      server_frames(Texts(WebSocket::max_queued_out - 2, "new")));
}

TEST(WebSocket, EndsWhenNoDatagramHasBeenWrittenForTheTimeout) {
    for (const bool is_stuck : {false, true}) {
        Scripted link;
        link.now = 5;
        link.send({"written"});
        link.now = 14;
        if (is_stuck) {
            link.stream.room = 0;
            link.send({"stuck"});
        }
        // Nothing that the client sends keeps it open.
        link.poll(frame_of("", 0x89) + frame_of("x"));
        EXPECT_TRUE(link.is_open);
        link.now = 15;
        link.poll();
        EXPECT_FALSE(link.is_open);
        EXPECT_EQ(link.socket.take_over_limit(), is_stuck ? 1U : 0U);
    }
}

}  // namespace
}  // namespace ambit::net
