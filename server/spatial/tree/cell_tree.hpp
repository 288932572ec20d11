#pragma once

#include "server/base/assert.hpp"
#include "server/base/block_pool.hpp"
#include "server/base/prefetch.hpp"
#include "server/spatial/tree/kernels.hpp"

#include <ambit/spatial/quadtree.hpp>

#include <bit>

namespace ambit::spatial {

/// What several trees can share, if no slot is in two of them.
struct TreeStorage {
    struct Place {
        std::uint32_t node = 0;
        std::uint32_t index = 0;
    };
    BlockPool<Chunk> chunks;
    std::vector<Place> places;
};

/// The quadtree under every index of the library.
///
/// Insertion uses cell edges; queries use each node's tight bounding box. An entry's anchor decides
/// its cell, and neighbouring cells use the same number for their shared edge, so no point falls
/// between them. Queries never look at cells, so a box that straddles a split is stored once.
class CellTree {
public:
    CellTree(TreeStorage& storage, QuadtreeOptions options);
    CellTree(const CellTree&) = delete;
    CellTree& operator=(const CellTree&) = delete;
    ~CellTree();

    /// Leaves that may now split do so at once. Those that are now too small merge as they change.
    void set_smallest_cell(float width);

    /// Makes room for the nodes that this many entries may need as they mill about.
    void reserve(std::size_t entries) {
        if (const std::size_t nodes = 8 * entries / options_.leaf_size; nodes_.capacity() < nodes) {
            nodes_.reserve(2 * nodes);
            bounds_.reserve(2 * nodes);
        }
    }

    void insert(const Entry& entry);
    void load(std::span<const Entry> entries);
    void update(const Entry& entry);
    void erase(Slot slot);

    /// A tree of points moves them all at once, in three stages. First, `move_points` moves those
    /// in some of the nodes to `positions[slot]`, and appends those that left their cells to
    /// `strays`; calls for different nodes may run at once. Then `fit_bounds` is called once. Last,
    /// all strays are erased, and only then inserted again, since a split would misfile the others.
    void move_points(std::uint32_t first_node, std::uint32_t end_node, const Vec2* positions,
                     std::vector<Slot>& strays);
    void fit_bounds() { fit_bounds(0); }

    /// For a walk of the caller's own. The root is node 0. Children are four nodes in a row, and a
    /// leaf has 0 for them.
    [[nodiscard]] std::uint32_t children_of(std::uint32_t node) const {
        return nodes_[node].children;
    }
    [[nodiscard]] const Box& bounds_of(std::uint32_t node) const { return bounds_[node]; }
    [[nodiscard]] Leaf leaf_of(std::uint32_t node) const { return nodes_[node].leaf; }
    [[nodiscard]] std::uint32_t nodes() const { return static_cast<std::uint32_t>(nodes_.size()); }

    [[nodiscard]] std::uint32_t size() const { return nodes_[0].leaf.count; }
    [[nodiscard]] Entry entry(Slot slot) const {
        AMBIT_ASSERT(stores(slot));
        const TreeStorage::Place place = storage_.places[slot];
        return nodes_[place.node].leaf.get(place.index);
    }
    void cells(std::vector<Box>& out) const;
    [[nodiscard]] bool validate() const;

    static bool is_occupied(const Box& bounds) { return bounds.min.x <= bounds.max.x; }

    /// Calls `visit(leaf, bounds)` for each leaf whose bounds, and its ancestors', pass `wanted`.
    template <class Wanted, class Visit>
    void for_leaves(Wanted wanted, Visit visit) const {
        std::array<std::uint32_t, max_stack> stack;
        stack[0] = 0;
        for (std::size_t size = wanted(bounds_[0]) ? 1 : 0; size != 0;) {
            const std::uint32_t index = stack[--size];
            const Node& node = nodes_[index];
            if (node.children == 0) {
                visit(node.leaf, bounds_[index]);
                continue;
            }
            AMBIT_ASSERT(size + 4 <= max_stack);
            for (std::uint32_t child = node.children + 4; child-- != node.children;) {
                stack[size] = child;
                size += wanted(bounds_[child]) ? 1 : 0;
            }
        }
    }

