#pragma once

#include "server/maps/objects/property_reader.hpp"
#include "server/maps/transform.hpp"

#include <pugixml.hpp>

#include <string>
#include <vector>

namespace ambit::maps {

/// A layer, with what it takes from the groups that it is in.
struct Layer {
    pugi::xml_node node;
    /// The names of its groups and its own, joined by slashes.
    std::string path;
    Point offset;
    bool visible = true;
    /// Its own, over the defaults of its class, over those of its group.
    MapProperties properties;
    /// Whether everything on it is a wall.
    bool is_wall = false;
};

/// Every layer and group of a map, in the file's order. `wall_layers` is as in MapOptions: a name
/// in it that no layer has throws std::invalid_argument. `folder` holds the map.
[[nodiscard]] std::vector<Layer> read_layers(pugi::xml_node map,
                                             const std::vector<std::string>& wall_layers,
                                             const std::filesystem::path& folder,
                                             PropertyReader& reader);

/// A phrase that lists them, for a message.
[[nodiscard]] std::string list_layers(const std::vector<Layer>& layers);

}  // namespace ambit::maps
