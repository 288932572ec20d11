#include "server/spatial/tree/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/spatial/tree/kernels.cpp"
#include <hwy/foreach_target.h>

#include "server/spatial/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace ambit::spatial {
namespace HWY_NAMESPACE {

/// `Probe::touches`, for a box in each lane.
template <class Tag, class Lanes = hn::Vec<Tag>>
HWY_INLINE auto touches(Tag tag, const Probe& probe, Lanes min_x, Lanes min_y, Lanes max_x,
                        Lanes max_y) {
    const Lanes low_x = hn::Max(min_x, hn::Set(tag, probe.box.min.x));
    const Lanes low_y = hn::Max(min_y, hn::Set(tag, probe.box.min.y));
    const Lanes high_x = hn::Min(max_x, hn::Set(tag, probe.box.max.x));
    const Lanes high_y = hn::Min(max_y, hn::Set(tag, probe.box.max.y));
    const Lanes width = hn::Sub(high_x, low_x);
    const Lanes height = hn::Sub(high_y, low_y);
    const Lanes origin_x = hn::Set(tag, probe.origin.x);
    const Lanes origin_y = hn::Set(tag, probe.origin.y);
    const Lanes middle_x = hn::Add(hn::Sub(low_x, origin_x), hn::Sub(high_x, origin_x));
    const Lanes middle_y = hn::Add(hn::Sub(low_y, origin_y), hn::Sub(high_y, origin_y));
    const Lanes aside = hn::Abs(hn::Sub(hn::Mul(hn::Set(tag, probe.direction.x), middle_y),
                                        hn::Mul(hn::Set(tag, probe.direction.y), middle_x)));
    const Lanes reach = hn::Add(hn::Mul(hn::Set(tag, std::abs(probe.direction.x)), height),
                                hn::Mul(hn::Set(tag, std::abs(probe.direction.y)), width));
    const Lanes spare = hn::Sub(hn::Add(reach, hn::Set(tag, 2 * probe.half_width)), aside);
    return hn::And(hn::Ge(hn::Min(width, height), hn::Zero(tag)), hn::Ge(spare, hn::Zero(tag)));
}

std::uint64_t touched_entries(Leaf run, const Probe& probe) {
    std::uint64_t touched = 0;
    for (std::size_t first = 0; first < run.count; first += hn::Lanes(floats)) {
        const Chunk& chunk = run.chunks[first / Chunk::lanes];
        const std::size_t i = first % Chunk::lanes;
        const Mask inside =
            touches(floats, probe, hn::Load(floats, chunk.anchor_x + i),
                    hn::Load(floats, chunk.anchor_y + i), hn::Load(floats, chunk.opposite_x + i),
                    hn::Load(floats, chunk.opposite_y + i));
        const auto shared = hn::And(hn::Load(words, chunk.layers + i), hn::Set(words, probe.mask));
        const Mask masked_out = hn::RebindMask(floats, hn::Eq(shared, hn::Zero(words)));
        touched |= std::uint64_t{bits_of(hn::AndNot(masked_out, inside))} << first;
    }
    return touched & (~std::uint64_t{0} >> (Leaf::longest_run - run.count));
}

std::uint32_t touched_siblings(const Box* four, const Probe& probe) {
    const hn::CappedTag<float, 4> tag;
    std::uint32_t touched = 0;
    for (std::size_t i = 0; i < 4; i += hn::Lanes(tag)) {
        hn::Vec<hn::CappedTag<float, 4>> min_x, min_y, max_x, max_y;
        hn::LoadInterleaved4(tag, reinterpret_cast<const float*>(four + i), min_x, min_y, max_x,
                             max_y);
        std::uint8_t bytes[8] = {};
        hn::StoreMaskBits(tag, touches(tag, probe, min_x, min_y, max_x, max_y), bytes);
        touched |= std::uint32_t{bytes[0]} << i;
    }
    return touched;
}

Box move_points(Leaf leaf, const Vec2* positions, const Box& cell, std::vector<Slot>& strays) {
    for (std::uint32_t first = 0; first < leaf.count; first += Chunk::lanes) {
        Chunk& chunk = leaf.chunks[first / Chunk::lanes];
        const std::uint32_t used = std::min(leaf.count - first, Chunk::lanes);
        for (std::uint32_t lane = 0; lane < used; ++lane) {
            const Vec2 position = positions[chunk.slot[lane]];
            chunk.anchor_x[lane] = position.x;
            chunk.anchor_y[lane] = position.y;
        }
    }
    Vector min_x = all(infinity);
    Vector min_y = min_x;
    Vector max_x = all(-infinity);
    Vector max_y = max_x;
    for (std::size_t first = 0; first < leaf.count; first += hn::Lanes(floats)) {
        const Chunk& chunk = leaf.chunks[first / Chunk::lanes];
        const std::size_t i = first % Chunk::lanes;
        const Vector x = hn::Load(floats, chunk.anchor_x + i);
        const Vector y = hn::Load(floats, chunk.anchor_y + i);
        const Mask used = used_lanes(first, leaf.count);
        const Mask in_column = hn::And(hn::Ge(x, all(cell.min.x)), hn::Lt(x, all(cell.max.x)));
        const Mask in_row = hn::And(hn::Ge(y, all(cell.min.y)), hn::Lt(y, all(cell.max.y)));
        const Mask stays = hn::And(used, hn::And(in_column, in_row));
        min_x = hn::IfThenElse(stays, hn::Min(min_x, x), min_x);
        min_y = hn::IfThenElse(stays, hn::Min(min_y, y), min_y);
        max_x = hn::IfThenElse(stays, hn::Max(max_x, x), max_x);
        max_y = hn::IfThenElse(stays, hn::Max(max_y, y), max_y);
        for (std::uint32_t bits = bits_of(hn::AndNot(stays, used)); bits != 0; bits &= bits - 1) {
            strays.push_back(chunk.slot[i + std::countr_zero(bits)]);
        }
    }
    return {
        {hn::GetLane(hn::MinOfLanes(floats, min_x)), hn::GetLane(hn::MinOfLanes(floats, min_y))},
        {hn::GetLane(hn::MaxOfLanes(floats, max_x)), hn::GetLane(hn::MaxOfLanes(floats, max_y))}};
}

}  // namespace HWY_NAMESPACE
}  // namespace ambit::spatial
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ambit::spatial {

HWY_EXPORT(touched_entries);
HWY_EXPORT(touched_siblings);
HWY_EXPORT(move_points);

std::uint64_t touched_entries(Leaf run, const Probe& probe) {
    return HWY_DYNAMIC_DISPATCH(touched_entries)(run, probe);
}

std::uint32_t touched_siblings(const Box* four, const Probe& probe) {
    return HWY_DYNAMIC_DISPATCH(touched_siblings)(four, probe);
}

Box move_points(Leaf leaf, const Vec2* positions, const Box& cell, std::vector<Slot>& strays) {
    return HWY_DYNAMIC_DISPATCH(move_points)(leaf, positions, cell, strays);
}

}  // namespace ambit::spatial
#endif
