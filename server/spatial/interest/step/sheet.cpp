#include "server/spatial/interest/step/sheet.hpp"

#include <stdexcept>

namespace ambit::spatial {

void Sheet::begin(SetTable& table, std::uint32_t cohort) {
    if (table.entities.size() > no_row / 2) {
        throw std::length_error("one job's interest sets have grown past 2^31 rows");
    }
    table_ = &table;
    cohort_ = cohort;
    first_row_ = static_cast<std::uint32_t>(table.entities.size());
    first_link_ = static_cast<std::uint32_t>(table.links.size());
    chunks_.resize(0);
    searched_bounds_ = empty_box;
}

std::uint32_t Sheet::rows_for(Leaf leaf, const Box& bounds) {
    searched_bounds_ = searched_bounds_.joined(bounds);
    if (const RowLink* known = link_of(leaf.chunks->slot[0])) {
        return known->row - first_row_;
    }
    const std::uint32_t first_row = searched();
    const std::uint32_t count = (leaf.count + Chunk::lanes - 1) / Chunk::lanes;
    const auto first_link = static_cast<std::uint32_t>(table_->links.size());
    RowLink* const links = table_->links.extend(count);
    ChunkRows* const chunks = chunks_.extend(count);
    // The compiler must assume that a link could overlap a member, so the loop is given copies.
    std::uint32_t* const last_link = last_link_.data();
    const std::uint32_t row = first_row_ + first_row;
    const std::uint32_t cohort = cohort_;
    for (std::uint32_t at = 0; at < count; ++at) {
        const Slot first = leaf.chunks[at].slot[0];
        const std::uint32_t rows = std::min(leaf.count - at * Chunk::lanes, Chunk::lanes);
        links[at] = {first, row + at * Chunk::lanes, rows, cohort,
                     std::exchange(last_link[first], first_link + at)};
        chunks[at] = {leaf.chunks + at, rows};
    }
    return first_row;
}

void Sheet::end_search() {
    size_ = searched();
    resize(size_);
    open_rows(chunks(), entity.data(), was.data(), now.data());
}

std::uint32_t Sheet::find(Slot slot) const {
    if (const RowLink* own = link_of(slot)) {
        return own->row - first_row_;
    }
    if (!searched_bounds_.contains(positions_[slot])) {
        return no_row;
    }
    const auto [first, lane] = trees_.lane_of(slot);
    const RowLink* const shared = lane != 0 ? link_of(first) : nullptr;
    return shared != nullptr && lane < shared->rows ? shared->row - first_row_ + lane : no_row;
}

void Sheet::recall(const TableRange& rows, ObserverBits observers, int turn) {
    const std::span<const Slot> slots = rows.entities();
    const std::span<const ObserverBits> bits = rows.observers();
    unmatched_.resize(slots.size());
    const Recalled from{slots, bits.data(), observers, turn};
    const Recalling to{entity, was.data(), last_link_.data(), table_->links.all(), first_row_};
    for (const std::uint32_t at : recall_rows(from, to, unmatched_.data())) {
        const std::uint32_t row = row_for(slots[at]);
        was[row] |= std::rotl(bits[at] & observers, turn);
    }
}

void Sheet::resize(std::uint32_t rows) {
    table_->entities.resize(first_row_ + rows);
    table_->observers.resize(first_row_ + rows);
    was_.resize(rows);
    listed.resize(rows);
    entity = {table_->entities.data() + first_row_, rows};
    now = {table_->observers.data() + first_row_, rows};
    was = {was_.data(), rows};
}

std::uint32_t Sheet::add(Slot slot) {
    const std::uint32_t row = size_++;
    if (row == entity.size()) {
        resize(row + Chunk::lanes);
        std::fill_n(&entity[row], Chunk::lanes, no_slot);
        std::fill_n(&was[row], Chunk::lanes, 0);
        std::fill_n(&now[row], Chunk::lanes, 0);
    }
    entity[row] = slot;
    const auto link = static_cast<std::uint32_t>(table_->links.size());
    *table_->links.extend(1) = {slot, first_row_ + row, 1, cohort_,
                                std::exchange(last_link_[slot], link)};
    return row;
}

}  // namespace ambit::spatial
