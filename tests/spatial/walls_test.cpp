#include <ambit/spatial/walls.hpp>

#include "server/spatial/walls/vantage.hpp"
#include "tests/spatial/prisms.hpp"
#include "tests/spatial/vector_targets.hpp"
#include "tests/support/dice.hpp"

#include <ambit/spatial/history.hpp>

#include <gtest/gtest.h>

namespace ambit {
namespace {

using test::walls_of;

Wall line(Vec2 from, Vec2 to) {
    return {{from, to}, false};
}

/// A closed ring of separate tiles around the origin, which touch only at their corners.
std::vector<Wall> diamond_of_tiles() {
    std::vector<Wall> tiles;
    for (int x = -6; x <= 6; ++x) {
        for (const int side : {-1, 1}) {
            const Vec2 corner{static_cast<float>(x), static_cast<float>(side * (6 - std::abs(x)))};
            tiles.push_back(Wall::box({corner, corner + Vec2{1, 1}}));
        }
    }
    return tiles;
}

std::vector<Wall> scattered_walls(test::Dice& dice) {
    std::vector<Wall> list;
    for (int i = 0; i < 60; ++i) {
        const Vec2 corner = dice.point(30);
        const Vec2 size{dice.between(0.2F, 6), dice.between(0.2F, 6)};
        list.push_back(i % 3 == 0   ? Wall::box({corner, corner + size})
                       : i % 3 == 1 ? Wall::ellipse(corner, size * 0.3F, 1)
                                    : line(corner, corner + dice.point(12)));
    }
    return list;
}

TEST(Walls, ARayStopsAtTheFirstWall) {
    Walls walls = walls_of({Wall::box({{10, -1}, {10.2F, 1}}), line({12, -1}, {12, 1})});
    const WallHit hit = *walls.cast({{9.5F, 0}, {2, 0}, 5});
    EXPECT_EQ(hit.wall, 0U);
    EXPECT_EQ(hit.distance, 0.5F);
    EXPECT_EQ(hit.normal, (Vec2{-1, 0}));
    EXPECT_EQ(walls.cast({{10.1F, 0}, {1, 0}, 0.01F})->distance, 0);
    EXPECT_FALSE(walls.cast({{9.5F, 0}, {1, 0}, 5}, 1)) << "another space";
    require(walls.remove(0));
    EXPECT_EQ(walls.cast({{9.5F, 0}, {1, 0}, 5, 0.5F})->distance, 2);
    EXPECT_EQ(walls.remove(0), Status::unknown_id);
    EXPECT_EQ(walls.add(5, {{{0, 0}, {1, 1}}}), Status::bad_size);
    EXPECT_EQ(walls.add(5, line({}, {std::nanf(""), 0})), Status::bad_coordinate);
}

TEST(Walls, KnowsTheInsideOfAConcaveWall) {
    const Walls walls =
        walls_of({{{{0, 0}, {9, 0}, {9, 9}, {6, 9}, {6, 3}, {3, 3}, {3, 9}, {0, 9}}}});
    EXPECT_TRUE(walls.overlaps({{1.5F, 3}, 0}));
    EXPECT_FALSE(walls.overlaps({{4.5F, 6}, 1.4F}));
    EXPECT_TRUE(walls.overlaps({{4.5F, 6}, 1.6F}));
}

TEST(Walls, NothingLeaksThroughASeamOrCorner) {
    const std::vector<Wall> tiles = diamond_of_tiles();
    const Walls walls = walls_of(tiles);
    test::Dice dice(1);
    for (const Wall& tile : tiles) {
        for (const Vec2 corner : tile.points) {
            const Vec2 origin = dice.point(2);
            EXPECT_TRUE(walls.cast({origin, corner - origin, 50}));
            EXPECT_TRUE(walls.cast({{0.5F, 0.5F}, corner - Vec2{0.5F, 0.5F}, 50}));
            EXPECT_TRUE(walls.hides(origin, normalised(corner) * 30, 1));
        }
    }
    Vec2 position;
    Vec2 step;
    for (int tick = 0; tick < 20000; ++tick) {
        step = tick % 100 == 0 ? dice.direction() * (dice.chance(0.2F) ? 9 : 0.2F) : step;
        position = walls.slide({position, 0.5F}, step);
        ASSERT_FALSE(walls.overlaps({position, 0.499F})) << tick;
        ASSERT_FALSE(walls.blocks({0.5F, 0.5F}, lerp({0.5F, 0.5F}, position, 0.9F))) << tick;
    }
}

TEST(Walls, ABodySlidesOverSeamsWithoutCatching) {
    std::vector<Wall> floor;
    floor.reserve(40);
    for (int x = 0; x < 40; ++x) {
        floor.push_back(
            Wall::box({{static_cast<float>(x), 100}, {static_cast<float>(x + 1), 101}}));
    }
    const Walls walls = walls_of(floor);
    Vec2 position{1, 99.5F};
    for (int tick = 0; tick < 200; ++tick) {
        position = walls.slide({position, 0.5F}, {0.15F, 0.1F});
    }
    EXPECT_NEAR(position.x, 31, 0.05);
    EXPECT_NEAR(position.y, 99.5, 0.001);
    EXPECT_EQ(walls.slide({{5.5F, 100.5F}, 0.2F}, {0, -1}), (Vec2{5.5F, 99.5F})) << "a closed door";
}

TEST(Walls, ABodyIsNotTrappedInAGapOfItsOwnWidth) {
    for (const float angle : {0.0F, 0.7F}) {
        const auto at = [&](Vec2 point) { return to_world({{70, 50}, angle}, {point}).position; };
        const Walls walls =
            walls_of({line(at({0, -0.5F}), at({20, -0.5F})), line(at({0, 0.5F}), at({20, 0.5F}))});
        for (const Vec2 step : {Vec2{0.1F, 0.15F}, Vec2{0.1F, -0.01F}, Vec2{-0.1F, 0.1F}}) {
            Vec2 position = at({10, 0});
            for (int tick = 0; tick < 80; ++tick) {
                position = walls.slide({position, 0.5F}, at(step) - at({}));
            }
            const Vec2 end = to_local({{70, 50}, angle}, {position}).position;
            EXPECT_NEAR(end.x, 10 + 80 * step.x, 0.01) << angle;
            EXPECT_NEAR(end.y, 0, 0.002) << angle;
        }
    }
}

TEST(Walls, ABodyThatPressesOnOneDoesNotCreepIn) {
    for (const float offset : {150.0F, 1000.0F, 10'000.0F}) {
        const Vec2 from{offset, offset};
        const Walls walls = walls_of({line(from, from + Vec2{40, 30})});
        for (const Vec2 step : {Vec2{0.145F, -0.14125F}, Vec2{0.12034F, -0.15974F}}) {
            Vec2 position = from + Vec2{2.04F, 2.28F};
            for (int tick = 0; tick < 1000; ++tick) {
                position = walls.slide({position, 0.5F}, step);
            }
            EXPECT_GT(cross(Vec2{0.8F, 0.6F}, position - from), 0.498F) << offset;
        }
    }
}

TEST(Walls, TheOrderOfAddingChangesNoAnswer) {
    test::Dice dice(2);
    std::vector<Wall> list = scattered_walls(dice);
    const Walls forwards = walls_of(list);
    std::reverse(list.begin(), list.end());
    const Walls backwards = walls_of(list);
    for (int trial = 0; trial < 2000; ++trial) {
        const Circle body{dice.point(30), 0.5F};
        const Vec2 other = dice.point(30);
        EXPECT_EQ(forwards.slide(body, other), backwards.slide(body, other));
        EXPECT_EQ(forwards.hides(body.centre, other, 1), backwards.hides(body.centre, other, 1));
    }
}

TEST(Walls, HidesOnlyWhatNoStepCouldReveal) {
    EXPECT_TRUE(walls_of({line({1, -5}, {1, 5})}).hides({}, {1.6F, 0}, 2)) << "hugging one wall";
    EXPECT_FALSE(walls_of({line({1, -1}, {1, 5})}).hides({}, {20, 0}, 2)) << "a step round its end";
    const Walls staggered = walls_of({line({8, -9}, {8, 1}), line({12, -1}, {12, 9})});
    EXPECT_TRUE(staggered.hides({}, {20, 0}, 2)) << "neither wall would do alone";
    EXPECT_FALSE(
        walls_of({line({10, -9}, {10, 1}), line({10, 1.05F}, {10, 9})}).hides({}, {20, 0}, 2));
}

/// Returns how many of the targets were hidden.
template <class Place>
int compare_vantage(const Walls& walls, int viewers, Place place) {
    spatial::Vantage vantage;
    vantage.begin(walls, 0);
    int hidden = 0;
    for (int viewer = 0; viewer < viewers; ++viewer) {
        const Vec2 from = place();
        const float margin = std::array{0.0F, 0.3F, 1.0F, 1.5F, 3.0F}[viewer % 5];
        std::vector<Vec2> targets(viewer % 7 == 0 ? 2 : 70);
        std::generate(targets.begin(), targets.end(), place);
        const auto found = vantage.find_hidden(from, margin, targets);
        for (std::size_t at = 0; at < targets.size(); ++at) {
            EXPECT_EQ(found[at], walls.hides(from, targets[at], margin)) << viewer << " " << at;
            hidden += static_cast<int>(found[at]);
        }
    }
    return hidden;
}

TEST(Walls, AVantageGivesTheSameAnswers) {
    test::on_every_vector_target([] {
        test::Dice dice(4);
        const Walls walls = walls_of(scattered_walls(dice));
        EXPECT_GT(compare_vantage(walls, 200, [&] { return dice.point(30); }), 2000);
    });
}

TEST(Walls, AVantageAgreesAmongTilesFarFromTheOriginAndWhenTheyAreTooMany) {
    test::Dice dice(5);
    for (const int count : {30, 300, 20'000}) {
        const auto place = [&] {
            const Vec2 point = dice.point(std::sqrt(static_cast<float>(count)) * 1.5F);
            return Vec2{20'000 + std::round(point.x), std::round(point.y)};
        };
        Walls walls;
        for (int tile = 0; tile < count; ++tile) {
            const Vec2 corner = place();
            require(walls.add(tile, Wall::box({corner, corner + Vec2{1, 2}})));
        }
        EXPECT_GT(compare_vantage(walls, count == 20'000 ? 20 : 150, place), 100);
    }
}

TEST(Walls, LongDiagonalsAreFoundAtEveryAngle) {
    test::Dice dice(6);
    for (const float spread : {100.0F, 100'000.0F}) {
        std::vector<Wall> lines;
        for (int count = 0; count < 60; ++count) {
            const Vec2 middle = dice.point(spread);
            const Vec2 half = dice.direction() * dice.between(0, 2 * spread);
            lines.push_back(line(middle - half, middle + half));
        }
        Walls walls = walls_of(lines);
        const auto any_crosses = [&](Vec2 from, Vec2 to) {
            return std::ranges::any_of(lines, [&](const Wall& wall) {
                const Vec2 a = wall.points[0];
                const Vec2 b = wall.points[1];
                return cross(b - a, from - a) * cross(b - a, to - a) < 0 &&
                       cross(to - from, a - from) * cross(to - from, b - from) < 0;
            });
        };
        for (int trial = 0; trial < 1000; ++trial) {
            if (trial % 50 == 0) {
                lines.pop_back();
                require(walls.remove(lines.size()));
            }
            const Vec2 from = dice.point(spread);
            const Vec2 to = from + dice.point(spread / 10);
            ASSERT_EQ(walls.blocks(from, to), any_crosses(from, to)) << trial;
        }
        EXPECT_GT(compare_vantage(walls, 30, [&] { return dice.point(spread); }), 500);
    }
}

TEST(Walls, HidingAgreesWithManyRays) {
    test::Dice dice(3);
    const Walls walls = walls_of(scattered_walls(dice));
    int hidden = 0;
    int shown_though_blocked = 0;
    for (int trial = 0; trial < 600; ++trial) {
        const Vec2 a = dice.point(30);
        const Vec2 b = dice.point(30);
        const auto finds_a_clear_line = [&](float reach, bool only_reachable) {
            for (int ray = 0; ray < 400; ++ray) {
                const Vec2 from = a + dice.direction() * dice.between(reach / 2, reach);
                const Vec2 to = b + dice.direction() * dice.between(reach / 2, reach);
                if (!walls.blocks(from, to) &&
                    !(only_reachable && (walls.blocks(a, from) || walls.blocks(b, to)))) {
                    return true;
                }
            }
            return false;
        };
        if (walls.hides(a, b, 1.5F)) {
            ++hidden;
            EXPECT_FALSE(finds_a_clear_line(1.5F, true)) << trial;
        } else if (!finds_a_clear_line(2.5F, false)) {
            ++shown_though_blocked;
        }
    }
    EXPECT_GT(hidden, 200);
    EXPECT_LT(shown_though_blocked, 25) << "only through slits too narrow for the rays to find";
}

}  // namespace
}  // namespace ambit
