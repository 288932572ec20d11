#pragma once

#include <ambit/spatial/walls.hpp>

#include <string>

namespace ambit::inspector {

/// The wall that stopped a shot or a sight line.
struct BlockingWall {
    WallHit3 hit;
    float base = 0;
    float top = 0;

    /// The first wall that the ray meets, if there is one.
    [[nodiscard]] static std::optional<BlockingWall> along(const Ray3& ray, const Walls& walls,
                                                           SpaceId space);

    [[nodiscard]] bool has_heights() const { return std::isfinite(base) || std::isfinite(top); }
    /// Such as "the underside of wall 7, which stands from 3 m to 3.3 m".
    [[nodiscard]] std::string in_words() const;
};

}  // namespace ambit::inspector
