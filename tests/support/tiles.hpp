#pragma once

#include "tests/support/dice.hpp"

#include <ambit/world/world.hpp>

namespace ambit::test {

/// Makes a fifth of the tiles of a square solid, away from where players start.
inline std::vector<WallId> scatter_tiles(World& world, int side, SpaceId space = 0) {
    Dice dice(1);
    std::vector<WallId> walls;
    for (int x = 0; x < side; ++x) {
        for (int y = 0; y < side; ++y) {
            const Vec2 corner{static_cast<float>(-x - 1), static_cast<float>(y)};
            Wall wall = Wall::box({corner, corner + Vec2{1, 1}});
            wall.space = space;
            if (dice.chance(0.2F)) {
                walls.push_back(world.add_wall(wall));
            }
        }
    }
    return walls;
}

}  // namespace ambit::test
