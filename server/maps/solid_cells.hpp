#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace ambit::maps {

/// The cells from `left` and `top` up to, but not including, `right` and `bottom`.
struct CellBox {
    std::int32_t left = 0;
    std::int32_t right = 0;
    std::int32_t top = 0;
    std::int32_t bottom = 0;

    friend auto operator<=>(const CellBox&, const CellBox&) = default;
};

/// The solid cells of one grid, kept as runs along rows so that empty space costs nothing.
class SolidCells {
public:
    struct Merged {
        /// They cover the solid cells and no others. An upright one reaches through the walls that
        /// it meets, so that both walls keep their whole length at a corner or a crossing.
        std::vector<CellBox> boxes;
        std::size_t cells = 0;
    };

    /// Cells may be added in any order, and more than once. Returns how many runs this began.
    std::size_t add(const CellBox& box);

    [[nodiscard]] Merged merge();

private:
    struct Run {
        std::int32_t row;
        std::int32_t left;
        std::int32_t right;

        friend auto operator<=>(const Run&, const Run&) = default;
    };

    void join_runs();
    [[nodiscard]] bool covers(std::int32_t row, const CellBox& box) const;

    std::vector<Run> runs_;
};

}  // namespace ambit::maps
