#pragma once

#include "server/spatial/interest/set_table.hpp"
#include "server/spatial/tree/cell_tree.hpp"

// The step's loops that run on vector instructions, chosen for the CPU at run time. Each array that
// they are given must have the padding of a `Column`.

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

/// A chunk of a leaf, and how many of its lanes are used.
struct ChunkRows {
    const Chunk* chunk = nullptr;
    std::uint32_t count = 0;
};

/// Writes each chunk's slots to `entity`, and clears the other columns.
void open_rows(std::span<const ChunkRows> chunks, Slot* entity, ObserverBits* was,
               ObserverBits* now);

struct Recalled {
    std::span<const Slot> entity;
    const ObserverBits* bits = nullptr;
    ObserverBits wanted = 0;
    /// How far to rotate the wanted bits to the left, from 0 to 31.
    int turn = 0;
};

struct Recalling {
    std::span<const Slot> entity;
    ObserverBits* bits = nullptr;
    /// These lead from the first entity of a chunk to its row in the table.
    const std::uint32_t* last_link = nullptr;
    std::span<const RowLink> links;
    std::uint32_t first_row = 0;
};

/// Adds the wanted bits of each entity that is still in the same lane of the same chunk to its new
/// row. Lists the other rows that have such bits in `out`, and returns the part of it that it used.
std::span<std::uint32_t> recall_rows(const Recalled& from, const Recalling& to, std::uint32_t* out);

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

/// These list row numbers in `out`, and return the part of it that they used.
std::span<std::uint32_t> rows_with(std::span<const ObserverBits> column, ObserverBits bits,
                                   std::uint32_t* out);
std::span<std::uint32_t> rows_that_differ(std::span<const ObserverBits> was,
                                          const ObserverBits* now, std::uint32_t* out);

/// The first row that holds the entity, or the size.
std::size_t find_row(std::span<const Slot> column, Slot entity);

/// What a cap ranks. A key is a squared distance's bits, which sort as the distance does.
struct RankColumns {
    std::uint32_t* row = nullptr;
    std::uint32_t* key = nullptr;
    /// One more than the key, after a member's advantage.
    std::uint32_t* weighted_key = nullptr;
};

/// Lists the rows that have the bit of the sights' observer in `now`, and returns how many.
std::size_t list_ranks(std::span<const ChunkRows> chunks, std::span<const Sight> sights,
                       const TestedRows& rows, const RankColumns& out);

/// If the members would keep all the places, returns a limit that only their weighted keys are
/// below. Otherwise returns 0.
std::uint32_t limit_for_members(std::span<const std::uint32_t> keys,
                                const std::uint32_t* weighted_keys, std::size_t places,
                                std::size_t sure_places);

/// The key at `place` in sorted order, and how many keys are smaller than it and equal to it.
struct Cutoff {
    std::uint32_t key = 0;
    std::size_t smaller = 0;
    std::size_t equal = 0;
};

/// Both scratch columns must be as long as `keys`.
Cutoff find_cutoff(std::span<const std::uint32_t> keys, std::size_t place, std::uint32_t* scratch,
                   std::uint32_t* more_scratch);

/// Zeroes `marks` wherever the key is less than `limit`.
void zero_below(std::span<const std::uint32_t> keys, std::uint32_t limit, std::uint32_t* marks);

}  // namespace ambit::spatial
