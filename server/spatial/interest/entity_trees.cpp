#include "server/spatial/interest/entity_trees.hpp"

namespace ambit::spatial {
namespace {

constexpr std::uint32_t nodes_per_batch = 16;

Entry point_of(const Entities& entities, Slot slot) {
    return {entities.positions[slot], nowhere, slot, entities.rules(slot).layers};
}

/// In a dense crowd, cells far smaller than a view would save no tests, and the crowd would cross
/// their edges all the time.
void fit_cells(EntityTrees::Tree& tree, const Observers& observers) {
    const float radius =
        tree.is_ranged() ? tree.longest_range / 2 : observers.typical_radius(tree.kind.space);
    tree.points.set_smallest_cell(std::max(radius / 2, entity_tree_options.smallest_cell));
}

}  // namespace

std::size_t EntityTrees::begin_upkeep(const Entities& entities, const Observers& observers) {
    filed_in_.resize(entities.positions.size());
    for (const Slot slot : entities.roster.edited()) {
        if (CellTree* points = std::exchange(filed_in_[slot], nullptr)) {
            points->erase(slot);
        }
    }
    batches_.clear();
    batches_.reserve(trees_.size() + entities.positions.size() / 128);
    for (auto& [kind, tree] : trees_) {
        fit_cells(tree, observers);
        tree.points.reserve(tree.points.size());
        const std::uint32_t nodes = tree.points.nodes();
        for (std::uint32_t first = 0; first < nodes; first += nodes_per_batch) {
            batches_.push_back({&tree.points, first, std::min(first + nodes_per_batch, nodes)});
        }
    }
    return batches_.size();
}

void EntityTrees::move_batch(std::size_t batch, const Entities& entities,
                             std::vector<Slot>& strays) {
    const auto [points, first_node, end_node] = batches_[batch];
    points->move_points(first_node, end_node, entities.positions.data(), strays);
}

void EntityTrees::end_upkeep(const Entities& entities, const Observers& observers,
                             std::span<const Slot> strays) {
    for (auto& [kind, tree] : trees_) {
        tree.points.fit_bounds();
    }
    for (const Slot slot : strays) {
        filed_in_[slot]->erase(slot);
    }
    for (const Slot slot : strays) {
        filed_in_[slot]->insert(point_of(entities, slot));
    }
    for (const Slot slot : entities.roster.edited()) {
        if (entities.roster.is_live(slot)) {
            file(entities, observers, slot);
        }
    }
    std::erase_if(trees_, [](const auto& entry) { return entry.second.points.size() == 0; });
}

void EntityTrees::file(const Entities& entities, const Observers& observers, Slot slot) {
    const EntityRules& rules = entities.rules(slot);
    if (rules.parent || rules.layers == 0 || rules.only_for == Audience::nobody) {
        return;
    }
    const float range = rules.range ? rules.range->leave : 0;
    const Kind kind{rules.space,
                    rules.range ? std::ilogb(std::max(range, entity_tree_options.smallest_cell))
                                : Kind::no_range,
                    rules.only_for != Audience::everyone};
    Tree& tree = trees_.try_emplace(kind, kind, storage_).first->second;
    tree.longest_range = std::max(tree.longest_range, range);
    if (tree.points.size() == 0) {
        fit_cells(tree, observers);
    }
    tree.points.insert(point_of(entities, slot));
    filed_in_[slot] = &tree.points;
}

}  // namespace ambit::spatial
