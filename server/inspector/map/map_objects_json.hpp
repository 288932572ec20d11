#pragma once

#include <ambit/maps/map.hpp>

#include <iosfwd>

namespace ambit::inspector {

/// Prints the members "project", "properties" and "objects" of a JSON object, with no braces.
void print_objects(const Map& map, std::ostream& out);

}  // namespace ambit::inspector
