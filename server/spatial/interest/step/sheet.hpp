#pragma once

#include "server/spatial/interest/entity_trees.hpp"
#include "server/spatial/interest/step/row_kernels.hpp"

namespace ambit::spatial {

/// The rows of one cohort, while a job works out its sets. First come the *searched* rows, which
/// line up with the chunks of the leaves that its views reach. Then comes a row for each other
/// entity that it has to do with.
class Sheet {
public:
    static constexpr std::uint32_t no_row = ~std::uint32_t{0};

    explicit Sheet(const EntityTrees& trees) : trees_(trees) {}

    void begin_step(std::span<const Vec2> positions) {
        positions_ = positions;
        last_link_.resize(positions.size());
    }
    /// The rows are written at the end of `table`.
    void begin(SetTable& table, std::uint32_t cohort);
    /// Returns the first of the leaf's rows, which it adds if they are new.
    std::uint32_t rows_for(Leaf leaf, const Box& bounds);
    /// Fills the rows of the leaves. No more may be added.
    void end_search();
    [[nodiscard]] TableRange rows() const {
        return {table_, first_row_, static_cast<std::uint32_t>(entity.size())};
    }

    [[nodiscard]] std::uint32_t size() const { return size_; }
    [[nodiscard]] std::span<const ChunkRows> chunks() const { return chunks_.all(); }
    [[nodiscard]] std::uint32_t searched() const {
        return static_cast<std::uint32_t>(chunks_.size()) * Chunk::lanes;
    }
    /// For a searched row.
    [[nodiscard]] Vec2 position(std::uint32_t row) const {
        const Chunk& chunk = *chunks_[row / Chunk::lanes].chunk;
        return {chunk.anchor_x[row % Chunk::lanes], chunk.anchor_y[row % Chunk::lanes]};
    }

    /// Starts fetching what `find` reads first.
    void prefetch(Slot slot) const {
        prefetch_line(&last_link_[slot]);
        prefetch_line(&positions_[slot]);
    }
    [[nodiscard]] std::uint32_t find(Slot slot) const;
    /// Adds a row with no bits, if the entity has none.
    std::uint32_t row_for(Slot slot) {
        const std::uint32_t row = find(slot);
        return row != no_row ? row : add(slot);
    }

    /// Adds bits from the last step's rows to `was`: those of `observers`, rotated left by `turn`.
    void recall(const TableRange& rows, ObserverBits observers, int turn);

    /// The rows that have any of the bits in `now`; valid until `listed` is next used.
    std::span<std::uint32_t> rows_now_with(ObserverBits bits) {
        return rows_with(now, bits, listed.data());
    }

    /// For `SetTable::for_links_of`.
    [[nodiscard]] std::uint32_t last_link_of(Slot slot) const {
        return slot < last_link_.size() ? last_link_[slot] : no_row;
    }

    /// These three are by row, up to a whole number of chunks, and last until a row is added.
    std::span<Slot> entity;
    /// The observers whose sets held the entity after the last step, and will after this one.
    std::span<ObserverBits> was;
    std::span<ObserverBits> now;
    /// Scratch for a list of rows.
    Column<std::uint32_t> listed;

private:
    void resize(std::uint32_t rows);
    std::uint32_t add(Slot slot);
    /// Null unless this cohort has a link that starts with the entity.
    [[nodiscard]] const RowLink* link_of(Slot first) const {
        const std::uint32_t at = last_link_[first];
        const std::span<const RowLink> links = table_->links.all();
        return at >= first_link_ && at < links.size() && links[at].entity == first ? &links[at]
                                                                                   : nullptr;
    }

    const EntityTrees& trees_;
    std::span<const Vec2> positions_;
    SetTable* table_ = nullptr;
    std::uint32_t cohort_ = 0;
    /// Where this cohort's part of the table starts.
    std::uint32_t first_row_ = 0;
    std::uint32_t first_link_ = 0;
    std::uint32_t size_ = 0;
    Box searched_bounds_;
    Column<ChunkRows> chunks_;
    Column<ObserverBits> was_;
    Column<std::uint32_t> unmatched_;
    /// By slot.
    std::vector<std::uint32_t> last_link_;
};

}  // namespace ambit::spatial
