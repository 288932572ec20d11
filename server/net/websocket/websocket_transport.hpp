#pragma once

#include "server/core/transport.hpp"
#include "server/net/websocket/byte_stream.hpp"

#include <ambit/spatial/workers.hpp>

#include <chrono>

namespace ambit::net {

/// The players' WebSockets. Like the UDP socket, they are read once a tick and written straight
/// from the workers, so no message wakes a thread or passes between two.
class WebSocketTransport final : public core::Transport {
public:
    /// Each WebSocket has a channel from here up. Those below are the UDP socket's.
    static constexpr std::uint32_t first_channel = 256;

    /// A WebSocket that the game has not written to for `timeout` is closed.
    explicit WebSocketTransport(Workers& workers,
                                std::chrono::milliseconds timeout = std::chrono::seconds(10));
    /// Gives queued datagrams a moment to leave.
    ~WebSocketTransport() override;

    /// Takes over a connection that has been upgraded. Any thread may call these two.
    void adopt(std::unique_ptr<ByteStream> stream);
    [[nodiscard]] std::size_t open_count() const;

    /// Appends what has arrived; the bytes last until the next call. It also writes what has waited
    /// for a full link, and closes what has ended. Not to be called while workers send.
    void drain(std::vector<core::Datagram>& out);

    void send(std::size_t part, const core::Datagram& datagram) override;
    void flush(std::size_t part) override;

    /// Datagrams dropped and WebSockets closed for being over a limit. Not to be called while
    /// workers send.
    [[nodiscard]] std::uint64_t over_limit() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit::net
