#include "server/journal/projection.hpp"
#include "server/journal/recording/codec.hpp"
#include "tests/journal/run_checks.hpp"
#include "tests/journal/tower_run.hpp"

#include <numbers>

namespace ambit::test {
namespace {

using journal::Frame;
using journal::RunState;

constexpr float half_turn = std::numbers::pi_v<float>;

class RecordedHeights : public testing::Test {
protected:
    TempFolder temp;
    Journal journal{options_in(temp.path())};
    TowerRun run{journal};
    journal::Recording recording{journal.folder()};
};

TEST_F(RecordedHeights, AreExactForEntitiesWallsViewsAndKinds) {
    journal::Replay replay(recording);
    while (replay.next()) {
        EXPECT_EQ(replay.state().entities.at(4).z, TowerRun::height_of_jumper(replay.state().tick));
    }
    const RunState& state = replay.state();
    EXPECT_EQ(state.tick, 7U);
    EXPECT_EQ(state.entities.at(4).position, (Vec2{20, -5}));
    EXPECT_EQ(state.entities.at(4).rules.group, 0U);
    EXPECT_EQ(state.entities.at(4).look->hitboxes3, TowerRun::figure());
    EXPECT_EQ(state.entities.at(4).look->hitboxes.at(1), Hitbox::circle("head", 0.15F));
    EXPECT_EQ(state.walls.at(1)->base, 3.7F);
    EXPECT_EQ(state.walls.at(3)->base, 0);
    EXPECT_EQ(state.walls.at(3)->top, 1);
    EXPECT_EQ(state.observers.at(1).rules.sight_stature, 1.8F);
    EXPECT_EQ(state.observers.at(1).rules.views.at(0).half_height, (Radii{5, 6}));
}

TEST_F(RecordedHeights, AreExactForShotsWhichAlsoHaveFlatFields) {
    const ShotRecord shot = recording.find_shot(4).value().shot;
    const Ray3& ray = std::get<Ray3>(shot.shape3.value());
    EXPECT_EQ(ray.direction, (Vec3{11, 2, 5.65F - TowerRun::eye}));
    EXPECT_EQ(shot.bodies.at(0).pose3, (Pose3{{11, 2, 4}, Quat::of({1})}));
    EXPECT_EQ(shot.bodies.at(0).hitboxes3, TowerRun::figure());

    EXPECT_EQ(std::get<Ray>(shot.shape).direction, (Vec2{11, 2}));
    EXPECT_NEAR(std::get<Ray>(shot.shape).length, 50 * std::cos(ray.direction.pitch()), 1e-4);
    EXPECT_EQ(shot.bodies.at(0).pose.position, (Vec2{11, 2}));
    EXPECT_NEAR(shot.bodies.at(0).pose.heading, 1, 1e-6);
    EXPECT_EQ(shot.bodies.at(0).hitboxes.size(), 2U);

    EXPECT_EQ(std::get<Cone3>(*recording.find_shot(6)->shot.shape3).apex, (Vec3{17, 0, 1}));
    EXPECT_EQ(std::get<Sphere>(*recording.find_shot(7)->shot.shape3).centre.z, 3.3F);
}

std::string encoded(const Frame& frame, const RunState& before) {
    journal::FrameEncoder encoder;
    encoder.add(frame, before);
    std::string bytes;
    encoder.take(bytes);
    return bytes;
}

Frame decoded(const std::string& bytes, const RunState& before) {
    journal::FrameDecoder decoder;
    decoder.parse(bytes);
    Frame frame;
    decoder.decode(0, before, frame);
    return frame;
}

TEST(EncodedHeights, TakeAFewBytesEach) {
    RunState state;
    Frame jump;
    for (EntityId id = 1; id <= 500; ++id) {
        state.entities[id] = {.position = {9, 9}, .rules = {.owner = id}, .z = 0.5F};
        jump.entities.push_back({id, {9, 9}, {.owner = id}, 0.62F});
    }
    const std::string bytes = encoded(jump, state);
    EXPECT_LT(bytes.size(), 500 * 5 + 32U);
    EXPECT_TRUE(mentions(refusal_of([&] { decoded(bytes, {}); }), "unknown entity"));
}

TEST(EncodedHeights, SurviveAMoveNewRulesOrARebirthInTheSameTick) {
    RunState state;
    for (const EntityId id : {1, 2, 3}) {
        state.entities[id] = {.position = {9, 9}, .z = 1};
    }
    const Frame frame{
        .removed_entities = {3},
        .entities = {{1, {5, 5}, {}, -2}, {2, {9, 9}, {.space = 7}, 3}, {3, {1, 1}, {}, 4}},
        .moves = {{1, {5, 5}}}};
    state.apply(decoded(encoded(frame, state), state));
    for (const Frame::Entity& entity : frame.entities) {
        EXPECT_EQ(state.entities.at(entity.id).position, entity.position);
        EXPECT_EQ(state.entities.at(entity.id).rules, entity.rules);
        EXPECT_EQ(state.entities.at(entity.id).z, entity.z);
    }
}

TEST(EncodedHeights, AddNothingToAFlatGame) {
    const Frame frame{
        .walls = {{1, std::make_shared<Wall>()}}, .observers = {{1}}, .shots = {{.bodies = {{}}}}};
    // As the released writer spells it.
    EXPECT_EQ(encoded(frame, {}).size(), 45U);
}

TEST(Projection, ContainsEveryCornerOfATurnedBox) {
    Dice dice(1);
    for (int round = 0; round < 200; ++round) {
        const Vec3 half_size{dice.between(0, 2), dice.between(0, 2), dice.between(0, 2)};
        const Pose3 pose{
            {dice.point(3), 1},
            Quat::of({dice.between(-3, 3), dice.between(-1.5F, 1.5F), dice.between(-3, 3)})};
        const Hitbox flat =
            journal::from_above(std::array{Hitbox3::box("", half_size, pose)}).at(0);
        Vec2 furthest;
        for (int corner = 0; corner < 8; ++corner) {
            const auto sign = [&](int bit) { return (corner & bit) != 0 ? 1.0F : -1.0F; };
            const Vec3 local{half_size.x * sign(1), half_size.y * sign(2), half_size.z * sign(4)};
            const Vec2 offset = pose.to_world({local}).position.xy() - flat.centre;
            furthest.x = std::max(furthest.x, dot(direction_of(flat.angle), offset));
            furthest.y = std::max(furthest.y, cross(direction_of(flat.angle), offset));
        }
        EXPECT_LT(distance(furthest, flat.half_size), 1e-4);
    }
}

TEST(Projection, LaysABodyThatHasFallenOnTheGround) {
    const Pose3 prone{{}, Quat::of({half_turn / 2, -half_turn / 2})};
    const JudgedBody body =
        journal::with_flat_fields(
            {.bodies = {{.pose3 = prone, .hitboxes3 = TowerRun::figure()}}, .shape3 = Sphere{}})
            .bodies.at(0);
    const Vec2 forward = direction_of(body.pose.heading);
    const Vec2 head = body.hitboxes.at(1).centre;
    EXPECT_LT(distance(forward * head.x + Vec2{-forward.y, forward.x} * head.y, {0, 1.65F}), 1e-4);
}

TEST(Projection, WidensAConeThatPointsSteeplyAndGivesAVerticalRayADirection) {
    const auto cone_at = [](float pitch) {
        return std::get<Cone>(
            journal::with_flat_fields({.shape3 = Cone3{{}, Vec3::towards(0, pitch), 0.3F, 10}})
                .shape);
    };
    EXPECT_NEAR(cone_at(0).half_angle, 0.3F, 1e-6);
    EXPECT_NEAR(cone_at(-1).half_angle, 0.5787F, 1e-3);
    EXPECT_NEAR(cone_at(-1).radius, 7.648F, 1e-3);
    EXPECT_EQ(cone_at(1.4F).half_angle, half_turn);

    const Ray up =
        std::get<Ray>(journal::with_flat_fields({.shape3 = Ray3{{}, {0, 0, 1}, 9}}).shape);
    EXPECT_EQ(up.direction, (Vec2{1, 0}));
    EXPECT_EQ(up.length, 0);
}

}  // namespace
}  // namespace ambit::test
