#pragma once

#include <ambit/spatial/interest_rules.hpp>

#include <memory>
#include <span>

namespace ambit::bench {

/// Entities are numbered from 0, and an observer is the entity of the same number.
struct Scene {
    static constexpr float step = 0.2F;

    explicit Scene(const std::string& name);
    /// Moves the movers on, turning them back at the edge.
    void advance();

    [[nodiscard]] std::uint32_t size() const {
        return static_cast<std::uint32_t>(positions.size());
    }
    [[nodiscard]] bool observes(std::uint32_t entity) const {
        return !few_observe || entity % 10 == 0;
    }

    Radii radii;
    Box bounds;
    bool few_observe = false;
    /// Every so many entities, one moves.
    std::uint32_t mover_stride = 1;
    std::vector<Vec2> positions;
    std::vector<Vec2> velocities;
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
