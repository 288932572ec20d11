#include <ambit/spatial/history.hpp>

#include "tests/support/dice.hpp"

#include <gtest/gtest.h>

#include <map>

namespace ambit {
namespace {

class HistoryTest : public testing::Test {
protected:
    Body body_of(const std::vector<Hitbox>& hitboxes) {
        Body body;
        require(history.add_shape(hitboxes, body.shape));
        return body;
    }

    std::vector<Hit> cast(const Ray& ray, Moment moment) const {
        std::vector<Hit> hits;
        require(history.cast(ray, {.moment = moment}, hits));
        return hits;
    }

    History history{{.ticks = 16}, 98};
    Body ball = body_of({Hitbox::circle("body", 0.5F)});
};

TEST_F(HistoryTest, NeverBlendsAcrossADeath) {
    require(history.add(7, ball, {{10, 0}}));
    history.advance();
    history.advance();
    require(history.remove(7));
    require(history.add(7, ball, {{200, 0}}));
    history.advance();
    history.advance();
    const std::vector<Hit> old_life = cast({{}, {1, 0}, 300}, 99);
    ASSERT_EQ(old_life.size(), 1U);
    EXPECT_EQ(old_life[0].distance, 9.5F);
    EXPECT_FALSE(old_life[0].alive);
    EXPECT_TRUE(cast({{105, -5}, {0, 1}, 10}, 99.5).empty());
    EXPECT_EQ(history.pose_at(7, 99.5)->position, (Vec2{10, 0}));
    EXPECT_TRUE(cast({{}, {1, 0}, 300}, 100).at(0).alive);
}

TEST_F(HistoryTest, ATeleportIsAFlagAndKeepsTheLife) {
    require(history.add(1, ball, {{0, 0}}));
    require(history.add(2, ball, {{0, 9}}));
    history.advance();
    require(history.move(1, {{100, 0}}));
    require(history.teleport(2, {{0.2F, 1}}, 3));
    require(history.teleport(2, {{0.2F, 9}}));
    EXPECT_EQ(history.pose_at(1, 98.5)->position.x, 50);
    EXPECT_EQ(history.pose_at(2, 98.5)->position.x, 0);
    EXPECT_TRUE(cast({{-5, 9}, {1, 0}, 10}, 98.5).at(0).alive);
    EXPECT_TRUE(cast({{-5, 9}, {1, 0}, 10}, 99).empty()) << "it is in another space now";
}

TEST_F(HistoryTest, NeverBlendsTowardsAMoveInTheTickThatEndsATrack) {
    for (const EntityId entity : {1, 2}) {
        require(history.add(entity, ball, {}));
    }
    history.advance();
    for (const EntityId entity : {1, 2}) {
        require(history.move(entity, {{10, 0}}));
    }
    require(history.teleport(1, {{50, 0}}));
    require(history.remove(2));
    EXPECT_EQ(cast({{0, -5}, {0, 1}, 10}, 98.5).size(), 2U);
    EXPECT_TRUE(cast({{5, -5}, {0, 1}, 10}, 98.5).empty());
}

TEST_F(HistoryTest, HitsOnlyAtTheRightMoment) {
    require(history.add(1, body_of({Hitbox::circle("body", 0.3F)}), {{10, -2}}));
    while (history.now() < 106) {
        history.advance();
        require(history.move(1, {{10, static_cast<float>(history.now()) - 100}}));
    }
    EXPECT_TRUE(cast({{0, 3}, {1, 0}, 50}, 102).empty());
    EXPECT_EQ(cast({{0, 3}, {1, 0}, 50}, 103).size(), 1U);
    EXPECT_TRUE(cast({{0, 3}, {1, 0}, 50}, 104).empty());
    EXPECT_EQ(cast({{0, 3.5F}, {1, 0}, 50}, 103.5).size(), 1U);
    std::vector<Hit> hits;
    for (const Moment moment : {97.9, 106.1, std::nan("")}) {
        EXPECT_EQ(history.cast({}, {.moment = moment}, hits), Status::bad_moment);
    }
}

TEST_F(HistoryTest, RangeIsMeasuredToTheEdge) {
    require(history.add(1, ball, {{20.3F, 0}}));
    const Hit hit = cast({{}, {1, 0}, 20}, 98).at(0);
    EXPECT_NEAR(hit.distance, 19.8F, 1e-5);
    EXPECT_NEAR(hit.point.x, 19.8F, 1e-5);
    EXPECT_EQ(hit.normal, (Vec2{-1, 0}));
}

TEST_F(HistoryTest, HitboxesTurnWithTheBody) {
    const Body knight = body_of({Hitbox::box("shield", {0.1F, 1}, {1, 0}),
                                 Hitbox::capsule("tail", {-1, 0}, {-3, 0}, 0.25F)});
    require(history.add(1, knight, {{10, 0}, 1.5707964F}));
    const Hit shield = cast({{10.9F, 5}, {0, -1}, 20}, 98).at(0);
    EXPECT_EQ(shield.hitbox_name, "shield");
    EXPECT_NEAR(shield.distance, 3.9F, 1e-5);
    EXPECT_NEAR(shield.normal.y, 1, 1e-5);
    const Hit tail = cast({{0, -2}, {1, 0}, 20, 0.5F}, 98).at(0);
    EXPECT_EQ(tail.hitbox, 1U);
    EXPECT_NEAR(tail.distance, 9.25F, 1e-5);
    EXPECT_NEAR(tail.point.x, 9.75F, 1e-5);
}

TEST_F(HistoryTest, ArcsAndBlastsReachTheEdgeOfABody) {
    require(history.add(1, ball, {{2, 0}}));
    require(history.add(2, ball, {{1, 1.6F}}));
    require(history.add(3, ball, {{-1, 0}}));
    std::vector<Hit> hits;
    require(history.arc({{}, {1, 0}, 0.785F, 2}, {.moment = 98}, hits));
    ASSERT_EQ(hits.size(), 2U);
    EXPECT_EQ(hits[1].entity, 2U) << "its centre is outside the angle";
    require(history.blast({{}, 1.45F}, {.moment = 98, .ignore = 3}, hits));
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_NEAR(hits[0].distance, std::hypot(1, 1.6) - 0.5, 1e-5);
}

TEST_F(HistoryTest, AgreesWithEveryTickKeptWhole) {
    struct Kept {
        Vec2 position;
        Tick since;
    };
    test::Dice dice(5);
    std::map<Tick, std::map<EntityId, Kept>> ticks;
    std::size_t hits_seen = 0;
    for (Tick now = 98; now < 400; ++now, history.advance()) {
        auto& bodies = ticks[now] = ticks[now - 1];
        for (EntityId id = 0; id < 80; ++id) {
            const bool exists = bodies.contains(id);
            if (dice.chance(exists ? 0.01F : 0.3F)) {
                bodies[id] = {dice.point(20), now};
                const Pose pose{bodies[id].position};
                require(exists ? history.teleport(id, pose) : history.add(id, ball, pose));
            } else if (exists && dice.chance(0.01F)) {
                require(history.remove(id));
                bodies.erase(id);
            } else if (exists && dice.chance(id % 2 == 0 ? 0.9F : 0.04F)) {
                bodies[id].position = bodies[id].position + dice.point(1);
                require(history.move(id, {bodies[id].position}));
            }
        }
        const Moment moment = std::max<Moment>(98, static_cast<Moment>(now) - dice.between(0, 16));
        const auto tick = static_cast<Tick>(moment);
        const Ray ray{dice.point(20), dice.direction(), 30};
        std::map<EntityId, float> found;
        for (const Hit& hit : cast(ray, moment)) {
            found[hit.entity] = hit.distance;
        }
        for (const auto& [id, from] : ticks[tick]) {
            const auto& next = ticks[std::min(tick + 1, now)];
            const bool goes_on = next.contains(id) && next.at(id).since == from.since;
            const Vec2 centre = lerp(from.position, goes_on ? next.at(id).position : from.position,
                                     static_cast<float>(moment - static_cast<Moment>(tick)));
            const float along = std::clamp(dot(centre - ray.origin, ray.direction), 0.0F, 30.0F);
            const float gap = distance(centre, ray.origin + ray.direction * along);
            const std::size_t hit = found.erase(id);
            EXPECT_TRUE(hit == 1 ? gap < 0.501F : gap > 0.499F) << "tick " << now;
            hits_seen += hit;
        }
        EXPECT_TRUE(found.empty());
    }
    EXPECT_GT(hits_seen, 100U);
}

}  // namespace
}  // namespace ambit
