#include "client_sim/bots/referee/properties.hpp"
#include "tests/bots/island.hpp"

namespace ambit::test {
namespace {

class RichState : public testing::Test {
protected:
    /// Has the viewer's client take no notice of the reliable stream, which carries entries.
    void lose_entries() const {
        viewer.wiretap().on_incoming = [](wire::ServerPacket& packet) { packet.clear_stream(); };
    }

    Island island;
    World& world = island.world();
    Actor viewer = island.add_at({100, 100});
    Actor other = island.add_at({140, 100});
};

TEST_F(RichState, AReferenceMayBeEmptyForEitherClient) {
    for (const Vec2 place : {Vec2{180, 100}, Vec2{60, 100}, Vec2{120, 100}}) {
        const EntityId target = world.spawn({"thing", place});
        world.set(other.entity(), "target", target);
        world.set_entry(other.entity(), "pets", 1, target);

        EXPECT_EQ(island.faults_after(60), (Faults{0, 0, 0})) << place.x;
    }
}

TEST_F(RichState, AReferenceToWhatBothHoldMustAgree) {
    viewer.wiretap().on_incoming = [](wire::ServerPacket& packet) { packet.clear_changes(); };
    world.set(other.entity(), "target", viewer.entity());

    EXPECT_EQ(island.faults_after(60), (Faults{0, 0, 1}));
}

TEST_F(RichState, CollectionsThatKeepChangingAreNotWrong) {
    island.set_link(bad_link);
    for (int tick = 0; tick < 150; ++tick) {
        world.set_entry(other.entity(), "badges", tick % 50, tick);
        world.set_entry(other.entity(), "bag", tick % 50, tick);
        island.run(1);
    }

    EXPECT_EQ(island.faults_after(60), (Faults{0, 0, 0}));
}

TEST_F(RichState, AStaleEntryCounts) {
    world.set_entry(other.entity(), "badges", "gold", 1);
    island.run(30);
    lose_entries();
    world.set_entry(other.entity(), "badges", "gold", 2);

    EXPECT_EQ(island.faults_after(60), (Faults{0, 0, 1}));
}

TEST_F(RichState, AnotherBotsPrivateCollectionIsALeak) {
    world.set_entry(other.entity(), "bag", 1, 5);
    EXPECT_EQ(island.faults_after(60), (Faults{0, 0, 0}));

    world.set_rule(other.entity(), &EntityRules::owner, viewer.client().info().observer);
    EXPECT_EQ(island.faults_after(60), (Faults{0, 0, 1}));
    EXPECT_TRUE(sim::has_private_value(*viewer.client().find(other.entity())));
}

}  // namespace
}  // namespace ambit::test
