#pragma once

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

/// What a tree holds: two points, filed by the first. They are the corners of a box, or where
/// something is and where it was a step ago (`nowhere`, if it has just appeared).
struct Entry {
    Vec2 a;
    Vec2 b;
    Slot slot = no_slot;
    Layers layers = 0;

    // std::min and std::max give their first argument when the second is NaN.
    [[nodiscard]] Box bounds() const { return Box{a, a}.joined({b, b}); }
};

/// Entries in columns, as wide as the widest vector. Unused lanes hold stale but initialised data.
struct alignas(64) Chunk {
    static constexpr std::uint32_t lanes = 16;

    float ax[lanes];
    float ay[lanes];
    float bx[lanes];
    float by[lanes];
    Slot slot[lanes];
    Layers layers[lanes];
};

/// The entries of one leaf.
struct Leaf {
    /// As many as a word has bits.
    static constexpr std::uint32_t longest_run = 64;

    Chunk* chunks = nullptr;
    std::uint32_t count = 0;

    [[nodiscard]] Entry get(std::uint32_t index) const {
        const Chunk& chunk = chunks[index / Chunk::lanes];
        const std::uint32_t lane = index % Chunk::lanes;
        return {{chunk.ax[lane], chunk.ay[lane]},
                {chunk.bx[lane], chunk.by[lane]},
                chunk.slot[lane],
                chunk.layers[lane]};
    }

    /// The next entries from `first`, which starts a chunk.
    [[nodiscard]] Leaf run_from(std::uint32_t first) const {
        return {chunks + first / Chunk::lanes, std::min(count - first, longest_run)};
    }

    void set(std::uint32_t index, const Entry& entry) const {
        Chunk& chunk = chunks[index / Chunk::lanes];
        const std::uint32_t lane = index % Chunk::lanes;
        chunk.ax[lane] = entry.a.x;
        chunk.ay[lane] = entry.a.y;
        chunk.bx[lane] = entry.b.x;
        chunk.by[lane] = entry.b.y;
        chunk.slot[lane] = entry.slot;
        chunk.layers[lane] = entry.layers;
    }
};

}  // namespace ambit::spatial
