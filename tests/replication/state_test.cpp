#include "tests/support/stage.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

constexpr Vec2 near{260, 250};
constexpr Vec2 far{400, 250};
/// Half a step of a keyframe's position, on both axes.
constexpr float rounding_m = 0.012F;

class Replication : public testing::Test {
protected:
    const Replica& copy() const { return *viewer.client().find(thing); }

    void SetUp() override {
        world.set(thing, "health", 100);
        stage.run(10);
    }

    Stage<> stage{{.link = {.round_trip_s = 0.1}}};
    World& world = stage.world();
    Actor viewer = stage.add();
    EntityId thing = world.spawn({"thing", near});
};

TEST_F(Replication, TheGamesFilterTakesAnEntityAwayAndGivesItBack) {
    world.set_filter([this](ObserverId, EntityId entity) { return entity != thing; });
    stage.run(10);
    EXPECT_EQ(viewer.client().find(thing), nullptr);

    world.set_filter(nullptr);
    stage.run(10);
    EXPECT_NE(viewer.client().find(thing), nullptr);
}

TEST_F(Replication, AnEnterCarriesEveryTypeOfProperty) {
    const EntityId other = world.spawn({"thing", near, 1});
    world.set(other, "health", -7);
    world.set(other, "charge", 1.3);
    world.set(other, "lit", true);
    world.set(other, "label", std::string("a\0\xFF", 3));
    stage.run(5);

    const Replica& entity = *viewer.client().find(other);
    EXPECT_EQ(viewer.puppet.news[other], "e");
    EXPECT_EQ(entity.get("health"), Value(-7));
    EXPECT_EQ(entity.get("charge"), Value(1.25));
    EXPECT_EQ(entity.get("lit"), Value(true));
    EXPECT_EQ(entity.get("label"), Value(std::string("a\0\xFF", 3)));
    EXPECT_THROW(static_cast<void>(entity.get("helth")), std::invalid_argument);
}

TEST_F(Replication, WhatRestsCostsNothing) {
    const auto bytes_in_a_second = [&] {
        const std::uint64_t before = stage.count(core::Counter::bytes_sent);
        stage.run(30);
        return stage.count(core::Counter::bytes_sent) - before;
    };
    // Past where ticks and sequences take another byte.
    stage.run(300);
    const std::uint64_t with_one = bytes_in_a_second();
    for (int count = 0; count < 200; ++count) {
        world.spawn({"thing", near});
    }
    stage.run(60);
    world.set(thing, "charge", 0.1);

    EXPECT_EQ(viewer.client().entities().size(), 202U);
    EXPECT_EQ(bytes_in_a_second(), with_one);
}

TEST_F(Replication, SomethingNeverSeenNeverLeaves) {
    const EntityId distant = world.spawn({"thing", far});
    stage.run(5);
    world.despawn(distant);
    const EntityId brief = world.spawn({"thing", near});
    world.despawn(brief);
    stage.run(10);

    EXPECT_FALSE(viewer.puppet.news.contains(distant));
    EXPECT_FALSE(viewer.puppet.news.contains(brief));
}

TEST_F(Replication, DestroyedDiffersFromOutOfRange) {
    const EntityId other = world.spawn({"thing", near});
    stage.run(5);
    world.despawn(other);
    world.teleport(thing, far);
    stage.run(5);

    EXPECT_EQ(viewer.puppet.news[other], "ed");
    EXPECT_EQ(viewer.puppet.news[thing], "el");
}

TEST_F(Replication, AReturnBeforeTheLeaveIsAcknowledgedGivesOneFreshCopy) {
    for (const int lost : {0, 1, 3}) {
        world.set(thing, "health", 100);
        stage.run(20);
        viewer.lose_next(lost);
        world.teleport(thing, far);
        stage.run(1);
        world.set(thing, "health", 35);
        stage.run(1);
        world.teleport(thing, near);
        stage.run(20);

        std::vector<Drawn> drawn;
        viewer.client().draw(drawn);
        EXPECT_EQ(drawn.size(), 2U) << lost;
        EXPECT_EQ(copy().get("health"), Value(35)) << lost;
    }
}

