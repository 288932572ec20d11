#pragma once

#include "proto/codec/id_runs.hpp"

#include <ambit/spatial/walls.hpp>

namespace ambit::wire {
class WallBatch;
class WallChanges;
}  // namespace ambit::wire

// Walls to and from the wire, in both of its forms. Either gives every coordinate exactly.

namespace ambit::codec {

/// Of the walls that one `WallBatch` adds.
inline constexpr std::size_t max_batch_points = 8192;

/// `added` is in rising order, and names walls of one space that are in `walls`.
void write_walls(const IdRuns& removed, std::span<const WallId> added, const Walls& walls,
                 wire::WallBatch& out);
void write_walls(const IdRuns& removed, std::span<const WallId> added, const Walls& walls,
                 wire::WallChanges& out);

/// False if the message is not valid, after which `walls` may hold a part of it.
[[nodiscard]] bool read_walls(const wire::WallBatch& in, Walls& walls);
[[nodiscard]] bool read_walls(const wire::WallChanges& in, Walls& walls);

}  // namespace ambit::codec
