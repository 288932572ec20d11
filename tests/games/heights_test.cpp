#include "tests/support/stage.hpp"

#include <gtest/gtest.h>

#include <ranges>

namespace ambit::test {
namespace {

using arena::Controls3;

/// Pilots move as in the stock game with height. A rifle shot is judged at once, and a rocket is
/// launched as an arrow.
class Airfield : public BareGame {
public:
    std::vector<Shot> shots;
    std::vector<Shot> impacts;
    std::function<void(World&)> each_tick;

    [[nodiscard]] GameRules rules() const override {
        GameRules rules = arena::rules_with_height();
        Kind pilot = rules.kinds[0];
        pilot.name = "pilot";
        pilot.solid_radius = arena::body_radius;
        rules.kinds = {pilot,
                       {.name = "plane",
                        .hitboxes3 = {Hitbox3::box("wing", {0.5F, 5, 0.1F})},
                        .tumbles = true},
                       {.name = "lift", .deck = Box::around({}, 3)},
                       {.name = "arrow", .flight = Flight{30, 40}}};
        return rules;
    }

    void on_ready(World& world, const ClientInfo& client) override {
        world.spawn_for(client.id, {"pilot", start});
        start.y += 3;
    }
    void on_input(World& world, const Input& input) override {
        const arena::Weapon weapon = Controls3::of(input.data)->flat.fire;
        if (weapon == arena::Weapon::rifle) {
            const Ray3 ray{input.eye, Vec3::towards(input.pose.heading, input.pitch), 60};
            shots.push_back(world.judge3(input, ray));
        } else if (weapon == arena::Weapon::rocket) {
            world.launch(input, "arrow", input.pose.heading, input.pitch);
        }
    }
    void on_impact(World&, EntityId, const Shot& shot) override { impacts.push_back(shot); }
    void on_tick(World& world) override {
        if (each_tick) {
            each_tick(world);
        }
    }
};

class Heights : public testing::Test {
protected:
    void add_prism(const Box& box, float base, float top) {
        Wall wall = Wall::box(box);
        wall.base = base;
        wall.top = top;
        world.add_wall(wall);
    }

    static Figure drawn(const Actor& by, EntityId entity) {
        return by.client().drawn_figure(entity).value();
    }

    /// Has Ann's next input fire through a point in the body's coordinates, as she draws it.
    void fire(arena::Weapon weapon, EntityId target, Vec3 local) {
        ann.puppet.before_input = [=, this, done = false](Client& client) mutable {
            if (!std::exchange(done, true)) {
                const Pose3 pose = world.kind_of(target).pose_of(drawn(ann, target));
                ann.puppet.aim_at(client, pose.to_world({local}).position);
                ann.puppet.controls.fire = weapon;
                if (weapon == arena::Weapon::rocket) {
                    arrow = client.launch("arrow", ann.puppet.controls.aim, ann.puppet.pitch);
                }
            }
        };
    }

    /// The hitbox that such a rifle shot meets, or why it meets none.
    std::string shoot(EntityId target, Vec3 local) {
        fire(arena::Weapon::rifle, target, local);
        stage.run(13);
        const Shot& shot = game.shots.back();
        return shot.hits.empty() ? shot.reason : std::string(shot.hits[0].hitbox_name);
    }