TEST_F(Replication, AStopArrivesThoughItsPacketIsLost) {
    Vec2 position = near;
    for (int tick = 0; tick < 20; ++tick) {
        position.y += 0.2F;
        world.move(thing, {position});
        stage.run(1);
    }
    viewer.lose_next(1);
    stage.run(20);

    EXPECT_LT(distance(viewer.sees_at(thing), position), rounding_m);
}

TEST_F(Replication, TwoUpdatesThatArriveTogetherBothApply) {
    for (const bool swapped : {false, true}) {
        std::vector<std::vector<std::uint8_t>> held;
        const Vec2 place = near + Vec2{0, swapped ? 8.0F : 4.0F};
        viewer.member.intercepts_down = [&](netcode::ByteView datagram) {
            held.emplace(swapped ? held.begin() : held.end(), datagram.begin(), datagram.end());
        };
        viewer.cut_link(false, true);
        stage.run(3);
        held.clear();
        world.set(thing, "health", place.y);
        stage.run(1);
        world.teleport(thing, place);
        stage.run(1);
        for (const std::vector<std::uint8_t>& datagram : held) {
            viewer.client().receive(datagram, stage.now());
        }

        EXPECT_EQ(copy().get("health"), Value(place.y));
        EXPECT_EQ(viewer.sees_at(thing), place);
    }
}

TEST_F(Replication, ZeroIsAValueLikeAnyOther) {
    world.teleport(viewer.entity(), {10, 10});
    world.teleport(thing, {4, 4});
    world.set(thing, "health", 20);
    world.set(thing, "label", "x");
    stage.run(20);
    world.move(thing, {{0, 4}});
    world.set(thing, "health", 0);
    world.set(thing, "label", "");
    stage.run(10);

    EXPECT_EQ(viewer.sees_at(thing), (Vec2{0, 4}));
    EXPECT_EQ(copy().get("health"), Value(0));
    EXPECT_EQ(copy().get("label"), Value(""));
}

TEST_F(Replication, ALateUpdateDoesNotTouchTheHandlesNextOccupant) {
    std::vector<std::uint8_t> late;
    std::vector<std::uint32_t> handles;
    viewer.wiretap().on_incoming = [&](const wire::ServerPacket& packet) {
        for (const auto* list : {&packet.enters(), &packet.changes()}) {
            for (const wire::Entity& entity : *list) {
                handles.push_back(entity.handle());
            }
        }
    };
    world.set(thing, "health", 1);
    world.teleport(thing, near + Vec2{5, 5});
    viewer.member.intercepts_down = [&](netcode::ByteView datagram) {
        late = late.empty() ? std::vector(datagram.begin(), datagram.end()) : late;
    };
    viewer.lose_next(1);
    stage.run(1);
    world.despawn(thing);
    stage.run(10);
    const EntityId next = world.spawn({"thing", near});
    world.set(next, "health", 80);
    stage.run(10);
    netcode::PacketBuffer buffer;
    viewer.client().receive(viewer.wiretap().to_client(late, buffer), stage.now());

    ASSERT_GE(handles.size(), 2U);
    EXPECT_EQ(handles.front(), handles.back());
    EXPECT_EQ(viewer.puppet.news[next], "e");
    EXPECT_EQ(viewer.client().find(next)->get("health"), Value(80));
    EXPECT_EQ(viewer.sees_at(next), near);
}

TEST_F(Replication, ADespawnAndASpawnInOneTickAreALeaveAndAnEnter) {
    world.despawn(thing);
    const EntityId next = world.spawn({"thing", near});
    stage.run(5);

    EXPECT_NE(next, thing);
    EXPECT_EQ(viewer.puppet.news[thing], "ed");
    EXPECT_EQ(viewer.puppet.news[next], "e");
}

TEST_F(Replication, ALostEnterCostsNothingElseInThePacketsAfterIt) {
    const EntityId other = world.spawn({"thing", near});
    world.set(other, "label", "whole");
    viewer.lose_next(1);
    stage.run(1);
    for (int tick = 1; tick <= 3; ++tick) {
        world.set(other, "health", tick);
        world.set(thing, "health", tick);
        world.send(To::Everyone{}, tick, "", Delivery::unreliable);
        stage.run(1);
    }
    stage.run(3);

    EXPECT_EQ(viewer.puppet.news[thing], "eccc");
    EXPECT_EQ(viewer.puppet.events.size(), 3U);
    EXPECT_EQ(viewer.client().find(other)->get("label"), Value("whole"));
    EXPECT_EQ(viewer.client().find(other)->get("health"), Value(3));
}

