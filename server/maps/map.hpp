#pragma once

#include <ambit/spatial/geometry.hpp>
#include <ambit/spatial/walls.hpp>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ambit::maps {

/// What a Tiled map holds for a server, in metres, with y growing downward.
struct Map {
    /// The grid of a finite map. For an infinite one, its chunks, walls and spawn points.
    Box bounds;
    /// First the solid cells, merged into rectangles that may overlap, then the shapes.
    std::vector<Wall> walls;
    std::vector<Vec2> spawns;
    /// Cells that are wholly solid, once each.
    std::size_t solid_tiles = 0;
    /// Walls that are not whole cells: objects, and the collision shapes of placed tiles.
    std::size_t shapes = 0;
    /// One line each, for the person who made the map.
    std::vector<std::string> warnings;
};

struct MapOptions {
    /// If not empty, the walls are what these layers hold, and the convention does not apply.
    std::vector<std::string> wall_layers;
    /// The width of a cell, in metres.
    float tile_size = 1;
};

/// Reads an orthogonal Tiled map, XML or JSON, and the tilesets and templates that it names.
/// Throws std::invalid_argument, naming the file, the layer and the cause.
[[nodiscard]] Map load_map(const std::filesystem::path& file, const MapOptions& options = {});

/// Gives the bytes of a file that a map names, or throws std::invalid_argument with the cause.
using FileReader = std::function<std::string(const std::filesystem::path&)>;

/// As `load_map`, for a map in memory. `file` names it in messages, and anchors relative paths.
[[nodiscard]] Map parse_map(std::string_view text, const std::filesystem::path& file,
                            const MapOptions& options, const FileReader& read);

}  // namespace ambit::maps