    Stage<Airfield> stage{{.link = {.round_trip_s = 0.15}}};
    Airfield& game = stage.game;
    World& world = stage.world();
    Actor ann = stage.add_at({100, 100});
    Actor bob = stage.add_at({110, 100});
    EntityId arrow = 0;
};

TEST_F(Heights, StairsAndAFallArePredictedExactly) {
    for (int stair = 0; stair < 8; ++stair) {
        const auto count = static_cast<float>(stair);
        add_prism({{99, 102 + count}, {101, 103 + count}}, -HUGE_VALF, 0.25F * (count + 1));
    }
    stage.run(15);
    std::map<Tick, Motion> predicted;
    float highest = 0;
    ann.puppet.controls.move = {0, 1};
    ann.puppet.before_input = [&](Client& client) {
        predicted[client.input_number()] = client.predict(ann.puppet.controls_for(client));
    };
    game.each_tick = [&](World& now) {
        const Motion motion = now.motion_of(ann.entity());
        highest = std::max(highest, motion.z);
        EXPECT_TRUE(!predicted.contains(now.tick()) || predicted.at(now.tick()) == motion);
    };
    stage.run(90);

    EXPECT_EQ(highest, 2);
    EXPECT_EQ(drawn(bob, ann.entity()).position.z, 0);
}

TEST_F(Heights, AJumpIsDrawnWhereItWasAndTakesTwoKeyframes) {
    std::map<Tick, float> path;
    game.each_tick = [&](World& now) { path[now.tick()] = now.motion_of(bob.entity()).z; };
    std::set<Tick> keyframes;
    const auto jump = [&] {
        bob.puppet.buttons = Controls3::jump;
        stage.run(2);
        bob.puppet.buttons = 0;
        keyframes = {};
        return stage.worst_in(40, [&] {
            keyframes.insert(ann.client().find(bob.entity())->updated_at());
            const Moment moment = ann.client().moment();
            const auto tick = static_cast<Tick>(moment);
            const float actual = std::lerp(path[tick], path[tick + 1],
                                           static_cast<float>(moment - std::floor(moment)));
            return std::abs(drawn(ann, bob.entity()).position.z - actual);
        });
    };

    EXPECT_LT(jump(), 0.06F);
    // By now the server has seen how this body falls.
    EXPECT_LT(jump(), 0.02F);
    EXPECT_GT(std::ranges::max(path | std::views::values), 1.2F);
    // The one before it, the take-off, the landing, and a refresh in between.
    EXPECT_LE(keyframes.size(), 4U);
}

TEST_F(Heights, AShotMeetsThePartOfAJumperThatItWasAimedAt) {
    bob.puppet.buttons = Controls3::jump;
    bob.puppet.controls.move = {0, 0.3F};
    stage.run(30);
    for (int round = 0; round < 4; ++round) {
        EXPECT_EQ(shoot(bob.entity(), {0, 0, 1.6F}), "head");
        EXPECT_EQ(shoot(bob.entity(), {0, 0, 1.1F}), "torso");
        EXPECT_EQ(shoot(bob.entity(), {0, 0, 0.4F}), "legs");
        EXPECT_EQ(shoot(bob.entity(), {0, 0, 1.9F}), "nothing");
    }
}

TEST_F(Heights, AShotPassesOverALowWallUnlessItsTargetHasCrouched) {
    add_prism({{109, 95}, {109.3F, 105}}, -HUGE_VALF, 1.35F);
    stage.run(15);
    EXPECT_EQ(shoot(bob.entity(), {0, 0, 1.6F}), "head");
    EXPECT_EQ(shoot(bob.entity(), {0, 0, 1.1F}), "wall");

    bob.puppet.buttons = Controls3::crouch;
    // Ann's screen still shows him standing.
    EXPECT_EQ(shoot(bob.entity(), {0, 0, 1.6F}), "head");
    EXPECT_EQ(drawn(ann, bob.entity()).posture, 1U);
    EXPECT_EQ(shoot(bob.entity(), {0, 0, 1.6F}), "nothing");
}

TEST_F(Heights, ABodyThatTumblesIsDrawnAndHitWithItsWholeRotation) {
    const EntityId plane = world.spawn({.kind = "plane", .position = {115, 110}, .z = 10});
    const auto rotation_at = [](Moment moment) {
        return Quat::about({1, 2, 0.5F}, static_cast<float>(moment) / 30);
    };
    game.each_tick = [&](World& now) {
        now.move3(plane, {115, 110, 10}, rotation_at(static_cast<Moment>(now.tick())).angles());
    };
    stage.run(30);

    const float worst_tip_error = stage.worst_in(200, [&] {
        const Vec3 tip{0, 5, 0};
        return distance(Quat::of(drawn(ann, plane).angles) * tip,
                        rotation_at(ann.client().moment()) * tip);
    });
    EXPECT_LT(worst_tip_error, 0.06F);
    for (int round = 0; round < 8; ++round) {
        EXPECT_EQ(shoot(plane, {0, 4.5F, 0}), "wing");
    }
}

TEST_F(Heights, AnAnimatedHitboxIsRewound) {
    const EntityId plane = world.spawn({.kind = "plane", .position = {115, 110}, .z = 10});
    stage.run(15);
    const auto height_at = [start = world.tick()](Moment moment) {
        return static_cast<float>(moment - static_cast<Moment>(start)) / 4;
    };
    game.each_tick = [&](World& now) {
        now.animate(plane, std::array{Pose3{{0, 0, height_at(static_cast<Moment>(now.tick()))}}});
    };
    stage.run(15);

    EXPECT_EQ(shoot(plane, {0, 0, height_at(ann.client().moment() + 0.5)}), "wing");
    EXPECT_EQ(shoot(plane, {0, 0, height_at(static_cast<Moment>(world.tick() + 3))}), "nothing");
}

TEST_F(Heights, ARiderRisesWithALiftAndCanJumpOnIt) {
    const EntityId lift = world.spawn({.kind = "lift", .position = {105, 105}, .z = 1});
    world.attach(ann.entity(), lift, {{1, 1}});
    game.each_tick = [&](World& now) {
        now.move3(lift, now.motion_of(lift).figure().position + Vec3{0, 0, 0.1F}, {});
    };
    stage.run(20);
    const auto above_the_deck = [&](const Actor& by) {
        return std::abs(drawn(by, ann.entity()).position.z - drawn(by, lift).position.z);
    };
    for (const Actor& actor : {ann, bob}) {
        EXPECT_LT(stage.worst_in(30, [&] { return above_the_deck(actor); }), 0.001F);
    }
    EXPECT_GT(world.motion_of(ann.entity()).z, 8);
    EXPECT_EQ(shoot(bob.entity(), {0, 0, 1.6F}), "head");

    ann.puppet.buttons = Controls3::jump;
    for (const Actor& actor : {ann, bob}) {
        EXPECT_NEAR(stage.worst_in(45, [&] { return above_the_deck(actor); }), 1.22F, 0.05F);
    }
}

TEST_F(Heights, SolidBodiesBlockOnlyOnTheirOwnFloor) {
    add_prism({{105, 95}, {115, 105}}, 2.5F, 3);
    for (const float z : {0.0F, 3.0F}) {
        world.teleport3(bob.entity(), {110, 100, z});
        stage.run(15);
        ann.puppet.controls.move = {1, 0};
        stage.run(60);

        EXPECT_EQ(world.position_of(ann.entity()).x > 111, z == 3);
        EXPECT_EQ(drawn(ann, ann.entity()).position.x > 111, z == 3);
    }
}

TEST_F(Heights, ABodyThatIsBlockedAtAnEdgeKeepsItsFooting) {
    // Bob stands on a stair, and then across a gap between roofs.
    for (const auto& [y, z] : {std::pair{110.0F, 0.0F}, {120.0F, 3.0F}}) {
        add_prism({{95, y - 2}, {100, y + 2}}, -HUGE_VALF, z);
        add_prism({{z > 0 ? 101.2F : 101, y - 2}, {105, y + 2}}, -HUGE_VALF, z > 0 ? z : 0.45F);
        world.teleport3(bob.entity(), {z > 0 ? 101.45F : 101.4F, y, z > 0 ? z : 0.45F});
        world.teleport3(ann.entity(), {99, y, z});
        stage.run(15);
        ann.puppet.controls.move = {1, 0};
        stage.run(45);

        for (const Motion& motion : {world.motion_of(ann.entity()), ann.client().predicted()}) {
            EXPECT_GT(motion.position.x, 100.3F);
            EXPECT_EQ(std::pair(motion.z, motion.rise), std::pair(z, 0.0F));
        }
        ann.puppet.controls.move = {};
    }
}

TEST_F(Heights, ALostLandingIsSentAgainAtOnce) {
    stage.shared.link = bad_link;
    stage.run(150);
    int sunk = 0;
    for (int drop = 0; drop < 100; ++drop) {
        world.teleport3(bob.entity(), {110, 100, 16});
        sunk +=
            stage.worst_in(60, [&] { return -drawn(ann, bob.entity()).position.z; }) > 2 ? 1 : 0;
    }
    EXPECT_LE(sunk, 1);
}

TEST_F(Heights, AnArrowFliesUpToATargetOrDownToTheGround) {
    add_prism({{108, 95}, {115, 105}}, 4.5F, 5);
    world.teleport3(bob.entity(), {108.5F, 100, 5});
    stage.run(15);
    const auto last_place = [&] {
        Vec3 last;
        stage.worst_in(45, [&] {
            last = ann.client().drawn_figure(arrow).value_or(Figure{last}).position;
            return 0.0F;
        });
        return last;
    };

    fire(arena::Weapon::rocket, bob.entity(), {0, 0, 1.6F});
    EXPECT_NEAR(distance(last_place(), {108.5F, 100, 6.6F}), 0.2F, 0.03F);
    EXPECT_EQ(game.impacts.at(0).hits.at(0).hitbox_name, "head");

    fire(arena::Weapon::rocket, bob.entity(), {0, 0, -5});
    EXPECT_LT(distance(last_place(), {108.5F, 100, 0}), 0.03F);
    EXPECT_EQ(game.impacts.at(1).reason, "nothing");
}

TEST_F(Heights, AClientWithoutTheFeatureIsRefused) {
    const Actor old = stage.invite();
    old.list_features({});
    stage.settle();

    EXPECT_EQ(old.client().end_reason(), "wrong_protocol");
    EXPECT_NE(old.client().end_text().find("height"), std::string::npos);
}

TEST(AFlatGame, RefusesEachCallThatNeedsHeight) {
    Stage<> stage;
    World& world = stage.world();
    const EntityId thing = world.spawn({"thing"});

    EXPECT_THROW(world.spawn({.kind = "thing", .z = 1}), std::invalid_argument);
    EXPECT_THROW(world.add_wall({.points = {{0, 0}, {1, 1}}, .solid = false, .top = 1}),
                 std::invalid_argument);
    EXPECT_THROW(world.move3(thing, {}, {}), std::invalid_argument);
    EXPECT_THROW(world.teleport3(thing, {}), std::invalid_argument);
    EXPECT_THROW(world.set_rise(thing, 1), std::invalid_argument);
    EXPECT_THROW(world.animate(thing, {}), std::invalid_argument);
    EXPECT_THROW((void)world.judge_now3(thing, Sphere()), std::invalid_argument);
}

}  // namespace
}  // namespace ambit::test
