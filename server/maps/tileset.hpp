#pragma once

#include "server/maps/objects/object.hpp"
#include "server/maps/objects/property_reader.hpp"

#include <functional>
#include <map>

namespace ambit::maps {

struct TileShape {
    Object object;
    /// Its own, over those of its template and the defaults of its class.
    MapProperties properties;
};

struct Tile {
    /// Of its image. Where the tileset does not say, it is 0.
    Point size;
    std::string class_name;
    /// Without the defaults of its class.
    MapProperties properties;
    /// Its collision shapes, from the image's top left corner.
    std::vector<TileShape> shapes;
    /// Whether it has collision shapes, and none of them has a size.
    bool has_only_empty_shapes = false;
};

struct Tileset {
    /// The tiles that the file lists; every other is `plain`.
    std::map<Gid, Tile> tiles;
    Tile plain;
    /// 0 if the file does not say.
    Gid count = 0;
    Point offset;
    /// The point of a tile object that its position names, as a share of its size.
    Point anchor{0, 1};
    bool drawn_at_cell_size = false;
    bool keeps_aspect = false;
};

/// `folder` holds its file. `read_shape` reads a collision shape, which may name a template.
[[nodiscard]] Tileset read_tileset(pugi::xml_node node, const std::filesystem::path& folder,
                                   PropertyReader& reader,
                                   const std::function<TileShape(pugi::xml_node)>& read_shape);

/// A tile as a cell or an object uses it. It lives as long as its tileset.
class PlacedTile {
public:
    /// `gid` gives the flips, and `cell` the size of a tile that has none.
    PlacedTile(const Tileset& tileset, Gid id, Gid gid, Point cell);

    [[nodiscard]] const Tile& tile() const { return *tile_; }
    /// Whether the id is past the end of the tileset.
    [[nodiscard]] bool is_unknown() const { return unknown_; }
    /// The whole image, as a rectangle.
    [[nodiscard]] Object image() const { return {.size = size_}; }

    /// From the image to a cell whose top left corner is the origin.
    [[nodiscard]] Transform in_cell() const;
    /// From the image to the layer of a tile object.
    [[nodiscard]] Transform as_object(const Object& object) const;

private:
    [[nodiscard]] Transform drawn_in(Point corner, Point box) const;

    const Tileset* tileset_;
    const Tile* tile_;
    Gid gid_;
    Point cell_;
    Point size_;
    bool unknown_ = false;
};

}  // namespace ambit::maps
