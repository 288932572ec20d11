#pragma once

#include "server/spatial/walls/spaces.hpp"

#include <ambit/spatial/walls.hpp>

namespace ambit {

struct Walls::State {
    struct Record {
        Wall wall;
        std::vector<Slot> edges;
    };

    class Walker;

    /// A body that moves is given at least this radius.
    static constexpr float thinnest_body = 0.01F;

    [[nodiscard]] const Wall& wall_of(Slot edge) const { return records[owners[edge]].wall; }

    /// The lowest id of the walls that the point is inside.
    [[nodiscard]] std::optional<WallId> wall_around(const spatial::SpaceWalls& walls,
                                                    Vec2 point) const;

    /// The first contact that `counts(edge, contact)`. The ray's direction is of unit length.
    template <class Counts>
    std::optional<WallHit> first_hit(const spatial::SpaceWalls& walls, const Ray& ray,
                                     Counts counts) const;

    /// Slides a body along each wall that `obstructs(wall)`, and calls `on_hit(id)` as it does.
    template <class Obstructs, class OnHit>
    Vec2 slide(const spatial::SpaceWalls& walls, const Circle& body, Vec2 step, Obstructs obstructs,
               OnHit on_hit) const;

    /// Calls `visit(wall)`, once or more, for each wall whose outline the circle touches or is in.
    template <class Visit>
    void for_overlapped(const spatial::SpaceWalls& walls, const Circle& circle, Visit visit) const;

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
