#pragma once

#include <ambit/client/client.hpp>

namespace ambit {

/// One client's way to its server. Destroying it closes it, and ends its callbacks.
class Channel {
public:
    using Receiver = std::function<void(std::span<const std::uint8_t> datagram)>;

    virtual ~Channel() = default;

    /// Never blocks: a datagram that cannot go is lost, like any other. Throws std::runtime_error
    /// if the process has no socket to spare.
    virtual void send(std::span<const std::uint8_t> datagram, const Endpoint& to) = 0;
};

/// Sockets and a clock for any number of `Client`s on one thread. Callbacks run within `poll` and
/// `wait`.
///
/// A server is named by its players' URL, such as http://127.0.0.1:7780; a call with anything else
/// throws std::invalid_argument.
class Network {
public:
    /// The answer, or else a line that says what went wrong.
    using Answer = std::function<void(std::optional<std::string> result, const std::string& error)>;

    Network();
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;
    ~Network();

    /// Seconds since the network was made.
    [[nodiscard]] double now() const;
    /// Handles a few hundred of the things that are ready, without waiting. True if there may be
    /// more.
    bool poll();
    /// Sleeps until something is ready, but no longer than `seconds` or a minute; then polls.
    void wait(double seconds);

    /// Asks for a guest token.
    void join(const std::string& server, Answer answer);
    /// The same, but waits for it. Throws std::runtime_error if there is none. Not for a callback.
    [[nodiscard]] std::string join(const std::string& server);
    /// Asks for the body of /healthz.
    void health(const std::string& server, Answer answer);

    /// The network must outlive its channels.
    [[nodiscard]] std::unique_ptr<Channel> open_udp(Channel::Receiver receiver);
    [[nodiscard]] std::unique_ptr<Channel> open_websocket(const std::string& server,
                                                          Channel::Receiver receiver);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace ambit
