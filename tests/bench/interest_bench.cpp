#include "server/net/process.hpp"
#include "server/net/thread_pool.hpp"
#include "server/spatial/reference/interest_model.hpp"
#include "tests/bench/bench.hpp"
#include "tests/bench/scene.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <numeric>

namespace ambit::bench {
namespace {

constexpr int warm_ticks = 25;
constexpr int timed_ticks = 21;

template <std::size_t threads>
class AmbitIndex final : public Index {
public:
    explicit AmbitIndex(const Scene& scene) : interest_(scene.options()), ids_(scene.size()) {
        std::iota(ids_.begin(), ids_.end(), 0);
        for (std::uint32_t entity = 0; entity < scene.size(); ++entity) {
            require(
                interest_.add_entity(entity, scene.positions[entity], scene.entity_rules(entity)));
            if (scene.observes(entity)) {
                require(interest_.add_observer(entity, scene.observer_rules(entity)));
            }
        }
    }

    std::span<const Change> step(const Scene& scene) override {
        require(interest_.move_entities(ids_, scene.positions, scene.heights));
        return interest_.step(workers_);
    }

private:
    Interest interest_;
    std::vector<EntityId> ids_;
    net::ThreadPool workers_{threads};
};

template <std::size_t threads>
std::unique_ptr<Index> make_ambit(const Scene& scene) {
    return std::make_unique<AmbitIndex<threads>>(scene);
}

/// Which scenes an index can run.
enum class Scope { short_steps, circles, every_rule };

struct Entrant {
    const char* name;
    std::unique_ptr<Index> (*make)(const Scene&);
    Scope scope;
    /// Beyond this many entities it runs only if named, mostly because it would take minutes.
    std::uint32_t largest;
};

constexpr std::array entrants{
    Entrant{"ambit", make_ambit<1>, Scope::every_rule, 1'000'000},
    Entrant{"two_threads", make_ambit<2>, Scope::every_rule, 0},
    Entrant{"vector_grid", make_vector_grid, Scope::short_steps, 1'000'000},
    Entrant{"plain_grid", make_plain_grid, Scope::circles, 1'000'000},
    Entrant{"nanoflann", make_nanoflann, Scope::circles, 100'000},
    Entrant{"rtree", make_rtree, Scope::circles, 100'000},
    Entrant{"pointer_quadtree", make_pointer_quadtree, Scope::circles, 100'000},
    Entrant{"all_pairs", make_all_pairs, Scope::circles, 10'000}};

Scope scope_needed(const Scene& scene) {
    if (scene.rule != Scene::Rule::none) {
        return Scope::every_rule;
    }
    return scene.jumpers != 0 ? Scope::circles : Scope::short_steps;
}

/// The brute-force model is too slow for every observer, so it checks one in this many.
std::uint32_t sample_stride(const Scene& scene) {
    const std::uint32_t sampled = std::clamp(500'000 / scene.size(), 4U, 50U);
    return scene.size() / sampled;
}

/// Plays the scene again on the model, and throws unless it gives each tick's sampled changes.
void check_against_model(const std::string& name, std::span<std::vector<Change>> sampled) {
    Scene scene(name);
    reference::InterestModel model{scene.options()};
    for (std::uint32_t entity = 0; entity < scene.size(); ++entity) {
        model.entities[entity].rules = scene.entity_rules(entity);
        if (entity % sample_stride(scene) == 0) {
            model.observers[entity].rules = scene.observer_rules(entity);
        }
    }
    for (std::vector<Change>& changes : sampled) {
        scene.advance();
        for (auto& [id, entity] : model.entities) {
            entity.position = scene.positions[id];
            entity.z = scene.heights.empty() ? 0 : scene.heights[id];
        }
        reference::sort_changes(changes);
        if (changes != model.step()) {
            throw std::runtime_error("Ambit and the reference model disagree on " + name);
        }
    }
}

double resident_mb() {
    double mapped_pages = 0;
    double resident_pages = 0;
    std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
    return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

Row measure(const std::string& name, const Entrant& entrant) {
    Row row{name, entrant.name};
    Scene scene(name);
    const std::unique_ptr<Index> index = entrant.make(scene);
    const std::uint32_t stride = sample_stride(scene);
    std::vector<double> samples;
    std::vector<std::vector<Change>> sampled(warm_ticks + timed_ticks);
    for (int tick = 0; tick < warm_ticks + timed_ticks; ++tick) {
        scene.advance();
        std::span<const Change> changes;
        samples.push_back(time_ms([&] { changes = index->step(scene); }));
        for (const Change& change : changes) {
            row.hash +=
                hash_of(change.observer << 32 | change.entity, 2 * tick + (change.entered ? 1 : 0));
            if (change.observer % stride == 0) {
                sampled[tick].push_back(change);
            }
        }
    }
    samples.erase(samples.begin(), samples.begin() + warm_ticks);
    row.ms = median(samples);
    row.note = fmt::format("slowest {:.2f}", *std::max_element(samples.begin(), samples.end()));
    if (&entrant == entrants.data()) {
        if (scene.size() == 1'000'000) {
            row.note += fmt::format("; the process holds {:.0f} MB, and peaked at {:.0f} MB",
                                    resident_mb(), net::peak_rss_mb());
        }
        check_against_model(name, sampled);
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
    std::vector<std::string> usual = Scene::names();
    std::erase(usual, "sparse1m");
    Rows rows;
    for (const std::string& name : options.scenes.empty() ? usual : options.scenes) {
        const auto [size, scope] = [&] {
            const Scene scene(name);
            return std::pair(scene.size(), scope_needed(scene));
        }();
        fmt::print(stderr, "{}...\n", name);
        for (const Entrant& entrant : entrants) {
            const auto named =
                std::count(options.indexes.begin(), options.indexes.end(), entrant.name);
            if (options.indexes.empty() ? size > entrant.largest : named == 0) {
                continue;
            }
            if (entrant.scope >= scope) {
                rows.push_back(measure(name, entrant));
            } else if (entrant.make == make_plain_grid) {
                // No peer has the scene's rule, so the yardstick is the same crowd without it.
                rows.push_back({name, entrant.name, measure("uniform10k", entrant).ms, 0,
                                "on uniform10k, without the rule"});
            }
        }
    }
    return rows;
}

}  // namespace ambit::bench
