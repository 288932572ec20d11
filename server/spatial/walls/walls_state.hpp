#pragma once

#include "server/spatial/walls/edge_index.hpp"

#include <ambit/spatial/walls.hpp>

#include <map>

namespace ambit {

struct Walls::State {
    struct Trees {
        explicit Trees(State& state)
            : edges(state.edge_storage, state.edges), solids(state.solid_storage, {}) {}

        spatial::EdgeIndex edges;
        /// The bounds of solid walls, to tell whether a point is inside one.
        spatial::CellTree solids;
    };
    struct Record {
        Wall wall;
        std::vector<Slot> edges;
    };

    [[nodiscard]] const Trees* trees_of(SpaceId space) const {
        const auto found = spaces.find(space);
        return found == spaces.end() ? nullptr : &found->second;
    }

    /// The lowest id of the walls that the point is inside.
    [[nodiscard]] std::optional<WallId> wall_around(const Trees& trees, Vec2 point) const;

    /// The first contact that `counts(edge, contact)`. The ray's direction is of unit length.
    template <class Counts>
    std::optional<WallHit> first_hit(const Trees& trees, const Ray& ray, Counts counts) const;

    void add_edge(Trees& trees, const spatial::Edge& edge, Slot wall);

    IdTable ids;
    std::vector<Record> records;
    std::vector<spatial::Edge> edges;
    /// The wall that each edge is part of.
    std::vector<Slot> owners;
    std::vector<Slot> spare_edges;
    spatial::TreeStorage edge_storage;
    spatial::TreeStorage solid_storage;
    std::map<SpaceId, Trees> spaces;
    /// The source of each space that shares, and how many spaces share each source.
    std::map<SpaceId, SpaceId> sources;
    std::map<SpaceId, std::size_t> sharer_counts;
};

}  // namespace ambit
