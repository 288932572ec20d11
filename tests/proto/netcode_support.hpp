#pragma once

#include "proto/netcode/acceptor.hpp"
#include "proto/netcode/connector.hpp"

#include <gtest/gtest.h>

namespace ambit::netcode {

// GoogleTest finds these by name, and prints with them.
inline void PrintTo(Refusal refusal, std::ostream* out) {
    *out << to_string(refusal);
}
inline void PrintTo(ConnectorState state, std::ostream* out) {
    *out << to_string(state);
}

using Bytes = std::vector<std::uint8_t>;

inline constexpr std::uint64_t test_protocol = 77;

inline Bytes copy_of(ByteView bytes) {
    return {bytes.begin(), bytes.end()};
}

inline Bytes sealed(const Header& header, ByteView body, const Key& key) {
    Bytes packet(max_packet_bytes);
    packet.resize(seal_packet(header, body, test_protocol, key, packet));
    return packet;
}

inline Bytes sealed(Session& session, PacketType type, ByteView body = {}) {
    Bytes packet(max_packet_bytes);
    packet.resize(session.seal(type, body, packet));
    return packet;
}

inline Header header_of(ByteView packet) {
    return split_packet(packet).value().header;
}

/// An acceptor, a backend and a virtual clock. Tests carry the packets.
class HandshakeTest : public testing::Test {
protected:
    static constexpr std::uint64_t epoch = 1'800'000'000;

    HandshakeTest() { restart_server(); }

    static Peer peer(std::uint16_t port) { return {Address::v4({127, 0, 0, 1}, port)}; }

    [[nodiscard]] std::uint64_t unix_now() const { return epoch + static_cast<std::uint64_t>(now); }

    void restart_server() {
        server_options.started_unix = unix_now();
        acceptor.emplace(server_options);
    }

    [[nodiscard]] ConnectToken mint() const {
        return mint_token(token_options, server_options.private_key, unix_now());
    }

    /// The next packet that is due from a client; empty if none.
    Bytes poll(Connector& client) {
        return copy_of(ByteView(buffer).first(client.poll(now, buffer)));
    }

    Opened to_client(Connector& client, ByteView packet) {
        return client.receive(packet, now, buffer);
    }

    Outcome to_server(ByteView packet, const Peer& from = peer(1)) {
        Outcome outcome = acceptor->receive(from, packet, now, unix_now());
        EXPECT_LE(outcome.reply.size(), packet.size()) << "a reply must not amplify";
        return outcome;
    }

    void expect_ignored(ByteView packet, Refusal refusal, const Peer& from = peer(1)) {
        const Outcome outcome = to_server(packet, from);
        EXPECT_EQ(outcome.refusal, refusal);
        EXPECT_TRUE(outcome.reply.empty());
        EXPECT_FALSE(outcome.connection);
    }

    Bytes request_for(const ConnectToken& token) {
        Connector client(token, now);
        return poll(client);
    }

    /// Carries a request and its challenge, and gives the response.
    Bytes respond(Connector& client, const Peer& from = peer(1)) {
        EXPECT_TRUE(to_client(client, to_server(poll(client), from).reply));
        return poll(client);
    }

    /// Carries a whole handshake, and gives the server's end.
    Accepted connect(Connector& client, const Peer& from = peer(1)) {
        Accepted connection = to_server(respond(client, from), from).connection.value();
        to_client(client, sealed(connection.session, PacketType::keep_alive, keep_alive_body(0)));
        EXPECT_EQ(client.state(), ConnectorState::connected);
        return connection;
    }

    Bytes send(Connector& client, const Bytes& payload) {
        return copy_of(ByteView(buffer).first(client.send(payload, now, buffer)));
    }

    double now = 0;
    Room room = Room::available;
    Applicant last_applicant;
    AcceptorOptions server_options{.protocol_id = test_protocol,
                                   .private_key = random_key(),
                                   .public_addresses = {peer(7777).address},
                                   .room = [this](const Applicant& applicant) {
                                       last_applicant = applicant;
                                       return room;
                                   }};
    TokenOptions token_options{.protocol_id = test_protocol,
                               .client_id = 42,
                               .addresses = {peer(7777).address},
                               .user_data = {1, 2, 3}};
    std::optional<Acceptor> acceptor;
    PacketBuffer buffer{};
};

}  // namespace ambit::netcode
