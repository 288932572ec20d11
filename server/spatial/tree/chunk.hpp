#pragma once

#include "server/base/assert.hpp"
#include "server/base/id_table.hpp"

#include <ambit/spatial/geometry.hpp>
#include <ambit/spatial/types.hpp>

#include <limits>

namespace ambit::spatial {

inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr Box empty_box{{infinity, infinity}, {-infinity, -infinity}};

/// No place at all. Every comparison with a distance from here is false.
inline constexpr Vec2 nowhere{std::numeric_limits<float>::quiet_NaN(),
                              std::numeric_limits<float>::quiet_NaN()};

inline bool is_nowhere(Vec2 point) {
    return std::isnan(point.x);
}

/// What a tree holds: a box, given by two opposite corners, or a point.
struct Entry {
    /// The corner that decides which cell stores the entry.
    Vec2 anchor;
    /// `nowhere` for a point.
    Vec2 opposite;
    Slot slot = no_slot;
    Layers layers = 0;

    // std::min and std::max give their first argument when the second is NaN.
    [[nodiscard]] Box bounds() const { return Box{anchor, anchor}.joined({opposite, opposite}); }
};

/// Entries in columns, as wide as the widest vector. Unused lanes hold stale but initialised data.
struct alignas(64) Chunk {
    static constexpr std::uint32_t lanes = 16;

    float anchor_x[lanes];
    float anchor_y[lanes];
    float opposite_x[lanes];
    float opposite_y[lanes];
    Slot slot[lanes];
    Layers layers[lanes];
};

static_assert(sizeof(Chunk) == 6 * 64, "each column must fill one cache line");

/// The entries of one leaf.
struct Leaf {
    /// As many as a word has bits.
    static constexpr std::uint32_t longest_run = 64;

    Chunk* chunks = nullptr;
    std::uint32_t count = 0;

    [[nodiscard]] Entry get(std::uint32_t index) const {
        const Chunk& chunk = chunks[index / Chunk::lanes];
        const std::uint32_t lane = index % Chunk::lanes;
        return {{chunk.anchor_x[lane], chunk.anchor_y[lane]},
                {chunk.opposite_x[lane], chunk.opposite_y[lane]},
                chunk.slot[lane],
                chunk.layers[lane]};
    }

    /// The next entries from `first`, which starts a chunk.
    [[nodiscard]] Leaf run_from(std::uint32_t first) const {
        AMBIT_ASSERT(first % Chunk::lanes == 0 && first <= count);
        return {chunks + first / Chunk::lanes, std::min(count - first, longest_run)};
    }

    void set(std::uint32_t index, const Entry& entry) const {
        Chunk& chunk = chunks[index / Chunk::lanes];
        const std::uint32_t lane = index % Chunk::lanes;
        chunk.anchor_x[lane] = entry.anchor.x;
        chunk.anchor_y[lane] = entry.anchor.y;
        chunk.opposite_x[lane] = entry.opposite.x;
        chunk.opposite_y[lane] = entry.opposite.y;
        chunk.slot[lane] = entry.slot;
        chunk.layers[lane] = entry.layers;
    }
};

}  // namespace ambit::spatial
