#include "tests/maps/map_fixture.hpp"
#include "tests/support/dice.hpp"

#include <random>

namespace ambit::maps {
namespace {

TEST(RealMaps, GiveTheirCounts) {
    const std::filesystem::path folder = AMBIT_REAL_DATA "/maps";
    if (!std::filesystem::exists(folder)) {
        GTEST_SKIP() << "no maps at " << folder;
    }
    EXPECT_EQ(load_map(folder / "workadventure/office.tmj").solid_tiles, 285U);

    const MapOptions first_layer{{"Tile Layer 1"}};
    const Map csv = load_map(folder / "rs-tiled/tiled_csv.tmx", first_layer);
    EXPECT_EQ(csv.solid_tiles, 161U);
    for (const std::string twin : {"", "_gzip", "_zlib", "_zstandard"}) {
        const Map map = load_map(folder / ("rs-tiled/tiled_base64" + twin + ".tmx"), first_layer);
        EXPECT_EQ(map.solid_tiles, 161U);
        EXPECT_EQ(map.walls, csv.walls) << twin;
    }
    const auto endless = folder / "rs-tiled/tiled_base64_zlib_infinite.tmx";
    EXPECT_EQ(load_map(endless, {{"Background"}}).solid_tiles, 2304U);

    const Map chunks = load_map(folder / "tileson/infinite.json", first_layer);
    EXPECT_EQ(chunks.solid_tiles, 148U);
    EXPECT_EQ(chunks.bounds.min, (Vec2{-16, -16}));
}

struct StockMap {
    explicit StockMap(const std::string& name)
        : map(load_map(AMBIT_SOURCE_DIR "/config/maps/" + name, {.has_height = true})) {
        for (std::size_t id = 0; id < map.walls.size(); ++id) {
            require(walls.add(id, map.walls[id]));
        }
    }

    [[nodiscard]] bool is_free(Vec2 at, float radius) const {
        return map.bounds.contains(at) && !walls.overlaps({at, radius});
    }

    // Of pairs of free spots within 50 m of each other.
    [[nodiscard]] double share_hidden() const {
        std::mt19937 random(1);
        std::uniform_real_distribution<float> along(0, map.bounds.max.x);
        constexpr int pairs = 2000;
        int hidden = 0;
        for (int pair = 0; pair < pairs;) {
            const Vec2 a{along(random), along(random)};
            const Vec2 b{along(random), along(random)};
            if (distance(a, b) <= 50 && is_free(a, 0.5F) && is_free(b, 0.5F)) {
                ++pair;
                hidden += walls.blocks(a, b) ? 1 : 0;
            }
        }
        return static_cast<double>(hidden) / pairs;
    }

    // The centres of cells where a body fits, but to which it cannot walk from the first of them.
    [[nodiscard]] std::size_t cut_off(float radius) const {
        const auto side = static_cast<int>(map.bounds.max.x);
        const auto centre = [&](int cell) {
            const int row = cell / side;
            return Vec2{static_cast<float>(cell % side) + 0.5F, static_cast<float>(row) + 0.5F};
        };
        std::vector<bool> waiting(side * side);
        for (int cell = 0; cell < side * side; ++cell) {
            waiting[cell] = is_free(centre(cell), radius);
        }
        const auto first = std::find(waiting.begin(), waiting.end(), true) - waiting.begin();
        for (std::vector<int> open{static_cast<int>(first)}; !open.empty();) {
            const int cell = open.back();
            open.pop_back();
            for (const int next : {cell - 1, cell + 1, cell - side, cell + side}) {
                if (next >= 0 && next < side * side && waiting[next] &&
                    !walls.blocks(centre(cell), centre(next))) {
                    waiting[next] = false;
                    open.push_back(next);
                }
            }
        }
        return std::count(waiting.begin(), waiting.end(), true);
    }

