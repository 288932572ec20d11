#include "server/inspector/questions/blocking_wall.hpp"

#include "server/inspector/number_text.hpp"

#include <fmt/format.h>

namespace ambit::inspector {

std::optional<BlockingWall> BlockingWall::along(const Ray3& ray, const Walls& walls,
                                                SpaceId space) {
    const std::optional<WallHit3> hit = walls.cast3(ray, space);
    if (!hit) {
        return {};
    }
    const Wall& wall = *walls.find(hit->wall);
    return BlockingWall{*hit, wall.base, wall.top};
}

std::string BlockingWall::in_words() const {
    const char* face = hit.normal.z > 0.5F ? "top" : hit.normal.z < -0.5F ? "underside" : "side";
    const std::string name = fmt::format("the {} of wall {}", face, hit.wall);
    if (!has_heights()) {
        return name + ", which has no top";
    }
    if (!std::isfinite(base)) {
        return name + ", whose top is at " + metres(top);
    }
    if (!std::isfinite(top)) {
        return name + ", whose base is at " + metres(base);
    }
    return fmt::format("{}, which stands from {} to {}", name, metres(base), metres(top));
}

}  // namespace ambit::inspector
