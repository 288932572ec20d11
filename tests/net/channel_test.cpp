#include "client_sim/net/switchboard.hpp"
#include "server/net/http/http_server.hpp"
#include "server/net/websocket/websocket_transport.hpp"
#include "tests/net/client_frames.hpp"
#include "tests/net/sockets.hpp"
#include "tests/support/child.hpp"

#include <ambit/client_net/network.hpp>

#include <gtest/gtest.h>
#include <poll.h>

#include <atomic>

// A client's requests and channels, against servers and proxies that misbehave.

namespace ambit {
namespace {

using test::contains;
using test::Socket;

std::string url_at(std::uint16_t port) {
    return "http://127.0.0.1:" + std::to_string(port);
}

template <class Condition>
[[nodiscard]] bool poll_until(Network& network, Condition holds) {
    return test::eventually([&] {
        while (network.poll()) {
        }
        return holds();
    });
}

bool is_readable(const Socket& socket) {
    pollfd wanted{socket.descriptor(), POLLIN, 0};
    return poll(&wanted, 1, 0) > 0;
}

/// Gives every request the same reply, and hangs up.
class CannedServer {
public:
    explicit CannedServer(std::string reply) : reply_(std::move(reply)) {
        listen(listener_.descriptor(), 16);
        thread_ = std::jthread([this] { serve(); });
    }
    CannedServer(const CannedServer&) = delete;
    CannedServer& operator=(const CannedServer&) = delete;
    ~CannedServer() { shutdown(listener_.descriptor(), SHUT_RDWR); }

    [[nodiscard]] std::string url() const { return url_at(listener_.port()); }

    std::atomic<int> requests = 0;

private:
    void serve() {
        for (int client = 0; (client = accept(listener_.descriptor(), nullptr, nullptr)) >= 0;) {
            std::string request;
            for (char letter = 0;
                 !request.ends_with("\r\n\r\n") && recv(client, &letter, 1, 0) > 0;) {
                request += letter;
            }
            ++requests;
            send(client, reply_.data(), reply_.size(), MSG_NOSIGNAL);
            close(client);
        }
    }

    std::string reply_;
    Socket listener_{SOCK_STREAM};
    std::jthread thread_;
};

std::string reply_of(const std::string& status, const std::string& body) {
    return "HTTP/1.1 " + status + "\r\nContent-Length: " + std::to_string(body.size()) +
           "\r\n\r\n" + body;
}

std::string join_error(const std::string& server) {
    try {
        return "a token: " + Network().join(server);
    } catch (const std::runtime_error& error) {
        return error.what();
    }
}

std::string websocket_failure(const std::string& server) {
    Network network;
    const auto channel = network.open_websocket(server, [](auto) {});
    EXPECT_TRUE(poll_until(network, [&] { return !channel->failure().empty(); }));
    return channel->failure();
}

/// Serves the players' routes under /game/eu, as a proxy would.
struct PrefixedServer {
    explicit PrefixedServer(std::uint16_t port = 0)
        : http({test::loopback(port), "port", 8, route, &websockets}) {
        http.start();
    }

    static net::HttpReply route(const net::HttpRequest& request) {
        if (request.target == "/game/eu/play") {
            return {.status = net::HttpReply::switching_protocols};
        }
        return {.body = R"({"token":")" + request.target + "\"}"};
    }

    /// Sends the datagram until it arrives, and gives the channel on which it did.
    std::uint32_t channel_hearing(Network& network, Channel& channel, std::string_view datagram,
                                  const Destination& to = {}) {
        std::uint32_t heard = 0;
        EXPECT_TRUE(poll_until(network, [&] {
            channel.send_to(test::view_of(datagram), to);
            std::vector<core::Datagram> arrived;
            websockets.drain(arrived);
            for (const auto& [peer, bytes] : arrived) {
                heard = std::ranges::equal(bytes, test::view_of(datagram)) ? peer.channel : heard;
            }
            return heard != 0;
        }));
        return heard;
    }

