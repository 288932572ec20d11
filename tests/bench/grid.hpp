#pragma once

#include "tests/bench/scene.hpp"

#include <numeric>

namespace ambit::bench {

/// Entities in columns, put in the order of their cells by a counting sort.
struct Grid {
    /// So that a vector may run off the end of a row.
    static constexpr std::size_t padding = 16;

    /// With `before`, it also sorts where each entity was.
    void build(const Scene& scene, float cell_size, const std::vector<Vec2>* before = nullptr) {
        // A border of empty cells spares the scan its edge cases.
        columns = static_cast<std::uint32_t>(scene.bounds.max.x / cell_size) + 3;
        starts.assign(std::size_t{columns} * columns + 2, 0);
        cells.resize(scene.size());
        const float scale = 1 / cell_size;
        for (std::uint32_t entity = 0; entity < scene.size(); ++entity) {
            const Vec2 place = scene.positions[entity] * scale;
            cells[entity] = (static_cast<std::uint32_t>(place.y) + 1) * columns +
                            static_cast<std::uint32_t>(place.x) + 1;
            ++starts[cells[entity] + 2];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (std::vector<float>* column : {&x, &y, &old_x, &old_y}) {
            column->resize(scene.size() + padding);
        }
        entities.resize(scene.size());
        for (std::uint32_t entity = 0; entity < scene.size(); ++entity) {
            const std::uint32_t at = starts[cells[entity] + 1]++;
            entities[at] = entity;
            x[at] = scene.positions[entity].x;
            y[at] = scene.positions[entity].y;
            if (before != nullptr) {
                old_x[at] = (*before)[entity].x;
                old_y[at] = (*before)[entity].y;
            }
        }
    }

    /// The three cells around `cell` in the row above, its own, or the one below.
    [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> row(std::uint32_t cell,
                                                              std::uint32_t which) const {
        const std::uint32_t middle = cell + which * columns - columns;
        return {starts[middle - 1], starts[middle + 2]};
    }

    std::uint32_t columns = 0;
    std::vector<std::uint32_t> starts;
    /// By entity.
    std::vector<std::uint32_t> cells;
    std::vector<std::uint32_t> entities;
    std::vector<float> x;
    std::vector<float> y;
    std::vector<float> old_x;
    std::vector<float> old_y;
};

}  // namespace ambit::bench
