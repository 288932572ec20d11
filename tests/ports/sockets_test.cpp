#include "proto/netcode/packet.hpp"

#include <ambit/client_net/network.hpp>

#include <utility>

#include <gtest/gtest.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/udp.hpp>

// The cases in which Winsock differs from other systems' sockets.

namespace ambit {
namespace {

namespace asio = boost::asio;
using asio::ip::udp;

class Sockets : public testing::Test {
protected:
    void send() {
        const std::array<std::uint8_t, 1> datagram{};
        channel->send(datagram, {false, {127, 0, 0, 1}, address.port()});
    }

    template <class Condition>
    bool wait_until(Condition condition) {
        for (const double end = network.now() + 10; !condition() && network.now() < end;) {
            network.wait(0.01);
        }
        return condition();
    }

    /// Gives no address if the client's datagram does not arrive.
    udp::endpoint hear_client() {
        send();
        udp::endpoint client;
        std::array<char, 8> bytes{};
        if (wait_until([&] { return server.available() > 0; })) {
            server.receive_from(asio::buffer(bytes), client);
        }
        return client;
    }

    asio::io_context context;
    udp::socket server{context, {asio::ip::address_v4::loopback(), 0}};
    udp::endpoint address = server.local_endpoint();
    Network network;
    std::vector<std::size_t> sizes;
    std::unique_ptr<Channel> channel =
        network.open_udp([this](auto datagram) { sizes.push_back(datagram.size()); });
};

TEST_F(Sockets, ADatagramThatIsTooLargeIsCutAndStopsNothing) {
    const udp::endpoint client = hear_client();
    // The first meets a read that is waiting, and the second is there before its read begins.
    for (const std::size_t size : {5000, 5000, 3}) {
        server.send_to(asio::buffer(std::string(size, 'x')), client);
    }
    ASSERT_TRUE(wait_until([&] { return !sizes.empty() && sizes.back() == 3; }));
    constexpr std::size_t cut = netcode::max_packet_bytes + 1;
    EXPECT_EQ(sizes, (std::vector<std::size_t>{cut, cut, 3}));
    EXPECT_EQ(channel->failure(), "");
}

TEST_F(Sockets, AClosedPortIsNamedAndTheSameSocketHearsItWhenItOpens) {
    const udp::endpoint client = hear_client();
    server.close();
    EXPECT_TRUE(wait_until([&] {
        send();
        return !channel->failure().empty();
    }));
    network.wait(0.05);
    server = udp::socket(context, address);
    ASSERT_EQ(hear_client(), client);
#ifdef _WIN32
    if (GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version") != nullptr) {
        GTEST_SKIP() << "wine 8 never again wakes a read on a socket that has met a closed port";
    }
#endif
    server.send_to(asio::buffer("x", 1), client);
    EXPECT_TRUE(wait_until([&] { return !sizes.empty(); }));
    EXPECT_EQ(channel->failure(), "");
}

TEST_F(Sockets, AWaitShorterThanTheSystemsTimerNeitherSpinsNorHangs) {
    const double began = network.now();
    for (int i = 0; i < 50; ++i) {
        network.wait(0.0005);
    }
    EXPECT_GT(network.now() - began, 0.02);
    EXPECT_LT(network.now() - began, 10);
}

}  // namespace
}  // namespace ambit
