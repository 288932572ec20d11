#include "tests/support/stage.hpp"
#include "tests/support/temp_folder.hpp"

#include <gtest/gtest.h>

#include <sstream>

// fixtures/exchange-1.txt is every payload of one visit under protocol 1. Both of today's ends must
// still understand their half of it, so the file is never captured again: a new version of the
// protocol adds its own, by running the disabled test below.

namespace ambit::test {
namespace {

const std::string fixture = AMBIT_SOURCE_DIR "/tests/client/fixtures/exchange-1.txt";
const std::string long_message(1000, 'm');
constexpr Tick visit_ticks = 75;

struct Payload {
    std::string direction;
    Tick tick = 0;
    std::uint64_t sequence = 0;
    std::vector<std::uint8_t> bytes;
};

std::vector<Payload> read_fixture(const std::string& direction) {
    std::vector<Payload> payloads;
    std::istringstream lines(read_file(fixture));
    Payload payload;
    for (std::string text;
         lines >> payload.direction >> payload.tick >> payload.sequence >> text;) {
        payload.bytes = netcode::from_base64(text).value();
        if (payload.direction == direction) {
            payloads.push_back(payload);
        }
    }
    return payloads;
}

/// The server's side of the visit. Entities 1 to 3 exist before the client does.
void act(World& world) {
    const Tick tick = world.tick();
    if (tick == 1) {
        world.add_wall(Wall::box({{240, 240}, {241, 260}}));
        for (const float y : {255.0F, 260.0F, 265.0F}) {
            world.set(world.spawn({"thing", {260, y}}), "label", "caf\xC3\xA9");
        }
    } else if (tick < 50) {
        const float angle = static_cast<float>(tick) / 10;
        world.move(1, {Vec2{260, 255} + direction_of(angle) * 2, angle});
    } else if (tick == 50) {
        world.move(1, {{260.5F, 253}});
        world.set(1, "charge", -2.75);
        world.despawn(2);
        world.teleport(3, {0, 0});
        world.send(To::Everyone{}, 8, long_message);
        world.send(To::Viewers{1}, 9, "ping", Delivery::unreliable);
    } else if (tick == visit_ticks - 2) {
        world.kick(7, "closing time");
    }
}

TEST(Exchange, AClientUnderstandsTheServerOfProtocol1) {
    Stage<> stage;
    const Actor actor = stage.invite(7);
    // The server acknowledges a hello and a message, so they must seem to have been sent.
    protocol::ReliableStream& stream = actor.insides().stream;
    wire::Stream unsent;
    stream.write(unsent, 1200, 0, 1);
    ASSERT_TRUE(stream.send(long_message));
    stream.write(unsent, 1200, 0, 1);
    for (const Payload& payload : read_fixture("down")) {
        actor.insides().read_payload(payload.bytes, payload.sequence,
                                     static_cast<double>(payload.tick) / 30);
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
    EXPECT_EQ(actor.puppet.events[0].data + actor.puppet.events[1].data, long_message + "ping");
    EXPECT_EQ(client.end_reason(), "kicked");
    EXPECT_EQ(client.end_text(), "closing time");
}

TEST(Exchange, AServerUnderstandsTheClientOfProtocol1) {
    Stage<> stage;
    const Actor actor = stage.invite(7);
    const std::vector<Payload> payloads = read_fixture("up");
    auto next = payloads.begin();
    // The live client only shakes hands, and lends its keys.
    netcode::Connector& connector = actor.insides().connector;
    actor.member.loses_up = actor.member.loses_down = [&] { return connector.connected(); };
    while (stage.world().tick() < visit_ticks - 2) {
        for (; next != payloads.end() && next->tick == stage.world().tick(); ++next) {
            netcode::PacketBuffer sealed;
            stage.inject(actor.member.peer,
                         {sealed.data(), connector.send(next->bytes, stage.now(), sealed)});
        }
        act(stage.world());
        stage.run(1);
    }

    ASSERT_EQ(stage.game.calls, (std::vector<std::string>{"join 7", "ready 7"}));
    EXPECT_EQ(stage.world().find_client(7)->name, "player");
    EXPECT_EQ(stage.game.messages, std::vector{long_message});
    EXPECT_NEAR(stage.world().position_of(4).y, 254, 0.001);
}

TEST(Exchange, DISABLED_Capture) {
    Stage<> stage;
    const Actor actor = stage.invite(7);
    client::State& state = actor.insides();
    std::ofstream out("exchange.txt");
    const auto write = [&](const char* direction, std::uint64_t sequence, const auto& packet) {
        const std::string bytes = packet.SerializeAsString();
        out << direction << ' ' << stage.world().tick() << ' ' << sequence << ' '
            << netcode::to_base64(std::vector<std::uint8_t>(bytes.begin(), bytes.end())) << '\n';
    };
    state.tamper_incoming = [&](const wire::ServerPacket& packet) {
        write("down", state.highest_sequence, packet);
    };
    state.tamper_outgoing = [&](const wire::ClientPacket& packet) {
        write("up", state.connector.next_sequence(), packet);
    };
    while (stage.world().tick() < visit_ticks) {
        const Tick tick = stage.world().tick();
        actor.puppet.controls.move = {0, tick >= 30 && tick < 50 ? 1.0F : 0.0F};
        ASSERT_TRUE(tick != 40 || actor.client().send(3, long_message));
        act(stage.world());
        stage.run(1);
    }
}

}  // namespace
}  // namespace ambit::test
