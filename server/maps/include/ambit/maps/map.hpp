#pragma once

#include <ambit/maps/map_object.hpp>
#include <ambit/maps/map_properties.hpp>
#include <ambit/spatial/geometry.hpp>
#include <ambit/spatial/walls.hpp>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ambit {

/// A place to play in, in metres, with y growing downward. Load one from Tiled with `load_map`, or
/// fill one in code.
struct Map {
    /// For a loaded map, its file's name without the folder and the extension.
    std::string name;
    /// The grid of a finite map. For an infinite one, its chunks, walls and spawn points.
    Box bounds;
    /// First the solid cells, merged into rectangles that may overlap, then the shapes.
    std::vector<Wall> walls;
    std::vector<Vec2> spawns;
    /// Every object of every layer, in the file's order, including walls and spawn points.
    std::vector<MapObject> objects;
    MapProperties properties;
    /// One line each, for the person who made the map.
    std::vector<std::string> warnings;
    /// Cells that are wholly solid, once for each pair of heights that they have.
    std::size_t solid_tiles = 0;
    /// Walls that are not whole cells: objects, and the collision shapes of placed tiles.
    std::size_t shapes = 0;
    /// The Tiled project whose classes were used, if any.
    std::filesystem::path project;

    /// The objects of a class, in any letter case. Like the lookups below, it reads all of
    /// `objects`, and its result points into them.
    [[nodiscard]] std::vector<const MapObject*> objects_of(std::string_view class_name) const;

    /// The first object with this id or name, or null. No object is found by 0 or an empty name.
    [[nodiscard]] const MapObject* find_object(MapObjectId id) const;
    [[nodiscard]] const MapObject* find_object(std::string_view object_name) const;

    /// As `find_object`, but throws std::invalid_argument, naming the map, if there is none.
    [[nodiscard]] const MapObject& object(MapObjectId id) const;
    [[nodiscard]] const MapObject& object(std::string_view object_name) const;
};

struct MapOptions {
    /// If not empty, the walls are what these layers hold, and the convention does not apply.
    std::vector<std::string> wall_layers;
    /// The width of a cell, in metres.
    float tile_size = 1;
    /// The .tiled-project file that holds the default properties of classes. If this is empty,
    /// `load_map` looks for one beside the map, and then in the three folders above.
    std::filesystem::path project;
    /// Gives walls the heights in their properties `base` and `top`. A flat game may use those
    /// names for something else.
    bool has_height = false;
};

/// Reads an orthogonal Tiled map, XML or JSON, and the tilesets and templates that it names.
/// Throws std::invalid_argument, naming the file, the layer and the cause.
[[nodiscard]] Map load_map(const std::filesystem::path& file, const MapOptions& options = {});

/// Gives the bytes of a file that a map names, or throws std::invalid_argument with the cause.
using MapFileReader = std::function<std::string(const std::filesystem::path&)>;

/// As `load_map`, for a map in memory. `file` names it, and anchors relative paths. Every other
/// file comes from `read`, and without `read` a map that names one is an error.
[[nodiscard]] Map parse_map(std::string_view text, const std::filesystem::path& file,
                            const MapOptions& options = {}, const MapFileReader& read = {});

}  // namespace ambit
