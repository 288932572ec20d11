#include "tests/support/troupe.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

using arena::Verdict;

/// A shot along +x is on its way to the server when an enemy spawns on its line.
class ANewcomer : public testing::Test {
protected:
    Verdict verdict_for(arena::Weapon weapon) {
        shooter.puppet.controls.fire = weapon;
        stage.run(3);
        const EntityId npc =
            stage.world().spawn({.kind = "npc", .position = {101.5F, 100}, .rules = {.group = 1}});
        stage.world().set(npc, "health", 100);
        stage.run(30);
        EXPECT_EQ(stage.world().get(npc, "health"), Value(100));
        const std::vector<Puppet::Heard>& events = shooter.puppet.events;
        const auto heard = std::find_if(events.begin(), events.end(), [](const auto& event) {
            return event.type == Verdict::type;
        });
        return heard != events.end() ? from_bytes<Verdict>(heard->data).value()
                                     : Verdict{.outcome = Verdict::Outcome::refused};
    }

    Stage<arena::ArenaGame> stage{{.link = {0.3}}};
    Actor shooter = stage.add_at({100, 100});
};

TEST_F(ANewcomer, IsNotHitByAnEarlierSwing) {
    EXPECT_EQ(verdict_for(arena::Weapon::melee).outcome, Verdict::Outcome::miss);
}

TEST_F(ANewcomer, DoesNotStopAnEarlierShot) {
    const Actor target = stage.add_at({110, 100});
    const Verdict verdict = verdict_for(arena::Weapon::rifle);
    EXPECT_EQ(verdict.outcome, Verdict::Outcome::hit);
    EXPECT_EQ(verdict.target, target.entity());
}

TEST(AShooterWhoHasJustSpawned, HitsOthersWhereTheyAreDrawn) {
    Stage<> stage;
    World& world = stage.world();
    const Actor shooter = stage.add_at({400, 400});
    const EntityId target = world.spawn({"thing", {110, 100}});
    world.set_hittable(shooter.entity(), false);
    stage.run(5);
    const Input input{.client = shooter.member.id,
                      .entity = shooter.entity(),
                      .moment = static_cast<Moment>(world.tick() - 2)};
    world.teleport(shooter.entity(), {100, 100});
    world.set_hittable(shooter.entity(), true);
    world.move(target, {{110, 102}});
    stage.run(3);

    EXPECT_EQ(world.judge(input, Ray{{100, 100}, {1, 0}, 40}).verdict, "hit");
    EXPECT_EQ(world.judge(input, Ray{{100, 102}, {1, 0}, 40}).verdict, "miss");
}

}  // namespace
}  // namespace ambit::test
