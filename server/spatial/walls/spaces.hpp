#pragma once

#include "server/spatial/walls/edge_index.hpp"

#include <ambit/spatial/types.hpp>

#include <optional>

namespace ambit::spatial {

/// A space keeps the walls that flat queries see apart from the rest, so those queries need not
/// test heights.
enum Tier : std::uint8_t { at_height_zero, at_other_heights };

/// The indexes of the walls that were added to one tier of one space.
struct WallTrees {
    WallTrees(TreeStorage& edge_storage, const std::vector<Edge>& all_edges,
              TreeStorage& solid_storage)
        : edges(edge_storage, all_edges), solids(solid_storage, {}) {}

    EdgeIndex edges;
    /// The bounds of solid walls, to tell whether a point is inside one.
    CellTree solids;
    /// How many of the walls have a base or a top.
    std::uint32_t with_height = 0;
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
    [[nodiscard]] bool have_height() const {
        return std::any_of(begin(), end(), [](auto* trees) { return trees->with_height != 0; });
    }
    [[nodiscard]] const WallTrees* const* begin() const { return trees_.data(); }
    [[nodiscard]] const WallTrees* const* end() const { return trees_.data() + count_; }

    /// As in `EdgeIndex`, over all of them.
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
    /// Calls `visit(slot)` for each solid wall whose bounds the probe touches.
    template <class Visit>
    void for_solids(const Probe& probe, Visit visit) const {
        for (const WallTrees* trees : *this) {
            trees->solids.for_touched(probe, [&](const Entry& entry) { visit(entry.slot); });
        }
    }

private:
    std::array<const WallTrees*, 4> trees_{};
    std::size_t count_ = 0;
};

/// Which trees each space has, and whose it shares. A space is kept only while it has walls of its
/// own, shares or is shared.
class WallSpaces {
public:
    /// `edges` is by slot, and must outlive this.
    explicit WallSpaces(const std::vector<Edge>& edges) : edges_(edges) {}

    /// Every wall, or only those at height 0. Valid until the next change.
    [[nodiscard]] SpaceWalls walls_in(SpaceId space) const {
        return gather(space, at_other_heights);
    }
    [[nodiscard]] SpaceWalls flat_walls_in(SpaceId space) const {
        return gather(space, at_height_zero);
    }

    /// The space's own trees, which are made if it has none.
    WallTrees& own(SpaceId space, Tier tier);
    /// For when the last wall has left them.
    void drop_own(SpaceId space, Tier tier);

    /// As in `Walls`.
    Status share(SpaceId space, SpaceId source);
    Status unshare(SpaceId space);
    [[nodiscard]] std::optional<SpaceId> source_of(SpaceId space) const;
    void sharing_spaces(std::vector<SpaceId>& out) const;

private:
    using Tiers = std::array<std::optional<WallTrees>, 2>;

    struct Space {
        [[nodiscard]] const WallTrees* trees_of(std::size_t tier) const {
            return own && (*own)[tier] ? &*(*own)[tier] : nullptr;
        }

        /// Null while it has no walls of its own.
        std::unique_ptr<Tiers> own;
        Slot source = no_slot;
        std::uint32_t sharers = 0;
    };

    [[nodiscard]] SpaceWalls gather(SpaceId space, Tier last) const {
        SpaceWalls walls;
        const Slot slot = ids_.find(space);
        for (std::size_t tier = 0; tier <= last && slot != no_slot; ++tier) {
            if (spaces_[slot].source != no_slot) {
                walls.add(spaces_[spaces_[slot].source].trees_of(tier));
            }
            walls.add(spaces_[slot].trees_of(tier));
        }
        return walls;
    }

    Slot find_or_add(SpaceId space);
    void erase_if_unused(Slot slot);

    const std::vector<Edge>& edges_;
    TreeStorage edge_storage_;
    TreeStorage solid_storage_;
    IdTable ids_;
    std::vector<Space> spaces_;
};

}  // namespace ambit::spatial
