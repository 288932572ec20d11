#include "server/spatial/tree/cell_tree.hpp"

#include "server/base/assert.hpp"

namespace ambit::spatial {
namespace {

/// So few are not worth a split, however wide their leaf.
constexpr std::uint32_t few_entries = 2;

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
        refit(place.node);
    }
}

void CellTree::erase(Slot slot) {
    AMBIT_ASSERT(stores(slot));
    const TreeStorage::Place place = storage_.places[slot];
    Leaf& leaf = nodes_[place.node].leaf;
    const bool reshapes = touches_edge(leaf.get(place.index).bounds(), bounds_[place.node]);
    const Entry last = leaf.get(--leaf.count);
    leaf.set(place.index, last);
    storage_.places[last.slot] = place;
    if (reshapes) {
        refit(place.node);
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

void CellTree::advance(const Vec2* positions, float longest_step, std::vector<Slot>& jumpers) {
    storage_.strays.clear();
    storage_.strays.reserve(size() / 8);
    advance(0, positions, longest_step);
    // All strays are taken out before any goes back in, since a split would misfile the others.
    std::vector<Entry>& moving = storage_.moving;
    moving.clear();
    moving.reserve(size() / 8);
    for (const Slot slot : storage_.strays) {
        moving.push_back(entry(slot));
        erase(slot);
    }
    for (const Entry& stray : moving) {
        insert(stray);
        if (is_nowhere(stray.opposite)) {
            jumpers.push_back(stray.slot);
        }
    }
}

Box CellTree::advance(std::uint32_t index, const Vec2* positions, float longest_step) {
    const Node& node = nodes_[index];
    if (node.children == 0) {
        return bounds_[index] =
                   advance_leaf(node.leaf, positions, node.cell, longest_step, storage_.strays);
    }
    Box bounds = empty_box;
    for (std::uint32_t child = node.children; child != node.children + 4; ++child) {
        if (nodes_[child].leaf.count != 0) {
            bounds = bounds.joined(advance(child, positions, longest_step));
        }
    }
    return bounds_[index] = bounds;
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
    const float width = cell.max.x - cell.min.x;
    if (count <= options_.leaf_size && (count <= few_entries || width <= widest_leaf_)) {
        return false;
    }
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

void CellTree::refit(std::uint32_t index) {
    for (Box bounds = measure(index); bounds != bounds_[index]; bounds = measure(index)) {
        bounds_[index] = bounds;
        index = nodes_[index].parent;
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
    bool valid = bounds_[index] == measure(index);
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
