#include "tests/support/stage.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

std::optional<Vec2> drawn_at(const Actor& viewer, EntityId entity) {
    std::vector<Drawn> drawn;
    viewer.client().draw(drawn);
    const auto found = std::find_if(drawn.begin(), drawn.end(),
                                    [&](const Drawn& each) { return each.entity->id() == entity; });
    return found == drawn.end() ? std::nullopt : std::optional(found->pose.position);
}

TEST(Client, RefusesABadTokenOrName) {
    Stage<> stage;
    Puppet puppet;
    EXPECT_THROW(Client(stage.game.rules(), puppet, "not a token", 0), std::invalid_argument);
    EXPECT_THROW(
        Client(stage.game.rules(), puppet, stage.host().token_for(1), 0, std::string(65, 'x')),
        std::invalid_argument);
}

TEST(Client, NeverDrawsAHeadingThatIsNotANumber) {
    Stage<> stage;
    const Actor actor = stage.add();
    actor.wiretap().on_incoming = [](wire::ServerPacket& packet) {
        packet.mutable_own()->set_heading(std::nanf(""));
    };
    stage.run(2);
    std::vector<Drawn> drawn;
    actor.client().draw(drawn);

    EXPECT_EQ(actor.client().own(), nullptr);
    EXPECT_TRUE(std::isfinite(drawn.at(0).pose.heading));
}

TEST(Client, SaysWhenTheServerFallsSilent) {
    Stage<> stage;
    const Actor playing = stage.add();
    const Actor joining = stage.invite();
    playing.cut_link(true, true);
    joining.cut_link(true, true);
    stage.run(6 * 30);

    EXPECT_EQ(playing.client().end_reason(), "timed_out");
    EXPECT_EQ(joining.client().end_reason(), "request_timed_out");
}

TEST(Client, PredictsItsOwnMovementExactly) {
    Stage<> stage({.link = bad_link});
    stage.world().add_wall(Wall::ellipse({254, 251}, {2, 1}));
    const Actor actor = stage.add();
    stage.run(60);
    std::map<Tick, Vec2> predicted;
    actor.puppet.before_input = [&](Client& client) {
        actor.puppet.controls.move = direction_of(static_cast<float>(predicted.size()) / 20);
        predicted[client.input_number()] = client.predict(Blob::of(actor.puppet.controls)).position;
    };
    stage.run(30);
    stage.game.inputs.clear();
    stage.run(300);

    ASSERT_GT(stage.game.inputs.size(), 290U);
    for (const Input& input : stage.game.inputs) {
        ASSERT_EQ(predicted.at(input.number), input.pose.position);
    }
}

TEST(Client, TakesACorrectionWithoutAJump) {
    Stage<> stage({.link = {.round_trip_s = 0.1}});
    const Actor actor = stage.add();
    const Vec2 shoved = stage.game.start + Vec2{1, 0};
    stage.world().move(actor.entity(), {shoved});
    Vec2 last = stage.game.start;
    for (int tick = 0; tick < 45; ++tick) {
        stage.run(1);
        const Vec2 drawn = drawn_at(actor, actor.entity()).value();
        ASSERT_LT(distance(std::exchange(last, drawn), drawn), 0.3F);
    }
    EXPECT_LT(distance(last, shoved), 0.001F);
}

TEST(Client, NeverGlidesAcrossATeleport) {
    Stage<> stage({.link = bad_link});
    const Actor viewer = stage.add();
    const std::array places{Vec2{240, 250}, Vec2{241, 250}, Vec2{270, 250}};
    const EntityId thing = stage.world().spawn({"thing", places[0]});
    stage.run(30);
    for (std::size_t tick = 0; tick < 300; ++tick) {
        if (tick % 7 == 0) {
            stage.world().teleport(thing, places[tick % 3]);
            stage.world().teleport(viewer.entity(), places[(tick + 1) % 3]);
        }
        stage.run(1);
        for (const EntityId entity : {thing, viewer.entity()}) {
            const Vec2 drawn = drawn_at(viewer, entity).value();
            ASSERT_TRUE(std::count(places.begin(), places.end(), drawn) != 0 ||
                        drawn == stage.game.start);
        }
    }
}

