#include "server/spatial/tree/kernels.hpp"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/spatial/tree/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ambit::spatial {
namespace HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

#undef AMBIT_NATIVE_COMPRESS
#define AMBIT_NATIVE_COMPRESS (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3)

using Floats = hn::CappedTag<float, AMBIT_NATIVE_COMPRESS ? 16 : 8>;
using Words = hn::RebindToUnsigned<Floats>;
using Vector = hn::Vec<Floats>;
using Mask = hn::Mask<Floats>;
constexpr Floats floats;
constexpr Words words;

HWY_INLINE Vector all(float value) {
    return hn::Set(floats, value);
}

HWY_INLINE std::uint32_t bits_of(Mask mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(floats, mask, bytes);
    return bytes[0] | (std::uint32_t{bytes[1]} << 8);
}

HWY_INLINE Vector length_squared(Vector x, Vector y) {
    return hn::Add(hn::Mul(x, x), hn::Mul(y, y));
}

/// The lanes that a mask chose, moved to the front. Highway 1.0 builds its table for this on the
/// stack at each call where the CPU has no such instruction, so there we bring our own.
HWY_INLINE Vector packed(Vector values, Mask chosen) {
#if AMBIT_NATIVE_COMPRESS
    return hn::Compress(values, chosen);
#else
    static constexpr auto table = [] {
        std::array<std::array<std::int32_t, 8>, 256> lanes{};
        for (unsigned bits = 0; bits < 256; ++bits) {
            for (unsigned rest = bits, to = 0; rest != 0; rest &= rest - 1) {
                lanes[bits][to++] = std::countr_zero(rest);
            }
        }
        return lanes;
    }();
    return hn::TableLookupLanes(values, hn::SetTableIndices(floats, table[bits_of(chosen)].data()));
#endif
}

/// Appends chosen lanes to the columns of a `Candidates`.
struct Appender {
    float* x;
    float* y;
    float* old_x;
    float* old_y;
    Slot* slot;
    std::size_t count = 0;

    explicit Appender(Candidates& out)
        : x(out.x.data()),
          y(out.y.data()),
          old_x(out.old_x.data()),
          old_y(out.old_y.data()),
          slot(out.slot.data()) {}

    HWY_INLINE void add(Mask chosen, Vector ax, Vector ay, Vector bx, Vector by, const Slot* from) {
        const Vector slots = hn::BitCast(floats, hn::LoadU(words, from));
        hn::StoreU(packed(ax, chosen), floats, x + count);
        hn::StoreU(packed(ay, chosen), floats, y + count);
        hn::StoreU(packed(bx, chosen), floats, old_x + count);
        hn::StoreU(packed(by, chosen), floats, old_y + count);
        hn::StoreU(hn::BitCast(words, packed(slots, chosen)), words, slot + count);
        count += hn::CountTrue(floats, chosen);
    }

    /// Pads with points that are nowhere now, which cross no ring.
    HWY_INLINE std::size_t finish() const {
        hn::StoreU(all(nowhere.x), floats, x + count);
        return count;
    }
};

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

Box advance_leaf(Leaf leaf, const Vec2* positions, const Box& cell, float longest_step,
                 std::vector<Slot>& strays) {
    for (std::uint32_t first = 0; first < leaf.count; first += Chunk::lanes) {
        Chunk& chunk = leaf.chunks[first / Chunk::lanes];
        std::copy_n(chunk.anchor_x, Chunk::lanes, chunk.opposite_x);
        std::copy_n(chunk.anchor_y, Chunk::lanes, chunk.opposite_y);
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
        Chunk& chunk = leaf.chunks[first / Chunk::lanes];
        const std::size_t i = first % Chunk::lanes;
        const Mask used = hn::FirstN(floats, std::min(leaf.count - first, hn::Lanes(floats)));
        const Vector x =
            hn::IfThenElse(used, hn::Load(floats, chunk.anchor_x + i), all(chunk.anchor_x[0]));
        const Vector y =
            hn::IfThenElse(used, hn::Load(floats, chunk.anchor_y + i), all(chunk.anchor_y[0]));
        const Vector old_x = hn::Load(floats, chunk.opposite_x + i);
        const Vector old_y = hn::Load(floats, chunk.opposite_y + i);
        const Vector step = length_squared(hn::Sub(x, old_x), hn::Sub(y, old_y));
        const Mask walked = hn::And(used, hn::Le(step, all(longest_step * longest_step)));
        const Vector from_x = hn::IfThenElse(walked, old_x, x);
        const Vector from_y = hn::IfThenElse(walked, old_y, y);
        min_x = hn::Min(min_x, hn::Min(x, from_x));
        min_y = hn::Min(min_y, hn::Min(y, from_y));
        max_x = hn::Max(max_x, hn::Max(x, from_x));
        max_y = hn::Max(max_y, hn::Max(y, from_y));
        const Mask in_column = hn::And(hn::Ge(x, all(cell.min.x)), hn::Lt(x, all(cell.max.x)));
        const Mask in_row = hn::And(hn::Ge(y, all(cell.min.y)), hn::Lt(y, all(cell.max.y)));
        const Mask stray = hn::AndNot(hn::And(walked, hn::And(in_column, in_row)), used);
        if (HWY_UNLIKELY(!hn::AllFalse(floats, stray))) {
            hn::Store(hn::IfThenElse(walked, old_x, all(nowhere.x)), floats, chunk.opposite_x + i);
            hn::Store(hn::IfThenElse(walked, old_y, all(nowhere.y)), floats, chunk.opposite_y + i);
            for (std::uint32_t bits = bits_of(stray); bits != 0; bits &= bits - 1) {
                strays.push_back(chunk.slot[i + std::countr_zero(bits)]);
            }
        }
    }
    return {
        {hn::GetLane(hn::MinOfLanes(floats, min_x)), hn::GetLane(hn::MinOfLanes(floats, min_y))},
        {hn::GetLane(hn::MaxOfLanes(floats, max_x)), hn::GetLane(hn::MaxOfLanes(floats, max_y))}};
}

