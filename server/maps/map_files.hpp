#pragma once

#include <filesystem>
#include <string>

// All that `load_map` asks of the disk. Failures throw std::invalid_argument.

namespace ambit::maps {

[[nodiscard]] std::string read_regular_file(const std::filesystem::path& file);

/// The .tiled-project file in the map's folder, or else in the nearest of the three above it; empty
/// if there is none. Throws if that folder has several.
[[nodiscard]] std::filesystem::path find_project(const std::filesystem::path& map);

}  // namespace ambit::maps
