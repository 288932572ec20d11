#include "server/island.hpp"
#include "tests/bench/bench.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>
#include <ambit/server/local_server.hpp>

#include <deque>
#include <fstream>

// The island example's dungeon, opened a thousand times.

namespace ambit::bench {
namespace {

/// The heap's own count would include the room that vectors have reserved and never touched.
double resident_bytes() {
    malloc_trim(0);
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

Row measure_instances(const std::string& name, bool shares_map, bool is_filled) {
    constexpr int instances = 1000;
    island::MemorySaves saves;
    island::Island game(saves);
    LocalServer server(game, {.settings = {"island.monster_share=0"}});
    World& world = server.world();
    const auto dungeon =
        std::make_shared<const Map>(load_map(AMBIT_SOURCE_DIR "/examples/island/maps/dungeon.tmx"));
    std::deque<island::Level> levels;
    const double before = resident_bytes();
    const double ms = time_ms([&] {
        for (int count = 0; count < instances; ++count) {
            const SpaceId space =
                world.open_space(shares_map ? dungeon : std::make_shared<const Map>(*dungeon));
            if (is_filled) {
                levels.emplace_back(world, space, 1);
            }
            server.run(1);
        }
    });
    server.run(30);
    std::vector<Placement> entities;
    world.interest().entities(entities);
    return {"1000 dungeons", name, ms, 0,
            fmt::format("{:.1f} MB; {} walls in the map, {} entities in all",
                        (resident_bytes() - before) / 1e6, dungeon->walls.size(), entities.size())};
}

}  // namespace

Rows run_instances(const Options& /*options*/) {
    return {measure_instances("filled", true, true), measure_instances("empty", true, false),
            measure_instances("empty, unshared", false, false)};
}

}  // namespace ambit::bench
