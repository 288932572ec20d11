#pragma once

#include "client_sim/link/random.hpp"

#include <ambit/spatial/interest.hpp>
#include <ambit/spatial/walls.hpp>

#include <memory>
#include <span>
#include <string>

namespace ambit::bench {

/// Entities are numbered from 0, and an observer is the entity of the same number.
struct Scene {
    /// What a scene has besides one circle for each observer. Only Ambit can run these.
    enum class Rule { none, parties, ranges, nearest, filter, box, cone, spheres, sight };

    static std::vector<std::string> names();

    explicit Scene(const std::string& name);
    /// Moves the movers on, turning them back at the edge.
    void advance();

    [[nodiscard]] std::uint32_t size() const {
        return static_cast<std::uint32_t>(positions.size());
    }
    [[nodiscard]] bool observes(std::uint32_t entity) const {
        return !few_observe || entity % 10 == 0;
    }
    [[nodiscard]] InterestOptions options() const;
    [[nodiscard]] EntityRules entity_rules(std::uint32_t entity) const;
    [[nodiscard]] ObserverRules observer_rules(std::uint32_t observer) const;

    Rule rule = Rule::none;
    Radii radii;
    Box bounds;
    /// How far a mover goes in a tick.
    float step = 0.2F;
    bool few_observe = false;
    /// Every so many entities, one moves.
    std::uint32_t mover_stride = 1;
    /// How many entities jump to a random place in each tick.
    std::uint32_t jumpers = 0;
    std::vector<Vec2> positions;
    std::vector<Vec2> velocities;
    /// Empty for a flat scene.
    std::vector<float> heights;
    Walls walls;

private:
    Vec2 anywhere();
    void add_blocks();

    sim::Random random_{1};
};

/// Something that keeps interest sets for a scene.
class Index {
public:
    virtual ~Index() = default;

    /// Takes the scene's present positions, and lists the changes.
    virtual std::span<const Change> step(const Scene& scene) = 0;
};

std::unique_ptr<Index> make_all_pairs(const Scene& scene);
std::unique_ptr<Index> make_pointer_quadtree(const Scene& scene);
std::unique_ptr<Index> make_rtree(const Scene& scene);
std::unique_ptr<Index> make_nanoflann(const Scene& scene);
std::unique_ptr<Index> make_plain_grid(const Scene& scene);
std::unique_ptr<Index> make_vector_grid(const Scene& scene);

}  // namespace ambit::bench
