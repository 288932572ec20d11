#include "server/arena/arena_game.hpp"
#include "tests/support/stage.hpp"

#include <gtest/gtest.h>

namespace ambit::test {
namespace {

using arena::Verdict;
using arena::Weapon;
using Outcome = Verdict::Outcome;

/// A shooter who faces +x, and an enemy.
struct Duel {
    Duel(float shooter_x, float target_x, const RigOptions& options = {})
        : stage(options),
          shooter(stage.add_at({shooter_x, 100})),
          target(stage.add_at({target_x, 100})) {}

    [[nodiscard]] std::vector<Verdict> verdicts() const {
        std::vector<Verdict> all;
        for (const Puppet::Heard& event : shooter.puppet.events) {
            if (event.type == Verdict::type) {
                all.push_back(from_bytes<Verdict>(event.data.substr(0, sizeof(Verdict))).value());
            }
        }
        return all;
    }

    Outcome fire(Weapon weapon) {
        const std::size_t before = verdicts().size();
        shooter.puppet.controls.fire = weapon;
        stage.run(45);
        return verdicts().at(before).outcome;
    }

    double health(const Actor& actor) { return world.get(actor.entity(), "health").number; }

    Stage<arena::ArenaGame> stage;
    World& world = stage.world();
    Actor shooter;
    Actor target;
};

TEST(Rifle, KillsAndTheVictimRespawnsWhole) {
    Duel duel(100, 110);
    for (const double left : {75, 50, 25, 0}) {
        EXPECT_EQ(duel.fire(Weapon::rifle), Outcome::hit);
        EXPECT_EQ(duel.shooter.client().find(duel.target.entity())->get("health"), Value(left));
    }
    EXPECT_EQ(duel.verdicts()[0].target, duel.target.entity());
    duel.target.puppet.controls.move = {0, 1};
    EXPECT_EQ(duel.fire(Weapon::rifle), Outcome::miss);
    EXPECT_EQ(duel.world.position_of(duel.target.entity()), (Vec2{110, 100}));

    duel.stage.run(10);
    EXPECT_EQ(duel.health(duel.target), 100);
}

TEST(Rifle, ItsRangeIsTheServersAndReachesTheEdgeOfABody) {
    const RigOptions options{.settings = {"arena.rifle.range=20"}};
    EXPECT_EQ(Duel(100, 120.3F, options).fire(Weapon::rifle), Outcome::hit);
    EXPECT_EQ(Duel(100, 120.6F, options).fire(Weapon::rifle), Outcome::miss);
}

TEST(Rifle, AWallAtTheMuzzleStopsIt) {
    Duel duel(9.5F, 10.8F);
    const WallId wall = duel.world.add_wall(Wall::box({{10, 90}, {10.2F, 110}}));
    EXPECT_EQ(duel.fire(Weapon::rifle), Outcome::miss);
    EXPECT_EQ(duel.fire(Weapon::melee), Outcome::miss);

    duel.world.remove_wall(wall);
    EXPECT_EQ(duel.fire(Weapon::rifle), Outcome::hit);
}

TEST(Rifle, ALateShotAtAnOldLifeDoesNotHarmTheNew) {
    Duel duel(100, 110,
              {.settings = {"arena.respawn_s=0", "arena.rifle.damage=100"},
               .link = {.round_trip_s = 0.3}});
    // The second is fired before the shooter can have heard of the first.
    duel.shooter.puppet.controls.fire = Weapon::rifle;
    duel.stage.run(7);
    duel.fire(Weapon::rifle);

    ASSERT_EQ(duel.verdicts().size(), 2U);
    EXPECT_EQ(duel.verdicts()[0].outcome, Outcome::hit);
    EXPECT_EQ(duel.verdicts()[1].outcome, Outcome::already_dead);
    EXPECT_EQ(duel.health(duel.target), 100);
}

TEST(Rifle, EachShotCountsOnceUnderLossAndDuplication) {
    Duel duel(100, 110, {.settings = {"arena.rifle.damage=1"}, .link = {0.15, 0.03, 0.15, 0.5}});
    for (int shot = 0; shot < 40; ++shot) {
        duel.shooter.puppet.controls.fire = Weapon::rifle;
        duel.stage.run(8);
    }
    duel.stage.run(90);

    EXPECT_EQ(duel.verdicts().size(), 40U);
    EXPECT_EQ(duel.health(duel.target), 60);
}

TEST(Rifle, OneWhoWasNotShownIsJudgedAtThePresentAndNotNamed) {
    Duel duel(100, 130, {.settings = {"interest.enter_radius=10"}, .link = {.round_trip_s = 0.3}});
    duel.world.teleport(duel.target.entity(), {130, 120});
    duel.stage.run(30);
    duel.shooter.puppet.controls.fire = Weapon::rifle;
    duel.stage.run(3);
    duel.world.teleport(duel.target.entity(), {130, 100});
    duel.stage.run(30);

    EXPECT_EQ(duel.verdicts().at(0).outcome, Outcome::hit);
    EXPECT_EQ(duel.verdicts().at(0).target, 0U);
}

TEST(Weapons, TheConfigDecidesWhoIsHurt) {
    const auto health_after_a_hit = [](std::vector<std::string> settings) {
        Duel duel(100, 110, {.settings = std::move(settings)});
        EXPECT_EQ(duel.fire(Weapon::rifle), Outcome::hit);
        return duel.health(duel.target);
    };
    EXPECT_EQ(health_after_a_hit({"arena.damage=false"}), 100);
    EXPECT_EQ(health_after_a_hit({"arena.teams=1"}), 100);
    EXPECT_EQ(health_after_a_hit({"arena.teams=1", "arena.friendly_fire=true"}), 75);
}

TEST(Melee, HitsWithinItsArcOnly) {
    Duel duel(100, 102);
    duel.shooter.puppet.controls.aim = 1.3F;
    EXPECT_EQ(duel.fire(Weapon::melee), Outcome::miss);
    duel.shooter.puppet.controls.aim = 0.7F;
    EXPECT_EQ(duel.fire(Weapon::melee), Outcome::hit);
    EXPECT_EQ(duel.health(duel.target), 50);
}

TEST(Rocket, IsSeenToFlyAndHurtsMostAtTheCentre) {
    Duel duel(100, 120, {.settings = {"arena.teams=3"}});
    const Actor beside = duel.stage.add_at({120, 103});
    EXPECT_EQ(duel.fire(Weapon::rocket), Outcome::launched);

    EXPECT_EQ(duel.verdicts().at(1).outcome, Outcome::hit);
    EXPECT_EQ(duel.verdicts()[1].input, duel.verdicts()[0].input);
    EXPECT_EQ(std::prev(beside.puppet.news.end())->second, "ed");
    EXPECT_NEAR(duel.health(duel.target), 21, 1);
    EXPECT_NEAR(duel.health(beside), 46, 1);
}

TEST(Rocket, DoesNotTunnelAndTheWallSheltersFromItsBlast) {
    // Six metres in a tick.
    Duel duel(100, 104, {.settings = {"arena.rocket.speed=180"}});
    duel.world.add_wall(Wall::box({{102.9F, 90}, {103, 110}}));
    duel.fire(Weapon::rocket);

    const auto& events = duel.target.puppet.events;
    ASSERT_EQ(events.size(), 1U);
    EXPECT_NEAR(from_bytes<arena::Explosion>(events[0].data).value().centre.x, 102.75, 0.01);
    EXPECT_EQ(duel.health(duel.target), 100);
}

class AtTickRate : public testing::TestWithParam<int> {};

TEST_P(AtTickRate, WhatIsUnderTheCrosshairAtTopSpeedIsHit) {
    Duel duel(100, 110,
              {.settings = {"server.tick_rate=" + std::to_string(GetParam()), "arena.damage=false"},
               .link = {.round_trip_s = 0.15}});
    duel.target.puppet.controls.move = {0, 1};
    duel.stage.run(GetParam());
    arena::Controls& controls = duel.shooter.puppet.controls;
    duel.shooter.puppet.before_input = [&](Client& client) {
        const Pose drawn = client.find(duel.target.entity())->pose_at(client.moment()).value();
        controls.aim = angle_of(drawn.position - client.predicted().position);
    };
    for (int shot = 0; shot < 5; ++shot) {
        controls.fire = Weapon::rifle;
        duel.stage.run(GetParam() / 2);
    }
    duel.stage.run(GetParam());

    ASSERT_EQ(duel.verdicts().size(), 5U);
    for (const Verdict& verdict : duel.verdicts()) {
        EXPECT_EQ(verdict.outcome, Outcome::hit);
    }
}

INSTANTIATE_TEST_SUITE_P(Rifle, AtTickRate, testing::Values(10, 20, 60));

TEST(WithHeight, AHeadShotDoesMoreDamageAndTheDeadRespawnOnTheGround) {
    Duel duel(100, 110, {.settings = {"arena.height=true"}});
    Wall roof = Wall::box({{109.5F, 99}, {112, 101}});
    roof.top = 3;
    duel.world.add_wall(roof);
    duel.world.teleport3(duel.target.entity(), {110, 100, 3});
    duel.stage.run(15);
    for (const auto& [z, left] : {std::pair{4.6F, 50}, {4.1F, 25}, {5.0F, 25}, {4.6F, 0}}) {
        duel.shooter.puppet.aim_at(duel.shooter.client(), {110, 100, z});
        duel.fire(Weapon::rifle);
        EXPECT_EQ(duel.health(duel.target), left) << z;
    }

    duel.stage.run(60);
    EXPECT_EQ(duel.world.motion_of(duel.target.entity()).z, 0);
}

TEST(WithHeight, AFloorShieldsFromBlowsAndBlasts) {
    for (const float z : {0.0F, 2.2F}) {
        Duel duel(100, 101, {.settings = {"arena.height=true"}});
        Wall floor = Wall::box({{90, 90}, {110, 110}});
        floor.base = 2;
        floor.top = 2.2F;
        duel.world.add_wall(floor);
        duel.world.teleport3(duel.target.entity(), {101, 100, z});
        duel.stage.run(15);

        EXPECT_EQ(duel.fire(Weapon::melee), z == 0 ? Outcome::hit : Outcome::miss);
        duel.shooter.puppet.aim_at(duel.shooter.client(), {101, 101, 0});
        duel.fire(Weapon::rocket);
        EXPECT_EQ(duel.verdicts().back().outcome, z == 0 ? Outcome::hit : Outcome::miss);
    }
}

TEST(WithHeight, TheDeadAndTheSilentFall) {
    Duel duel(100, 110, {.settings = {"arena.height=true"}});
    duel.shooter.cut_link(true, false);
    duel.world.set_state(duel.target.entity(), Blob::of(arena::Dead{}));
    for (const Actor& actor : {duel.shooter, duel.target}) {
        duel.world.teleport3(actor.entity(), {100, 100, 5});
        duel.stage.run(45);
        EXPECT_EQ(duel.world.motion_of(actor.entity()).z, 0);
    }
}

TEST(WithHeight, APlayerStaysCrouchedUnderALowCeiling) {
    Duel duel(100, 120, {.settings = {"arena.height=true"}});
    Wall ceiling = Wall::box({{101, 90}, {105, 110}});
    ceiling.base = 1.5F;
    duel.world.add_wall(ceiling);
    const auto after_walking = [&](std::uint32_t buttons, Tick ticks) {
        duel.shooter.puppet.controls.move = {1, 0};
        duel.shooter.puppet.buttons = buttons;
        duel.stage.run(ticks);
        return duel.world.motion_of(duel.shooter.entity());
    };

    EXPECT_LT(after_walking(0, 20).position.x, 100.51F);
    EXPECT_GT(after_walking(arena::Controls3::crouch, 20).position.x, 102);
    EXPECT_EQ(after_walking(0, 10).posture, 1U);
    EXPECT_EQ(after_walking(0, 30).posture, 0U);
}

}  // namespace
}  // namespace ambit::test
