#include "tests/games/harbour.hpp"

namespace ambit::test {
namespace {

class Projectiles : public HarbourTest {
protected:
    /// Has Ann's next input loose an arrow, at the heading that `aim` then gives.
    void loose(const std::function<float(Client&)>& aim) {
        arrow = 0;
        ann.puppet.before_input = [this, aim](Client& client) {
            if (arrow == 0) {
                ann.puppet.controls.aim = aim(client);
                ann.puppet.controls.fire = arena::Weapon::rocket;
                arrow = client.launch("arrow", ann.puppet.controls.aim);
            }
        };
    }

    static std::vector<Drawn> arrows_of(const Actor& actor) {
        std::vector<Drawn> frame;
        actor.client().draw(frame);
        std::erase_if(frame, [](const Drawn& each) { return each.entity->kind().name != "arrow"; });
        return frame;
    }

    Actor ann = stage.add_at({100, 100});
    Actor bob = stage.add_at({115, 90});
    EntityId arrow = 0;
};

TEST_F(Projectiles, OneAppearsAtOnceAndDoesNotJumpWhenTheServersArrives) {
    ann.puppet.controls.move = {0, 1};
    stage.run(15);
    std::vector<Vec2> path;
    std::set<EntityId> ids;
    bool is_over = false;
    loose([](Client&) { return 0.0F; });
    stage.on_frame([&] {
        const std::vector<Drawn> frame = arrows_of(ann);
        is_over = is_over || (frame.empty() && !path.empty());
        ASSERT_EQ(frame.size(), arrow != 0 && !is_over ? 1U : 0U);
        for (const auto& [entity, pose] : frame) {
            EXPECT_EQ(entity->launched_as(), arrow);
            ids.insert(entity->id());
            path.push_back(pose.position);
        }
    });
    stage.run(60);

    EXPECT_EQ(ids.size(), 2U);
    EXPECT_TRUE(is_over);
    EXPECT_NEAR(path.back().x, 125, 0.01F);
    for (std::size_t frame = 1; frame < path.size() && path[frame].x < 124.9F; ++frame) {
        EXPECT_LT(distance(path[frame] - path[frame - 1], {0.25F, 0}), 0.03F) << frame;
    }
    EXPECT_EQ(game.impacts.at(0).reason, "nothing");
}

TEST_F(Projectiles, OneHitsWhatItsShooterSawItHit) {
    for (const float lead : {1.0F, 0.0F, 1.4F}) {
        bob.puppet.controls.move = {0, 1};
        world.teleport(bob.entity(), {115, 90});
        stage.run(30);
        // It flies for half a second, in which Bob runs 3 m.
        loose([&](Client& client) {
            return client.aim_at(drawn(ann, bob.entity()).position + Vec2{0, 3 * lead},
                                 Blob::of(ann.puppet.controls));
        });
        float reached = 0;
        stage.on_frame([&] {
            for (const Drawn& each : arrows_of(ann)) {
                reached = distance(each.pose.position, {100, 100});
            }
        });
        stage.run(45);

        EXPECT_EQ(game.impacts.back().verdict, lead == 1 ? "hit" : "miss") << lead;
        EXPECT_EQ(reached < 16, lead == 1) << reached;
    }
}

TEST_F(Projectiles, AWallStopsOneOnBothEnds) {
    world.add_wall(Wall::box({{110, 95}, {111, 105}}));
    stage.run(15);
    loose([](Client&) { return 0.0F; });

    for (const Actor& actor : {ann, bob}) {
        arrow = 0;
        const float furthest = stage.worst_in(45, [&] {
            const std::vector<Drawn> frame = arrows_of(actor);
            return frame.empty() ? 0 : frame[0].pose.position.x;
        });
        EXPECT_GT(furthest, 109.5F);
        EXPECT_LT(furthest, 110.02F);
    }
    EXPECT_EQ(game.impacts.at(0).reason, "wall");
}

TEST_F(Projectiles, OneThatTheServerDoesNotLaunchVanishes) {
    game.launches = false;
    loose([](Client&) { return 0.0F; });

    stage.run(3);
    EXPECT_EQ(arrows_of(ann).size(), 1U);
    stage.run(22);
    EXPECT_EQ(arrows_of(ann).size(), 0U);
}

TEST_F(Projectiles, OneLaunchedByTheGamePassesThroughWhatIsNotATarget) {
    world.spawn({"shield", {115, 95}});
    const EntityId archer = world.spawn({"sailor", {115, 100}});

    world.launch(archer, "arrow", -1.5707964F);
    stage.run(30);

    EXPECT_EQ(game.impacts.at(0).hits.at(0).entity, bob.entity());
    EXPECT_THROW(world.launch(archer, "shield", 0), std::invalid_argument);
    EXPECT_THROW(ann.client().launch("arrow", 0), std::invalid_argument);
}

TEST_F(Projectiles, OneStillHitsWhatItsShooterSawAfterTheShooterHasGone) {
    bob.puppet.controls.move = {0, 1};
    stage.run(30);
    loose([&](Client& client) {
        return client.aim_at(drawn(ann, bob.entity()).position + Vec2{0, 3},
                             Blob::of(ann.puppet.controls));
    });
    stage.run(8);

    world.despawn(ann.entity());
    stage.run(30);

    EXPECT_EQ(game.impacts.at(0).verdict, "hit");
}

TEST_F(Projectiles, OneThatWasWronglyStoppedGoesOnWithoutAJump) {
    world.set_hittable(world.spawn({"sailor", {105, 100}}), false);
    stage.run(15);
    loose([](Client&) { return 0.0F; });
    float reached = 100.2F;

    const float longest_step = stage.worst_in(60, [&] {
        const std::vector<Drawn> frame = arrows_of(ann);
        const float x = frame.empty() ? reached : frame[0].pose.position.x;
        return x - std::exchange(reached, x);
    });

    EXPECT_LT(longest_step, 0.3F);
    EXPECT_NEAR(reached, 125, 0.3F);
}

}  // namespace
}  // namespace ambit::test
