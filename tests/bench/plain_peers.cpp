#include "tests/bench/grid.hpp"
#include "tests/bench/stamped_sets.hpp"

#include <array>

// The peers that a user might write in an afternoon.

namespace ambit::bench {
namespace {

struct AllPairs : OneAtATime<AllPairs> {
    void build(const Scene& /*scene*/) {}

    static void find(const Scene& scene, Vec2 centre, float radius, std::vector<Neighbour>& out) {
        for (std::uint32_t entity = 0; entity < scene.size(); ++entity) {
            add_if_near(entity, scene.positions[entity], centre, radius, out);
        }
    }
};

/// The textbook tree: four points to a node, and rebuilt each tick.
struct PointerQuadtree : OneAtATime<PointerQuadtree> {
    struct Node {
        Box cell;
        std::vector<std::pair<Vec2, std::uint32_t>> points;
        std::array<std::unique_ptr<Node>, 4> children;

        void insert(Vec2 point, std::uint32_t entity) {
            if (points.size() < 4) {
                points.emplace_back(point, entity);
                return;
            }
            const Vec2 middle = cell.centre();
            const bool right = point.x >= middle.x;
            const bool below = point.y >= middle.y;
            std::unique_ptr<Node>& child = children[(right ? 1 : 0) + (below ? 2 : 0)];
            if (child == nullptr) {
                child = std::make_unique<Node>();
                child->cell = cell;
                (right ? child->cell.min.x : child->cell.max.x) = middle.x;
                (below ? child->cell.min.y : child->cell.max.y) = middle.y;
            }
            child->insert(point, entity);
        }

        void find(Vec2 centre, float radius, std::vector<Neighbour>& out) const {
            for (const auto& [point, entity] : points) {
                add_if_near(entity, point, centre, radius, out);
            }
            for (const std::unique_ptr<Node>& child : children) {
                if (child != nullptr &&
                    distance_squared(child->cell.clamp(centre), centre) <= radius * radius) {
                    child->find(centre, radius, out);
                }
            }
        }
    };

    void build(const Scene& scene) {
        root = {scene.bounds};
        for (std::uint32_t entity = 0; entity < scene.size(); ++entity) {
            root.insert(scene.positions[entity], entity);
        }
    }

    void find(const Scene& /*scene*/, Vec2 centre, float radius,
              std::vector<Neighbour>& out) const {
        root.find(centre, radius, out);
    }

    Node root;
};

/// Cells as wide as the leave radius, observers in the order of their cells, and no branch in the
/// scan.
struct PlainGrid {
    void build(const Scene& scene) {
        grid.build(scene, scene.radii.leave + 0.01F);
        near.resize(scene.size() + 1);
    }

    template <class Visit>
    void for_observers(const Scene& scene, Visit visit) {
        const float leave_squared = scene.radii.leave * scene.radii.leave;
        const float* const x = grid.x.data();
        const float* const y = grid.y.data();
        const std::uint32_t* const entities = grid.entities.data();
        for (std::uint32_t at = 0; at < scene.size(); ++at) {
            if (!scene.observes(entities[at])) {
                continue;
            }
            const Vec2 centre{x[at], y[at]};
            Neighbour* out = near.data();
            for (std::uint32_t which = 0; which < 3; ++which) {
                const auto [first, last] = grid.row(grid.cells[entities[at]], which);
                for (std::uint32_t other = first; other < last; ++other) {
                    const float squared = distance_squared({x[other], y[other]}, centre);
                    *out = {entities[other], squared};
                    out += squared <= leave_squared ? 1 : 0;
                }
            }
            visit(entities[at], std::span(near.data(), out));
        }
    }

    Grid grid;
    std::vector<Neighbour> near;
};

}  // namespace

std::unique_ptr<Index> make_all_pairs(const Scene& scene) {
    return std::make_unique<StampedSets<AllPairs>>(scene);
}

std::unique_ptr<Index> make_pointer_quadtree(const Scene& scene) {
    return std::make_unique<StampedSets<PointerQuadtree>>(scene);
}

std::unique_ptr<Index> make_plain_grid(const Scene& scene) {
    return std::make_unique<StampedSets<PlainGrid>>(scene);
}

}  // namespace ambit::bench
