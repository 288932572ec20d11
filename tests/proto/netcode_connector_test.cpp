#include "tests/proto/netcode_support.hpp"

#include <cmath>
#include <random>

namespace ambit::netcode {
namespace {

class NetcodeConnector : public HandshakeTest {
protected:
    /// Wakes the client at each of its deadlines, with no answer, and counts what it sends.
    int run_unanswered(Connector& client) {
        int sent = 0;
        while (!client.ended()) {
            now = std::max(now, client.next_deadline());
            sent += poll(client).empty() ? 0 : 1;
        }
        EXPECT_TRUE(std::isinf(client.next_deadline()));
        return sent;
    }
};

TEST_F(NetcodeConnector, AsksTenTimesASecondUntilItsTimeout) {
    now = 100;
    Connector client(mint(), now);
    EXPECT_TRUE(send(client, {1}).empty());
    EXPECT_NEAR(run_unanswered(client), 50, 1);
    EXPECT_EQ(client.state(), ConnectorState::request_timed_out);
    EXPECT_EQ(now, 105);
}

TEST_F(NetcodeConnector, RespondsTenTimesASecondUntilItsTimeout) {
    Connector client(mint(), now);
    now = 2;
    respond(client);
    EXPECT_NEAR(run_unanswered(client), 49, 1);
    EXPECT_EQ(client.state(), ConnectorState::response_timed_out);
    EXPECT_EQ(now, 7);
}

TEST_F(NetcodeConnector, GivesUpWhenItsTokenExpires) {
    token_options.timeout_s = -1;
    Connector client(mint(), now);
    run_unanswered(client);
    EXPECT_EQ(client.state(), ConnectorState::token_expired);
    EXPECT_EQ(now, 60);
}

TEST_F(NetcodeConnector, TriesEachAddressWithAFreshSalt) {
    token_options.addresses = {peer(7775).address, peer(7776).address, peer(7777).address};
    Connector client(mint(), now);
    const Bytes first = poll(client);
    const Bytes late_challenge = copy_of(to_server(first).reply);
    now = 5;
    const Bytes second = poll(client);
    EXPECT_EQ(client.server().port, 7776);
    EXPECT_NE(second, first);
    EXPECT_EQ(to_client(client, late_challenge).refusal, Refusal::forged);

    acceptor.emplace(server_options);
    room = Room::full;
    to_client(client, to_server(second).reply);
    EXPECT_EQ(client.server().port, 7777);
    acceptor.emplace(server_options);
    room = Room::available;
    EXPECT_EQ(connect(client).client_id, 42);
}

TEST_F(NetcodeConnector, TheFirstValidChallengeFixesTheKeys) {
    Connector client(mint(), now);
    const Bytes request = poll(client);
    const Bytes challenge = copy_of(to_server(request).reply);
    Bytes altered = challenge;
    altered[9] ^= 1;
    EXPECT_EQ(to_client(client, altered).refusal, Refusal::forged);
    EXPECT_EQ(to_client(client, sealed({PacketType::disconnect}, {}, {})).refusal,
              Refusal::wrong_type);
    EXPECT_TRUE(to_client(client, challenge));

    Acceptor twin(server_options);
    for (const Room answer : {Room::full, Room::available}) {
        room = answer;
        const ByteView reply = twin.receive(peer(1), request, now, unix_now()).reply;
        EXPECT_EQ(to_client(client, reply).refusal, Refusal::wrong_type);
    }
    EXPECT_TRUE(to_server(poll(client)).connection);
}

TEST_F(NetcodeConnector, OnlyAKeepAliveConnectsAndNoLateDenialEndsIt) {
    Connector client(mint(), now);
    const Bytes response = respond(client);
    room = Room::full;
    const Bytes denial = copy_of(to_server(response).reply);
    room = Room::available;
    Session session = to_server(response).connection.value().session;
    const Bytes payload = sealed(session, PacketType::payload, Bytes{7});
    EXPECT_EQ(to_client(client, payload).refusal, Refusal::wrong_type);
    EXPECT_EQ(client.state(), ConnectorState::responding);

    to_client(client, sealed(session, PacketType::keep_alive, keep_alive_body(300)));
    EXPECT_FALSE(to_client(client, denial));
    EXPECT_EQ(copy_of(to_client(client, payload).body), Bytes{7});
    EXPECT_EQ(keep_alive_body(300), (KeepAliveBody{44, 0, 0, 0, 0, 1, 0, 0}));
}

TEST_F(NetcodeConnector, SendsKeepAlivesOnlyWhenIdle) {
    Connector client(mint(), now);
    Session session = connect(client).session;
    now = 0.09;
    const std::uint64_t sequence = client.next_sequence();
    EXPECT_EQ(session.open(send(client, {1}), buffer).sequence, sequence);
    now = 0.18;
    EXPECT_TRUE(poll(client).empty());
    now = 0.2;
    EXPECT_EQ(session.open(poll(client), buffer).type, PacketType::keep_alive);
}

TEST_F(NetcodeConnector, OutlivesItsTokenButNotSilenceOrReplays) {
    Connector client(mint(), now);
    Session session = connect(client).session;
    Bytes keep_alive;
    while (now < 100) {
        now += 4;
        poll(client);
        keep_alive = sealed(session, PacketType::keep_alive, keep_alive_body(0));
        ASSERT_TRUE(to_client(client, keep_alive));
    }
    now = 104;
    EXPECT_EQ(to_client(client, keep_alive).refusal, Refusal::replayed);
    run_unanswered(client);
    EXPECT_EQ(client.state(), ConnectorState::timed_out);
    EXPECT_EQ(now, 105);
}

TEST_F(NetcodeConnector, SaysGoodbyeSeveralTimes) {
    Connector client(mint(), now);
    Session session = connect(client).session;
    client.close();
    EXPECT_LE(client.next_deadline(), now);
    for (int i = 0; i < goodbye_count; ++i) {
        EXPECT_EQ(session.open(poll(client), buffer).type, PacketType::disconnect);
    }
    EXPECT_TRUE(poll(client).empty());
    EXPECT_EQ(client.state(), ConnectorState::closed);

    Connector unanswered(mint(), now);
    unanswered.close();
    EXPECT_TRUE(poll(unanswered).empty());
}

TEST_F(NetcodeConnector, EndsAtTheServersGoodbye) {
    Connector client(mint(), now);
    Session session = connect(client).session;
    to_client(client, sealed(session, PacketType::disconnect));
    EXPECT_FALSE(to_client(client, sealed(session, PacketType::payload, Bytes{1})));
    client.close();
    EXPECT_EQ(client.state(), ConnectorState::closed_by_server);
    now = 1;
    EXPECT_TRUE(poll(client).empty());
}

TEST_F(NetcodeConnector, ConnectsOnceThoughPacketsAreLostOrDoubled) {
    std::mt19937 random(1);
    for (std::uint16_t port = 1; port <= 50; ++port) {
        Connector client(mint(), now);
        std::vector<Accepted> connections;
        for (; !client.connected() && !client.ended(); now += 0.11) {
            const Bytes packet = poll(client);
            for (auto copies = random() % 3; copies > 0; --copies) {
                Outcome outcome = to_server(packet, peer(port));
                Bytes reply = copy_of(outcome.reply);
                if (outcome.connection) {
                    connections.push_back(std::move(*outcome.connection));
                }
                if (!connections.empty()) {
                    reply = sealed(connections[0].session, PacketType::keep_alive, KeepAliveBody{});
                }
                if (random() % 3 > 0) {
                    to_client(client, reply);
                }
            }
        }
        ASSERT_EQ(client.state(), ConnectorState::connected);
        ASSERT_EQ(connections.size(), 1);
    }
}

}  // namespace
}  // namespace ambit::netcode
