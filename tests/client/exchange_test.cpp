#include "tests/client/visit.hpp"
#include "tests/support/temp_folder.hpp"

#include <gtest/gtest.h>

#include <sstream>

// fixtures/exchange-1.txt is every payload of one visit under protocol 1. Both of today's ends must
// still understand their half of it, so the file is never captured again: a new version of the
// protocol adds its own, with the program capture_exchange.

namespace ambit::test {
namespace {

const std::string fixture = AMBIT_SOURCE_DIR "/tests/client/fixtures/exchange-1.txt";

struct Payload {
    std::string direction;
    Tick tick = 0;
    std::uint64_t sequence = 0;
    std::string bytes;
};

std::vector<Payload> read_fixture(const std::string& direction) {
    std::vector<Payload> payloads;
    std::istringstream lines(read_file(fixture));
    Payload payload;
    for (std::string text;
         lines >> payload.direction >> payload.tick >> payload.sequence >> text;) {
        const std::vector<std::uint8_t> bytes = netcode::from_base64(text).value();
        payload.bytes.assign(bytes.begin(), bytes.end());
        if (payload.direction == direction) {
            payloads.push_back(payload);
        }
    }
    return payloads;
}

/// Lets the live ends shake hands, for their keys, and nothing more.
void cut_after_handshake(const Actor& actor) {
    actor.member.loses_up = actor.member.loses_down = [&client = actor.client()] {
        return client.phase() != Client::Phase::connecting;
    };
}

TEST(Exchange, AClientUnderstandsTheServerOfProtocol1) {
    Stage<> stage;
    const Actor actor = stage.invite(visit::client_id);
    cut_after_handshake(actor);
    const std::vector<Payload> payloads = read_fixture("down");
    for (auto next = payloads.begin(); next != payloads.end();) {
        visit::act_as_client(actor, stage.world().tick());
        stage.run(1);
        for (; next != payloads.end() && next->tick == stage.world().tick(); ++next) {
            actor.client().receive(actor.seal_as_server(next->bytes, next->sequence), stage.now());
        }
    }

    const Client& client = actor.client();
    EXPECT_EQ(client.info().client_id, 7U);
    EXPECT_EQ(client.info().kinds.at(0).properties, stage.game.rules().kinds[0].properties);
    EXPECT_TRUE(client.walls().overlaps({{240.5F, 250}, 0}));
    EXPECT_EQ(actor.puppet.news,
              (std::map<EntityId, std::string>{{1, "ec"}, {2, "ed"}, {3, "el"}, {4, "e"}}));
    EXPECT_EQ(actor.sees_at(1), (Vec2{260.5F, 253}));
    EXPECT_EQ(client.find(1)->get("charge"), Value(-2.75));
    EXPECT_EQ(client.find(1)->get("label"), Value("caf\xC3\xA9"));
    EXPECT_NEAR(client.own()->motion.position.y, 254, 0.001);
    ASSERT_EQ(actor.puppet.events.size(), 2U);
    EXPECT_EQ(actor.puppet.events[0].data + actor.puppet.events[1].data,
              visit::long_message + "ping");
    EXPECT_EQ(client.end_reason(), "kicked");
    EXPECT_EQ(client.end_text(), "closing time");
}

TEST(Exchange, AServerUnderstandsTheClientOfProtocol1) {
    Stage<> stage;
    const Actor actor = stage.invite(visit::client_id);
    cut_after_handshake(actor);
    const std::vector<Payload> payloads = read_fixture("up");
    auto next = payloads.begin();
    while (stage.world().tick() < visit::ticks - 2) {
        for (; next != payloads.end() && next->tick == stage.world().tick(); ++next) {
            stage.host().inject(actor.member.peer,
                                actor.seal_as_client(next->bytes, next->sequence));
        }
        visit::act_as_server(stage.world());
        stage.run(1);
    }

    ASSERT_EQ(stage.game.calls, (std::vector<std::string>{"join 7", "ready 7"}));
    EXPECT_EQ(stage.world().find_client(7)->name, "player");
    EXPECT_EQ(stage.game.messages, std::vector{visit::long_message});
    EXPECT_NEAR(stage.world().position_of(4).y, 254, 0.001);
}

}  // namespace
}  // namespace ambit::test
