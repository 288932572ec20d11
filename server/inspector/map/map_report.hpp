#pragma once

#include <ambit/maps/map.hpp>

#include <filesystem>
#include <iosfwd>
#include <string>
#include <vector>

namespace ambit::inspector {

struct MapQuestion {
    std::filesystem::path file;
    MapOptions options;
    /// Points as "X,Y" or "X,Y,Z", in metres: is each in a wall?
    std::vector<std::string> at;
    /// Lines as "X1,Y1,X2,Y2" or "X1,Y1,Z1,X2,Y2,Z2": how far does each get?
    std::vector<std::string> rays;
    /// Where to draw the map, if not empty.
    std::filesystem::path svg;
    /// Whether to list the objects and the properties too.
    bool objects = false;
};

/// Prints what a map holds, and the answers, as one line of JSON. Throws std::invalid_argument for
/// a bad map or question, and has then printed nothing to `out`.
void report_map(const MapQuestion& question, std::ostream& out, std::ostream& warnings);

}  // namespace ambit::inspector
