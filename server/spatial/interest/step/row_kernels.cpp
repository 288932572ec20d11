#include "server/spatial/interest/step/row_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/spatial/interest/step/row_kernels.cpp"
#include <hwy/foreach_target.h>

#include "server/spatial/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace ambit::spatial {
namespace HWY_NAMESPACE {

void open_rows(std::span<const ChunkRows> chunks, Slot* entity, ObserverBits* was,
               ObserverBits* now) {
    std::size_t row = 0;
    for (const auto [chunk, count] : chunks) {
        for (std::size_t i = 0; i < Chunk::lanes; i += hn::Lanes(words), row += hn::Lanes(words)) {
            hn::Store(hn::IfThenElse(lanes_below(i, count), hn::Load(words, chunk->slot + i),
                                     hn::Set(words, no_slot)),
                      words, entity + row);
            hn::Store(hn::Zero(words), words, was + row);
            hn::Store(hn::Zero(words), words, now + row);
        }
        prefetch_line(chunk->anchor_x);
        prefetch_line(chunk->anchor_y);
    }
}

std::size_t recall_rows(const Recalled& from, const Recalling& to, std::uint32_t* out) {
    const auto [old_entity, old_bits, wanted, turn] = from;
    const auto [entity, bits, last_link, links, first_row] = to;
    std::size_t count = 0;
    for (std::size_t first = 0; first < old_entity.size(); first += Chunk::lanes) {
        // The link may be stale or another cohort's, but each lane is checked anyway.
        const std::uint32_t link = last_link[old_entity[first]];
        const std::size_t row = link < links.size() ? links[link].row - first_row : entity.size();
        for (std::size_t i = 0; i < Chunk::lanes; i += hn::Lanes(words)) {
            const WordVector kept =
                hn::And(hn::Load(words, old_bits + first + i), hn::Set(words, wanted));
            WordVector left = kept;
            if (row + Chunk::lanes <= entity.size()) {
                const auto same = hn::Eq(hn::Load(words, old_entity.data() + first + i),
                                         hn::LoadU(words, entity.data() + row + i));
                const WordVector moved = hn::IfThenElseZero(same, kept);
                const WordVector turned = hn::Or(hn::ShiftLeftSame(moved, turn),
                                                 hn::ShiftRightSame(moved, (32 - turn) % 32));
                hn::StoreU(hn::Or(hn::LoadU(words, bits + row + i), turned), words, bits + row + i);
                left = hn::IfThenZeroElse(same, kept);
            }
            const Mask unmatched = has_any(left, ~0U);
            if (HWY_LIKELY(hn::AllFalse(floats, unmatched))) {
                continue;
            }
            const auto start = static_cast<std::uint32_t>(first + i);
            store_chosen(hn::Add(hn::Iota(words, 0), hn::Set(words, start)), unmatched,
                         out + count);
            count += hn::CountTrue(floats, unmatched);
        }
    }
    return count;
}

std::size_t rows_with(std::span<const ObserverBits> column, ObserverBits bits, std::uint32_t* out) {
    return list_rows(column.size(), out, [&](std::size_t at) HWY_ATTR {
        return has_any(hn::LoadU(words, column.data() + at), bits);
    });
}

std::size_t rows_that_differ(std::span<const ObserverBits> was, const ObserverBits* now,
                             std::uint32_t* out) {
    return list_rows(was.size(), out, [&](std::size_t at) HWY_ATTR {
        return hn::RebindMask(
            floats, hn::Ne(hn::LoadU(words, was.data() + at), hn::LoadU(words, now + at)));
    });
}

std::size_t find_row(std::span<const Slot> column, Slot entity) {
    for (std::size_t at = 0; at < column.size(); at += hn::Lanes(floats)) {
        const auto same = hn::Eq(hn::LoadU(words, column.data() + at), hn::Set(words, entity));
        if (const std::uint32_t bits = bits_of(hn::RebindMask(floats, same))) {
            return std::min(at + std::countr_zero(bits), column.size());
        }
    }
    return column.size();
}

}  // namespace HWY_NAMESPACE
}  // namespace ambit::spatial
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ambit::spatial {

HWY_EXPORT(open_rows);
HWY_EXPORT(recall_rows);
HWY_EXPORT(rows_with);
HWY_EXPORT(rows_that_differ);
HWY_EXPORT(find_row);

void open_rows(std::span<const ChunkRows> chunks, Slot* entity, ObserverBits* was,
               ObserverBits* now) {
    HWY_DYNAMIC_DISPATCH(open_rows)(chunks, entity, was, now);
}

std::span<std::uint32_t> recall_rows(const Recalled& from, const Recalling& to,
                                     std::uint32_t* out) {
    return {out, HWY_DYNAMIC_DISPATCH(recall_rows)(from, to, out)};
}

std::span<std::uint32_t> rows_with(std::span<const ObserverBits> column, ObserverBits bits,
                                   std::uint32_t* out) {
    return {out, HWY_DYNAMIC_DISPATCH(rows_with)(column, bits, out)};
}

std::span<std::uint32_t> rows_that_differ(std::span<const ObserverBits> was,
                                          const ObserverBits* now, std::uint32_t* out) {
    return {out, HWY_DYNAMIC_DISPATCH(rows_that_differ)(was, now, out)};
}

std::size_t find_row(std::span<const Slot> column, Slot entity) {
    return HWY_DYNAMIC_DISPATCH(find_row)(column, entity);
}

}  // namespace ambit::spatial
#endif
