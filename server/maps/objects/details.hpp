#pragma once

#include "server/maps/objects/property_reader.hpp"

namespace ambit::maps {

/// What an object or a template says about itself, apart from its shape.
struct Details {
    std::string name;
    std::string class_name;
    std::string text;
    bool visible = true;
    MapProperties properties;
};

/// What the node leaves out is taken from `base`, which is its template. `folder` holds its file.
[[nodiscard]] Details read_details(pugi::xml_node node, const std::filesystem::path& folder,
                                   const Details& base, PropertyReader& reader);

}  // namespace ambit::maps