/// The squared distances from points to the nearest and the furthest part of a box.
HWY_INLINE void distances_to(const Box& box, Vector x, Vector y, Vector& near, Vector& far) {
    const Vector left = hn::Sub(all(box.min.x), x);
    const Vector right = hn::Sub(x, all(box.max.x));
    const Vector above = hn::Sub(all(box.min.y), y);
    const Vector below = hn::Sub(y, all(box.max.y));
    near = length_squared(hn::Max(hn::Max(left, right), all(0)),
                          hn::Max(hn::Max(above, below), all(0)));
    far = length_squared(hn::Min(left, right), hn::Min(above, below));
}

void gather_candidates(std::span<const Leaf> leaves, const Neighbourhood& group, Candidates& out) {
    Appender appender(out);
    const Box box = group.box;
    const Vector inner = all(group.smallest_enter);
    const Vector outer = all(group.largest_leave);
    for (const Leaf leaf : leaves) {
        for (std::size_t first = 0; first < leaf.count; first += hn::Lanes(floats)) {
            const Chunk& chunk = leaf.chunks[first / Chunk::lanes];
            const std::size_t i = first % Chunk::lanes;
            const Vector x = hn::Load(floats, chunk.anchor_x + i);
            const Vector y = hn::Load(floats, chunk.anchor_y + i);
            const Vector old_x = hn::Load(floats, chunk.opposite_x + i);
            const Vector old_y = hn::Load(floats, chunk.opposite_y + i);
            Vector near;
            Vector far;
            Vector old_near;
            Vector old_far;
            distances_to(box, x, y, near, far);
            distances_to(box, old_x, old_y, old_near, old_far);
            const Mask used = hn::FirstN(floats, std::min(leaf.count - first, hn::Lanes(floats)));
            const Mask reachable = hn::Or(hn::Le(near, outer), hn::Le(old_near, outer));
            const Mask deep_inside = hn::And(hn::Le(far, inner), hn::Le(old_far, inner));
            const Mask chosen = hn::AndNot(deep_inside, hn::And(used, reachable));
            appender.add(chosen, x, y, old_x, old_y, chunk.slot + i);
        }
    }
    out.count = appender.finish();
}

void keep_movers(const Candidates& from, Candidates& out) {
    Appender appender(out);
    for (std::size_t i = 0; i < from.count; i += hn::Lanes(floats)) {
        const Vector x = hn::LoadU(floats, &from.x[i]);
        const Vector y = hn::LoadU(floats, &from.y[i]);
        const Vector old_x = hn::LoadU(floats, &from.old_x[i]);
        const Vector old_y = hn::LoadU(floats, &from.old_y[i]);
        const Mask used = hn::FirstN(floats, std::min(from.count - i, hn::Lanes(floats)));
        const Mask resting = hn::And(hn::Eq(x, old_x), hn::Eq(y, old_y));
        appender.add(hn::AndNot(resting, used), x, y, old_x, old_y, &from.slot[i]);
    }
    out.count = appender.finish();
}

/// A bit for each of up to 64 candidates that crossed one of a observer's rings.
struct Crossings {
    std::uint64_t bits;
    std::uint32_t observer;
    std::uint32_t first;
};

