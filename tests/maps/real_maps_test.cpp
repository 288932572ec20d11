#include "tests/maps/map_fixture.hpp"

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
        : map(load_map(AMBIT_SOURCE_DIR "/config/maps/" + name)) {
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

}  // namespace
}  // namespace ambit::maps
