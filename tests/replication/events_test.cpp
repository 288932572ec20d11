#include "tests/support/dice.hpp"
#include "tests/support/stage.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

std::vector<std::uint32_t> types_heard(const Actor& actor) {
    std::vector<std::uint32_t> types;
    types.reserve(actor.puppet.events.size());
    for (const Puppet::Heard& event : actor.puppet.events) {
        types.push_back(event.type);
    }
    return types;
}

std::string noise(Dice& dice, std::size_t size) {
    std::string bytes(size, '\0');
    std::generate(bytes.begin(), bytes.end(), [&] { return static_cast<char>(dice.below(256)); });
    return bytes;
}

TEST(Events, ReachJustThoseAddressed) {
    for (const Delivery delivery : {Delivery::reliable, Delivery::unreliable}) {
        Stage<> stage;
        World& world = stage.world();
        const Actor west = stage.add_at({100, 100});
        const Actor east = stage.add_at({400, 100});
        const EntityId thing = world.spawn({"thing", {110, 100}});
        world.set_groups(east.member.id, {7});
        stage.run(5);

        world.send(To::Everyone{}, 1, "", delivery);
        world.send(To::Client{west.member.id}, 2, "", delivery);
        world.send(To::Group{7}, 3, "", delivery);
        world.send(To::Viewers{thing}, 4, "", delivery);
        world.send(To::Viewers{east.entity()}, 5, "", delivery);
        world.send(To::Place{{400, 149}}, 6, "", delivery);
        world.send(To::Place{{400, 151}}, 7, "", delivery);
        world.send(To::Place{{400, 100}, 1}, 8, "", delivery);
        stage.run(5);

        EXPECT_EQ(types_heard(west), (std::vector<std::uint32_t>{1, 2, 4}));
        EXPECT_EQ(types_heard(east), (std::vector<std::uint32_t>{1, 3, 5, 6}));
    }
}

TEST(Events, OneAboutAnEntityWaitsForItsEnter) {
    Stage<> stage({.link = {.round_trip_s = 0.1}});
    const Actor viewer = stage.add();
    const EntityId thing = stage.world().spawn({"thing", {255, 250}});
    stage.world().send(To::Viewers{thing}, 1, "");
    stage.world().send(To::Viewers{thing}, 2, "", Delivery::unreliable);
    viewer.lose_next(2);
    stage.run(30);

    ASSERT_EQ(viewer.puppet.events.size(), 2U);
    for (const Puppet::Heard& event : viewer.puppet.events) {
        EXPECT_EQ(event.entity, thing);
        EXPECT_TRUE(event.entity_was_held);
    }
}

TEST(Events, AnEntitysLastWordsReachThoseWhoSawIt) {
    Stage<> stage;
    const Actor viewer = stage.add_at({100, 100});
    const Actor stranger = stage.add_at({400, 400});
    const EntityId thing = stage.world().spawn({"thing", {105, 100}});
    stage.run(5);
    stage.world().send(To::Viewers{thing}, 1, "");
    stage.world().despawn(thing);
    stage.run(5);

    EXPECT_EQ(viewer.puppet.events.size(), 1U);
    EXPECT_TRUE(stranger.puppet.events.empty());
}

TEST(Events, ReliableOnesArriveOnceAndInOrderBothWays) {
    Stage<> stage({.link = {0.15, 0.05, 0.2, 0.2}});
    const Actor actor = stage.add();
    Dice dice(1);
    std::vector<std::string> sent;
    for (const std::size_t size : {0, 1, 399, 400, 401, 65536, 3, 1200, 65536, 0, 17}) {
        sent.push_back(noise(dice, size));
        stage.world().send(To::Everyone{}, 1, sent.back());
        ASSERT_TRUE(actor.client().send(1, sent.back()));
        stage.run(2);
    }
    stage.run_until(
        [&] {
            return actor.puppet.events.size() >= sent.size() &&
                   stage.game.messages.size() >= sent.size();
        },
        3000);
    stage.run(30);

    std::vector<std::string> heard;
    heard.reserve(sent.size());
    for (const Puppet::Heard& event : actor.puppet.events) {
        heard.push_back(event.data);
    }
    EXPECT_TRUE(heard == sent);
    EXPECT_TRUE(stage.game.messages == sent);
}

TEST(Events, OneOverTheLimitIsRefusedAtEitherEnd) {
    Stage<> stage;
    const Actor actor = stage.add();
    const std::string too_long(65537, 'x');

    EXPECT_THROW(stage.world().send(To::Everyone{}, 1, too_long), std::invalid_argument);
    EXPECT_FALSE(actor.client().send(1, too_long));
}

TEST(Events, AClientThatCannotKeepUpIsDroppedRatherThanQueuedFor) {
    Stage<> stage;
    const Actor swamped = stage.add();
    const Actor other = stage.add();
    for (int count = 0; count < 9; ++count) {
        stage.world().send(To::Client{swamped.member.id}, 1, std::string(65536, 'x'));
    }
    stage.run(5);

    EXPECT_EQ(swamped.client().end_reason(), "backlog");
    EXPECT_EQ(other.client().phase(), Client::Phase::playing);
}

}  // namespace
}  // namespace ambit::test
