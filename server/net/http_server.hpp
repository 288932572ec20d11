#pragma once

#include "server/core/transport.hpp"
#include "server/net/http.hpp"

#include <chrono>
#include <memory>

namespace ambit::net {

struct HttpOptions {
    netcode::Address address;
    /// The setting that chooses the port, for an error message.
    std::string port_setting;
    std::size_t max_connections = 64;
    /// Runs on the server's own thread.
    HttpRoutes routes;
    /// How many workers may call `send`.
    std::size_t parts = 1;
    /// To send a request, and again to take its reply. A WebSocket that the game has not written to
    /// for this long is closed.
    std::chrono::milliseconds timeout{10'000};
};

/// HTTP, and datagrams over WebSockets, on a thread of its own.
class HttpServer final : public core::Transport {
public:
    static constexpr std::size_t max_header_bytes = 8192;
    static constexpr std::size_t max_body_bytes = 4096;
    /// Each WebSocket has a channel from here up. Those below are the UDP socket's.
    static constexpr std::uint32_t first_channel = 256;
    /// For each WebSocket. A datagram beyond either is lost, as it would be over UDP.
    static constexpr std::size_t max_queued_out = 128;
    static constexpr std::size_t max_queued_in = 128;

    /// Binds, or throws std::invalid_argument. It answers nothing before `start`.
    explicit HttpServer(HttpOptions options);
    /// Gives queued datagrams a moment to leave.
    ~HttpServer() override;

    void start();
    [[nodiscard]] std::uint16_t port() const;

    /// Appends what has arrived over WebSockets; the bytes last until the next call.
    void drain(std::vector<core::Datagram>& out);
    void send(std::size_t part, const core::Datagram& datagram) override;
    void flush(std::size_t part) override;

    /// Connections and requests turned away, and datagrams dropped, for being over a limit.
    [[nodiscard]] std::uint64_t over_limit() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit::net
