#include "tests/bench/scene.hpp"

#include <array>
#include <stdexcept>

namespace ambit::bench {
namespace {

struct Outline {
    std::string_view name;
    std::uint32_t size;
    Scene::Rule rule = Scene::Rule::none;
};

constexpr std::array outlines{Outline{"uniform10k", 10'000},
                              Outline{"towns10k", 10'000},
                              Outline{"uniform100k", 100'000},
                              Outline{"sparse100k", 100'000},
                              Outline{"idle100k", 100'000},
                              Outline{"wide10k", 10'000},
                              Outline{"pile2k", 2'000},
                              Outline{"vehicles10k", 10'000},
                              Outline{"teleports10k", 10'000},
                              Outline{"parties10k", 10'000, Scene::Rule::parties},
                              Outline{"ranges10k", 10'000, Scene::Rule::ranges},
                              Outline{"box10k", 10'000, Scene::Rule::box},
                              Outline{"cone10k", 10'000, Scene::Rule::cone},
                              Outline{"spheres10k", 10'000, Scene::Rule::spheres},
                              Outline{"filter10k", 10'000, Scene::Rule::filter},
                              Outline{"nearest10k", 10'000, Scene::Rule::nearest},
                              Outline{"sight10k", 10'000, Scene::Rule::sight},
                              Outline{"sparse1m", 1'000'000}};

constexpr std::uint32_t party_size = 5;

}  // namespace

std::vector<std::string> Scene::names() {
    std::vector<std::string> names;
    names.reserve(outlines.size());
    for (const Outline& outline : outlines) {
        names.emplace_back(outline.name);
    }
    return names;
}

Scene::Scene(const std::string& name) {
    const auto outline = std::ranges::find(outlines, name, &Outline::name);
    if (outline == outlines.end()) {
        throw std::invalid_argument("there is no scene \"" + name + "\"; see --help");
    }
    const std::uint32_t count = outline->size;
    const float side =
        std::sqrt(78.5F * static_cast<float>(count)) * (name == "towns10k" ? 20.0F : 1.0F);
    rule = outline->rule;
    bounds = name == "pile2k" ? Box{{0, 0}, {40, 40}} : Box{{0, 0}, {side, side}};
    radii = name == "wide10k" ? Radii{200, 220} : Radii{50, 55};
    step = name == "vehicles10k" ? 1.5F : step;
    few_observe = name.starts_with("sparse");
    mover_stride = name == "idle100k" ? 10 : 1;
    jumpers = name == "teleports10k" ? 100 : 0;

    std::vector<Vec2> towns(count / 500);
    std::generate(towns.begin(), towns.end(), [&] { return anywhere(); });
    positions.reserve(count);
    velocities.reserve(count);
    for (std::uint32_t entity = 0; entity < count; ++entity) {
        Vec2 position = anywhere();
        const float share = random_.between(0, 1);
        if (name == "towns10k") {
            position = towns[entity % towns.size()] +
                       random_.direction() * (44 * std::sqrt(-2 * std::log(1 - share)));
        } else if (name == "pile2k") {
            position = bounds.centre() + random_.direction() * (20 * std::sqrt(share));
        }
        positions.push_back(bounds.clamp(position));
        velocities.push_back(random_.direction() * step);
    }
    if (rule == Rule::sight) {
        add_blocks();
    } else if (rule == Rule::spheres) {
        heights.resize(count);
        std::generate(heights.begin(), heights.end(), [&] { return random_.between(0, 20); });
    }
}

Vec2 Scene::anywhere() {
    return {random_.between(0, bounds.max.x), random_.between(0, bounds.max.y)};
}

void Scene::add_blocks() {
    const auto across = static_cast<int>(std::ceil(bounds.max.x / 25));
    for (int row = 0; row < across; ++row) {
        for (int column = 0; column < across; ++column) {
            const Vec2 corner = Vec2{static_cast<float>(column), static_cast<float>(row)} * 25 +
                                Vec2{random_.between(0, 7), random_.between(0, 7)};
            require(walls.add(walls.size(), Wall::box({corner, corner + Vec2{12, 12}})));
        }
    }
}

void Scene::advance() {
    for (std::uint32_t entity = 0; entity < size(); entity += mover_stride) {
        if (!bounds.contains(positions[entity] + velocities[entity])) {
            velocities[entity] = -velocities[entity];
        }
        positions[entity] = bounds.clamp(positions[entity] + velocities[entity]);
    }
    for (std::size_t entity = 0; entity < heights.size(); ++entity) {
        heights[entity] += velocities[entity].x / 4;
    }
    for (std::uint32_t jumper = 0; jumper < jumpers; ++jumper) {
        const std::size_t entity = random_.below(size());
        positions[entity] = anywhere();
    }
}

InterestOptions Scene::options() const {
    return {
        .filter = [](ObserverId observer, EntityId entity) { return (observer + entity) % 7 != 0; },
        .walls = &walls};
}

EntityRules Scene::entity_rules(std::uint32_t entity) const {
    if (rule == Rule::parties) {
        return {.group = entity / party_size, .always_for = Audience::group};
    }
    if (rule == Rule::ranges) {
        const auto range = static_cast<float>(30 + 20 * (entity % 3));
        return {.range = Radii{range, 1.1F * range}};
    }
    return {};
}

ObserverRules Scene::observer_rules(std::uint32_t observer) const {
    ObserverRules rules = ObserverRules::around(observer, radii);
    if (rule == Rule::parties) {
        rules.groups = {observer / party_size};
    } else if (rule == Rule::nearest) {
        rules.max_visible = 50;
    } else if (rule == Rule::filter) {
        rules.filtered = true;
    } else if (rule == Rule::box) {
        rules.views[0].shape = ViewShape::box;
        rules.views[0].aspect = 0.5F;
    } else if (rule == Rule::cone) {
        rules.views[0].shape = ViewShape::cone;
        rules.views.push_back({.follows = observer, .radii = {10, 11}});
    } else if (rule == Rule::spheres) {
        rules.views[0].measure = ViewMeasure::sphere;
    } else if (rule == Rule::sight) {
        rules.sight_margin = 1.5F;
    }
    return rules;
}

}  // namespace ambit::bench
