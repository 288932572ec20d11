#pragma once

#include "server/spatial/column.hpp"
#include "server/spatial/walls/edge_index.hpp"

// The loops of line of sight that run on vector instructions. They work in floats, relative to the
// viewpoint, and call a case only when rounding cannot matter. So they may use fused multiply-add.
// Each array that they are given must have the padding of a `Column`.

namespace ambit::spatial {

/// Edges as seen from the origin, from which each turns anticlockwise from its first end.
struct SeenEdges {
    void resize(std::size_t size) {
        for (Column<float>* column :
             {&first_x, &first_y, &second_x, &second_y, &normal_x, &normal_y, &offset}) {
            column->resize(size);
        }
        source.resize(size);
    }

    Column<float> first_x;
    Column<float> first_y;
    Column<float> second_x;
    Column<float> second_y;
    /// A point p is beyond an edge's line by about dot(p, normal) - offset. Both are zero if the
    /// origin is too near that line to tell its sides apart.
    Column<float> normal_x;
    Column<float> normal_y;
    Column<float> offset;
    /// The edge's index in what `see_edges` was given.
    Column<std::uint32_t> source;
    /// More than the rounding error in any distance that is worked out from these.
    float slack = 0;
};

/// Fills `out` with the edges whose boxes are within `radius` of the viewpoint. No target may be
/// further than `reach` from it.
void see_edges(std::span<const Edge> edges, Vec2 viewpoint, float radius, float reach,
               SeenEdges& out);

struct Targets {
    const float* x = nullptr;
    const float* y = nullptr;
    std::size_t count = 0;
};

/// What is known of the view of a target. The first two are also its answer to "is it hidden".
enum Finding : std::uint32_t { found_clear, found_hidden, found_doubtful };

/// A quick test of the line to each target: no edge crosses it, or one does whose ends are both
/// over `margin` from it.
void glance(const SeenEdges& edges, Targets targets, float margin, std::uint32_t* out);

/// A slower test, for the rest: one edge covers the target after all, or some line between the two
/// margins misses every edge.
void peer(const SeenEdges& edges, Targets targets, float margin, std::uint32_t* out);

/// Lists the `source` of each edge that may come within `half_width` of the line to a target, with
/// square ends, and returns how many.
std::size_t edges_along(const SeenEdges& edges, Vec2 target, float half_width, std::uint32_t* out);

}  // namespace ambit::spatial