HWY_INLINE void list_suspects(std::span<const Crossings> found, const Candidates& candidates,
                              const MovingObserver* observers, std::vector<Suspect>& out) {
    for (const Crossings& crossings : found) {
        const MovingObserver& observer = observers[crossings.observer];
        std::uint64_t bits = crossings.bits;
        do {
            const std::size_t i = crossings.first + std::countr_zero(bits);
            const float squared =
                distance_squared({candidates.x[i], candidates.y[i]}, observer.now);
            out.push_back({observer.slot, candidates.slot[i], squared});
            bits &= bits - 1;
        } while (bits != 0);
    }
}

// Under one pair in a hundred crosses a ring, and no branch could predict which. So the scan has no
// branch on its results: it notes the words that are not empty, and lists their pairs afterwards.
void find_crossings(const Candidates& candidates, std::span<const MovingObserver> observers,
                    std::vector<Suspect>& out) {
    std::array<Crossings, 256> found;
    std::size_t count = 0;
    const float* const x = candidates.x.data();
    const float* const y = candidates.y.data();
    const float* const old_x = candidates.old_x.data();
    const float* const old_y = candidates.old_y.data();
    const auto size = static_cast<std::uint32_t>(candidates.count);
    for (std::uint32_t index = 0; index < observers.size(); ++index) {
        const MovingObserver observer = observers[index];
        const Vector enter = all(observer.rings.enter);
        const Vector leave = all(observer.rings.leave);
        for (std::uint32_t first = 0; first < size; first += 64) {
            std::uint64_t bits = 0;
            const std::size_t end = std::min(first + 64, size);
            for (std::size_t i = first; i < end; i += hn::Lanes(floats)) {
                const Vector now =
                    length_squared(hn::Sub(hn::LoadU(floats, x + i), all(observer.now.x)),
                                   hn::Sub(hn::LoadU(floats, y + i), all(observer.now.y)));
                const Vector before =
                    length_squared(hn::Sub(hn::LoadU(floats, old_x + i), all(observer.before.x)),
                                   hn::Sub(hn::LoadU(floats, old_y + i), all(observer.before.y)));
                const Mask came_in = hn::AndNot(hn::Le(before, enter), hn::Le(now, enter));
                const Mask went_out = hn::And(hn::Le(before, leave), hn::Gt(now, leave));
                bits |= std::uint64_t{bits_of(hn::Or(came_in, went_out))} << (i - first);
            }
            found[count] = {bits, index, first};
            count += bits != 0 ? 1 : 0;
            if (HWY_UNLIKELY(count == found.size())) {
                list_suspects(found, candidates, observers.data(), out);
                count = 0;
            }
        }
    }
    list_suspects({found.data(), count}, candidates, observers.data(), out);
}

HWY_INLINE void survey_leaf(Leaf edges, const Corridor& corridor, Slot* out, Survey& survey) {
    const Vector along_x = all(corridor.direction.x);
    const Vector along_y = all(corridor.direction.y);
    const Vector half_length = all(corridor.length / 2);
    const float slack = 1e-6F * corridor.extent;
    const Vector half_width = all(corridor.half_width + slack);
    const float least_gap = std::max(corridor.margin - 2 * slack, 0.0F);
    const Vector clearance = all(least_gap * least_gap);
    // Into a frame with the corridor's middle at the origin, and its length along x.
    const auto turn = [&](Vector& x, Vector& y) HWY_ATTR {
        const Vector dx = hn::Sub(x, all(corridor.origin.x));
        const Vector dy = hn::Sub(y, all(corridor.origin.y));
        x = hn::Sub(hn::Add(hn::Mul(dx, along_x), hn::Mul(dy, along_y)), half_length);
        y = hn::Sub(hn::Mul(dy, along_x), hn::Mul(dx, along_y));
    };
    const auto gap_squared = [&](Vector x, Vector y) HWY_ATTR {
        return length_squared(hn::Max(hn::Sub(hn::Abs(x), half_length), all(0)), y);
    };
    const auto gap_from_zero = [](Vector a, Vector b) HWY_ATTR {
        return hn::Max(hn::Min(a, b), hn::Neg(hn::Max(a, b)));
    };
    for (std::size_t first = 0; first < edges.count; first += hn::Lanes(floats)) {
        const Chunk& chunk = edges.chunks[first / Chunk::lanes];
        const std::size_t i = first % Chunk::lanes;
        const Mask rises = hn::RebindMask(
            floats, hn::TestBit(hn::Load(words, chunk.layers + i), hn::Set(words, rising_edge)));
        const Vector low = hn::Load(floats, chunk.anchor_y + i);
        const Vector high = hn::Load(floats, chunk.opposite_y + i);
        Vector ax = hn::Load(floats, chunk.anchor_x + i);
        Vector ay = hn::IfThenElse(rises, low, high);
        Vector bx = hn::Load(floats, chunk.opposite_x + i);
        Vector by = hn::IfThenElse(rises, high, low);
        turn(ax, ay);
        turn(bx, by);
        const Mask used = hn::FirstN(floats, std::min(edges.count - first, hn::Lanes(floats)));
        const Vector aside = gap_from_zero(ay, by);
        const Vector beyond = hn::Sub(gap_from_zero(ax, bx), half_length);
        const Mask near = hn::And(used, hn::Le(hn::Max(aside, beyond), half_width));

        const Vector moment = hn::Abs(hn::Sub(hn::Mul(ax, by), hn::Mul(ay, bx)));
        const Vector excess = hn::Sub(moment, hn::Mul(half_length, hn::Abs(hn::Sub(ay, by))));
        const Mask crosses = hn::And(hn::And(near, hn::Le(aside, all(slack))),
                                     hn::Le(excess, all(4 * slack * corridor.extent)));
        const Mask clears = hn::Ge(hn::Min(gap_squared(ax, ay), gap_squared(bx, by)), clearance);
        if (const std::uint32_t covers = bits_of(hn::And(crosses, clears))) {
            survey = {0, chunk.slot[i + std::countr_zero(covers)], true};
            return;
        }
        const std::uint32_t crossing = bits_of(crosses);
        const Slot first_across = chunk.slot[i + std::countr_zero(crossing) % Chunk::lanes];
        survey.across = crossing != 0 ? first_across : survey.across;
        const Vector slots = hn::BitCast(floats, hn::Load(words, chunk.slot + i));
        hn::StoreU(hn::BitCast(words, packed(slots, near)), words, out + survey.count);
        survey.count += static_cast<std::uint32_t>(hn::CountTrue(floats, near));
    }
}

