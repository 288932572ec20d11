#pragma once

#include "tests/support/stage.hpp"

#include <gtest/gtest.h>

namespace ambit::test {

/// A game with a kind for each feature, which a test works by hand. Everything moves as in the
/// stock game; a rifle shot is judged at once, and a rocket is launched as an arrow.
class Harbour : public BareGame {
public:
    std::vector<Shot> shots;
    std::vector<Shot> impacts;
    std::function<void(World&)> each_tick;
    std::function<void(World&, const Request&)> each_request;
    bool launches = true;

    [[nodiscard]] GameRules rules() const override {
        const std::vector<Hitbox> body{Hitbox::circle("body", arena::body_radius)};
        GameRules rules = arena::rules();
        rules.name = "harbour";
        rules.kinds = {
            {.name = "sailor",
             .properties = {{.name = "health"},
                            {"secret", PropertyType::number, Audience::owner},
                            {"target", PropertyType::entity},
                            {.name = "bag", .audience = Audience::owner, .max_entries = 1000}},
             .hitboxes = body,
             .solid_radius = arena::body_radius,
             .postures = {{"crouched", {Hitbox::circle("curled", 0.1F)}}}},
            {.name = "boat",
             .hitboxes = {Hitbox::box("hull", {4, 2})},
             .deck = Box{{-4, -2}, {4, 2}}},
            {.name = "ship", .deck = Box{{-70, -5}, {70, 5}}},
            {.name = "shield", .hitboxes = body},
            {.name = "arrow", .flight = Flight{30, 25, 0, {"sailor"}}},
            {.name = "board",
             .properties = {{.name = "scores", .max_entries = 5000},
                            {"plans", PropertyType::text, Audience::group, 1, 64, 2},
                            {.name = "crew", .type = PropertyType::entity, .max_entries = 8}}}};
        return rules;
    }

    void on_ready(World& world, const ClientInfo& client) override {
        world.spawn_for(client.id, {"sailor", start});
        start.y += 3;
    }
    void on_input(World& world, const Input& input) override {
        const auto controls = input.data.as<arena::Controls>().value();
        if (controls.fire == arena::Weapon::rifle) {
            shots.push_back(
                world.judge(input, Ray{input.pose.position, direction_of(controls.aim), 30}));
        } else if (controls.fire == arena::Weapon::rocket && launches) {
            world.launch(input, "arrow", controls.aim);
        }
    }
    void on_impact(World&, EntityId, const Shot& shot) override { impacts.push_back(shot); }
    void on_request(World& world, const Request& request) override {
        each_request ? each_request(world, request) : Game::on_request(world, request);
    }
    void on_tick(World& world) override {
        if (each_tick) {
            each_tick(world);
        }
    }
};

class HarbourTest : public testing::Test {
protected:
    explicit HarbourTest(const LinkConditions& link = {.round_trip_s = 0.15})
        : stage({.link = link}) {}

    /// Has the entity go at this speed, turning by so many radians a second.
    void sail(EntityId entity, float speed, float turn_rate = 0) {
        game.each_tick = [=](World& now) {
            const Motion motion = now.motion_of(entity);
            const float heading = motion.heading + turn_rate * now.tick_seconds();
            now.move(
                entity,
                {motion.position + direction_of(heading) * (speed * now.tick_seconds()), heading});
        };
    }

    static Pose drawn(const Actor& by, EntityId entity) {
        return by.client().drawn_pose(entity).value();
    }

    /// Has the actor aim its next input at the place where it draws the target.
    static void shoot(const Actor& actor, EntityId target, Vec2 offset = {}) {
        actor.puppet.before_input = [&puppet = actor.puppet, target, offset,
                                     done = false](Client& client) mutable {
            if (!std::exchange(done, true)) {
                puppet.controls.aim = client.aim_at(client.drawn_pose(target)->position + offset,
                                                    Blob::of(puppet.controls));
                puppet.controls.fire = arena::Weapon::rifle;
            }
        };
    }

    Stage<Harbour> stage;
    Harbour& game = stage.game;
    World& world = stage.world();
};

}  // namespace ambit::test
