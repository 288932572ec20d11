#include "tests/bench/stamped_sets.hpp"

#include <nanoflann.hpp>

namespace ambit::bench {
namespace {

struct Nanoflann : OneAtATime<Nanoflann> {
    struct Cloud {
        const Scene* scene = nullptr;

        [[nodiscard]] std::size_t kdtree_get_point_count() const { return scene->size(); }
        [[nodiscard]] float kdtree_get_pt(std::size_t entity, std::size_t axis) const {
            return axis == 0 ? scene->positions[entity].x : scene->positions[entity].y;
        }
        template <class Bounds>
        bool kdtree_get_bbox(Bounds& /*bounds*/) const {
            return false;
        }
    };

    /// Takes results unsorted, straight into our own list.
    struct Results {
        std::vector<Neighbour>& out;
        float radius_squared;

        [[nodiscard]] static bool full() { return true; }
        static void sort() {}
        [[nodiscard]] float worstDist() const { return radius_squared * 1.0001F; }
        bool addPoint(float squared, std::uint32_t entity) {
            if (squared <= radius_squared) {
                out.push_back({entity, squared});
            }
            return true;
        }
    };

    using Tree =
        nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, 2>;

    void build(const Scene& scene) {
        cloud.scene = &scene;
        tree = std::make_unique<Tree>(2, cloud, nanoflann::KDTreeSingleIndexAdaptorParams(32));
    }

    void find(const Scene& /*scene*/, Vec2 centre, float radius,
              std::vector<Neighbour>& out) const {
        Results results{out, radius * radius};
        const std::array point{centre.x, centre.y};
        tree->findNeighbors(results, point.data(), {});
    }

    Cloud cloud;
    std::unique_ptr<Tree> tree;
};

}  // namespace

std::unique_ptr<Index> make_nanoflann(const Scene& scene) {
    return std::make_unique<StampedSets<Nanoflann>>(scene);
}

}  // namespace ambit::bench
