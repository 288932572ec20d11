#include "tests/support/dice.hpp"

#include <ambit/spatial/interest.hpp>
#include <ambit/spatial/quadtree.hpp>
#include <ambit/spatial/walls.hpp>

#include <gtest/gtest.h>

#include <cstdlib>

// A program of its own, because it replaces the allocator.

namespace {

std::size_t allocated_bytes = 0;

void* allocate(std::size_t size, std::size_t alignment) {
    allocated_bytes += size;
    return std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
}

}  // namespace

void* operator new(std::size_t size) {
    return allocate(size, 16);
}
void* operator new[](std::size_t size) {
    return allocate(size, 16);
}
void* operator new(std::size_t size, std::align_val_t to) {
    return allocate(size, std::size_t(to));
}
void* operator new[](std::size_t size, std::align_val_t to) {
    return allocate(size, std::size_t(to));
}

namespace ambit {
namespace {

TEST(Allocation, AnEmptyIndexTakesAFewKiB) {
    const std::size_t before = allocated_bytes;
    Interest interest;
    interest.step();
    const Quadtree tree;
    EXPECT_GT(allocated_bytes, before);
    EXPECT_LT(allocated_bytes - before, 5 * 1024U);
}

TEST(Allocation, SharingWallsTakesAFewDozenBytesAndADoorAFewKiB) {
    constexpr SpaceId instances = 1000;
    Walls walls;
    test::Dice dice(1);
    for (WallId id = 0; id < 700; ++id) {
        require(walls.add(id, Wall::box(Box::around(dice.point(100), 1))));
    }
    // This counts the arrays that were outgrown too, which doubles it.
    std::size_t before = allocated_bytes;
    for (SpaceId space = 1; space <= instances; ++space) {
        require(walls.share(space, 0));
    }
    EXPECT_LT((allocated_bytes - before) / instances, 80U);
    before = allocated_bytes;
    for (SpaceId space = 1; space <= instances; ++space) {
        require(walls.add(1000 + space, {Wall::box({{}, {1, 3}}).points, true, space}));
    }
    EXPECT_LT((allocated_bytes - before) / instances, 4096U);
}

/// Runs the parts in turn, so whichever is first takes every job.
struct TakingTurns final : Workers {
    [[nodiscard]] std::size_t count() const override { return parts; }
    void run(const std::function<void(std::size_t)>& task) override {
        for (std::size_t part = 0; part < parts; ++part) {
            task((first + part) % parts);
        }
    }

    std::size_t parts = 1;
    std::size_t first = 0;
};

class WarmStep : public testing::TestWithParam<std::size_t> {};

INSTANTIATE_TEST_SUITE_P(Parts, WarmStep, testing::Values(1, 2));

TEST_P(WarmStep, AllocatesNothing) {
    TakingTurns workers;
    workers.parts = GetParam();
    test::Dice dice(1);
    Walls walls;
    for (WallId id = 0; id < 100; ++id) {
        require(walls.add(id, Wall::box(Box::around(dice.point(200), 5))));
    }
    Interest interest({[](ObserverId, EntityId entity) { return entity % 3 != 0; }, &walls});
    std::vector<Vec2> places;
    std::vector<Vec2> steps;
    for (EntityId id = 0; id < 2000; ++id) {
        places.push_back(dice.point(200));
        steps.push_back(dice.direction() * 0.2F);
        require(interest.add_entity(
            id, places[id],
            {.range = id % 20 == 2 ? std::optional(Radii{20, 22}) : std::nullopt,
             .group = id % 100,
             .always_for = id % 20 == 3 ? Audience::group : Audience::nobody,
             .parent = id % 20 == 4 ? std::optional(id - 4) : std::nullopt}));
        ObserverRules rules = ObserverRules::around(id);
        rules.max_visible = id % 50 == 0 ? 30 : 1000;
        rules.views[0].shape = id % 50 == 1 ? ViewShape::cone : ViewShape::circle;
        rules.groups = {static_cast<GroupId>(id % 100)};
        rules.filtered = id % 50 == 2;
        rules.sight_margin = id % 50 == 3 ? std::optional(1.0F) : std::nullopt;
        require(interest.add_observer(id, rules));
    }
    std::size_t warm = 0;
    for (int tick = 0; tick < 400; ++tick) {
        warm = tick == 100 ? allocated_bytes : warm;
        for (EntityId id = 0; id < places.size(); ++id) {
            steps[id] =
                Box::around({}, 200).contains(places[id] + steps[id]) ? steps[id] : -steps[id];
            places[id] = places[id] + steps[id];
            require(interest.move_entity(id, places[id]));
        }
        workers.first = tick / 200;
        ASSERT_FALSE(interest.step(workers).empty());
    }
    EXPECT_EQ(allocated_bytes, warm);
}

}  // namespace
}  // namespace ambit