    [[nodiscard]] std::string url() const { return url_at(http.port()) + "/game/eu"; }

    OneWorker worker;
    net::WebSocketTransport websockets{worker, test::patience};
    net::HttpServer http;
};

TEST(ChannelThreads, AFailedRequestOrUpgradeNamesItsCause) {
    const std::string huge = "\r\nContent-Length: 999999999999999\r\n\r\nit begins";
    const std::vector<std::pair<std::string, std::string>> cases{
        {reply_of("502 Bad Gateway", std::string(3000, 'x')), "answered 502 Bad Gateway: a proxy"},
        {reply_of("503 Busy", R"({"error":"too many connections"})"), "503: too many connections"},
        {reply_of("403 Forbidden", R"({"error":"two\nlines"})"), "403: two?lines"},
        {reply_of("401 Unauthorized", ""), "401 Unauthorized: a proxy or another service refused"},
        {reply_of("404 Not Found", "<html>"), "404 Not Found: this address and path"},
        {reply_of("301 Moved\r\nLocation: https://there/", ""), "redirects to https://there/"},
        {"HTTP/1.1 200 OK" + huge, "too large"},
        {"HTTP/1.1 200 OK\r\nContent-Length: 50\r\n\r\nshort", "in the middle of its reply"},
        {"SSH-2.0-OpenSSH_9.2\r\n\r\n", "not HTTP"},
        {"", "cannot reach"}};
    for (const auto& [reply, cause] : cases) {
        const CannedServer server(reply);
        EXPECT_PRED2(contains, join_error(server.url()), cause);
        EXPECT_PRED2(contains, websocket_failure(server.url()), cause);
    }
    EXPECT_PRED2(contains, join_error(CannedServer("HTTP/1.1 502 Bad Gateway" + huge).url()),
                 "502");
    const std::string endless_chunk =
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nFFFFFFFFFFFF\r\nx";
    EXPECT_PRED2(contains, join_error(CannedServer(endless_chunk).url()), "too large");
    EXPECT_PRED2(contains, websocket_failure(CannedServer(endless_chunk).url()), "too large");
    const CannedServer stripping(reply_of("426 No", R"({"error":"/play takes a WebSocket"})"));
    EXPECT_PRED2(contains, websocket_failure(stripping.url()), "pass on the Upgrade");
}

TEST(ChannelThreads, TheSimulatorSaysWhyAnUpgradeWasRefused) {
    const test::TempFolder folder;
    const CannedServer proxy(reply_of("502 Bad Gateway", ""));
    test::Child simulator(
        "ambit-sim", {"--server", proxy.url(), "--transport=websocket", "--bots=2", "--key-file",
                      folder.write("key", std::string(64, 'a')).string(), "--address",
                      test::loopback(Socket(SOCK_DGRAM).port()).to_string()});
    EXPECT_EQ(simulator.wait(), 1);
    EXPECT_PRED2(contains, simulator.err(), "/play answered 502 Bad Gateway");
}

TEST(ChannelThreads, AServersAddressMayHaveAPath) {
    PrefixedServer server;
    Network network;
    EXPECT_EQ(network.join(server.url()), "/game/eu/join");
    EXPECT_EQ(network.join(server.url().substr(7) + "/"), "/game/eu/join");
    std::optional<std::string> health;
    network.health(server.url(),
                   [&](const auto& body, const auto&) { health = body.value_or(""); });
    ASSERT_TRUE(poll_until(network, [&] { return health.has_value(); }));
    EXPECT_PRED2(contains, *health, "/game/eu/healthz");
    server.channel_hearing(network, *network.open_websocket(server.url(), [](auto) {}), "hello");
    EXPECT_THROW((void)network.join(server.url() + "?region=eu"), std::invalid_argument);
}

TEST(ChannelThreads, AWebSocketThatWasClosedDialsAgain) {
    std::optional<PrefixedServer> server(std::in_place);
    const std::uint16_t port = server->http.port();
    Network network;
    std::string received;
    const auto channel = network.open_websocket(
        server->url(), [&](auto datagram) { received.assign(datagram.begin(), datagram.end()); });
    server->channel_hearing(network, *channel, "before");
    server.emplace(port);
    ASSERT_TRUE(poll_until(network, [&] { return !channel->failure().empty(); }));
    EXPECT_PRED2(contains, channel->failure(), "lost the WebSocket");

    const std::uint32_t again = server->channel_hearing(network, *channel, "after");
    EXPECT_EQ(channel->failure(), "");
    server->websockets.send(0, {{.channel = again}, test::view_of("welcome back")});
    server->websockets.flush(0);
    EXPECT_TRUE(poll_until(network, [&] { return received == "welcome back"; }));
}

TEST(ChannelThreads, ARefusedWebSocketDialsAtMostOnceASecond) {
    const CannedServer proxy(reply_of("502 Bad Gateway", ""));
    Network network;
    const auto channel = network.open_websocket(proxy.url(), [](auto) {});
    ASSERT_TRUE(poll_until(network, [&] {
        channel->send(test::view_of("again"), {});
        return proxy.requests >= 2;
    }));
    const int requests = proxy.requests;
    EXPECT_LE(requests, 1 + network.now());
    EXPECT_PRED2(contains, channel->failure(), "502");
}

TEST(ChannelThreads, ASilentWebSocketDialsAgainOnlyForAConnectionRequest) {
    PrefixedServer server;
    Network network;
    const auto playing = network.open_websocket(server.url(), [](auto) {});
    const std::uint32_t kept = server.channel_hearing(network, *playing, "payload");
    const auto resuming = network.open_websocket(server.url(), [](auto) {});
    const std::uint32_t first = server.channel_hearing(network, *resuming, "payload 2");
    EXPECT_TRUE(test::eventually(
        [&] { return server.channel_hearing(network, *resuming, {"\0request", 8}) != first; }));
    EXPECT_EQ(server.channel_hearing(network, *playing, "payload 3"), kept);
}

TEST(ChannelThreads, AWebSocketIsKeptForEachNodesUrl) {
    PrefixedServer first;
    PrefixedServer second;
    Network network;
    std::string received;
    const auto channel = network.open_websocket(
        first.url(), [&](auto datagram) { received.assign(datagram.begin(), datagram.end()); });
    const std::uint32_t kept = first.channel_hearing(network, *channel, "one");
    const std::uint32_t other =
        second.channel_hearing(network, *channel, "two", {{}, second.url()});
    channel->send_to(test::view_of("lost"), {{}, "not a URL"});
    EXPECT_PRED2(contains, channel->failure(), "not an http or https address");
    EXPECT_EQ(first.channel_hearing(network, *channel, "three", {{.port = 9}}), kept);
    EXPECT_EQ(channel->failure(), "");
    second.websockets.send(0, {{.channel = other}, test::view_of("from the second")});
    second.websockets.flush(0);
    EXPECT_TRUE(poll_until(network, [&] { return received == "from the second"; }));
}

/// The port from which the next datagram came.
std::uint16_t port_of_sender(const Socket& socket) {
    sockaddr_in from{};
    socklen_t size = sizeof(from);
    recvfrom(socket.descriptor(), nullptr, 0, 0, reinterpret_cast<sockaddr*>(&from), &size);
    return ntohs(from.sin_port);
}

/// The descriptor in this process that is connected to a port.
int descriptor_sending_to(std::uint16_t port) {
    for (int descriptor = 0; descriptor < 1024; ++descriptor) {
        sockaddr_in to{};
        socklen_t size = sizeof(to);
        if (getpeername(descriptor, reinterpret_cast<sockaddr*>(&to), &size) == 0 &&
            to.sin_family == AF_INET && ntohs(to.sin_port) == port) {
            return descriptor;
        }
    }
    return -1;
}

TEST(Channel, AUdpSocketThatCannotSendIsReplaced) {
    const Socket server(SOCK_DGRAM);
    const Endpoint to{false, {127, 0, 0, 1}, server.port()};
    Network network;
    bool has_heard = false;
    const auto channel = network.open_udp([&](auto) { has_heard = true; });
    channel->send(test::view_of("before"), to);
    const std::uint16_t first = port_of_sender(server);
    // Every send now fails, as it does when the socket's local address has gone.
    ASSERT_EQ(shutdown(descriptor_sending_to(to.port), SHUT_WR), 0);
    channel->send(test::view_of("after"), to);
    ASSERT_TRUE(poll_until(network, [&] { return is_readable(server); }));
    const sockaddr_in second{AF_INET, htons(port_of_sender(server)), {htonl(INADDR_LOOPBACK)}, {}};
    EXPECT_NE(ntohs(second.sin_port), first);
    sendto(server.descriptor(), "x", 1, 0, reinterpret_cast<const sockaddr*>(&second),
           sizeof(second));
    EXPECT_TRUE(poll_until(network, [&] { return has_heard; }));
    EXPECT_EQ(channel->failure(), "");
}

TEST(Channel, AUdpSocketIsKeptForEachAddress) {
    const Socket first(SOCK_DGRAM);
    const Socket second(SOCK_DGRAM);
    Network network;
    const auto channel = network.open_udp([](auto) {});
    const auto port_seen_by = [&](const Socket& server, const char* url) {
        channel->send_to(test::view_of("hello"), {{false, {127, 0, 0, 1}, server.port()}, url});
        return port_of_sender(server);
    };
    const std::array before{port_seen_by(first, ""), port_seen_by(second, "")};
    EXPECT_EQ(port_seen_by(first, "http://first"), before[0]);
    EXPECT_EQ(port_seen_by(second, ""), before[1]);
}

TEST(Channel, ClosesLinesThatAreIdleOrTooMany) {
    struct Line final : Channel {
        explicit Line(std::shared_ptr<int> token) : held(std::move(token)) {}
        void send(std::span<const std::uint8_t>, const Endpoint&) override {}
        std::shared_ptr<int> held;
    };
    const auto token = std::make_shared<int>();
    const auto open_lines = [&] { return token.use_count() - 1; };
    int opened = 0;
    Switchboard board([](const Destination& a, const Destination& b) { return a == b; },
                      [&](const Endpoint&) {
                          ++opened;
                          return std::make_unique<Line>(token);
                      });
    const std::chrono::steady_clock::time_point start;
    for (std::uint16_t port = 1; port <= 9; ++port) {
        board.select({}, start);
        board.select({{.port = port}}, start);
    }
    EXPECT_EQ(open_lines(), 5);
    board.select({}, start + 2 * Switchboard::max_idle);
    EXPECT_EQ(open_lines(), 1);
    EXPECT_EQ(opened, 10);
}

TEST(Channel, AClosedUdpPortIsNamedAndDoesNotChangeTheClientsAddress) {
    std::optional<Socket> server(SOCK_DGRAM);
    const Endpoint to{false, {127, 0, 0, 1}, server->port()};
    Network network;
    const auto channel = network.open_udp([](auto) {});
    channel->send(test::view_of("heard"), to);
    const std::uint16_t first = port_of_sender(*server);
    server.reset();
    for (int i = 0; i < 5; ++i) {
        channel->send(test::view_of("refused"), to);
    }
    EXPECT_TRUE(poll_until(network, [&] { return contains(channel->failure(), "refused"); }));
    server.emplace(SOCK_DGRAM, test::loopback(to.port));
    channel->send(test::view_of("heard again"), to);
    EXPECT_EQ(port_of_sender(*server), first);
}

}  // namespace
}  // namespace ambit
