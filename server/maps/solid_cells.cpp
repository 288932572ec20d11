#include "server/maps/solid_cells.hpp"

#include <algorithm>

namespace ambit::maps {
namespace {

// Enough to pass through a thick wall. With no bound, the boxes of a round hill would all overlap.
constexpr int max_overlap_rows = 4;

// Joins boxes of the same columns that touch or overlap. They must be sorted.
void join_down(std::vector<CellBox>& boxes) {
    std::size_t kept = 0;
    for (const CellBox& box : boxes) {
        CellBox& last = boxes[kept > 0 ? kept - 1 : 0];
        if (kept > 0 && last.left == box.left && last.right == box.right &&
            box.top <= last.bottom) {
            last.bottom = std::max(last.bottom, box.bottom);
        } else {
            boxes[kept++] = box;
        }
    }
    boxes.resize(kept);
}

}  // namespace

std::size_t SolidCells::add(const CellBox& box) {
    const std::size_t before = runs_.size();
    for (std::int32_t row = box.top; row < box.bottom; ++row) {
        if (!runs_.empty() && runs_.back().row == row && runs_.back().right == box.left) {
            runs_.back().right = box.right;
        } else {
            runs_.push_back({row, box.left, box.right});
        }
    }
    return runs_.size() - before;
}

SolidCells::Merged SolidCells::merge() {
    join_runs();
    Merged merged;
    merged.boxes.reserve(runs_.size());
    for (const Run& run : runs_) {
        merged.cells += static_cast<std::size_t>(run.right - run.left);
        merged.boxes.push_back({run.left, run.right, run.row, run.row + 1});
    }
    std::sort(merged.boxes.begin(), merged.boxes.end());
    join_down(merged.boxes);

    for (CellBox& box : merged.boxes) {
        if (box.bottom - box.top <= box.right - box.left) {
            continue;
        }
        for (int grown = 0; grown < max_overlap_rows && covers(box.top - 1, box); ++grown) {
            --box.top;
        }
        for (int grown = 0; grown < max_overlap_rows && covers(box.bottom, box); ++grown) {
            ++box.bottom;
        }
    }
    std::sort(merged.boxes.begin(), merged.boxes.end());
    join_down(merged.boxes);
    return merged;
}

void SolidCells::join_runs() {
    std::sort(runs_.begin(), runs_.end());
    std::vector<Run> joined;
    for (const Run& run : runs_) {
        if (!joined.empty() && joined.back().row == run.row && run.left <= joined.back().right) {
            joined.back().right = std::max(joined.back().right, run.right);
        } else {
            joined.push_back(run);
        }
    }
    runs_ = std::move(joined);
}

bool SolidCells::covers(std::int32_t row, const CellBox& box) const {
    const auto after = std::upper_bound(runs_.begin(), runs_.end(), Run{row, box.left, INT32_MAX});
    return after != runs_.begin() && after[-1].row == row && after[-1].right >= box.right;
}

}  // namespace ambit::maps
