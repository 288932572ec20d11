#include "server/core/connection/input_queue.hpp"
#include "server/core/connection/rewind_guard.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/stage.hpp"

#include <gtest/gtest.h>

// What a client can do wrong, and that it harms nobody else.

namespace ambit::test {
namespace {

using core::Counter;

class Guards : public testing::Test {
protected:
    void TearDown() override {
        EXPECT_EQ(bystander.client().phase(), Client::Phase::playing);
        EXPECT_EQ(bystander.client().newest_tick() + 1, stage.world().tick());
    }

    /// Sends a payload of the test's own under the suspect's keys.
    void send(std::string_view payload) {
        stage.host().inject(suspect.member.peer, suspect.seal_as_client(payload, sequence++));
    }

    std::uint64_t sequence = unused_sequence;
    Stage<> stage;
    Actor bystander = stage.add();
    Actor suspect = stage.add();
};

TEST_F(Guards, AClientThatNeverAcknowledgesIsDropped) {
    suspect.wiretap().on_outgoing = [](wire::ClientPacket& packet) { packet.clear_ack(); };
    bystander.puppet.controls.move = {0.1F, 0};
    stage.run(6 * 30);

    EXPECT_EQ(suspect.client().end_reason(), "unresponsive");
}

TEST_F(Guards, AnAcknowledgementOfWhatWasNeverSentIsABadMessage) {
    suspect.wiretap().on_outgoing = [](wire::ClientPacket& packet) { packet.set_ack(1 << 20); };
    stage.run(3);

    EXPECT_EQ(suspect.client().end_reason(), "bad_message");
}

TEST_F(Guards, APayloadThatDoesNotParseIsABadMessage) {
    send("\xFF\xFF\xFF");
    stage.run(3);

    EXPECT_EQ(suspect.client().end_text(), "a payload is not a ClientPacket");
}

TEST_F(Guards, AFloodIsIgnoredThenDroppedAndSaidOnce) {
    for (int tick = 0; tick < 20; ++tick) {
        for (int count = 0; count < 100 && suspect.client().phase() != Client::Phase::ended;
             ++count) {
            send("\x10\x01");
        }
        stage.run(1);
    }

    EXPECT_EQ(suspect.client().end_reason(), "flooding");
    EXPECT_GT(stage.count(Counter::datagrams_over_limit), 200U);
    EXPECT_EQ(stage.notices().size(), 2U);
}

TEST_F(Guards, JunkAndReplaysFromAClientsAddressCostItNothing) {
    std::vector<std::vector<std::uint8_t>> captured;
    suspect.member.intercepts_up = [&](netcode::ByteView datagram) {
        captured.emplace_back(datagram.begin(), datagram.end());
    };
    Dice dice(1);
    stage.run(1);
    const std::size_t inputs_before = stage.game.inputs.size();
    for (int tick = 0; tick < 60; ++tick) {
        for (int count = 0; count < 300; ++count) {
            std::vector<std::uint8_t> datagram = captured[dice.below(captured.size())];
            if (count % 3 == 0) {
                datagram.resize(dice.below(datagram.size()));
            } else if (count % 3 == 1) {
                datagram[dice.below(datagram.size())] ^=
                    static_cast<std::uint8_t>(1 << dice.below(8));
            }
            stage.host().inject(suspect.member.peer, datagram);
        }
        stage.run(1);
    }

    EXPECT_EQ(suspect.client().phase(), Client::Phase::playing);
    EXPECT_EQ(stage.game.inputs.size() - inputs_before, 2 * 60U);
    EXPECT_GE(stage.server().counters().refusals.at("replayed"), 100 * 60U);
}

TEST_F(Guards, AnInputThatTheRuleRefusesMovesNothing) {
    suspect.puppet.controls.move = {std::nanf(""), 1};
    stage.run(30);

    EXPECT_EQ(stage.world().position_of(suspect.entity()), stage.game.start);
    EXPECT_GT(stage.count(Counter::inputs_invalid), 20U);
}

TEST_F(Guards, AClaimThatIsNotAllowedIsClampedAndCounted) {
    EXPECT_EQ(stage.count(Counter::claims_clamped), 0U);
    for (const int lag_ticks : {15, -15, 1'000'000}) {
        suspect.wiretap().on_outgoing = [=](wire::ClientPacket& packet) {
            for (wire::Input& input : *packet.mutable_inputs()) {
                input.set_view_lag(64 * lag_ticks);
            }
        };
        stage.run(30);
        stage.game.inputs.clear();
        const std::uint64_t before = stage.count(Counter::claims_clamped);
        stage.run(1);

        const Input& input = stage.game.inputs.back();
        EXPECT_EQ(stage.count(Counter::claims_clamped), before + 1);
        EXPECT_LE(input.moment, static_cast<Moment>(input.number));
        EXPECT_GE(input.moment, static_cast<Moment>(input.number) - 10);
    }
}

TEST_F(Guards, AFloodOfRequestsIsCheckedOnlyUpToALimit) {
    const std::vector<std::uint8_t> request(1100, 0);
    for (int count = 0; count < 5000; ++count) {
        stage.host().inject(suspect.member.peer, request);
    }
    stage.run(1);

    EXPECT_EQ(stage.server().counters().refusals.at("too_many_requests"), 5000U - 4096U);
}

TEST_F(Guards, AClientThatNeverFinishesLoadingIsDropped) {
    const Actor dawdler = stage.invite();
    dawdler.wiretap().on_outgoing = [](wire::ClientPacket& packet) {
        wire::Stream segments;
        *segments.mutable_segments() = packet.stream().segments();
        *packet.mutable_stream() = segments;
    };
    stage.run(32 * 30);

    EXPECT_EQ(dawdler.client().end_text(), "the client has stopped loading");
}

TEST(Inputs, ANewConnectionCannotRepeatThoseOfTheLast) {
    core::InputQueue queue;
    queue.open(100);
    for (Tick number = 90; number <= 100; ++number) {
        EXPECT_TRUE(queue.add({number}, 100));
    }

    EXPECT_EQ(queue.take(100, 15).value().number, 100U);
    EXPECT_FALSE(queue.take(100, 15));
}

TEST(Inputs, FlowAgainAfterTheServerHasStalled) {
    Stage<> stage;
    stage.add();
    stage.host().around_tick = [](const auto&) {};
    stage.run(4 * 30);
    stage.host().around_tick = nullptr;
    stage.run(4 * 30);
    stage.game.inputs.clear();
    stage.run(30);

    ASSERT_EQ(stage.game.inputs.size(), 30U);
    EXPECT_LE(stage.members()[0].client().input_number(), stage.world().tick() + 3);
    EXPECT_EQ(stage.count(Counter::inputs_too_early), 0U);
}

TEST(Inputs, EachIsAppliedOnceAndInOrderOverABadLink) {
    Stage<> stage({.link = {0.15, 0.04, 0.1, 0.3}});
    stage.add();
    stage.run(60);
    stage.game.inputs.clear();
    stage.run(600);

    const std::vector<Input>& inputs = stage.game.inputs;
    EXPECT_NEAR(static_cast<double>(inputs.size()), 600, 3);
    for (std::size_t at = 1; at < inputs.size(); ++at) {
        ASSERT_EQ(inputs[at].number, inputs[at - 1].number + 1);
    }
}

TEST(RewindGuard, GivesTheAllowedMomentNearestToTheClaim) {
    Settings settings;
    const auto allowed = [&](Moment claimed, Tick delay) {
        core::RewindGuard guard;
        guard.measure(1000, 1000 - delay);
        return guard.allow(claimed, 1000, 1000, settings);
    };
    EXPECT_EQ(allowed(992.5, 5), 992.5);
    EXPECT_EQ(allowed(1003, 5), 1000);
    // Five ticks of delay, four for drawing, and 100 ms of tolerance.
    EXPECT_DOUBLE_EQ(allowed(985, 5), 988);
    EXPECT_DOUBLE_EQ(allowed(970, 30), 982);

    core::RewindGuard guard;
    guard.measure(1000, 995);
    guard.allow(996, 1000, 1000, settings);
    EXPECT_EQ(guard.allow(993, 1001, 1001, settings), 996);

    settings.hits.max_rewind_ms = 0;
    EXPECT_EQ(allowed(995, 5), 1000);
}

}  // namespace
}  // namespace ambit::test
