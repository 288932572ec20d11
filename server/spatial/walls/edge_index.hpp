#pragma once

#include "server/spatial/tree/cell_tree.hpp"

namespace ambit::spatial {

struct Edge {
    Vec2 from;
    Vec2 to;
};

/// Finds the edges of one space's walls that are near a ray or a place.
///
/// Most are filed by their boxes. But the box of a long diagonal is nearly all empty and overlaps
/// many others. So long diagonals of about one size and place form a *bundle*, which is filed by
/// its box; within it each is filed by its line, as the point (slope, intercept). Lines that are
/// close together are close there too.
class EdgeIndex {
public:
    /// `edges` is by slot, and must outlive the index.
    EdgeIndex(TreeStorage& storage, const std::vector<Edge>& edges)
        : storage_(storage), edges_(edges), boxes_(storage, {.leaf_size = 32}) {}

    void insert(Slot slot);
    void erase(Slot slot);
    [[nodiscard]] bool empty() const { return boxes_.size() + bundle_boxes_.size() == 0; }

    /// Calls `visit(edge, slot)` for each edge that the probe may touch, until `stop` is true.
    template <class Visit>
    void for_touched(const Probe& probe, const bool& stop, Visit visit) const {
        boxes_.for_touched(probe, stop,
                           [&](const Entry& entry) { visit(edge_of(entry), entry.slot); });
        if (bundle_boxes_.size() != 0) [[unlikely]] {
            bundle_boxes_.for_touched(probe, stop, [&](const Entry& bundle) {
                for_lines(*bundles_[bundle.slot], probe, visit);
            });
        }
    }

    /// The same along a ray: nearer edges tend to come first, and those beyond `limit`, which
    /// `visit` may lower, may be skipped.
    template <class Visit>
    void for_touched_along(const Probe& probe, const float& limit, Visit visit) const {
        boxes_.for_touched_along(probe, limit,
                                 [&](const Entry& entry) { visit(edge_of(entry), entry.slot); });
        if (bundle_boxes_.size() != 0) [[unlikely]] {
            bundle_boxes_.for_touched_along(probe, limit, [&](const Entry& bundle) {
                for_lines(*bundles_[bundle.slot], probe, visit);
            });
        }
    }

private:
    /// An edge's box has layers that say which diagonal it is and which way it runs.
    static constexpr Layers rising = 1;
    static constexpr Layers falling = 2;
    static constexpr Layers leftward = 4;

    template <class Visit>
    void for_lines(const CellTree& bundle, const Probe& probe, Visit& visit) const {
        bundle.for_leaves([&](const Box& lines) { return may_pass_through(lines, probe); },
                          [&](Leaf leaf, const Box&) {
                              for (std::uint32_t at = 0; at < leaf.count; ++at) {
                                  const Entry line = leaf.get(at);
                                  const Edge& edge = edges_[line.slot];
                                  if (may_pass_through(line.bounds(), probe) &&
                                      probe.touches(Entry{edge.from, edge.to}.bounds())) {
                                      visit(edge, line.slot);
                                  }
                              }
                          });
    }

    /// Whether any of the lines in a box of a bundle's tree may pass through the probe's box.
    [[nodiscard]] bool may_pass_through(const Box& lines, const Probe& probe) const;

    /// Reading the ends back from the tree saves a cache miss for each edge that a ray passes.
    static Edge edge_of(const Entry& entry) {
        const std::array x{entry.anchor.x, entry.opposite.x};
        const std::array y{entry.anchor.y, entry.opposite.y};
        const std::size_t from_x = (entry.layers & leftward) != 0 ? 1 : 0;
        const std::size_t from_y = from_x ^ ((entry.layers & falling) != 0 ? 1 : 0);
        return {{x[from_x], y[from_y]}, {x[1 - from_x], y[1 - from_y]}};
    }

    TreeStorage& storage_;
    const std::vector<Edge>& edges_;
    CellTree boxes_;
    IdTable bundle_keys_;
    std::vector<std::unique_ptr<CellTree>> bundles_;
    TreeStorage bundle_storage_;
    CellTree bundle_boxes_{bundle_storage_, {}};
    /// More than the rounding error in a test against any edge that has been in a bundle.
    float line_slack_ = 0;
};

}  // namespace ambit::spatial
