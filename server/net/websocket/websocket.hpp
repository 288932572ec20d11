#pragma once

#include "server/net/websocket/byte_stream.hpp"
#include "server/net/websocket/frames.hpp"

#include <array>
#include <list>

namespace ambit::net {

/// What one worker has read from its WebSockets in a tick.
struct WebSocketInbox {
    struct Message {
        std::uint32_t channel;
        std::size_t size;
    };

    std::vector<Message> messages;
    /// Those of each message in turn.
    std::vector<std::uint8_t> bytes;
    /// Room for one read.
    std::array<std::uint8_t, 16384> scratch;
};

/// One client's WebSocket, from the upgrade on. Times are in seconds, on any one clock.
class WebSocket {
public:
    /// A datagram beyond either is lost, as it would be over UDP. Inward it is for each `poll`,
    /// which also stops reading at that many frames.
    static constexpr std::size_t max_queued_out = 128;
    static constexpr std::size_t max_queued_in = 128;
    /// A datagram that has waited this long for a full link is lost when a newer one joins it.
    static constexpr double max_wait_s = 0.25;

    /// It ends when no datagram has been written to it for `timeout_s`.
    WebSocket(std::unique_ptr<ByteStream> stream, std::uint32_t channel, double timeout_s,
              double now);

    /// Reads what has arrived, and writes what has waited. False once the connection has ended.
    [[nodiscard]] bool poll(WebSocketInbox& inbox, double now);
    /// Writes datagrams that `append_frame` has framed: all at once, if the link has room.
    void send(netcode::ByteView frames, double now);
    /// Sends a close frame after what is queued. The connection ends when the client hangs up.
    void close(CloseCode code, double now);

    [[nodiscard]] std::uint32_t channel() const { return channel_; }
    /// How many times a limit was passed since the last call.
    [[nodiscard]] std::uint64_t take_over_limit();

private:
    struct Waiting {
        std::vector<std::uint8_t> bytes;
        double since;
        bool is_datagram;
        /// Once its first bytes have left, the rest must follow.
        bool has_begun;
    };

    [[nodiscard]] bool read(WebSocketInbox& inbox, double now);
    void queue_control(Opcode opcode, netcode::ByteView payload, double now);
    void write_queue(double now);

    std::unique_ptr<ByteStream> stream_;
    std::uint32_t channel_;
    bool is_closing_ = false;
    double timeout_s_;
    double last_written_;
    std::uint64_t over_limit_ = 0;
    /// Empty unless the link is full.
    std::list<Waiting> queue_;
    /// The start of a frame whose end has not arrived.
    std::vector<std::uint8_t> unfinished_;
    FrameReader reader_;
};

}  // namespace ambit::net