Survey survey_edges(std::span<const Leaf> leaves, Leaf bounds, const Corridor& corridor,
                    Slot* out) {
    const Probe probe = Probe::along({corridor.origin, corridor.direction, corridor.length,
                                      1.5F * corridor.half_width + 1e-6F * corridor.extent});
    Survey survey;
    for (std::uint32_t first = 0; first < bounds.count; first += Leaf::longest_run) {
        std::uint64_t bits = HWY_NAMESPACE::touched_entries(bounds.run_from(first), probe);
        for (; bits != 0; bits &= bits - 1) {
            survey_leaf(leaves[first + std::countr_zero(bits)], corridor, out, survey);
            if (survey.covers) {
                return survey;
            }
        }
    }
    return survey;
}

}  // namespace HWY_NAMESPACE
}  // namespace ambit::spatial
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ambit::spatial {

HWY_EXPORT(touched_entries);
HWY_EXPORT(touched_siblings);
HWY_EXPORT(advance_leaf);
HWY_EXPORT(gather_candidates);
HWY_EXPORT(keep_movers);
HWY_EXPORT(find_crossings);
HWY_EXPORT(survey_edges);

void Candidates::make_room(std::size_t entries) {
    if (x.size() < entries + Chunk::lanes) {
        const std::size_t size = 2 * (entries + Chunk::lanes);
        for (std::vector<float>* column : {&x, &y, &old_x, &old_y}) {
            column->resize(size);
        }
        slot.resize(size);
    }
}

std::uint64_t touched_entries(Leaf run, const Probe& probe) {
    return HWY_DYNAMIC_DISPATCH(touched_entries)(run, probe);
}

std::uint32_t touched_siblings(const Box* four, const Probe& probe) {
    return HWY_DYNAMIC_DISPATCH(touched_siblings)(four, probe);
}

Box advance_leaf(Leaf leaf, const Vec2* positions, const Box& cell, float longest_step,
                 std::vector<Slot>& strays) {
    return HWY_DYNAMIC_DISPATCH(advance_leaf)(leaf, positions, cell, longest_step, strays);
}

void gather_candidates(std::span<const Leaf> leaves, const Neighbourhood& group, Candidates& out) {
    std::size_t entries = 0;
    for (const Leaf leaf : leaves) {
        entries += leaf.count;
    }
    out.make_room(entries);
    HWY_DYNAMIC_DISPATCH(gather_candidates)(leaves, group, out);
}

void keep_movers(const Candidates& all, Candidates& out) {
    out.make_room(all.x.size() - Chunk::lanes);
    HWY_DYNAMIC_DISPATCH(keep_movers)(all, out);
}

void find_crossings(const Candidates& candidates, std::span<const MovingObserver> observers,
                    std::vector<Suspect>& out) {
    HWY_DYNAMIC_DISPATCH(find_crossings)(candidates, observers, out);
}

Survey survey_edges(std::span<const Leaf> leaves, Leaf bounds, const Corridor& corridor,
                    Slot* out) {
    return HWY_DYNAMIC_DISPATCH(survey_edges)(leaves, bounds, corridor, out);
}

}  // namespace ambit::spatial
#endif
