#pragma once

#include "proto/codec/id_runs.hpp"

#include <ambit/spatial/walls.hpp>

namespace ambit::wire {
class WallBatch;
class WallChanges;
}  // namespace ambit::wire

// Walls to and from the wire, in both of its forms. Either gives every coordinate exactly, but only
// a `WallBatch` has heights.

namespace ambit::codec {

/// Of the walls that one `WallBatch` adds.
inline constexpr std::size_t max_batch_points = 8192;

/// The walls of one space, by the ids that its clients know them by.
struct SpaceWalls {
    const Walls& walls;
    SpaceId space = 0;
    /// What is added to the ids of the walls that it shares. No wall has one of the sums as its id.
    WallId shift = 0;

    [[nodiscard]] const Wall& at(WallId id) const {
        const Wall* const own = walls.find(id);
        return own != nullptr ? *own : *walls.find(id - shift);
    }
};

/// `added` is in rising order.
void write_walls(const IdRuns& removed, std::span<const WallId> added, const SpaceWalls& walls,
                 wire::WallBatch& out);
void write_walls(const IdRuns& removed, std::span<const WallId> added, const SpaceWalls& walls,
                 wire::WallChanges& out);

/// False if the message is not valid, after which `walls` may hold a part of it.
[[nodiscard]] bool read_walls(const wire::WallBatch& in, Walls& walls);
[[nodiscard]] bool read_walls(const wire::WallChanges& in, Walls& walls);

}  // namespace ambit::codec
