#pragma once

#include <ambit/maps/map.hpp>

#include <iosfwd>
#include <vector>

namespace ambit::inspector {

struct PointProbe {
    Vec3 at;
    bool in_wall = false;
};

struct RayProbe {
    Vec3 from;
    Vec3 to;
    bool blocked = false;
    /// How far it gets.
    float distance = 0;
};

/// The questions that were put to a map, with their answers.
struct Probes {
    std::vector<PointProbe> points;
    std::vector<RayProbe> rays;
};

/// Writes an SVG picture, in metres, of the bounds, the walls, the spawn points and the probes.
void draw_map(const Map& map, const Probes& probes, std::ostream& out);

}  // namespace ambit::inspector