TEST(Client, ExtrapolatesOnlySoFar) {
    Stage<> stage;
    const Actor viewer = stage.add();
    const Actor runner = stage.add();
    runner.puppet.controls.move = {1, 0};
    stage.run(30);
    const Vec2 last_heard = stage.world().position_of(runner.entity());
    viewer.cut_link(false, true);
    stage.run(90);

    EXPECT_NEAR(drawn_at(viewer, runner.entity()).value().x - last_heard.x, 0.2 * 6, 0.06);
}

TEST(Client, ItsDelayFollowsTheJitter) {
    const auto delay_ms = [](double jitter_s) {
        Stage<> stage({.link = {0.15, jitter_s}});
        const Actor viewer = stage.add();
        stage.run(300);
        return 1000 * viewer.client().view_delay_s();
    };
    EXPECT_NEAR(delay_ms(0), 67, 5);
    EXPECT_GT(delay_ms(0.06), 100);
    EXPECT_LE(delay_ms(0.06), 200);
}

TEST(Client, ItsClocksFollowALinkThatSlows) {
    Stage<> stage;
    const Actor actor = stage.add();
    stage.shared.link.round_trip_s = 0.3;
    stage.run(300);
    const std::uint64_t before = stage.count(core::Counter::inputs_on_time);
    stage.run(100);

    EXPECT_EQ(stage.count(core::Counter::inputs_on_time) - before, 100U);
    EXPECT_NEAR(actor.client().round_trip_s(), 0.33, 0.04);
    EXPECT_LT(actor.client().moment(), static_cast<Moment>(actor.client().newest_tick()));
}

TEST(Client, ASecondWelcomeStartsItAfresh) {
    Stage<> stage;
    const EntityId thing = stage.world().spawn({"thing", {255, 250}});
    stage.world().add_wall(Wall::box({{0, 0}, {1, 1}}));
    const Actor actor = stage.invite();
    std::uint64_t segments = 0;
    actor.wiretap().on_incoming = [&](const wire::ServerPacket& packet) {
        for (const wire::Stream::Segment& segment : packet.stream().segments()) {
            segments = std::max(segments, segment.index() + 1);
        }
    };
    stage.run(40);
    wire::ServerMessage message;
    wire::Welcome& welcome = *message.mutable_welcome();
    welcome.set_observer(77);
    welcome.set_tick_rate(20);
    for (int side = 0; side < 4; ++side) {
        welcome.add_bounds(0);
    }
    wire::ServerPacket packet;
    wire::Stream::Segment& segment = *packet.mutable_stream()->add_segments();
    segment.set_index(segments);
    segment.set_data(framed(message));
    actor.client().receive(actor.seal_as_server(packet.SerializeAsString(), unused_sequence),
                           stage.now());

    EXPECT_EQ(actor.puppet.news[thing], "el");
    EXPECT_EQ(actor.client().phase(), Client::Phase::loading);
    EXPECT_EQ(actor.client().walls().size(), 0U);
    EXPECT_EQ(actor.client().info().tick_rate, 20U);
}

TEST(Client, SkipsFieldsThatItDoesNotKnow) {
    Stage<> stage;
    const Actor actor = stage.add();
    wire::ServerPacket packet;
    packet.set_tick(stage.world().tick());
    packet.add_events()->set_type(5);
    const std::string bytes = packet.SerializeAsString() + "\xFA\x07\x03new";
    actor.client().receive(actor.seal_as_server(bytes, unused_sequence), stage.now());

    EXPECT_EQ(actor.client().phase(), Client::Phase::playing);
    EXPECT_EQ(actor.puppet.events.size(), 1U);
}

}  // namespace
}  // namespace ambit::test
