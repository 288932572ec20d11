#pragma once

#include "server/spatial/walls/edge_index.hpp"

#include <ambit/spatial/types.hpp>

#include <optional>

namespace ambit::spatial {

/// The indexes of the walls that were added to one space.
struct WallTrees {
    WallTrees(TreeStorage& edge_storage, const std::vector<Edge>& all_edges,
              TreeStorage& solid_storage)
        : edges(edge_storage, all_edges), solids(solid_storage, {}) {}

    EdgeIndex edges;
    /// The bounds of solid walls, to tell whether a point is inside one.
    CellTree solids;
};

/// The walls that stand in a space: its own, and those that it shares.
class SpaceWalls {
public:
    /// Ignores null.
    void add(const WallTrees* trees) {
        if (trees != nullptr) {
            trees_[count_++] = trees;
        }
    }

    [[nodiscard]] bool empty() const { return count_ == 0; }
    [[nodiscard]] const WallTrees* const* begin() const { return trees_.data(); }
    [[nodiscard]] const WallTrees* const* end() const { return trees_.data() + count_; }

    /// As in `EdgeIndex`, over both.
    template <class Visit>
    void for_touched(const Probe& probe, const bool& stop, Visit visit) const {
        for (const WallTrees* trees : *this) {
            trees->edges.for_touched(probe, stop, visit);
        }
    }
    template <class Visit>
    void for_touched_along(const Probe& probe, const float& limit, Visit visit) const {
        for (const WallTrees* trees : *this) {
            trees->edges.for_touched_along(probe, limit, visit);
        }
    }

private:
    std::array<const WallTrees*, 2> trees_{};
    std::size_t count_ = 0;
};

/// Which trees each space has, and whose it shares. A space is kept only while it has walls of its
/// own, shares or is shared.
class WallSpaces {
public:
    /// `edges` is by slot, and must outlive this.
    explicit WallSpaces(const std::vector<Edge>& edges) : edges_(edges) {}

    /// Valid until the next change.
    [[nodiscard]] SpaceWalls walls_in(SpaceId space) const {
        SpaceWalls walls;
        if (const Slot slot = ids_.find(space); slot != no_slot) {
            if (spaces_[slot].source != no_slot) {
                walls.add(spaces_[spaces_[slot].source].own.get());
            }
            walls.add(spaces_[slot].own.get());
        }
        return walls;
    }

    /// The space's own trees, which are made if it has none.
    WallTrees& own(SpaceId space);
    /// For when the last wall has left them.
    void drop_own(SpaceId space);

    /// As in `Walls`.
    Status share(SpaceId space, SpaceId source);
    Status unshare(SpaceId space);
    [[nodiscard]] std::optional<SpaceId> source_of(SpaceId space) const;
    void sharing_spaces(std::vector<SpaceId>& out) const;

private:
    struct Space {
        std::unique_ptr<WallTrees> own;
        Slot source = no_slot;
        std::uint32_t sharers = 0;
    };

    Slot find_or_add(SpaceId space);
    void erase_if_unused(Slot slot);

    const std::vector<Edge>& edges_;
    TreeStorage edge_storage_;
    TreeStorage solid_storage_;
    IdTable ids_;
    std::vector<Space> spaces_;
};

}  // namespace ambit::spatial
