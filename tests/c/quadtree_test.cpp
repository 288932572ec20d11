#include "tests/c/calls.hpp"

#include <algorithm>
#include <cmath>

namespace ambit::test {
namespace {

Ids sorted(Ids ids) {
    std::ranges::sort(ids);
    return ids;
}

TEST(CQuadtree, AnswersEachQueryAsItIsEdited) {
    const auto owned =
        made(ambit_quadtree_create, ambit_quadtree_destroy, defaults(ambit_default_quadtree_def));
    ambit_quadtree* const tree = owned.get();
    const ambit_item items[] = {
        {1, {{0, 0}, {2, 2}}, 1}, {2, {{1, 1}, {3, 3}}, 2}, {3, {{10, 1}, {10, 1}}, 1}, {3, {}, 1}};
    EXPECT_TRUE(fails(ambit_quadtree_insert(tree, items, 4), AMBIT_DUPLICATE_ID));
    EXPECT_EQ(answer<size_t>(ambit_quadtree_size, tree), 0U);
    ok(ambit_quadtree_insert(tree, items, 2));
    ok(ambit_quadtree_insert(tree, items + 2, 1));

    const ambit_box box{{1.5F, 0}, {20, 5}};
    const ambit_circle circle{{5, 1}, 2.5F};
    const ambit_cone cone{{5, 1}, {1, 0}, 0.2F, 9};
    const uint32_t all = AMBIT_ALL_LAYERS;
    EXPECT_EQ(sorted(results<ambit_id>(ambit_quadtree_query_box, tree, &box, 1)), (Ids{1, 3}));
    EXPECT_EQ(results<ambit_id>(ambit_quadtree_query_circle, tree, &circle, all), Ids{2});
    EXPECT_EQ(results<ambit_id>(ambit_quadtree_query_cone, tree, &cone, all), Ids{3});
    const auto pairs = results<ambit_pair>(ambit_quadtree_pairs, tree, all);
    ASSERT_EQ(pairs.size(), 1U);
    EXPECT_EQ((Ids{pairs[0].first, pairs[0].second}), (Ids{1, 2}));

    ambit_found first{};
    size_t count = 0;
    const ambit_ray ray{{-4, 1}, {1, 0}, 50, 0};
    ok(ambit_quadtree_nearest(tree, {8, 1}, all, &first, 1, &count));
    EXPECT_TRUE(count == 1 && first.id == 3 && first.distance == 2);
    ok(ambit_quadtree_cast(tree, &ray, 2, &first, 1, &count));
    EXPECT_TRUE(count == 1 && first.id == 2 && first.distance == 5);

    const ambit_id ids[] = {3, 2};
    const ambit_box places[] = {{{30, 0}, {31, 1}}, {{NAN, 0}, {}}};
    EXPECT_TRUE(
        fails(ambit_quadtree_move(tree, ids, places, 2), AMBIT_BAD_COORDINATE, "at index 1, id 2"));
    ok(ambit_quadtree_set_layers(tree, 3, 8));
    const auto moved = answer<ambit_item>(ambit_quadtree_find, tree, 3);
    EXPECT_TRUE(moved.box.max.x == 31 && moved.layers == 8);
    ok(ambit_quadtree_remove(tree, 3));
    EXPECT_TRUE(fails(ambit_quadtree_remove(tree, 3), AMBIT_UNKNOWN_ID, "item 3"));
}

}  // namespace
}  // namespace ambit::test
