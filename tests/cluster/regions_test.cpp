#include "server/cluster/members/regions.hpp"
#include "tests/support/dice.hpp"

#include <gtest/gtest.h>

#include <numeric>

namespace ambit::test {
namespace {

using cluster::NodeNumber;
using cluster::Regions;

constexpr Box regions_map{{-100, 50}, {900, 650}};

std::vector<Vec2> crowd_in(const Box& box, std::size_t count) {
    Dice dice(count);
    std::vector<Vec2> crowd(count);
    for (Vec2& each : crowd) {
        each = {dice.between(box.min.x, box.max.x), dice.between(box.min.y, box.max.y)};
    }
    return crowd;
}

std::vector<Regions::Weight> weights_of(const Regions& regions, const std::vector<Vec2>& crowd) {
    std::vector<Regions::Weight> weights;
    weights.reserve(crowd.size());
    for (const Vec2 each : crowd) {
        weights.push_back({regions.cell_at(each), 1});
    }
    return weights;
}

std::vector<NodeNumber> first_nodes(std::size_t count) {
    std::vector<NodeNumber> nodes(count);
    std::iota(nodes.begin(), nodes.end(), 1);
    return nodes;
}

TEST(Regions, CoverTheMapOnceAndAgreeWithTheOwnerOfEachPlace) {
    Regions regions(regions_map);
    const std::vector<Vec2> crowd = crowd_in(regions_map, 2000);
    regions.share_among(first_nodes(7), weights_of(regions, crowd));
    regions.balance(weights_of(regions, crowd));
    const std::vector<Regions::Region> all = regions.regions();
    for (const Vec2 place : crowd) {
        const auto holds = [&](const Regions::Region& region) {
            return region.bounds.contains(place);
        };
        ASSERT_EQ(std::ranges::count_if(all, holds), 1);
        EXPECT_EQ(std::ranges::find_if(all, holds)->node, regions.owner_at(place));
    }
    EXPECT_EQ(regions.owner_at({-1e6F, -1e6F}), regions.owner_at(regions_map.min));
}

TEST(Regions, ACrowdAnywhereIsSharedOutAndThenLeftAlone) {
    for (const Box& place : {regions_map, Box{{0, 60}, {80, 140}}, Box{{700, 300}, {760, 640}}}) {
        Regions regions(regions_map);
        regions.share_among(first_nodes(5), {});
        const std::vector<Vec2> crowd = crowd_in(place, 3000);
        ASSERT_TRUE(regions.is_lopsided(weights_of(regions, crowd)));
        regions.balance(weights_of(regions, crowd));
        EXPECT_FALSE(regions.is_lopsided(weights_of(regions, crowd)));
    }
}

TEST(Regions, ANodeThatGoesOrComesMovesOnlyItsOwnShare) {
    Regions regions(regions_map);
    const std::vector<Vec2> crowd = crowd_in(regions_map, 2000);
    std::vector<NodeNumber> nodes = first_nodes(8);
    regions.share_among(nodes, weights_of(regions, crowd));
    const Regions before = regions;
    nodes[2] = 9;
    regions.share_among(nodes, weights_of(regions, crowd));
    EXPECT_TRUE(regions.is_shared_among(nodes));
    std::size_t moved = 0;
    for (const Vec2 place : crowd) {
        if (before.owner_at(place) != regions.owner_at(place)) {
            EXPECT_TRUE(before.owner_at(place) == 3 || regions.owner_at(place) == 9);
            ++moved;
        }
    }
    EXPECT_GT(moved, 200U);
}

}  // namespace
}  // namespace ambit::test
