#include "proto/codec/wall_codec.hpp"

#include "proto/messages.pb.h"
#include "tests/support/dice.hpp"

#include <gtest/gtest.h>

#include <set>

namespace ambit::codec {
namespace {

TEST(IdRuns, AgreeWithPlainSets) {
    test::Dice dice(1);
    for (int round = 0; round < 500; ++round) {
        std::array<std::vector<std::uint64_t>, 2> ids;
        for (std::vector<std::uint64_t>& each : ids) {
            const float share = dice.between(0, 1);
            for (std::uint64_t id = 0; id < 40; ++id) {
                each.resize(each.size() + (dice.chance(share) ? 1 : 0), id);
            }
        }
        std::vector<std::uint64_t> both;
        std::vector<std::uint64_t> rest;
        std::ranges::set_union(ids[0], ids[1], std::back_inserter(both));
        std::ranges::set_difference(ids[0], ids[1], std::back_inserter(rest));
        ASSERT_EQ(IdRuns::of(ids[0]) | IdRuns::of(ids[1]), IdRuns::of(both));
        ASSERT_EQ((IdRuns::of(ids[0]) - IdRuns::of(ids[1])).highest(99), rest);
        IdRuns::Numbers numbers;
        IdRuns::of(rest).write(numbers);
        ASSERT_EQ(IdRuns::read(numbers), IdRuns::of(rest));
    }
}

TEST(IdRuns, RefuseNumbersThatAreNotRuns) {
    for (const std::vector<std::uint64_t>& bad :
         {std::vector<std::uint64_t>{1}, {1, 0}, {UINT64_MAX, 1}, {1, 1, UINT64_MAX, 1}}) {
        EXPECT_EQ(IdRuns::read({bad.begin(), bad.end()}), std::nullopt);
    }
}

class WallBatches : public testing::Test {
protected:
    void add(const Wall& wall) {
        ids.push_back((ids.empty() ? 0 : ids.back()) + (dice.chance(0.99F) ? 1 : 7));
        require(walls.add(ids.back(), wall));
    }

    wire::WallBatch batch() {
        wire::WallBatch out;
        write_walls({}, ids, {walls, walls.find(ids[0])->space}, out);
        return out;
    }

    void expect_an_exact_copy() {
        Walls copy;
        ASSERT_TRUE(read_walls(batch(), copy));
        ASSERT_EQ(copy.size(), ids.size());
        for (const WallId id : ids) {
            ASSERT_EQ(*copy.find(id), *walls.find(id));
        }
    }

    test::Dice dice{1};
    Walls walls;
    std::vector<WallId> ids;
};

TEST_F(WallBatches, GiveAnyWallExactly) {
    for (int count = 0; count < 200; ++count) {
        Wall wall = count % 2 == 0 ? Wall::ellipse(dice.point(1e4F), {0.3F, 0.1F})
                                   : Wall{{dice.point(1), dice.point(1e5F), {0, -0.0F}}, false};
        wall.space = 9;
        add(wall);
    }
    expect_an_exact_copy();
}

TEST_F(WallBatches, GiveHeightsExactlyAndSpendNothingOnEndlessWalls) {
    Wall wall = Wall::box({{0, 0}, {1, 1}});
    add(wall);
    EXPECT_FALSE(batch().shapes(0).has_base() || batch().shapes(0).has_top());
    for (const float top : {0.0F, 0.1F, 0.1F, wall.top}) {
        wall.top = top;
        add(wall);
        add({.points = wall.points, .base = -0.3F, .top = top});
    }
    expect_an_exact_copy();
    EXPECT_EQ(batch().shapes_size(), 6);
}

TEST_F(WallBatches, TakeUnderThreeBytesForATileOfAnySize) {
    const auto at = [](int x, int y) {
        return Vec2{static_cast<float>(x * 0.3), static_cast<float>(y * 0.3)};
    };
    for (int x = 0; x < 20; ++x) {
        for (int y = 0; y < 256; ++y) {
            if (dice.chance(0.2F)) {
                add(Wall::box({at(x, y), at(x + 1 + static_cast<int>(dice.below(2)), y + 1)}));
            }
        }
    }
    expect_an_exact_copy();
    EXPECT_LT(batch().ByteSizeLong(), 3 * ids.size());
}

TEST_F(WallBatches, AreRefusedWhenTheirPartsDisagree) {
    add(Wall::box({{0, 0}, {1, 1}}));
    const std::vector<std::function<void(wire::WallBatch&)>> faults{
        [](auto& bad) { bad.set_places(0, 99); },
        [](auto& bad) { bad.set_places(0, -1); },
        [](auto& bad) { bad.set_shape_indices(0, 1); },
        [](auto& bad) { bad.clear_ys(); },
        [](auto& bad) { bad.mutable_shapes(0)->set_steps(0, INT32_MAX); },
        [](auto& bad) { bad.mutable_shapes(0)->set_top(NAN); },
        [](auto& bad) { bad.mutable_shapes(0)->set_base(INFINITY); },
        [](auto& bad) { bad.set_added(1, UINT64_MAX / 2); },
        [](auto& bad) { *bad.mutable_removed() = bad.added(); }};
    for (const auto& spoil : faults) {
        wire::WallBatch bad = batch();
        spoil(bad);
        Walls copy;
        EXPECT_FALSE(read_walls(bad, copy));
    }
}

}  // namespace
}  // namespace ambit::codec
