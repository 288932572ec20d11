#include "server/spatial/interest/step/search.hpp"

namespace ambit::spatial {

void Search::find_leaves() {
    tiles_.resize(0);
    passes_.resize(0);
    const std::span<const Sight> sights = lookouts_.cohort->sights;
    index_.trees.for_trees_in(lookouts_.cohort->space, [&](const Tree& tree) {
        for (std::size_t first = 0; first < sights.size(); first += Reaches::capacity) {
            find_in(tree,
                    sights.subspan(first, std::min(sights.size() - first, Reaches::capacity)));
        }
    });
    sheet_.end_search();
}

void Search::find_in(const Tree& tree, std::span<const Sight> sights) {
    const bool is_ranged = tree.is_ranged();
    const float range_squared = tree.longest_range * tree.longest_range;
    SightBits boxes = 0;
    SightBits cones = 0;
    for (std::size_t at = 0; at < sights.size(); ++at) {
        const Sight& sight = sights[at];
        const bool is_box = sight.shape == ViewShape::box && !is_ranged;
        const bool is_disc =
            sight.shape == ViewShape::circle && sight.measure == ViewMeasure::column && !is_ranged;
        reaches_.x[at] = sight.viewpoint.x;
        reaches_.y[at] = sight.viewpoint.y;
        reaches_.half_x[at] = is_box ? sight.radii.leave : 0;
        reaches_.half_y[at] = is_box ? sight.limits.leave : 0;
        reaches_.outer_squared[at] = is_ranged ? range_squared : is_box ? 0 : sight.limits.leave;
        reaches_.inner_squared[at] = is_disc ? sight.limits.enter : -1;
        boxes |= SightBits{is_box} << at;
        cones |= SightBits{sight.shape == ViewShape::cone} << at;
    }
    const SightBits all = ~SightBits{0} >> (Reaches::capacity - sights.size());
    const std::size_t first = tiles_.size();
    queue_.resize(tree.points.nodes());
    tiles_.extend(tree.points.nodes());
    const std::size_t count = find_tiles(tree.points, reaches_, all, queue_.data(), &tiles_[first]);
    tiles_.resize(first + count);
    *passes_.extend(1) = {
        &tree, {sights.data(), {all & ~boxes & ~cones, boxes, cones}}, first, count};
    for (Tile& tile : std::span(tiles_.data() + first, count)) {
        tile.first_row = sheet_.rows_for(tile.leaf, tree.points.bounds_of(tile.node));
    }
}

template <class Visit>
void Search::for_rows(std::span<const Tile> tiles, Visit visit) {
    for (const Tile& tile : tiles) {
        for (std::uint32_t at = 0; at < tile.leaf.count; ++at) {
            visit(tile.first_row + at);
        }
    }
}

void Search::test_leaves() {
    if (lookouts_.measures_height) {
        heights_.resize(sheet_.searched());
        std::ranges::transform(sheet_.entity.first(sheet_.searched()), heights_.data(),
                               [&](Slot slot) { return index_.entities.height(slot); });
    }
    for (const Pass& pass : passes_.all()) {
        test(pass);
    }
    for (const auto [wanted, observers] : lookouts_.layers.all()) {
        clear_other_layers(sheet_.chunks(), wanted, observers, sheet_.now.data());
    }
}

void Search::test(const Pass& pass) {
    const Entities& entities = index_.entities;
    const std::span<const Tile> tiles = tiles_.all().subspan(pass.first_tile, pass.tiles);
    TestedRows rows{sheet_.was.data(), sheet_.now.data(), heights()};
    if (pass.tree->is_ranged()) {
        enter_squared_.resize(sheet_.searched());
        leave_squared_.resize(sheet_.searched());
        for_rows(tiles, [&](std::uint32_t row) {
            const auto [enter, leave] = *entities.rules(sheet_.entity[row]).range;
            enter_squared_[row] = enter * enter;
            leave_squared_[row] = leave * leave;
        });
        rows.enter_squared = enter_squared_.data();
        rows.leave_squared = leave_squared_.data();
    }
    test_tiles(tiles, pass.batch, rows);
    if (pass.tree->kind.restricted) {
        for_rows(tiles, [&](std::uint32_t row) {
            if (sheet_.now[row] != 0) {
                const EntityRules& rules = entities.rules(sheet_.entity[row]);
                sheet_.now[row] &= lookouts_.among(rules.only_for, rules);
            }
        });
    }
}

}  // namespace ambit::spatial
