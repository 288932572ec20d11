#include <ambit/spatial/history3.hpp>

#include <gtest/gtest.h>

#include <numbers>
#include <thread>

namespace ambit {
namespace {

class History3Test : public testing::Test {
protected:
    static constexpr float quarter_turn = std::numbers::pi_v<float> / 2;

    Body body_of(const std::vector<Hitbox3>& hitboxes) {
        Body body;
        require(history.add_shape(hitboxes, body.shape));
        return body;
    }

    std::vector<Hit3> cast(const Ray3& ray, Moment moment = 98) const {
        std::vector<Hit3> hits;
        require(history.cast(ray, {.moment = moment}, hits));
        return hits;
    }

    std::vector<Hit3> arc(const Cone3& cone) const {
        std::vector<Hit3> hits;
        require(history.arc(cone, {.moment = 98}, hits));
        return hits;
    }

    /// Moves the one hitbox of a body to a height.
    void raise(EntityId entity, float height) {
        require(history.animate(entity, std::vector{Pose3{{0, 0, height}}}));
    }

    float height_at(EntityId entity, Moment moment) const {
        return history.hitboxes_at(entity, moment).at(0).pose.position.z;
    }

    History3 history{{.ticks = 16}, 98};
    Body ball = body_of({Hitbox3::sphere("ball", 0.5F)});
};

TEST_F(History3Test, ShotsPassOverAndUnderAndComeFromAbove) {
    require(history.add(1, ball, {{10, 0, 2}}));
    EXPECT_TRUE(cast({{0, 0, 2.51F}, {1, 0, 0}, 50}).empty());
    EXPECT_TRUE(cast({{0, 0, 1.49F}, {1, 0, 0}, 50}).empty());
    const Hit3 hit = cast({{10, 0, 10}, {0, 0, -3}, 7.5F}).at(0);
    EXPECT_EQ(hit.distance, 7.5F);
    EXPECT_EQ(hit.point, (Vec3{10, 0, 2.5F}));
    EXPECT_EQ(hit.normal, (Vec3{0, 0, 1}));
}

TEST_F(History3Test, AQueryThatStartsInsideHitsAtItsOrigin) {
    require(history.add(2, ball, {{0.1F, 0, 0}}));
    require(history.add(1, body_of({Hitbox3::box("crate", {1, 1, 1})}), {}));
    const Vec3 origin{0.2F, 0.1F, 0.3F};
    for (const auto& hits : {cast({origin, {1, 0, 0}, 0}), arc({origin, {1, 0, 0}, 0, 0})}) {
        ASSERT_EQ(hits.size(), 2U);
        EXPECT_EQ(hits[0].entity, 1U) << "a tie goes to the lower id";
        EXPECT_EQ(hits[0].distance, 0);
        EXPECT_EQ(hits[1].point, origin);
    }
}

TEST_F(History3Test, ASweptSphereRoundsTheCornersOfABox) {
    require(history.add(1, body_of({Hitbox3::box("crate", {1, 1, 1})}), {}));
    EXPECT_TRUE(cast({{-9, 1.4F, 1.4F}, {1, 0, 0}, 50, 0.5F}).empty());
    const Hit3 hit = cast({{-9, 1.3F, 1.3F}, {1, 0, 0}, 50, 0.5F}).at(0);
    EXPECT_NEAR(hit.distance, 8 - std::sqrt(0.07), 1e-4);
    EXPECT_LT(distance(hit.point, {-1, 1, 1}), 1e-4);
}

TEST_F(History3Test, ARayHitsAPlateWithNoThicknessFromFarAway) {
    const Pose3 pose{{3, 4, 5}, Quat::of({0.3F, 0.2F, 0.1F})};
    require(history.add(1, body_of({Hitbox3::box("plate", {0, 1, 1})}), pose));
    for (int step = 1; step <= 200; ++step) {
        const auto far = static_cast<float>(step) * 17.3F;
        const Vec3 origin = pose.position + Vec3::towards(0.01F * far / 40, 0.4F) * far;
        const Hit3 hit = cast({origin, pose.position - origin, max_coordinate}).at(0);
        EXPECT_NEAR(hit.distance, far, 0.01);
        EXPECT_LT(distance(hit.normal, pose.rotation * Vec3{1, 0, 0}), 1e-4);
    }
}

TEST_F(History3Test, AConeHitsWhatOnlyItsSurfaceReaches) {
    require(history.add(1, body_of({Hitbox3::capsule("pole", {2, 0, 1}, {9, 0, 1}, 0)}), {}));
    const float half_angle = std::atan2(1.0F, 5.0F);
    EXPECT_NEAR(arc({{}, {1, 0, 0}, half_angle, 9}).at(0).point.x, 5, 1e-3);
    EXPECT_TRUE(arc({{}, {1, 0, 0}, half_angle, 5}).empty());
    EXPECT_TRUE(arc({{}, {1, 0, 0}, 0.1F, 50}).empty());
}

TEST_F(History3Test, AWideConeHitsTheFarEndOfWhatStartsBehindIt) {
    require(history.add(1, body_of({Hitbox3::capsule("pole", {-2, 0, 0}, {-4, 0, 4}, 0)}), {}));
    const Hit3 hit = arc({{}, {1, 0, 0}, 2 * quarter_turn - std::atan2(2.0F, 3.0F), 9}).at(0);
    EXPECT_LT(distance(hit.point, {-3, 0, 2}), 1e-3);
    EXPECT_TRUE(arc({{}, {1, 0, 0}, 1.4F * quarter_turn, 9}).empty());
}

TEST_F(History3Test, ALimbTurnsAtASteadyRateTheShorterWay) {
    require(history.add(1, body_of({Hitbox3::capsule("arm", {-2, 0, 0}, {2, 0, 0}, 0.01F)}), {}));
    history.advance();
    require(history.animate(1, std::vector{Pose3{{}, Quat::about({0, 0, 1}, -3 * quarter_turn)}}));
    const Vec3 above{direction_of(quarter_turn / 4) * 1.9F, 5};
    EXPECT_EQ(cast({above, {0, 0, -1}, 9}, 98.25).size(), 1U);
    EXPECT_TRUE(cast({above, {0, 0, -1}, 9}, 98.26).empty());
}

TEST_F(History3Test, HitboxesKeepTheirPosesThroughARestAndATeleport) {
    require(history.add(1, ball, {}));
    history.advance();
    raise(1, 4);
    EXPECT_EQ(height_at(1, 98.5), 2);
    while (history.now() < 150) {
        history.advance();
    }
    raise(1, 6);
    require(history.teleport(1, {{30, 0, 0}}));
    EXPECT_EQ(height_at(1, 134), 4);
    EXPECT_EQ(height_at(1, 149.9), 4) << "nothing blends across a teleport";
    EXPECT_EQ(cast({{0, 0, 6}, {1, 0, 0}, 50}, 150).at(0).distance, 29.5F);
}

TEST_F(History3Test, OnlyAnotherShapePutsTheHitboxesBackAtRest) {
    require(history.add(1, ball, {}));
    raise(1, 4);
    history.advance();
    require(history.reshape(1, ball.shape));
    EXPECT_EQ(height_at(1, 99), 4);
    require(history.reshape(1, body_of({Hitbox3::sphere("hat", 1, {0, 0, 1})}).shape));
    require(history.move(1, {{2, 0, 0}}));
    EXPECT_EQ(height_at(1, 99), 1);
    EXPECT_EQ(height_at(1, 98.5), 4);
    EXPECT_EQ(history.pose_at(1, 98.5)->position.x, 1);
}

TEST_F(History3Test, AnUprightBodyThatFallsOverIsHitWhereItLies) {
    const Body tall = body_of({Hitbox3::sphere("head", 0.1F, {0, 0, 9})});
    const Body other = body_of({Hitbox3::sphere("head", 0.2F, {0, 0, 9})});
    const Pose3 fallen{{}, Quat::about({0, 1, 0}, quarter_turn)};
    for (EntityId id = 0; id < 4; ++id) {
        require(history.add(id, tall, {}));
    }
    history.advance();
    require(history.move(0, fallen));
    require(history.reshape(1, other.shape));
    require(history.move(1, fallen));
    require(history.move(2, fallen));
    require(history.reshape(2, other.shape));
    require(history.teleport(3, fallen));
    require(history.add(4, tall, fallen));
    EXPECT_EQ(cast({{9 * std::sqrt(0.5F), 0, 20}, {0, 0, -1}, 50}, 98.5).size(), 3U);
    EXPECT_EQ(cast({{9, 0, 20}, {0, 0, -1}, 50}, 99).size(), 5U);
}

TEST_F(History3Test, EachOfManyHitboxesIsPosedAndHit) {
    constexpr std::uint32_t count = 70;
    require(history.add(1, body_of(std::vector(count, Hitbox3::sphere("bead", 0.1F))), {}));
    std::vector<Pose3> poses(count);
    for (std::uint32_t bead = 0; bead < count; ++bead) {
        poses[bead].position.z = 2 * static_cast<float>(bead);
    }
    history.advance();
    require(history.animate(1, poses));
    for (std::uint32_t bead = 0; bead < count; ++bead) {
        const Ray3 ray{{-5, 0, static_cast<float>(bead)}, {1, 0, 0}, 9};
        EXPECT_EQ(cast(ray, 98.5).at(0).hitbox, bead);
    }
}

TEST_F(History3Test, RefusesBadInputAndChangesNothing) {
    const float nan = std::nanf("");
    const Body pair = body_of({Hitbox3::sphere("a", 1), Hitbox3::sphere("b", 1)});
    require(history.add(1, pair, {{1, 2, 3}}));
    const std::vector<Hitbox3> before = history.hitboxes_at(1, 98);
    ShapeId shape{};
    for (const auto& [pose, status] : {
             std::pair{Pose3{{0, 0, nan}}, Status::bad_coordinate},
             std::pair{Pose3{{0, 0, 2 * max_coordinate}}, Status::bad_coordinate},
             std::pair{Pose3{{}, {0, 0, 0, 0}}, Status::bad_rotation},
             std::pair{Pose3{{}, {0, 0, 0, 1.02F}}, Status::bad_rotation},
             std::pair{Pose3{{}, {nan, 0, 0, 1}}, Status::bad_rotation},
             std::pair{Pose3{{}, {0, HUGE_VALF, 0, 1}}, Status::bad_rotation},
         }) {
        EXPECT_EQ(history.add(2, ball, pose), status);
        EXPECT_EQ(history.move(1, pose), status);
        EXPECT_EQ(history.teleport(1, pose), status);
        EXPECT_EQ(history.animate(1, std::vector{Pose3{{5, 5, 5}}, pose}), status);
        EXPECT_EQ(history.add_shape(std::vector{Hitbox3::box("", {}, pose)}, shape), status);
    }
    EXPECT_EQ(history.add_shape(std::vector{Hitbox3::box("", {1, 1, -1})}, shape),
              Status::bad_size);
    EXPECT_EQ(history.add_shape(std::vector{Hitbox3::sphere("", nan)}, shape), Status::bad_size);
    EXPECT_EQ(history.animate(1, std::vector{Pose3{}}), Status::bad_length);
    EXPECT_EQ(history.animate(2, {}), Status::unknown_id);
    EXPECT_EQ(history.add(1, ball, {}), Status::duplicate_id);
    EXPECT_EQ(history.add(2, {ShapeId{9}}, {}), Status::unknown_id);
    EXPECT_EQ(history.reshape(1, ShapeId{9}), Status::unknown_id);
    EXPECT_EQ(history.reshape(2, ball.shape), Status::unknown_id);
    EXPECT_EQ(history.teleport(2, {}), Status::unknown_id);
    EXPECT_EQ(history.remove(2), Status::unknown_id);
    EXPECT_EQ(history.pose_at(1, 98), (Pose3{{1, 2, 3}}));
    EXPECT_EQ(history.hitboxes_at(1, 98), before);
    EXPECT_FALSE(history.pose_at(2, 98));
    EXPECT_TRUE(history.hitboxes_at(1, 97).empty());
}

TEST_F(History3Test, RefusesBadQueries) {
    const float nan = std::nanf("");
    const HitQuery now{.moment = 98};
    std::vector<Hit3> hits(1);
    EXPECT_EQ(history.cast({{}, {}, 1}, now, hits), Status::bad_direction);
    EXPECT_TRUE(hits.empty());
    EXPECT_EQ(history.cast({{0, 0, nan}}, now, hits), Status::bad_coordinate);
    EXPECT_EQ(history.cast({.length = -1}, now, hits), Status::bad_size);
    EXPECT_EQ(history.arc({.facing = {0, 0, nan}}, now, hits), Status::bad_direction);
    EXPECT_EQ(history.arc({.half_angle = 4}, now, hits), Status::bad_size);
    EXPECT_EQ(history.blast({{}, nan}, now, hits), Status::bad_size);
    for (const Moment moment : {97.9, 98.1, std::nan("")}) {
        EXPECT_EQ(history.cast({}, {.moment = moment}, hits), Status::bad_moment);
    }
}

TEST_F(History3Test, NormalisesARotationOnlyOnce) {
    require(history.add(1, ball, {{}, {0.5F, 0.501F, 0.502F, 0.503F}}));
    const Pose3 stored = *history.pose_at(1, 98);
    EXPECT_NEAR(dot(stored.rotation, stored.rotation), 1, 1e-6);
    require(history.add(2, ball, stored));
    history.advance();
    require(history.move(2, {}));
    EXPECT_EQ(history.pose_at(2, 98), stored);
}

TEST_F(History3Test, QueriesRunOnSeveralThreads) {
    require(history.add(1, ball, {{10, 0, 0}}));
    history.advance();
    raise(1, 4);
    const auto ask = [&] {
        for (int repeat = 0; repeat < 100; ++repeat) {
            EXPECT_EQ(cast({{0, 0, 2}, {1, 0, 0}, 50}, 98.5).size(), 1U);
        }
    };
    std::thread other(ask);
    ask();
    other.join();
}

}  // namespace
}  // namespace ambit
