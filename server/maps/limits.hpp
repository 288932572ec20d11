#pragma once

#include "server/base/limit.hpp"

#include <ambit/spatial/walls.hpp>

// docs/maps.md lists these.

namespace ambit::maps::limits {

inline constexpr Limit files{4096, "files for one map"};
inline constexpr Limit bytes{128U << 20U, "bytes in a map and the files that it names"};
inline constexpr Limit markup{8U << 20U, "elements and attributes in one file"};
inline constexpr Limit nesting{32, "groups inside one another"};
inline constexpr Limit layers{4096, "layers"};
inline constexpr Limit layer_cells{16U << 20U, "cells in one layer or chunk"};
inline constexpr Limit cells{64U << 20U, "cells in all layers"};
inline constexpr Limit solid_runs{8U << 20U, "separate runs of solid cells"};
inline constexpr Limit walls{2U << 20U, "walls"};
inline constexpr Limit shape_points{Wall::max_points, "points in one polygon or polyline"};
inline constexpr Limit points{16U << 20U, "corners in all shapes"};
inline constexpr Limit properties{1024, "properties of one thing"};
inline constexpr Limit property_nesting{32, "classes and lists inside one another"};
inline constexpr Limit object_bytes{512U << 20U, "bytes of objects and their properties"};

}  // namespace ambit::maps::limits
