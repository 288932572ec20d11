#pragma once

#include <ambit/client/client.hpp>

#include <filesystem>

namespace ambit {

/// Carries one client's datagrams to and from its server. Destroying the channel closes it and
/// stops its callbacks.
///
/// The channels of a `Network` recover by themselves, within `send`. A WebSocket that has closed or
/// failed dials again, at most once a second; so does one that has heard nothing for three seconds,
/// when it is given a connection request. A UDP socket that can no longer send is replaced. The
/// server then sees a new peer, so the client has to resume.
///
/// In a cluster, they keep a socket for each destination: for its address over UDP, and for its
/// `url` over a WebSocket. Of at most five, one that has sent nothing for five seconds is closed.
class Channel {
public:
    using Receiver = std::function<void(std::span<const std::uint8_t> datagram)>;

    virtual ~Channel() = default;

    /// Never blocks: a datagram that cannot be sent is dropped. Throws std::runtime_error if the
    /// process has run out of sockets.
    virtual void send(std::span<const std::uint8_t> datagram, const Endpoint& to) = 0;
    /// Like `send`, but a WebSocket can reach every node of a cluster, and not only the first.
    virtual void send_to(std::span<const std::uint8_t> datagram, const Destination& to) {
        send(datagram, to);
    }

    /// One line on why the channel is not getting through, such as a proxy's refusal. Empty if it
    /// knows of no fault, and again once it has reached the server. A `Client` sees only silence,
    /// so show this when one times out. It is about the last datagram's destination.
    [[nodiscard]] virtual std::string failure() const { return {}; }
};

/// Sockets and a clock for any number of `Client`s on one thread. Callbacks run within `poll` and
/// `wait`.
///
/// A `server` argument is the URL of the server's HTTP port for players, such as
/// http://127.0.0.1:7780, or https://play.example.com for TLS. Behind a proxy it may have a path,
/// which is put before /join, /healthz and /play. Anything else throws std::invalid_argument.
class Network {
public:
    /// Called with a request's result or, if it failed, with no result and a one-line error.
    using Answer = std::function<void(std::optional<std::string> result, const std::string& error)>;

    Network();
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;
    ~Network();

    /// Over TLS, a server's certificate must be for its name, and come from one of the system's
    /// authorities. This trusts the certificates in a PEM file too, in place of any earlier file's.
    /// Throws std::invalid_argument if it cannot be read.
    void trust(const std::filesystem::path& certificates);

    /// Seconds since the network was made.
    [[nodiscard]] double now() const;
    /// Handles up to a few hundred I/O events that are ready, without waiting. True if there may be
    /// more.
    bool poll();
    /// Sleeps until an I/O event is ready, for at most `seconds` (capped at 60), then calls `poll`.
    void wait(double seconds);

    /// Asks for a guest token.
    void join(const std::string& server, Answer answer);
    /// Asks for a guest token and waits for it. Throws std::runtime_error if the request fails. Do
    /// not call it from a callback.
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
