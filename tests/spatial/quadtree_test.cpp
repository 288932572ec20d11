#include <ambit/spatial/quadtree.hpp>

#include "tests/spatial/vector_targets.hpp"
#include "tests/support/dice.hpp"

#include <map>
#include <set>

namespace ambit {
namespace {

using Ids = std::vector<EntityId>;
constexpr float nan = std::numeric_limits<float>::quiet_NaN();

template <class Shape>
Ids found_by(const Quadtree& tree, const Shape& shape, Layers mask = all_layers) {
    Ids ids;
    require(tree.query(shape, ids, mask));
    std::sort(ids.begin(), ids.end());
    return ids;
}

TEST(Quadtree, HoldsAPileOnOneSpot) {
    Quadtree tree({.leaf_size = 4});
    for (EntityId id = 0; id < 500; ++id) {
        require(tree.insert(id, Vec2{37.5F, 12.25F}));
    }
    std::vector<Box> cells;
    tree.cells(cells);
    for (const Box& cell : cells) {
        EXPECT_GE(cell.max.x - cell.min.x, QuadtreeOptions{}.smallest_cell);
    }
    EXPECT_EQ(found_by(tree, Circle{{37.5F, 12.25F}, 0}).size(), 500U);
    for (EntityId id = 0; id < 500; ++id) {
        require(tree.remove(id));
    }
    tree.cells(cells);
    EXPECT_EQ(cells.size(), 1U);
    EXPECT_EQ(tree.size(), 0U);
    EXPECT_TRUE(tree.validate());
}

TEST(Quadtree, RefusesBadNumbersAndChangesNothing) {
    Quadtree tree;
    require(tree.insert(1, Vec2{3, 4}));
    for (const float bad : {nan, std::numeric_limits<float>::infinity(), 1e30F}) {
        EXPECT_EQ(tree.move(1, Vec2{bad, 0}), Status::bad_coordinate);
        EXPECT_EQ(tree.insert(2, Vec2{0, -bad}), Status::bad_coordinate);
    }
    Ids ids;
    EXPECT_EQ(tree.query(Circle{{}, nan}, ids), Status::bad_size);
    EXPECT_EQ(tree.query(Circle{{}, -1}, ids), Status::bad_size);
    EXPECT_EQ(tree.query(Cone{{}, {0, 0}, 1, 1}, ids), Status::bad_direction);
    EXPECT_EQ(tree.insert(2, Box{{1, 1}, {0, 2}}), Status::bad_size);
    const std::vector<Quadtree::Item> twice{{5, {}}, {6, {}}, {5, {}}};
    EXPECT_EQ(tree.load(twice), Status::duplicate_id);
    EXPECT_EQ(tree.size(), 1U);
    EXPECT_EQ(found_by(tree, Circle{{3, 4}, 0}), Ids{1});
}

TEST(Quadtree, FindsPointsOnSplitsAndEdgesOnce) {
    Quadtree tree({.leaf_size = 1});
    Ids all;
    for (const Vec2 point : {Vec2{64, 64},
                             {0, 64},
                             {32, 32},
                             {32, 5},
                             {16, 48},
                             {5, 32},
                             {64.01F, 3},
                             {max_coordinate, -max_coordinate}}) {
        all.push_back(all.size());
        require(tree.insert(all.back(), point));
        EXPECT_EQ(found_by(tree, Circle{point, 0}), Ids{all.back()});
    }
    EXPECT_EQ(found_by(tree, Box::around({}, max_coordinate)), all);
    EXPECT_EQ(found_by(tree, Box{{0, 0}, {64, 64}}), (Ids{0, 1, 2, 3, 4, 5}));

    require(tree.move(2, Vec2{-900, 900}));
    require(tree.remove(2));
    EXPECT_EQ(tree.remove(2), Status::unknown_id);
    EXPECT_EQ(found_by(tree, Box::around({}, 1000)), (Ids{0, 1, 3, 4, 5, 6}));
    EXPECT_TRUE(tree.validate());
}

/// The same things in a plain map, and every query by looking at them all.
struct BruteForce {
    std::map<EntityId, Quadtree::Item> items;

