#pragma once

#include "server/spatial/interest/step/row_kernels.hpp"
#include "server/spatial/tree/cell_tree.hpp"

// The vector loops that find the leaves near some views, and what the views hold of them.

namespace ambit::spatial {

/// A bit for each sight of a batch.
using SightBits = std::uint32_t;

/// Up to 32 sights, which share a walk down a tree.
struct SightBatch {
    const Sight* sights = nullptr;
    /// By `ViewShape`.
    std::array<SightBits, 3> by_shape{};
};

/// How far each sight of a batch can reach: a box around its viewpoint, grown by a radius.
struct alignas(64) Reaches {
    static constexpr std::size_t capacity = 32;

    float x[capacity];
    float y[capacity];
    float half_x[capacity];
    float half_y[capacity];
    float outer_squared[capacity];
    /// Everything within this of the viewpoint enters the sight. Negative if that is not so.
    float inner_squared[capacity];
};

struct ReachedNode {
    std::uint32_t node = 0;
    std::uint32_t children = 0;
    SightBits sights = 0;
};

/// A leaf that some sights reach.
struct Tile {
    Leaf leaf;
    /// Those that hold all of it, and those that may hold some.
    SightBits whole = 0;
    SightBits partial = 0;
    std::uint32_t node = 0;
    std::uint32_t first_row = 0;
};

/// Walks down the tree with the sights that reach each node, and returns how many leaves it found.
/// `queue` and `out` must have room for every node, and the padding of a `Column`.
std::size_t find_tiles(const CellTree& tree, const Reaches& reaches, SightBits sights,
                       ReachedNode* queue, Tile* out);

struct TestedRows {
    const ObserverBits* was = nullptr;
    ObserverBits* now = nullptr;
    /// Null if no sight measures height.
    const float* z = nullptr;
    /// The entities' ranges, squared; null if they have none.
    const float* enter_squared = nullptr;
    const float* leave_squared = nullptr;
};

/// Sets an observer's bit in `now` for each entity that one of its sights holds.
void test_tiles(std::span<const Tile> tiles, const SightBatch& batch, const TestedRows& rows);

/// Clears the bits of `observers` in each row that has none of the `wanted` layers.
void clear_other_layers(std::span<const ChunkRows> chunks, Layers wanted, ObserverBits observers,
                        ObserverBits* now);

}  // namespace ambit::spatial
