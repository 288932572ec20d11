#pragma once

#include "server/spatial/interest/step/lookouts.hpp"
#include "server/spatial/interest/step/sheet.hpp"
#include "server/spatial/interest/step/view_kernels.hpp"

namespace ambit::spatial {

/// The rules of space, layers, `only_for` and range: finds what a cohort's views hold.
class Search {
public:
    Search(const InterestIndex& index, Lookouts& lookouts, Sheet& sheet)
        : index_(index), lookouts_(lookouts), sheet_(sheet) {}

    /// Gives the sheet rows for each leaf that a view reaches.
    void find_leaves();
    /// Sets their bits in `now`, once `was` is known.
    void test_leaves();

    /// By searched row, for a cohort that measures height; else null.
    [[nodiscard]] const float* heights() const {
        return lookouts_.measures_height ? heights_.data() : nullptr;
    }

private:
    using Tree = EntityTrees::Tree;

    /// Consecutive `tiles_`, found in one tree for one batch of sights.
    struct Pass {
        const Tree* tree = nullptr;
        SightBatch batch;
        std::size_t first_tile = 0;
        std::size_t tiles = 0;
    };

    void find_in(const Tree& tree, std::span<const Sight> sights);
    void test(const Pass& pass);
    /// Calls `visit(row)` for each row of the tiles that has an entity.
    template <class Visit>
    static void for_rows(std::span<const Tile> tiles, Visit visit);

    const InterestIndex& index_;
    Lookouts& lookouts_;
    Sheet& sheet_;
    Reaches reaches_{};
    Column<ReachedNode> queue_;
    Column<Tile> tiles_;
    Column<Pass> passes_;
    Column<float> heights_;
    Column<float> enter_squared_;
    Column<float> leave_squared_;
};

}  // namespace ambit::spatial
