#pragma once

#include <ambit/maps/map_properties.hpp>
#include <ambit/spatial/geometry.hpp>
#include <ambit/spatial/walls.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace ambit {

enum class MapShape : std::uint8_t {
    point,
    rectangle,
    ellipse,
    capsule,
    polygon,
    polyline,
    tile,
    text,
};

/// Something placed on a map, such as a monster, a chest or a door, with what it takes from its
/// template, its tile and its layer. Lengths are in metres, and places are in the map's frame.
struct MapObject {
    MapObjectId id = 0;
    std::string name;
    std::string class_name;
    /// The names of its groups and its layer, joined by slashes: "Cave/Monsters".
    std::string layer;

    MapShape shape = MapShape::point;
    /// `centre` and `size` give the smallest box around the shape that is turned by `angle`.
    Vec2 centre;
    Vec2 size;
    /// In radians, from +x towards +y, which is clockwise in Tiled.
    float angle = 0;
    /// The corners of its edge; for a tile or a text, of its box. A point has none.
    std::vector<Vec2> outline;

    MapProperties properties;
    /// What a text object says.
    std::string text;
    /// False if it, its layer or one of its groups is hidden in Tiled.
    bool visible = true;
    /// Whether the map's `walls` already include it.
    bool is_wall = false;
    /// As in the `MapOptions` that it was read with.
    bool has_height = false;

    /// Its outline as a wall, such as a door; with `has_height`, from its `base` to its `top`.
    /// Throws std::invalid_argument if it has no outline, or if those are not valid.
    [[nodiscard]] Wall wall(SpaceId space = 0) const;
};

}  // namespace ambit
