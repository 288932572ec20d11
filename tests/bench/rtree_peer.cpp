#include "tests/bench/rtree_peer.hpp"

#include "tests/bench/stamped_sets.hpp"

#define BOOST_ALLOW_DEPRECATED_HEADERS
#include <boost/geometry/geometries/box.hpp>
#include <boost/geometry/geometries/point.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/geometry/strategies/strategies.hpp>
#include <boost/iterator/function_output_iterator.hpp>

namespace ambit::bench {
namespace {

namespace geometry = boost::geometry;
using Point = geometry::model::point<float, 2, geometry::cs::cartesian>;
using Rectangle = geometry::model::box<Point>;

template <class Shape>
using Tree =
    geometry::index::rtree<std::pair<Shape, std::uint32_t>, geometry::index::quadratic<16>>;

Rectangle rectangle_of(const Box& box) {
    return {{box.min.x, box.min.y}, {box.max.x, box.max.y}};
}

struct Rtree : OneAtATime<Rtree> {
    void build(const Scene& scene) {
        points.clear();
        for (std::uint32_t entity = 0; entity < scene.size(); ++entity) {
            points.emplace_back(Point(scene.positions[entity].x, scene.positions[entity].y),
                                entity);
        }
        tree = Tree<Point>(points);
    }

    void find(const Scene& /*scene*/, Vec2 centre, float radius,
              std::vector<Neighbour>& out) const {
        const auto take = [&](const std::pair<Point, std::uint32_t>& found) {
            add_if_near(found.second, {found.first.get<0>(), found.first.get<1>()}, centre, radius,
                        out);
        };
        tree.query(geometry::index::intersects(rectangle_of(Box::around(centre, radius + 0.01F))),
                   boost::make_function_output_iterator(take));
    }

    std::vector<std::pair<Point, std::uint32_t>> points;
    Tree<Point> tree;
};

}  // namespace

std::unique_ptr<Index> make_rtree(const Scene& scene) {
    return std::make_unique<StampedSets<Rtree>>(scene);
}

void find_pairs_by_rtree(std::span<const Box> boxes, std::vector<Quadtree::Pair>& out) {
    std::vector<std::pair<Rectangle, std::uint32_t>> values;
    values.reserve(boxes.size());
    for (std::uint32_t index = 0; index < boxes.size(); ++index) {
        values.emplace_back(rectangle_of(boxes[index]), index);
    }
    const Tree<Rectangle> tree(values);
    for (const auto& one : values) {
        const auto take = [&](const std::pair<Rectangle, std::uint32_t>& other) {
            if (one.second < other.second) {
                out.push_back({one.second, other.second});
            }
        };
        tree.query(geometry::index::intersects(one.first),
                   boost::make_function_output_iterator(take));
    }
}

}  // namespace ambit::bench
