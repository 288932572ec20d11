#pragma once

#include "server/spatial/walls/spaces.hpp"

#include <ambit/spatial/walls.hpp>

namespace ambit {

struct Walls::State {
    struct Record {
        Wall wall;
        std::vector<Slot> edges;
    };

    /// The lowest id of the walls that the point is inside.
    [[nodiscard]] std::optional<WallId> wall_around(const spatial::SpaceWalls& walls,
                                                    Vec2 point) const;

    /// The first contact that `counts(edge, contact)`. The ray's direction is of unit length.
    template <class Counts>
    std::optional<WallHit> first_hit(const spatial::SpaceWalls& walls, const Ray& ray,
                                     Counts counts) const;

    void add_edge(spatial::WallTrees& trees, const spatial::Edge& edge, Slot wall);

    IdTable ids;
    std::vector<Record> records;
    std::vector<spatial::Edge> edges;
    /// The wall that each edge is part of.
    std::vector<Slot> owners;
    std::vector<Slot> spare_edges;
    spatial::WallSpaces spaces{edges};
};

}  // namespace ambit
