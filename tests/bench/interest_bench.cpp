#include "server/net/process.hpp"
#include "tests/bench/bench.hpp"
#include "tests/bench/scene.hpp"

#include <ambit/spatial/interest.hpp>

#include <fmt/format.h>

namespace ambit::bench {
namespace {

constexpr int warm_ticks = 25;
constexpr int timed_ticks = 21;

class AmbitIndex final : public Index {
public:
    explicit AmbitIndex(const Scene& scene) {
        for (std::uint32_t entity = 0; entity < scene.size(); ++entity) {
            require(interest_.add_entity(entity, scene.positions[entity]));
            if (scene.observes(entity)) {
                require(interest_.add_observer(entity, ObserverRules::around(entity, scene.radii)));
            }
        }
    }

    std::span<const Change> step(const Scene& scene) override {
        for (std::uint32_t entity = 0; entity < scene.size(); entity += scene.mover_stride) {
            if (const Status status = interest_.move_entity(entity, scene.positions[entity]);
                status != Status::ok) {
                require(status);
            }
        }
        return interest_.step();
    }

private:
    Interest interest_;
};

std::unique_ptr<Index> make_ambit(const Scene& scene) {
    return std::make_unique<AmbitIndex>(scene);
}

struct Entrant {
    const char* name;
    std::unique_ptr<Index> (*make)(const Scene&);
    /// Beyond this many entities it would take minutes, so it runs only if named.
    std::uint32_t largest;
};

constexpr std::array entrants{Entrant{"ambit", make_ambit, 1'000'000},
                              Entrant{"vector_grid", make_vector_grid, 1'000'000},
                              Entrant{"plain_grid", make_plain_grid, 1'000'000},
                              Entrant{"nanoflann", make_nanoflann, 100'000},
                              Entrant{"rtree", make_rtree, 100'000},
                              Entrant{"pointer_quadtree", make_pointer_quadtree, 100'000},
                              Entrant{"all_pairs", make_all_pairs, 10'000}};

Row measure(const std::string& name, Scene scene, const Entrant& entrant) {
    Row row{name, entrant.name};
    const std::unique_ptr<Index> index = entrant.make(scene);
    std::vector<double> samples;
    for (int tick = 0; tick < warm_ticks + timed_ticks; ++tick) {
        scene.advance();
        std::span<const Change> changes;
        samples.push_back(time_ms([&] { changes = index->step(scene); }));
        for (const Change& change : changes) {
            row.hash +=
                hash_of(change.observer << 32 | change.entity, 2 * tick + (change.entered ? 1 : 0));
        }
    }
    samples.erase(samples.begin(), samples.begin() + warm_ticks);
    row.ms = median(samples);
    row.note = fmt::format("slowest {:.2f}", *std::max_element(samples.begin(), samples.end()));
    if (scene.size() == 1'000'000 && entrant.make == make_ambit) {
        row.note += fmt::format("; the process has peaked at {:.0f} MB", net::peak_rss_mb());
    }
    return row;
}

}  // namespace

Rows run_interest(const Options& options) {
    for (const std::string& name : options.indexes) {
        if (std::none_of(entrants.begin(), entrants.end(),
                         [&](const Entrant& each) { return each.name == name; })) {
            throw std::invalid_argument("there is no index \"" + name + "\"; see --help");
        }
    }
    const std::vector<std::string> usual{"uniform10k", "towns10k", "uniform100k", "sparse100k",
                                         "idle100k",   "wide10k",  "pile2k"};
    Rows rows;
    for (const std::string& name : options.scenes.empty() ? usual : options.scenes) {
        const Scene scene(name);
        fmt::print(stderr, "{}...\n", name);
        for (const Entrant& entrant : entrants) {
            const auto named =
                std::count(options.indexes.begin(), options.indexes.end(), entrant.name);
            if (options.indexes.empty() ? scene.size() <= entrant.largest : named != 0) {
                rows.push_back(measure(name, scene, entrant));
            }
        }
    }
    return rows;
}

}  // namespace ambit::bench
