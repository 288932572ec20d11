// The C++ side of bindings/csharp/bench.sh, on the C++ API itself. `csharp_peer FILE` writes every
// tick's positions in `uniform10k` to FILE, for the C# side. With no argument it runs one round,
// and prints "VARIANT MEDIAN_MS HASH" with and without heights.

#include "tests/bench/bench.hpp"
#include "tests/bench/scene.hpp"

#include <fstream>
#include <iomanip>
#include <iostream>
#include <numeric>

namespace ambit::bench {
namespace {

constexpr std::uint64_t peer_ticks = 301;
/// Enough for .NET to have recompiled its hot methods.
constexpr std::ptrdiff_t peer_warm_ticks = 100;

void write_positions(const char* path) {
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(path, std::ios::binary);
    Scene scene("uniform10k");
    for (std::uint64_t tick = 0; tick < peer_ticks; ++tick, scene.advance()) {
        file.write(reinterpret_cast<const char*>(scene.positions.data()),
                   static_cast<std::streamsize>(scene.size() * sizeof(Vec2)));
    }
    file.close();
}

void measure_round(const char* variant, bool has_height) {
    Scene scene("uniform10k");
    const std::vector<float> heights(has_height ? scene.size() : 0, 1);
    std::vector<EntityId> ids(scene.size());
    std::iota(ids.begin(), ids.end(), 0);
    Interest interest;
    for (const EntityId id : ids) {
        require(interest.add_entity(id, scene.positions[id]));
        require(interest.add_observer(id, ObserverRules::around(id, scene.radii)));
    }

    std::vector<double> times;
    std::uint64_t hash = 0;
    for (std::uint64_t tick = 0; tick < peer_ticks; ++tick, scene.advance()) {
        times.push_back(time_ms([&] {
            require(interest.move_entities(ids, scene.positions, heights));
            for (const Change& change : interest.step()) {
                hash += hash_of(change.observer << 32 | change.entity,
                                2 * tick + (change.entered ? 1 : 0));
            }
        }));
    }
    std::cout << variant << ' ' << median({times.begin() + peer_warm_ticks, times.end()}) << ' '
              << std::hex << std::setfill('0') << std::setw(16) << hash << std::dec << '\n';
}

}  // namespace
}  // namespace ambit::bench

int main(int argc, char** argv) try {
    if (argc > 1) {
        ambit::bench::write_positions(argv[1]);
    } else {
        ambit::bench::measure_round("flat", false);
        ambit::bench::measure_round("height", true);
    }
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
