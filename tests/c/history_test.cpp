#include "tests/c/calls.hpp"

namespace ambit::test {
namespace {

ambit_hit_query_def query_at(ambit_moment moment) {
    ambit_hit_query_def query = defaults(ambit_default_hit_query_def);
    query.moment = moment;
    return query;
}

TEST(CHistory, RewindsAFlatBody) {
    ambit_history_def def = defaults(ambit_default_history_def);
    def.first_tick = 100;
    const auto owned = made(ambit_history_create, ambit_history_destroy, def);
    ambit_history* const history = owned.get();
    const ambit_hitbox parts[] = {{"tail", {{-2, 0}, 0}, {}, 0.5F},
                                  {"body", {{0, 0}, 1.5707964F}, {3, 1}, 0}};
    ambit_body_def body = defaults(ambit_default_body_def);
    const ambit_pose start{{10, 0}, 0};
    EXPECT_TRUE(fails(ambit_history_add(history, 7, &body, &start), AMBIT_UNKNOWN_ID, "shape 0"));
    body.shape = answer<uint32_t>(ambit_history_add_shape, history, parts, 2);
    ok(ambit_history_add(history, 7, &body, &start));
    ok(ambit_history_advance(history));
    const ambit_id entity = 7;
    const ambit_pose next{{10, 8}, 0};
    ok(ambit_history_move(history, &entity, &next, 1));

    ambit_hit_query_def query = query_at(100.5);
    const ambit_ray ray{{0, 6}, {1, 0}, 50, 0};
    const auto hits = results<ambit_hit>(ambit_history_cast, history, &ray, &query);
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_STREQ(hits[0].hitbox_name, "body");
    EXPECT_TRUE(hits[0].entity == 7 && hits[0].hitbox == 1 && hits[0].alive);
    EXPECT_NEAR(hits[0].point.x, 9, 1e-4);
    const ambit_cone swing{{6, 4}, {1, 0}, 0.1F, 2};
    const ambit_circle blast{{6, 4}, 2};
    EXPECT_EQ(results<ambit_hit>(ambit_history_arc, history, &swing, &query).at(0).hitbox, 0U);
    EXPECT_EQ(results<ambit_hit>(ambit_history_blast, history, &blast, &query).at(0).distance, 1.5);
    EXPECT_EQ(answer<ambit_pose>(ambit_history_pose_at, history, 7, 100.25).position.y, 2);

    ok(ambit_history_advance(history));
    ok(ambit_history_reshape(history, 7,
                             answer<uint32_t>(ambit_history_add_shape, history, parts, 1)));
    ok(ambit_history_teleport(history, 7, &start, 3));
    query = query_at(102);
    query.space = 3;
    const ambit_circle wide{{10, 0}, 9};
    EXPECT_STREQ(results<ambit_hit>(ambit_history_blast, history, &wide, &query).at(0).hitbox_name,
                 "tail");
    query.has_ignore = true;
    query.ignore = 7;
    EXPECT_TRUE(results<ambit_hit>(ambit_history_blast, history, &wide, &query).empty());

    ok(ambit_history_remove(history, 7));
    query = query_at(100.5);
    EXPECT_FALSE(results<ambit_hit>(ambit_history_cast, history, &ray, &query).at(0).alive);
    uint64_t oldest = 0;
    EXPECT_EQ(answer<uint64_t>(ambit_history_span, history, &oldest), 102U);
    EXPECT_EQ(oldest, 100U);
    ambit_pose pose;
    EXPECT_TRUE(fails(ambit_history_pose_at(history, 7, 99, &pose), AMBIT_BAD_MOMENT));
    EXPECT_TRUE(fails(ambit_history_pose_at(history, 8, 101, &pose), AMBIT_UNKNOWN_ID, "entity 8"));
}

TEST(CHistory, RewindsAnimatedBodiesWithHeight) {
    const auto owned =
        made(ambit_history3_create, ambit_history3_destroy, defaults(ambit_default_history_def));
    ambit_history3* const history = owned.get();
    const auto at = [](float x, float y, float z) { return ambit_pose3{{x, y, z}, {0, 0, 0, 1}}; };
    const ambit_hitbox3 parts[] = {{"hips", at(0, 0, 1), {0.2F, 0.3F, 0.2F}, 0},
                                   {"head", at(0, 0, 2), {}, 0.25F}};
    ambit_body_def body = defaults(ambit_default_body_def);
    body.shape = answer<uint32_t>(ambit_history3_add_shape, history, parts, 2);
    const ambit_id ids[] = {1, 2};
    const ambit_pose3 places[] = {at(10, 0, 0), at(20, 0, 0)};
    const ambit_pose3 askew{{}, {0, 0, 0, 0}};
    EXPECT_TRUE(fails(ambit_history3_add(history, 1, &body, &askew), AMBIT_BAD_ROTATION));
    ok(ambit_history3_add(history, 1, &body, &places[1]));
    ok(ambit_history3_add(history, 2, &body, &places[0]));
    ok(ambit_history3_move(history, ids, places, 2));
    ok(ambit_history3_advance(history));
    const ambit_pose3 limbs[] = {at(0, 0, 1), at(0, 0, 2), at(0, 0, 1), at(0, 0, 4)};
    EXPECT_TRUE(fails(ambit_history3_animate(history, ids, limbs, 2, 1), AMBIT_BAD_LENGTH));
    ok(ambit_history3_animate(history, ids, limbs, 2, 2));

    const ambit_hit_query_def query = query_at(0.5);
    const ambit_ray3 ray{{0, 0, 3}, {1, 0, 0}, 50, 0};
    const auto hits = results<ambit_hit>(ambit_history3_cast, history, &ray, &query);
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_STREQ(hits[0].hitbox_name, "head");
    EXPECT_TRUE(hits[0].entity == 2 && hits[0].point.z == 3);
    const ambit_cone3 swing{{9, 0, 2}, {1, 0, 0}, 0.2F, 2};
    EXPECT_EQ(results<ambit_hit>(ambit_history3_arc, history, &swing, &query).at(0).entity, 1U);
    const ambit_sphere blast{{16, 0, 1}, 30};
    ambit_hit nearest{};
    EXPECT_EQ(answer<size_t>(ambit_history3_blast, history, &blast, &query, &nearest, 1), 1U);
    EXPECT_EQ(nearest.entity, 2U);

    ok(ambit_history3_teleport(history, 1, &places[1], 0));
    EXPECT_EQ(answer<ambit_pose3>(ambit_history3_pose_at, history, 1, 0.9).position.x, 10);
    EXPECT_TRUE(fails(ambit_history3_reshape(history, 1, 5), AMBIT_UNKNOWN_ID, "shape 5"));
    ok(ambit_history3_remove(history, 1));
    uint64_t oldest = 9;
    EXPECT_EQ(answer<uint64_t>(ambit_history3_span, history, &oldest), 1U);
}

}  // namespace
}  // namespace ambit::test
