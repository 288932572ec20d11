#include "tests/client/scripted_nodes.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

using Phase = Client::Phase;

const std::vector down_and_resumed{LinkChange::down, LinkChange::resumed};

/// The client is in play on node 1.
class OnANode : public testing::Test, public ScriptedNodes {
protected:
    OnANode() { run(15); }

    void open_link_to(std::uint32_t number, std::uint32_t handoff) {
        say_handoff(describe(number), handoff);
        run(8);
    }

    void name_fallbacks(bool paused = false) {
        say_nodes({describe(2), describe(3)}, paused);
        run(5);
    }

    ScriptedNodes& nodes = *this;
};

TEST_F(OnANode, EachPayloadGoesOverBothLinksUntilTheNewOneBringsOne) {
    EXPECT_EQ(nodes[1].last_url, "");
    open_link_to(2, 7);
    ASSERT_FALSE(nodes[2].packets.empty());
    EXPECT_EQ(nodes[2].packets.front().handoff(), 7U);
    EXPECT_EQ(nodes[2].packets.back().SerializeAsString(),
              nodes[1].packets.back().SerializeAsString());
    EXPECT_EQ(nodes[2].last_url, "http://node2");
    EXPECT_EQ(client.node(), 1U);

    hand_over(2);
    run(2);
    nodes[1].last_url = "not sent to";
    run(30);
    EXPECT_EQ(nodes[1].last_url, "not sent to");
    EXPECT_EQ(nodes[2].packets.back().handoff(), 0U);
    EXPECT_EQ(client.node(), 2U);
    EXPECT_EQ(client.handoffs(), 1U);
}

TEST_F(OnANode, TheGameSeesNothingOfHandoffs) {
    std::vector<Reply::Outcome> replies;
    client.request(1, "", [&](const Reply& reply) { replies.push_back(reply.outcome); });
    std::uint32_t sent = 1;
    for (std::uint32_t handoff = 1; handoff <= 6; ++handoff) {
        const std::uint32_t to = handoff % 3 + 1;
        say_handoff(describe(to), handoff);
        for (int tick = 0; tick < 12; ++tick) {
            if (tick == 8) {
                hand_over(to);
            }
            ASSERT_TRUE(client.send(++sent, ""));
            run(1);
            ASSERT_EQ(client.phase(), Phase::playing);
        }
    }
    wire::ServerMessage answer;
    answer.mutable_event()->set_request(events.at(0).request());
    say(answer);
    run(20);
    EXPECT_EQ(replies, std::vector{Reply::Outcome::answered});
    ASSERT_EQ(events.size(), sent);
    EXPECT_TRUE(std::ranges::is_sorted(events, {}, &wire::Event::type));
    EXPECT_EQ(client.handoffs(), 6U);
    EXPECT_EQ(hellos, 1);
    EXPECT_TRUE(puppet.link_changes.empty());
}

TEST_F(OnANode, ALinkThatEndsOrIsSupersededIsForgotten) {
    open_link_to(2, 1);
    open_link_to(3, 2);
    EXPECT_EQ(nodes[2].packets.back().handoff(), 1U);
    EXPECT_EQ(nodes[1].packets.back().handoff(), 2U);
    nodes[3].is_up = false;
    run(160);
    EXPECT_EQ(nodes[1].packets.back().handoff(), 0U);
    EXPECT_EQ(client.phase(), Phase::playing);
    EXPECT_TRUE(puppet.link_changes.empty());
}

TEST_F(OnANode, TheNewLinkOutlivesTheOldButItsKeepAlivesAreNotNews) {
    open_link_to(2, 1);
    nodes[1].is_up = false;
    run(200);
    EXPECT_TRUE(client.is_link_down());
    EXPECT_EQ(nodes[2].packets.back().handoff(), 1U);
    hand_over(2);
    run(3);
    EXPECT_EQ(puppet.link_changes, (std::vector{LinkChange::down, LinkChange::up}));
    EXPECT_EQ(client.handoffs(), 1U);

    open_link_to(3, 2);
    nodes[2].is_up = false;
    run(340);
    EXPECT_EQ(client.end_reason(), "timed_out");
}

TEST_F(OnANode, AClientThatLeavesTellsBothNodes) {
    open_link_to(2, 1);
    client.disconnect();
    run(2);
    EXPECT_EQ(nodes[1].disconnects, 5);
    EXPECT_EQ(nodes[2].disconnects, 5);
}

