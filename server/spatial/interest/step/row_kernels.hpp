#pragma once

#include "server/base/prefetch.hpp"
#include "server/spatial/interest/set_table.hpp"
#include "server/spatial/tree/chunk.hpp"

// The vector loops that fill and read a sheet's rows.

namespace ambit::spatial {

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

/// These list row numbers in `out`, and return the part of it that they used.
std::span<std::uint32_t> rows_with(std::span<const ObserverBits> column, ObserverBits bits,
                                   std::uint32_t* out);
std::span<std::uint32_t> rows_that_differ(std::span<const ObserverBits> was,
                                          const ObserverBits* now, std::uint32_t* out);

/// The first row that holds the entity, or the size.
std::size_t find_row(std::span<const Slot> column, Slot entity);

}  // namespace ambit::spatial