    Map map;
    Walls walls;
};

TEST(StockMaps, TheArenaIsOpen) {
    const StockMap arena("arena.tmj");
    EXPECT_EQ(arena.map.bounds, (Box{{0, 0}, {125, 125}}));
    EXPECT_TRUE(arena.map.warnings.empty());
    EXPECT_EQ(arena.cut_off(0.5F), 0U);
    EXPECT_GT(arena.share_hidden(), 0.2);
    EXPECT_LT(arena.share_hidden(), 0.6);
}

TEST(StockMaps, TheTownHidesMostPairsAndItsDoorsAreWide) {
    const StockMap town("town.tmx");
    EXPECT_EQ(town.map.bounds, (Box{{0, 0}, {200, 200}}));
    EXPECT_TRUE(town.map.warnings.empty());
    EXPECT_EQ(town.cut_off(0), 0U);
    EXPECT_EQ(town.cut_off(1.49F), 0U);
    EXPECT_GT(town.share_hidden(), 0.85);
}

// Its bodies stand exactly on tops and against sides, which those among random walls seldom do.
TEST(StockMaps, TheTowersHideNothingThatARayCanSee) {
    const StockMap towers("towers.tmj");
    const Walls& walls = towers.walls;
    test::Dice dice(1);
    const auto body_near = [&](Vec2 place) {
        const Cylinder dropped{{place + dice.point(8), dice.between(0, 12)}, 0.5F, 1.8F};
        const Cylinder body{walls.overlaps3(dropped) ? Vec3{place, 20} : dropped.feet, 0.5F, 1.8F};
        return walls.walk(body, {dice.point(2), dice.chance(0.9F) ? -99.0F : 0}).feet;
    };
    int hidden = 0;
    for (int pair = 0; pair < 3000; ++pair) {
        const Vec2 place = towers.map.walls[dice.below(towers.map.walls.size())].points[0];
        const Vec3 eye = body_near(place) + Vec3{0, 0, 1.6F};
        const Vec3 feet = body_near(place);
        const float margin = dice.chance(0.2F) ? 0 : dice.between(0, 1.5F);
        if (!walls.hides3(eye, feet, 1.8F, margin)) {
            continue;
        }
        ++hidden;
        const auto moved = [&](Vec3 from) {
            const Vec3 way = normalised(Vec3{dice.point(1), dice.between(-1, 1)});
            const auto hit = walls.cast3({from, way, margin});
            return from + way * std::max((hit ? hit->distance : margin) - 0.01F, 0.0F);
        };
        for (int ray = 0; ray < 60; ++ray) {
            const Vec3 part = feet + Vec3{0, 0, 0.9F * static_cast<float>(ray % 3)};
            ASSERT_TRUE(walls.blocks3(moved(eye), moved(part))) << "pair " << pair;
        }
    }
    EXPECT_GT(hidden, 300);
}

TEST(StockMaps, TheTowersHaveOpenSpawnsAndRoutesThatNeedNoJump) {
    const StockMap towers("towers.tmj");
    EXPECT_TRUE(towers.map.warnings.empty());
    EXPECT_GT(towers.map.spawns.size(), 50U);
    for (const Vec2 spawn : towers.map.spawns) {
        EXPECT_FALSE(towers.walls.overlaps3({{spawn, 0}, 2, 99})) << spawn;
    }
    EXPECT_EQ(towers.walls.walk({{100, 50, 0}, 0.5F, 1.8F}, {0, 24, 0}).feet, Vec3(100, 74, 0));
    EXPECT_TRUE(towers.walls.blocks3({100, 62, 0}, {100, 62, 9})) << "that was under a bridge";

    EXPECT_EQ(towers.map.objects_of("route").size(), 10U);
    for (const MapObject* route : towers.map.objects_of("route")) {
        SCOPED_TRACE(route->name);
        EXPECT_FALSE(route->is_wall);
        // A bot turns for the next point once it is within `near` of this one.
        for (const auto& [pace, near] : {std::pair{0.05F, 0.05F}, {0.25F, 0.5F}, {0.6F, 1.0F}}) {
            Vec3 feet{route->outline[0], 0};
            float highest = 0;
            for (const Vec2 goal : route->outline) {
                for (int step = 0; distance(feet.xy(), goal) > near; ++step) {
                    const Stride stride = towers.walls.walk(
                        {feet, 0.5F, 1.8F}, {normalised(goal - feet.xy()) * pace, -0.01F});
                    feet = stride.feet;
                    highest = std::max(highest, feet.z);
                    ASSERT_TRUE(stride.is_grounded && step < 1000) << feet.xy() << " at " << pace;
                }
            }
            EXPECT_GE(highest, 3);
            EXPECT_EQ(feet.z, 0);
        }
    }
}

}  // namespace
}  // namespace ambit::maps
