#pragma once

#include <pugixml.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ambit::maps {

/// A tile's number among all of a map's tilesets, with four flags in its top bits. 0 is no tile.
using Gid = std::uint32_t;

inline constexpr Gid flipped_horizontally = 1U << 31U;
inline constexpr Gid flipped_vertically = 1U << 30U;
inline constexpr Gid flipped_diagonally = 1U << 29U;
/// The fourth flag turns hexagonal tiles, and means nothing here.
inline constexpr Gid tile_number_bits = (1U << 28U) - 1;

/// Decodes exactly `count` cells, row by row, from a layer's `data` or one of its chunks, which is
/// `holder`. Never decompresses more than that. Throws std::invalid_argument.
[[nodiscard]] std::vector<Gid> read_cells(pugi::xml_node data, pugi::xml_node holder,
                                          std::size_t count);

}  // namespace ambit::maps
