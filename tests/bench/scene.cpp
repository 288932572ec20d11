#include "tests/bench/scene.hpp"

#include "client_sim/bots/random.hpp"

#include <map>
#include <stdexcept>

namespace ambit::bench {

Scene::Scene(const std::string& name) {
    const std::map<std::string, std::uint32_t> sizes{
        {"uniform10k", 10'000},   {"towns10k", 10'000},    {"wide10k", 10'000},
        {"uniform100k", 100'000}, {"sparse100k", 100'000}, {"idle100k", 100'000},
        {"pile2k", 2'000},        {"sparse1m", 1'000'000}};
    if (!sizes.contains(name)) {
        throw std::invalid_argument("there is no scene \"" + name + "\"; see --help");
    }
    const std::uint32_t count = sizes.at(name);
    const float side =
        std::sqrt(78.5F * static_cast<float>(count)) * (name == "towns10k" ? 20.0F : 1.0F);
    bounds = name == "pile2k" ? Box{{0, 0}, {40, 40}} : Box{{0, 0}, {side, side}};
    radii = name == "wide10k" ? Radii{200, 220} : Radii{50, 55};
    few_observe = name.starts_with("sparse");
    mover_stride = name == "idle100k" ? 10 : 1;

    sim::Random random(1);
    const auto anywhere = [&] { return Vec2{random.between(0, side), random.between(0, side)}; };
    std::vector<Vec2> towns(count / 500);
    std::generate(towns.begin(), towns.end(), anywhere);
    for (std::uint32_t entity = 0; entity < count; ++entity) {
        Vec2 position = anywhere();
        const float share = random.between(0, 1);
        if (name == "towns10k") {
            position = towns[entity % towns.size()] +
                       random.direction() * (44 * std::sqrt(-2 * std::log(1 - share)));
        } else if (name == "pile2k") {
            position = bounds.centre() + random.direction() * (20 * std::sqrt(share));
        }
        positions.push_back(bounds.clamp(position));
        velocities.push_back(random.direction() * step);
    }
}

void Scene::advance() {
    for (std::uint32_t entity = 0; entity < size(); entity += mover_stride) {
        if (!bounds.contains(positions[entity] + velocities[entity])) {
            velocities[entity] = -velocities[entity];
        }
        positions[entity] = bounds.clamp(positions[entity] + velocities[entity]);
    }
}

}  // namespace ambit::bench