    template <class Accept>
    Ids select(Layers mask, Accept accept) const {
        Ids ids;
        for (const auto& [id, item] : items) {
            if ((item.layers & mask) != 0 && accept(item.box)) {
                ids.push_back(id);
            }
        }
        return ids;
    }
};

float gap(const Box& box, Vec2 point) {
    return distance(box.clamp(point), point);
}

/// The least distance from the box to the first `reach` of a ray, found by search, not by formula.
float gap_along(const Box& box, const Ray& ray, float reach) {
    float low = 0;
    for (int round = 0; round < 40; ++round) {
        const float third = (reach - low) / 3;
        if (gap(box, ray.origin + ray.direction * (low + third)) <=
            gap(box, ray.origin + ray.direction * (reach - third))) {
            reach -= third;
        } else {
            low += third;
        }
    }
    return gap(box, ray.origin + ray.direction * low);
}

void check_cast(const Quadtree& tree, const BruteForce& model, const Ray& ray, Layers mask) {
    std::vector<Quadtree::Found> hits;
    require(tree.cast(ray, hits, mask));
    std::set<EntityId> met;
    for (std::size_t i = 0; i < hits.size(); ++i) {
        const Box& box = model.items.at(hits[i].id).box;
        EXPECT_TRUE(met.insert(hits[i].id).second);
        EXPECT_TRUE(i == 0 || hits[i - 1].distance <= hits[i].distance);
        EXPECT_LE(gap(box, ray.origin + ray.direction * hits[i].distance), ray.radius + 1e-3F);
        if (hits[i].distance > 0) {
            EXPECT_GE(gap_along(box, ray, hits[i].distance), ray.radius - 1e-3F);
        }
    }
    for (const EntityId id : model.select(mask, [&](const Box& box) {
             return gap_along(box, ray, ray.length) <= std::max(ray.radius - 1e-3F, 0.0F);
         })) {
        EXPECT_TRUE(met.contains(id));
    }
    std::vector<Quadtree::Found> first;
    require(tree.cast(ray, first, mask, 2));
    hits.resize(std::min<std::size_t>(hits.size(), 2));
    EXPECT_EQ(first, hits);
}

void check_cone(const Quadtree& tree, const BruteForce& model, const Cone& cone, Layers mask) {
    const auto meets = [&](const Box& box, float slack) {
        const Vec2 offset = box.clamp(cone.apex) - cone.apex;
        const float aside = std::abs(turn_between(angle_of(cone.facing), angle_of(offset)));
        bool met = length(offset) <= cone.radius + slack &&
                   (aside <= cone.half_angle + slack || offset == Vec2{});
        for (const float edge : {-cone.half_angle, cone.half_angle}) {
            const Ray ray{cone.apex, direction_of(angle_of(cone.facing) + edge)};
            met = met || gap_along(box, ray, cone.radius + slack) <= std::max(slack, 0.0F);
        }
        return met;
    };
    const Ids found = found_by(tree, cone, mask);
    const Ids surely = model.select(mask, [&](const Box& box) { return meets(box, -1e-3F); });
    const Ids maybe = model.select(mask, [&](const Box& box) { return meets(box, 1e-3F); });
    EXPECT_TRUE(std::includes(found.begin(), found.end(), surely.begin(), surely.end()));
    EXPECT_TRUE(std::includes(maybe.begin(), maybe.end(), found.begin(), found.end()));
}

void check_nearest(const Quadtree& tree, const BruteForce& model, Vec2 point, std::size_t count,
                   Layers mask) {
    std::vector<Quadtree::Found> expected;
    for (const EntityId id : model.select(mask, [](const Box&) { return true; })) {
        expected.push_back({id, gap(model.items.at(id).box, point)});
    }
    std::sort(expected.begin(), expected.end(), [](const auto& a, const auto& b) {
        return a.distance != b.distance ? a.distance < b.distance : a.id < b.id;
    });
    expected.resize(std::min(expected.size(), count));
    std::vector<Quadtree::Found> found;
    require(tree.nearest(point, count, found, mask));
    EXPECT_EQ(found, expected);
}

void check_pairs(const Quadtree& tree, const BruteForce& model, Layers mask) {
    std::multiset<std::pair<EntityId, EntityId>> expected;
    for (const EntityId id : model.select(mask, [](const Box&) { return true; })) {
        const Box& own = model.items.at(id).box;
        for (const EntityId other :
             model.select(mask, [&](const Box& box) { return box.overlaps(own); })) {
            if (id < other) {
                expected.emplace(id, other);
            }
        }
    }
    std::vector<Quadtree::Pair> pairs;
    tree.pairs(pairs, mask);
    std::multiset<std::pair<EntityId, EntityId>> found;
    for (const auto [first, second] : pairs) {
        found.emplace(first, second);
    }
    EXPECT_EQ(found, expected);
}

Box random_box(test::Dice& dice) {
    // Whole numbers land on splits, and on each other.
    Vec2 corner = dice.point(dice.chance(0.2F) ? 4 : 64);
    if (dice.chance(0.3F)) {
        corner = {std::round(corner.x), std::round(corner.y)};
    }
    const float size = dice.chance(0.5F) ? 0.0F : (dice.chance(0.1F) ? 60.0F : 5.0F);
    return {corner, corner + Vec2{dice.between(0, size), dice.between(0, size)}};
}

void edit_at_random(test::Dice& dice, Quadtree& tree, BruteForce& model, float share_removed) {
    const Quadtree::Item item{dice.below(300) * 0x0101'0101'0101'0101ULL, random_box(dice),
                              1 + dice.below(7)};
    const auto held = model.items.find(item.id);
    if (held == model.items.end()) {
        require(dice.chance(0.02F) ? tree.load({&item, 1})
                                   : tree.insert(item.id, item.box, item.layers));
        model.items[item.id] = item;
    } else if (dice.chance(share_removed)) {
        require(tree.remove(item.id));
        model.items.erase(held);
    } else if (dice.chance(0.2F)) {
        require(tree.set_layers(item.id, item.layers));
        held->second.layers = item.layers;
    } else {
        Box& box = held->second.box;
        const Vec2 step = dice.point(1);
        box = dice.chance(0.2F) ? item.box : Box{box.min + step, box.max + step};
        require(tree.move(item.id, box));
    }
}

TEST(Quadtree, AgreesWithBruteForce) {
    test::on_every_vector_target([] {
        for (std::uint32_t seed = 0; seed < 3; ++seed) {
            SCOPED_TRACE(seed);
            test::Dice dice(seed);
            Quadtree tree({.leaf_size = 1 + 19 * seed});
            BruteForce model;
            for (int round = 0; round < 30 && !testing::Test::HasFailure(); ++round) {
                for (int edit = 0; edit < 100; ++edit) {
                    edit_at_random(dice, tree, model, round < 20 ? 0.1F : 0.9F);
                }
                ASSERT_TRUE(tree.validate());
                const Layers mask = 1 + dice.below(7);
                const Box area = random_box(dice).grown(10);
                const Vec2 point = area.centre();
                const float reach = dice.between(0, 70);
                EXPECT_EQ(found_by(tree, area, mask),
                          model.select(mask, [&](const Box& box) { return box.overlaps(area); }));
                EXPECT_EQ(found_by(tree, Circle{point, reach}, mask),
                          model.select(mask, [&](const Box& box) {
                              return distance_squared(box.clamp(point), point) <= reach * reach;
                          }));
                check_cone(tree, model, {point, dice.direction(), dice.between(0, 3.14F), reach},
                           mask);
                check_nearest(tree, model, point, dice.below(20), mask);
                check_cast(tree, model,
                           {point, dice.direction(), reach, round % 2 == 0 ? 0.0F : 2.0F}, mask);
                check_pairs(tree, model, mask);
            }
        }
    });
}

}  // namespace
}  // namespace ambit
