#include "server/spatial/tree/cell_tree.hpp"

#include "server/base/assert.hpp"

namespace ambit::spatial {
namespace {

/// The bounds of a leaf with more entries than this never shrink. Any number may share one spot,
/// and measuring them all after each change would take quadratic time.
constexpr std::uint32_t most_measured = 256;

bool holds(const Box& cell, Vec2 point) {
    return cell.min.x <= point.x && point.x < cell.max.x && cell.min.y <= point.y &&
           point.y < cell.max.y;
}

bool touches_edge(const Box& inner, const Box& outer) {
    return inner.min.x <= outer.min.x || inner.min.y <= outer.min.y || inner.max.x >= outer.max.x ||
           inner.max.y >= outer.max.y;
}

}  // namespace

CellTree::CellTree(TreeStorage& storage, QuadtreeOptions options)
    : storage_(storage),
      options_{std::max(options.leaf_size, 1U), std::max(0x1p-20F, options.smallest_cell)},
      nodes_{Node{.cell = Box::around({}, 1)}},
      bounds_{empty_box} {}

CellTree::~CellTree() {
    for (const Node& node : nodes_) {
        if (node.leaf.chunks != nullptr) {
            storage_.chunks.give_back(node.leaf.chunks, node.order);
        }
    }
}

void CellTree::set_smallest_cell(float width) {
    const bool shrinks = width < std::exchange(options_.smallest_cell, width);
    for (std::uint32_t index = 0; shrinks && index < nodes(); ++index) {
        if (nodes_[index].children == 0) {
            split(index);
        }
    }
}

void CellTree::insert(const Entry& entry) {
    AMBIT_ASSERT(!is_nowhere(entry.anchor));
    cover(entry.anchor);
    const Box box = entry.bounds();
    std::uint32_t index = 0;
    for (; nodes_[index].children != 0; index = child_for(nodes_[index], entry.anchor)) {
        ++nodes_[index].leaf.count;
        bounds_[index] = bounds_[index].joined(box);
    }
    append(index, entry);
    split(index);
}

void CellTree::load(std::span<const Entry> entries) {
    merge(0);
    for (const Entry& entry : entries) {
        cover(entry.anchor);
        append(0, entry);
    }
    split(0);
}

void CellTree::update(const Entry& entry) {
    AMBIT_ASSERT(stores(entry.slot));
    const TreeStorage::Place place = storage_.places[entry.slot];
    const Node& node = nodes_[place.node];
    if (!holds(node.cell, entry.anchor)) {
        erase(entry.slot);
        insert(entry);
        return;
    }
    const Box& bounds = bounds_[place.node];
    const bool reshapes = touches_edge(node.leaf.get(place.index).bounds(), bounds) ||
                          !bounds.contains(entry.bounds());
    node.leaf.set(place.index, entry);
    if (reshapes) {
        refit(place.node, node.leaf.count > most_measured ? bounds.joined(entry.bounds())
                                                          : measure(place.node));
    }
}

void CellTree::erase(Slot slot) {
    AMBIT_ASSERT(stores(slot));
    const TreeStorage::Place place = storage_.places[slot];
    Leaf& leaf = nodes_[place.node].leaf;
    // A stray is outside its cell, and the leaf's bounds already leave it out.
    const Entry erased = leaf.get(place.index);
    const bool reshapes =
        leaf.count <= most_measured + 1 && holds(nodes_[place.node].cell, erased.anchor) &&
        (leaf.count > most_measured || touches_edge(erased.bounds(), bounds_[place.node]));
    const Entry last = leaf.get(--leaf.count);
    leaf.set(place.index, last);
    storage_.places[last.slot] = place;
    if (reshapes) {
        refit(place.node, measure(place.node));
    }
    // Merging well below the count that splits keeps a cell from doing both by turns.
    std::uint32_t sparse = place.node;
    for (std::uint32_t index = place.node; index != 0;) {
        index = nodes_[index].parent;
        const std::uint32_t count = --nodes_[index].leaf.count;
        if (!should_split(nodes_[index].cell, count + count / 4 + 1) || count == 0) {
            sparse = index;
        }
    }
    merge(sparse);
}

void CellTree::move_points(std::uint32_t first_node, std::uint32_t end_node, const Vec2* positions,
                           std::vector<Slot>& strays) {
    for (std::uint32_t index = first_node; index != end_node; ++index) {
        if (const Node& node = nodes_[index]; node.children == 0 && node.leaf.count != 0) {
            bounds_[index] = spatial::move_points(node.leaf, positions, node.cell, strays);
        }
    }
}

void CellTree::fit_bounds(std::uint32_t index) {
    if (const std::uint32_t children = nodes_[index].children) {
        for (std::uint32_t child = children; child != children + 4; ++child) {
            fit_bounds(child);
        }
        bounds_[index] = measure(index);
    }
}

void CellTree::cells(std::vector<Box>& out) const {
    out.clear();
    for_leaves(
        [](const Box&) { return true; },
        [&](Leaf, const Box& bounds) { out.push_back(nodes_[&bounds - bounds_.data()].cell); });
}

std::uint32_t CellTree::child_for(const Node& node, Vec2 point) const {
    const Vec2 middle = node.cell.centre();
    return node.children + (point.x >= middle.x ? 1 : 0) + (point.y >= middle.y ? 2 : 0);
}

bool CellTree::should_split(const Box& cell, std::uint32_t count) const {
    if (count <= options_.leaf_size) {
        return false;
    }
    const float width = cell.max.x - cell.min.x;
    // Far from the origin, a cell can be too narrow for a float to name its middle.
    const Vec2 middle = cell.centre();
    return width / 2 >= options_.smallest_cell && middle.x > cell.min.x && middle.x < cell.max.x &&
           middle.y > cell.min.y && middle.y < cell.max.y;
}

Box CellTree::measure(std::uint32_t index) const {
    const Node& node = nodes_[index];
    Box bounds = empty_box;
    if (node.children == 0) {
        for (std::uint32_t i = 0; i < node.leaf.count; ++i) {
            bounds = bounds.joined(node.leaf.get(i).bounds());
        }
        return bounds;
    }
    for (std::uint32_t child = node.children; child != node.children + 4; ++child) {
        bounds = bounds.joined(bounds_[child]);
    }
    return bounds;
}

void CellTree::refit(std::uint32_t index, Box bounds) {
    while (std::exchange(bounds_[index], bounds) != bounds && index != 0) {
        index = nodes_[index].parent;
        bounds = measure(index);
    }
}

void CellTree::append(std::uint32_t index, const Entry& entry) {
    Node& node = nodes_[index];
    AMBIT_ASSERT(node.children == 0);
    Leaf& leaf = node.leaf;
    if (leaf.chunks == nullptr || leaf.count == Chunk::lanes << node.order) {
        const std::uint32_t order = leaf.chunks == nullptr ? 0 : node.order + 1;
        Chunk* const chunks = storage_.chunks.take(order);
        Chunk* const unused = std::copy_n(leaf.chunks, leaf.count / Chunk::lanes, chunks);
        std::fill(unused, chunks + (std::size_t{1} << order), Chunk{});
        if (leaf.chunks != nullptr) {
            storage_.chunks.give_back(leaf.chunks, node.order);
        }
        leaf.chunks = chunks;
        node.order = order;
    }
    if (entry.slot >= storage_.places.size()) {
        storage_.places.resize(entry.slot + 1);
    }
    storage_.places[entry.slot] = {index, leaf.count};
    leaf.set(leaf.count++, entry);
    bounds_[index] = bounds_[index].joined(entry.bounds());
}

void CellTree::split(std::uint32_t index) {
    const Node node = nodes_[index];
    if (!should_split(node.cell, node.leaf.count)) {
        return;
    }
    std::uint32_t children = spare_;
    if (children != 0) {
        spare_ = nodes_[children].parent;
    } else {
        children = static_cast<std::uint32_t>(nodes_.size());
        nodes_.resize(children + 4);
        bounds_.resize(children + 4);
    }
    const Vec2 middle = node.cell.centre();
    for (std::uint32_t quadrant = 0; quadrant < 4; ++quadrant) {
        Box cell = node.cell;
        ((quadrant & 1) != 0 ? cell.min.x : cell.max.x) = middle.x;
        ((quadrant & 2) != 0 ? cell.min.y : cell.max.y) = middle.y;
        nodes_[children + quadrant] = {.parent = index, .cell = cell};
        bounds_[children + quadrant] = empty_box;
    }
    nodes_[index].children = children;
    nodes_[index].leaf.chunks = nullptr;
    for (std::uint32_t i = 0; i < node.leaf.count; ++i) {
        const Entry entry = node.leaf.get(i);
        append(child_for(nodes_[index], entry.anchor), entry);
    }
    storage_.chunks.give_back(node.leaf.chunks, node.order);
    for (std::uint32_t child = children; child != children + 4; ++child) {
        split(child);
    }
}

void CellTree::merge(std::uint32_t index) {
    if (const std::uint32_t children = std::exchange(nodes_[index].children, 0)) {
        nodes_[index].leaf.count = 0;
        drain(children, index);
    }
}

void CellTree::drain(std::uint32_t children, std::uint32_t into) {
    for (std::uint32_t child = children; child != children + 4; ++child) {
        const Node node = std::exchange(nodes_[child], {});
        if (node.children != 0) {
            drain(node.children, into);
        } else if (node.leaf.chunks != nullptr) {
            for (std::uint32_t i = 0; i < node.leaf.count; ++i) {
                append(into, node.leaf.get(i));
            }
            storage_.chunks.give_back(node.leaf.chunks, node.order);
        }
    }
    nodes_[children].parent = std::exchange(spare_, children);
}

void CellTree::cover(Vec2 point) {
    if (holds(nodes_[0].cell, point)) {
        return;
    }
    // The root only ever doubles, so a tree is rebuilt like this at most 26 times.
    merge(0);
    while (!holds(nodes_[0].cell, point)) {
        nodes_[0].cell = Box::around({}, 2 * nodes_[0].cell.max.x);
    }
}

bool CellTree::stores(Slot slot) const {
    const TreeStorage::Place place = storage_.places[slot];
    const Node& node = nodes_[place.node];
    return node.children == 0 && place.index < node.leaf.count &&
           node.leaf.get(place.index).slot == slot;
}

bool CellTree::validate() const {
    return validate(0);
}

bool CellTree::validate(std::uint32_t index) const {
    const Node& node = nodes_[index];
    bool valid = bounds_[index] == measure(index) ||
                 (node.children == 0 && node.leaf.count > most_measured &&
                  bounds_[index].contains(measure(index)));
    if (node.children == 0) {
        for (std::uint32_t i = 0; i < node.leaf.count; ++i) {
            const Entry entry = node.leaf.get(i);
            const TreeStorage::Place place = storage_.places[entry.slot];
            valid =
                valid && holds(node.cell, entry.anchor) && place.node == index && place.index == i;
        }
        return valid && !should_split(node.cell, node.leaf.count);
    }
    std::uint32_t count = 0;
    for (std::uint32_t child = node.children; child != node.children + 4; ++child) {
        count += nodes_[child].leaf.count;
        valid = valid && nodes_[child].parent == index && validate(child);
    }
    return valid && count == node.leaf.count && count != 0;
}

}  // namespace ambit::spatial
