#include "client_sim/link/random.hpp"
#include "tests/bench/bench.hpp"
#include "tests/bench/rtree_peer.hpp"

#include <ambit/maps/map.hpp>
#include <ambit/spatial/history.hpp>

#include <fmt/format.h>

// Overlapping pairs, rewound rays, and rays among walls.

namespace ambit::bench {
namespace {

constexpr std::uint32_t bodies = 10'000;

/// Half the side of a world of the standard density.
const float half_side = std::sqrt(78.5F * bodies) / 2;

std::vector<Ray> random_rays(sim::Random& random, Vec2 centre, float reach, std::size_t count) {
    std::vector<Ray> rays(count);
    for (Ray& ray : rays) {
        ray = {centre + random.point(reach), random.direction(), 50};
    }
    return rays;
}

/// A Tiled map of which a tenth is wall, in single tiles at random.
std::string random_map(int side) {
    sim::Random random(1);
    std::string text = fmt::format(
        R"({{"orientation":"orthogonal","width":{0},"height":{0},"tilewidth":16,"tileheight":16,)"
        R"("tilesets":[],"layers":[{{"type":"tilelayer","name":"walls","width":{0},"height":{0},"data":[)",
        side);
    for (int tile = 0; tile < side * side; ++tile) {
        text += random.chance(0.1) ? "1," : "0,";
    }
    text.back() = ']';
    return text + "}]}";
}

}  // namespace

Rows run_pairs(const Options& /*options*/) {
    using Pairs = std::vector<Quadtree::Pair>;
    const auto measure = [](const char* name, auto find) {
        sim::Random random(1);
        std::vector<Box> boxes;
        std::vector<Vec2> steps;
        for (std::uint32_t body = 0; body < bodies; ++body) {
            boxes.push_back(Box::around(random.point(half_side), random.between(0.5F, 4)));
            steps.push_back(random.direction() * 0.2F);
        }
        Row row{"boxes10k", name};
        std::vector<double> samples;
        Pairs pairs;
        for (int frame = 0; frame < 15; ++frame) {
            for (std::uint32_t body = 0; body < bodies; ++body) {
                boxes[body] = {boxes[body].min + steps[body], boxes[body].max + steps[body]};
            }
            pairs.clear();
            samples.push_back(time_ms([&] { find(boxes, pairs); }));
            for (const auto [first, second] : pairs) {
                row.hash += hash_of(first, second);
            }
        }
        row.ms = median(samples);
        row.note = fmt::format("{} pairs", pairs.size());
        return row;
    };
    Quadtree tree;
    const auto by_quadtree = [&](const std::vector<Box>& boxes, Pairs& pairs) {
        for (std::uint32_t body = 0; body < bodies; ++body) {
            require(tree.size() < bodies ? tree.insert(body, boxes[body])
                                         : tree.move(body, boxes[body]));
        }
        tree.pairs(pairs);
    };
    const auto by_brute_force = [](const std::vector<Box>& boxes, Pairs& pairs) {
        for (std::uint32_t first = 0; first < bodies; ++first) {
            for (std::uint32_t second = first + 1; second < bodies; ++second) {
                if (boxes[first].overlaps(boxes[second])) {
                    pairs.push_back({first, second});
                }
            }
        }
    };
    return {measure("ambit", by_quadtree), measure("rtree", find_pairs_by_rtree),
            measure("all_pairs", by_brute_force)};
}

Rows run_hits(const Options& /*options*/) {
    constexpr float radius = 0.5F;
    constexpr Tick ticks = 60;
    sim::Random random(1);
    History history({.ticks = 19});
    Body body;
    require(history.add_shape(std::vector{Hitbox::circle("body", radius)}, body.shape));
    std::vector<std::vector<Vec2>> positions(ticks + 1);
    std::vector<Vec2> steps;
    for (EntityId entity = 0; entity < bodies; ++entity) {
        positions[0].push_back(random.point(half_side));
        steps.push_back(random.direction() * 0.2F);
        require(history.add(entity, body, {positions[0].back()}));
    }
    for (Tick tick = 1; tick <= ticks; ++tick) {
        history.advance();
        for (EntityId entity = 0; entity < bodies; ++entity) {
            positions[tick].push_back(positions[tick - 1][entity] + steps[entity]);
            require(history.move(entity, {positions[tick].back()}));
        }
    }
    const std::vector<Ray> rays = random_rays(random, {}, half_side, 1000);
    const auto moment_of = [](std::size_t ray) {
        return ticks - 1 - static_cast<Moment>(ray % 64) / 4;
    };

    Rows rows{{"1000 rays", "ambit"}, {"1000 rays", "scalar_loop"}};
    std::vector<Hit> hits;
    rows[0].ms = median_ms(21, [&] {
        for (std::size_t ray = 0; ray < rays.size(); ++ray) {
            require(history.cast(rays[ray], {.moment = moment_of(ray), .max_hits = 1}, hits));
            rows[0].hash += hash_of(ray, hits.empty() ? bodies : hits[0].entity);
        }
    });
    rows[1].ms = median_ms(21, [&] {
        for (std::size_t ray = 0; ray < rays.size(); ++ray) {
            const auto tick = static_cast<Tick>(moment_of(ray));
            const auto share = static_cast<float>(moment_of(ray) - static_cast<Moment>(tick));
            EntityId first = bodies;
            float nearest = rays[ray].length;
            for (EntityId entity = 0; entity < bodies; ++entity) {
                const Vec2 offset =
                    lerp(positions[tick][entity], positions[tick + 1][entity], share) -
                    rays[ray].origin;
                const float aside = cross(rays[ray].direction, offset);
                if (std::abs(aside) <= radius) {
                    const float along = dot(rays[ray].direction, offset);
                    const float depth = std::sqrt(radius * radius - aside * aside);
                    if (along + depth >= 0 && std::max(along - depth, 0.0F) < nearest) {
                        nearest = std::max(along - depth, 0.0F);
                        first = entity;
                    }
                }
            }
            rows[1].hash += hash_of(ray, first);
        }
    });
    return rows;
}

Rows run_walls(const Options& /*options*/) {
    Rows rows;
    for (const int side : {100, 1000}) {
        const std::string text = random_map(side);
        Walls walls;
        const double load_ms = time_ms([&] {
            for (const Wall& wall : parse_map(text, "random.tmj", {}, {}).walls) {
                require(walls.add(walls.size(), wall));
            }
        });
        sim::Random random(2);
        const float half = static_cast<float>(side) / 2;
        const std::vector<Ray> rays = random_rays(random, {half, half}, half, 100'000);
        double metres = 0;
        const double ms = median_ms(5, [&] {
            metres = 0;
            for (const Ray& ray : rays) {
                metres += walls.cast(ray).value_or(WallHit{.distance = ray.length}).distance;
            }
        });
        rows.push_back({"100,000 rays", fmt::format("{0}x{0} tiles", side), ms, 0,
                        fmt::format("{} walls loaded in {:.0f} ms; rays go {:.1f} m", walls.size(),
                                    load_ms, metres / 1e5)});
    }
    return rows;
}

}  // namespace ambit::bench