TEST_F(OnANode, NodesThatCannotBeDialledAndFallbacksBeyondTwoAreSkipped) {
    wire::Node bad;
    for (const char* text : {"", "example.com:2", "127.0.0.1", "0.0.0.0:2", "127.0.0.1:70000"}) {
        bad.add_addresses(text);
    }
    say_handoff(bad, 1);
    say_handoff({}, 2);
    say_nodes({bad, describe(2), describe(2), describe(3)}, true);
    nodes[2].answers_requests = false;
    run(30);
    EXPECT_EQ(client.phase(), Phase::playing);
    EXPECT_GT(nodes[2].requests, 0);
    EXPECT_LE(nodes[2].requests, 10);
    EXPECT_EQ(nodes[3].requests, 0);
    say_handoff(bad, 0);
    run(3);
    EXPECT_EQ(client.end_reason(), "bad_message");
}

TEST_F(OnANode, AClientWithFallbacksResumesAtWhicheverAnswers) {
    name_fallbacks();
    nodes[1].is_up = nodes[2].answers_requests = nodes[3].answers_requests = false;
    nodes[1].requests = 0;
    run(25);
    EXPECT_EQ(nodes[2].requests, 0);
    run(65);
    for (const std::uint32_t number : {1U, 2U, 3U}) {
        EXPECT_GE(nodes[number].requests, 15);
    }
    nodes[3].answers_requests = true;
    run(12);
    EXPECT_EQ(puppet.link_changes, down_and_resumed);
    EXPECT_EQ(client.node(), 3U);
    EXPECT_EQ(client.handoffs(), 0U);
}

TEST_F(OnANode, AGameMayTurnResumingOff) {
    client.resume_automatically(false);
    name_fallbacks();
    nodes[1].is_up = false;
    run(160);
    EXPECT_EQ(nodes[2].requests, 0);
    EXPECT_EQ(client.end_reason(), "timed_out");
}

TEST_F(OnANode, ARedirectWhileResumingUsesTheHandshakeThatIsUnderWay) {
    name_fallbacks();
    nodes[1].is_up = false;
    nodes[2].redirects_to = 3;
    run(45);
    EXPECT_EQ(puppet.link_changes, down_and_resumed);
    EXPECT_EQ(hellos, 3);
    EXPECT_EQ(client.node(), 3U);
    EXPECT_EQ(nodes[3].handshakes, 1);
}

TEST_F(OnANode, ARedirectWhileResumingMayNameANodeThatIsNoFallback) {
    say_nodes({describe(2)});
    run(5);
    nodes[1].is_up = false;
    nodes[2].redirects_to = 3;
    run(48);
    EXPECT_EQ(puppet.link_changes, down_and_resumed);
    EXPECT_EQ(client.node(), 3U);
    EXPECT_EQ(nodes[2].handshakes, 1);
}

TEST_F(OnANode, FallbacksAreTriedForAsLongAsItIsPaused) {
    nodes[2].answers_requests = nodes[3].answers_requests = false;
    nodes[1].requests = 0;
    name_fallbacks(true);
    run(200);
    EXPECT_GE(nodes[2].requests, 50);
    EXPECT_EQ(nodes[1].requests, 0);
    name_fallbacks(false);
    nodes[2].requests = 0;
    run(30);
    EXPECT_EQ(nodes[2].requests, 0);
    EXPECT_TRUE(puppet.link_changes.empty());

    nodes[2].answers_requests = true;
    name_fallbacks(true);
    run(10);
    EXPECT_EQ(puppet.link_changes, down_and_resumed);
    EXPECT_EQ(client.node(), 2U);
}

TEST(ARedirect, LooksLikeASlowJoin) {
    ScriptedNodes nodes;
    nodes[1].redirects_to = 2;
    for (int tick = 0; tick < 20; ++tick) {
        const Phase before = nodes.client.phase();
        nodes.run(1);
        ASSERT_GE(nodes.client.phase(), before);
    }
    EXPECT_EQ(nodes.client.phase(), Phase::playing);
    EXPECT_EQ(nodes.client.node(), 2U);
    EXPECT_EQ(nodes[1].disconnects, 0);
    EXPECT_TRUE(nodes.puppet.link_changes.empty());
}

TEST(ARedirect, DoesNotLengthenTheTokensLife) {
    ScriptedNodes nodes(3);
    nodes[1].redirects_to = 2;
    nodes[1].is_up = nodes[2].is_up = false;
    nodes.run(60);
    nodes[1].is_up = true;
    nodes.run(32);
    EXPECT_GT(nodes[2].requests, 0);
    EXPECT_EQ(nodes.client.end_reason(), "token_expired");
}

TEST(ARedirect, IsFollowedEightTimesInARow) {
    ScriptedNodes nodes;
    nodes[1].redirects_to = 2;
    nodes[2].redirects_to = 1;
    nodes.run(60);
    EXPECT_EQ(nodes.hellos, 9);
    EXPECT_EQ(nodes.client.end_reason(), "redirected");
}

}  // namespace
}  // namespace ambit::test
