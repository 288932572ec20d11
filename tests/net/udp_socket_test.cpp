#include "server/net/udp_socket.hpp"

#include "proto/netcode/packet.hpp"
#include "server/net/thread_pool.hpp"
#include "tests/net/sockets.hpp"

#include <gtest/gtest.h>

#include <set>

namespace ambit::net {
namespace {

using netcode::Peer;
using test::address;
using test::loopback;
using test::Socket;

/// No two are alike, in length or in content.
std::string numbered(std::size_t number) {
    std::string bytes(1200 - 6 * number, '\0');
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        bytes[i] = static_cast<char>(number * 31 + i * (number + 1));
    }
    return bytes;
}

struct UdpHost {
    explicit UdpHost(const netcode::Address& bound = loopback()) : socket(bound, pool) {}

    std::multimap<std::string, Peer> receive(std::size_t count) {
        std::multimap<std::string, Peer> received;
        std::vector<core::Datagram> datagrams;
        EXPECT_TRUE(test::eventually([&] {
            socket.drain(datagrams);
            for (const auto& [peer, bytes] : datagrams) {
                received.emplace(std::string(bytes.begin(), bytes.end()), peer);
            }
            return received.size() >= count;
        }));
        return received;
    }

    void send(std::size_t part, const Peer& to, const std::string& text) {
        socket.send(part, {to, {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()}});
    }

    /// What a client that writes to this host hears back.
    std::string echo_through(const char* host) {
        const Socket client = Socket::to(SOCK_DGRAM, address(host, socket.port()));
        client.send(host);
        for (const auto& [bytes, peer] : receive(1)) {
            send(0, peer, bytes);
        }
        socket.flush(0);
        return client.receive();
    }

    [[nodiscard]] Socket client() const { return Socket::to(SOCK_DGRAM, loopback(socket.port())); }

    ThreadPool pool{3};
    UdpSocket socket;
};

TEST(UdpThreads, TwoHundredDatagramsQueuedInATickArriveByteForByte) {
    UdpHost server;
    // Ten to a client, which the smallest of receive buffers holds.
    std::vector<Socket> clients;
    std::vector<Peer> peers;
    while (clients.size() < 20) {
        peers.push_back({loopback(clients.emplace_back(server.client()).port())});
    }
    server.pool.run([&](std::size_t part) {
        for (std::size_t number = part; number < 200; number += 3) {
            server.send(part, peers[number % 20], numbered(number));
        }
        server.socket.flush(part);
    });
    for (std::size_t client = 0; client < 20; ++client) {
        std::set<std::string> expected;
        std::set<std::string> received;
        for (std::size_t number = client; number < 200; number += 20) {
            expected.insert(numbered(number));
            received.insert(clients[client].receive());
        }
        EXPECT_TRUE(received == expected) << "client " << client;
    }
    EXPECT_EQ(server.socket.lost_out(), 0U);
}

TEST(UdpThreads, ADrainOfSeveralBatchesGivesEachDatagramOnceWithItsSender) {
    UdpHost server;
    const std::array<Socket, 2> clients{server.client(), server.client()};
    std::multimap<std::string, Peer> expected;
    for (std::size_t number = 50; number <= 200; ++number) {
        clients[number % 2].send(numbered(number));
        expected.emplace(numbered(number), Peer{loopback(clients[number % 2].port())});
    }
    EXPECT_TRUE(server.receive(expected.size()) == expected);
}

TEST(UdpThreads, AnOversizedDatagramIsNotCutToALegalLength) {
    UdpHost server;
    server.client().send(std::string(5000, 'x'));
    EXPECT_GT(server.receive(1).begin()->first.size(), netcode::max_packet_bytes);
}

TEST(UdpThreads, APeerThatHasVanishedOrCannotBeReachedHarmsNobody) {
    UdpHost server;
    const Socket client = server.client();
    // It holds its port but takes nothing from the server, so the kernel answers "refused".
    const Socket vanished = Socket::to(SOCK_DGRAM, loopback(client.port()));
    for (std::size_t round = 0; round < 20; ++round) {
        server.send(0, {loopback(vanished.port())}, "refused");
        server.send(0, {loopback(0)}, "not sent");
        server.send(0, {loopback(client.port())}, numbered(round));
        server.socket.flush(0);
        ASSERT_EQ(client.receive(), numbered(round));
        client.send(numbered(round));
        ASSERT_EQ(server.receive(1).count(numbered(round)), 1U);
    }
    EXPECT_EQ(server.socket.lost_out(), 20U);
}

TEST(UdpThreads, WhatOverflowsTheKernelsBufferIsCounted) {
    UdpHost server;
    const Socket client = server.client();
    const std::string large(60'000, 'x');
    const std::size_t count = 8 * static_cast<std::size_t>(server.socket.buffer_bytes()) / 60'000;
    // The buffer is the lesser of two, so go on until the other one is full too.
    std::size_t sent = 0;
    for (; sent < count || (server.socket.lost_in() == 0 && sent < 10'000); ++sent) {
        client.send(large);
    }
    EXPECT_GT(server.socket.lost_in(), 0U);
    std::size_t received = 0;
    std::vector<core::Datagram> datagrams;
    EXPECT_TRUE(test::eventually([&] {
        server.socket.drain(datagrams);
        received += datagrams.size();
        return received + server.socket.lost_in() == sent;
    }));
}

TEST(UdpThreads, AWildcardSocketAnswersFromTheAddressThatWasWrittenTo) {
    UdpHost server(address("0.0.0.0"));
    for (const char* host : {"127.0.0.2", "127.0.0.1", "127.0.0.3", "127.0.0.2"}) {
        EXPECT_EQ(server.echo_through(host), host);
    }
}

TEST(UdpThreads, ServesIpv6AndOnItsWildcardIpv4Too) {
    if (!test::has_ipv6()) {
        GTEST_SKIP() << "this machine has no IPv6 loopback";
    }
    EXPECT_EQ(UdpHost(address("::1")).echo_through("::1"), "::1");
    UdpHost both(address("::"));
    for (const char* host : {"::1", "127.0.0.2", "127.0.0.1", "::1"}) {
        EXPECT_EQ(both.echo_through(host), host);
    }
}

}  // namespace
}  // namespace ambit::net