TEST_F(Replication, ALeaveThatWasLostIsSentTwiceRunning) {
    std::vector<Tick> sent_at;
    viewer.wiretap().on_incoming = [&](const wire::ServerPacket& packet) {
        if (!packet.leaves().empty()) {
            sent_at.push_back(packet.tick());
        }
    };
    world.teleport(thing, far);
    viewer.lose_next(1);
    stage.run(30);

    ASSERT_EQ(sent_at.size(), 2U);
    EXPECT_EQ(sent_at[1], sent_at[0] + 1);
    EXPECT_EQ(viewer.puppet.news[thing], "el");
}

TEST_F(Replication, SoIsAPropertyThatWasLost) {
    int copies = 0;
    viewer.wiretap().on_incoming = [&](const wire::ServerPacket& packet) {
        copies += packet.changes_size() != 0 ? packet.changes(0).properties_size() : 0;
    };
    world.set(thing, "health", 1);
    viewer.lose_next(1);
    stage.run(30);

    EXPECT_EQ(copies, 2);
    EXPECT_EQ(viewer.puppet.news[thing], "ec");
}

TEST_F(Replication, APropertyReachesOnlyItsAudienceAsThatChanges) {
    const auto seen = [&] {
        stage.run(10);
        return copy().get("orders").bytes + '/' +
               std::to_string(static_cast<int>(copy().get("secret").number));
    };
    world.set_rules(thing, {.group = 4});
    world.set(thing, "orders", "hold");
    world.set(thing, "secret", 9);
    EXPECT_EQ(seen(), "/0");
    EXPECT_EQ(viewer.puppet.news[thing], "e");

    world.set_groups(viewer.member.id, {3, 4});
    EXPECT_EQ(seen(), "hold/0");
    world.set_rules(thing, {.owner = viewer.client().info().observer});
    EXPECT_EQ(seen(), "hold/9");
    world.set_rules(thing, {.group = 5});
    EXPECT_EQ(seen(), "/0");
}

TEST_F(Replication, AClientMayChangeItsEntityOrHaveNone) {
    const EntityId first = viewer.entity();
    world.control(viewer.member.id, thing);
    stage.run(10);
    EXPECT_EQ(viewer.client().own()->entity, thing);
    EXPECT_EQ(viewer.client().entities().size(), 2U);

    world.control(viewer.member.id, std::nullopt);
    stage.run(10);
    EXPECT_EQ(viewer.client().own(), nullptr);
    EXPECT_TRUE(viewer.client().entities().empty());

    world.set_views(viewer.member.id, {View{.position = {245, 250}, .radii = {8, 9}}});
    stage.run(10);
    EXPECT_NE(viewer.client().find(first), nullptr);
    EXPECT_EQ(viewer.client().find(thing), nullptr);
}

TEST(LongRun, AMoveArrivesAfterALongRestAndPastEveryPowerOfTwo) {
    // Revisions and keyframe numbers start just short of their wrap. Ticks are 64 bits wide.
    for (const Tick first_tick : {Tick{0xFFFF} - 3, Tick{0xFFFF'FFFF} - 100}) {
        Stage<> stage({.link = {0.1, 0.045}, .first_tick = first_tick, .frames_per_tick = 1});
        const Actor viewer = stage.add();
        const EntityId thing = stage.world().spawn({"thing", near});
        for (int health = 1; health <= 200; ++health) {
            stage.world().set(thing, "health", health);
            stage.run(1);
        }
        stage.run(first_tick < 0xFFFF ? 40'000 : 10);
        stage.world().move(thing, {near + Vec2{0.25F, 0}});
        stage.run(10);

        EXPECT_EQ(viewer.client().find(thing)->get("health"), Value(200));
        EXPECT_EQ(viewer.sees_at(thing), (near + Vec2{0.25F, 0}));
    }
}

}  // namespace
}  // namespace ambit::test
