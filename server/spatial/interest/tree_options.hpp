#pragma once

#include <ambit/spatial/quadtree.hpp>

namespace ambit::spatial {

/// Large leaves: scanning a vector of points costs far less than visiting a node.
inline constexpr QuadtreeOptions entity_tree_options{.leaf_size = 96, .smallest_cell = 1.0F / 64};

}  // namespace ambit::spatial