    /// Calls `visit(leaf)` for the leaves that the probe touches, roughly in order of
    /// `distance_to(bounds)`, skipping those beyond `limit`, which `visit` may lower.
    template <class DistanceTo, class Visit>
    void for_nearest_leaves(const Probe& probe, DistanceTo distance_to, const float& limit,
                            Visit visit) const {
        struct Pending {
            float distance;
            std::uint32_t node;
        };
        std::array<Pending, max_stack> stack;
        stack[0] = {-infinity, 0};
        for (std::size_t size = 1; size != 0;) {
            const Pending next = stack[--size];
            if (next.distance > limit) {
                continue;
            }
            const Node& node = nodes_[next.node];
            if (node.children == 0) {
                visit(node.leaf);
                continue;
            }
            AMBIT_ASSERT(size + 4 <= max_stack);
            prefetch(&nodes_[node.children], 4);
            const std::size_t first = size;
            std::uint32_t touched = touched_siblings(&bounds_[node.children], probe);
            for (; touched != 0; touched &= touched - 1) {
                const std::uint32_t child = node.children + std::countr_zero(touched);
                const float distance = distance_to(bounds_[child]);
                if (distance <= limit) {
                    std::size_t at = size++;
                    for (; at > first && stack[at - 1].distance < distance; --at) {
                        stack[at] = stack[at - 1];
                    }
                    stack[at] = {distance, child};
                    prefetch_under(nodes_[child]);
                }
            }
        }
    }

    /// For a tree of boxes: calls `visit(entry)` for each that the probe touches.
    template <class Visit>
    void for_touched(const Probe& probe, Visit visit) const {
        for_touched(probe, false, visit);
    }

    /// The same, but it ends after a leaf in which `visit` has set `stop`.
    template <class Visit>
    void for_touched(const Probe& probe, const bool& stop, Visit visit) const {
        std::array<std::uint32_t, max_stack> stack;
        stack[0] = 0;
        for (std::size_t size = 1; size != 0 && !stop;) {
            const Node& node = nodes_[stack[--size]];
            if (node.children == 0) {
                for_touched(node.leaf, probe, visit);
                continue;
            }
            AMBIT_ASSERT(size + 4 <= max_stack);
            prefetch(&nodes_[node.children], 4);
            const std::uint32_t touched = touched_siblings(&bounds_[node.children], probe);
            for (std::uint32_t child = 4; child-- != 0;) {
                stack[size] = node.children + child;
                size += touched >> child & 1;
            }
        }
    }

    /// The same along a ray, nearer leaves first, and none that lies beyond `limit`.
    template <class Visit>
    void for_touched_along(const Probe& probe, const float& limit, Visit visit) const {
        for_nearest_leaves(
            probe, [&](const Box& bounds) { return probe.distance_to(bounds); }, limit,
            [&](Leaf leaf) { for_touched(leaf, probe, visit); });
    }

    template <class Visit>
    static void for_touched(Leaf leaf, const Probe& probe, Visit&& visit) {
        for (std::uint32_t first = 0; first < leaf.count; first += Leaf::longest_run) {
            const Leaf run = leaf.run_from(first);
            for (std::uint64_t bits = touched_entries(run, probe); bits != 0; bits &= bits - 1) {
                visit(run.get(std::countr_zero(bits)));
            }
        }
    }

private:
    /// Cells run from 2^27 wide down to 2^-20, and each level leaves three siblings on a stack.
    static constexpr std::size_t max_stack = 3 * 48 + 4;

    struct Node {
        /// An inner node has no chunks, but counts all that is under it.
        Leaf leaf;
        /// The first of four; 0 for a leaf.
        std::uint32_t children = 0;
        std::uint32_t parent = 0;
        std::uint32_t order = 0;
        /// Holds its lower edges but not its upper ones.
        Box cell;
    };

    void prefetch_under(const Node& node) const {
        if (node.children == 0) {
            const Leaf run = node.leaf.run_from(0);
            prefetch(run.chunks, (run.count + Chunk::lanes - 1) / Chunk::lanes);
        } else {
            prefetch(&bounds_[node.children], 4);
        }
    }

    [[nodiscard]] std::uint32_t child_for(const Node& node, Vec2 point) const;
    [[nodiscard]] bool should_split(const Box& cell, std::uint32_t count) const;
    [[nodiscard]] Box measure(std::uint32_t index) const;
    [[nodiscard]] bool stores(Slot slot) const;
    [[nodiscard]] bool validate(std::uint32_t index) const;
    void append(std::uint32_t index, const Entry& entry);
    void split(std::uint32_t index);
    void merge(std::uint32_t index);
    void drain(std::uint32_t children, std::uint32_t into);
    void cover(Vec2 point);
    /// Gives a node new bounds, and fits its ancestors' to them.
    void refit(std::uint32_t index, Box bounds);
    void fit_bounds(std::uint32_t index);

    TreeStorage& storage_;
    QuadtreeOptions options_;
    std::vector<Node> nodes_;
    /// Apart from the nodes, so that a walk reads four siblings' bounds together.
    std::vector<Box> bounds_;
    /// Unused sets of four nodes, linked by the first one's `parent`.
    std::uint32_t spare_ = 0;
};

}  // namespace ambit::spatial
