#pragma once

#include "server/maps/format/document.hpp"
#include "server/maps/objects/details.hpp"
#include "server/maps/tileset.hpp"

#include <ambit/maps/map.hpp>

#include <deque>

namespace ambit::maps {

/// The project, tilesets and templates of one map. Each file is read once.
class Assets {
public:
    struct Instance {
        MapObjectId id = 0;
        Object object;
        /// With its tile's class, if it has none of its own.
        Details details;
        /// Set for a tile object.
        std::optional<PlacedTile> tile;

        /// Its own shape, or its tile's image.
        [[nodiscard]] Object body() const { return tile ? tile->image() : object; }
        /// From `body`, and its tile's collision shapes, to the map.
        [[nodiscard]] Transform frame(Point layer_offset) const {
            const Transform layer = Transform::shift(layer_offset);
            return tile ? tile->as_object(object).then(layer) : layer;
        }
    };

    /// Reads the project, unless its path is empty, and the map's tilesets. `read` must outlive
    /// this.
    Assets(pugi::xml_node map, const std::filesystem::path& file, std::size_t map_bytes, Point cell,
           const std::filesystem::path& project, const MapFileReader& read);

    [[nodiscard]] PropertyReader& properties() { return properties_; }

    /// `gid` must name a tile. One that no tileset holds is plain, and says that it is unknown.
    [[nodiscard]] PlacedTile tile(Gid gid) const;

    /// An object of one of the map's layers, with its template applied.
    [[nodiscard]] Instance instance(pugi::xml_node node);

private:
    using Path = std::filesystem::path;

    // Its tileset is read only for a map's objects, so files that name each other cannot loop.
    struct Template {
        Object object;
        Details details;
        Path tileset;
        Gid first_gid = 1;
    };

    std::string fetch(const Path& file);
    Tileset parse_tileset(pugi::xml_node node, const Path& folder);
    const Tileset& tileset_at(const Path& file);
    const Template& template_of(pugi::xml_node object, const Path& folder);

    const MapFileReader& read_;
    Path folder_;
    Point cell_;
    std::size_t bytes_read_;
    std::size_t files_read_ = 1;
    std::optional<Document> project_;
    PropertyReader properties_;
    std::deque<Tileset> embedded_;
    std::map<Path, Tileset> external_;
    std::map<Path, Template> templates_;
    std::map<Gid, const Tileset*> by_first_gid_;
    Tileset no_tileset_{.count = 1};
    Tileset built_in_;
    Template no_template_;
};

}  // namespace ambit::maps
