#pragma once

#include <ambit/spatial/quadtree.hpp>

namespace ambit::bench {

/// Bulk-loads Boost's R-tree, and queries it with each box.
void find_pairs_by_rtree(std::span<const Box> boxes, std::vector<Quadtree::Pair>& out);

}  // namespace ambit::bench
