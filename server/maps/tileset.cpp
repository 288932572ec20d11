#include "server/maps/tileset.hpp"

#include "server/maps/format/document.hpp"
#include "server/text/text.hpp"

#include <array>

namespace ambit::maps {
namespace {

Point read_anchor(std::string_view alignment) {
    constexpr std::array<std::string_view, 9> names{"topleft",    "top",    "topright",
                                                    "left",       "center", "right",
                                                    "bottomleft", "bottom", "bottomright"};
    if (alignment.empty() || alignment == "unspecified") {
        return {0, 1};
    }
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) {
            if (names[row * 3 + column] == alignment) {
                return {column * 0.5, row * 0.5};
            }
        }
    }
    throw std::invalid_argument("objectalignment is " + text::cited(alignment) +
                                ", which is none of Tiled's");
}

Point read_size(pugi::xml_node node, Point fallback) {
    return {number(node, "width", fallback.x), number(node, "height", fallback.y)};
}

Point or_else(Point size, Point fallback) {
    return {size.x > 0 ? size.x : fallback.x, size.y > 0 ? size.y : fallback.y};
}

}  // namespace

Tileset read_tileset(pugi::xml_node node, const std::filesystem::path& folder,
                     PropertyReader& reader,
                     const std::function<TileShape(pugi::xml_node)>& read_shape) {
    Tileset tileset;
    tileset.plain.size = {number(node, "tilewidth", 0), number(node, "tileheight", 0)};
    // A null count is as good as none, since the count places nothing.
    if (node.attribute("tilecount")) {
        tileset.count = static_cast<Gid>(whole(node, "tilecount", 0, tile_number_bits, 0));
    }
    const pugi::xml_node offset = node.child("tileoffset");
    tileset.offset = {number(offset, "x", 0), number(offset, "y", 0)};
    tileset.anchor = read_anchor(node.attribute("objectalignment").value());
    tileset.drawn_at_cell_size =
        std::string_view(node.attribute("tilerendersize").value()) == "grid";
    tileset.keeps_aspect =
        std::string_view(node.attribute("fillmode").value()) == "preserve-aspect-fit";

    for (const pugi::xml_node entry : node.children("tile")) {
        const auto place = [&] { return "tile " + text::cited(entry.attribute("id").value()); };
        text::within(place, [&] {
            const auto id = static_cast<Gid>(whole(entry, "id", 0, tile_number_bits));
            Tile& tile = tileset.tiles.try_emplace(id, tileset.plain).first->second;
            tile.size = read_size(entry, read_size(entry.child("image"), tile.size));
            if (tile.class_name.empty()) {
                tile.class_name = class_of(entry);
            }
            reader.read(entry, folder, tile.properties);
            for (const pugi::xml_node element : entry.child("objectgroup").children("object")) {
                TileShape shape = read_shape(element);
                const Object& object = shape.object;
                if (object.shape != MapShape::point && object.shape != MapShape::text) {
                    tile.has_only_empty_shapes =
                        (tile.shapes.empty() || tile.has_only_empty_shapes) && object.has_no_size();
                    tile.shapes.push_back(std::move(shape));
                }
            }
        });
    }
    return tileset;
}

PlacedTile::PlacedTile(const Tileset& tileset, Gid id, Gid gid, Point cell)
    : tileset_(&tileset), tile_(&tileset.plain), gid_(gid), cell_(cell) {
    if (const auto found = tileset.tiles.find(id); found != tileset.tiles.end()) {
        tile_ = &found->second;
    } else {
        unknown_ = tileset.count > 0 && id >= tileset.count;
    }
    size_ = or_else(tile_->size, cell);
}

Transform PlacedTile::in_cell() const {
    const Point box = tileset_->drawn_at_cell_size ? cell_ : size_;
    return drawn_in({0, cell_.y - box.y}, box);
}

Transform PlacedTile::as_object(const Object& object) const {
    const Point box = or_else(object.size, size_);
    return drawn_in(Point{} - box * tileset_->anchor, box).then(object.placement());
}

// Tiled flips a tile about its centre, diagonally first. The offset is scaled but never flipped,
// and a tile whose width and height have been swapped keeps its bottom left corner.
Transform PlacedTile::drawn_in(Point corner, Point box) const {
    Point scale = box / size_;
    if (tileset_->keeps_aspect) {
        scale.x = scale.y = std::min(scale.x, scale.y);
    }
    Point centre = corner + box * 0.5 + tileset_->offset * scale;
    Transform drawn = Transform::shift(size_ * -0.5).then(Transform::scale(scale));
    if ((gid_ & flipped_diagonally) != 0) {
        drawn = drawn.then(Transform::swap_axes());
        centre = centre + Point{1, 1} * ((box.y - box.x) / 2);
    }
    const Point flip{(gid_ & flipped_horizontally) != 0 ? -1.0 : 1.0,
                     (gid_ & flipped_vertically) != 0 ? -1.0 : 1.0};
    return drawn.then(Transform::scale(flip)).then(Transform::shift(centre));
}

}  // namespace ambit::maps
