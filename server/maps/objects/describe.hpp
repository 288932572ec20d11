#pragma once

#include "server/maps/assets.hpp"
#include "server/maps/layers.hpp"
#include "server/maps/map_builder.hpp"

namespace ambit::maps {

/// An object as a game sees it, except for `is_wall`. `file` names the map in messages.
[[nodiscard]] MapObject describe_object(Assets::Instance instance, const Layer& layer,
                                        const std::string& file, const MapBuilder& builder,
                                        PropertyReader& reader);

}  // namespace ambit::maps
