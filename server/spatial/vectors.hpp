// What the vector kernels share. A kernel file includes itself once for each kind of CPU, and this
// header must be read again each time, so it has Highway's kind of guard. Every CPU must give the
// same results, so a kernel keeps its input's order, and uses no fused multiply-add where rounding
// could show. Each array that a kernel is given must have the padding of a `Column`.

#if defined(AMBIT_SPATIAL_VECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef AMBIT_SPATIAL_VECTORS
#undef AMBIT_SPATIAL_VECTORS
#else
#define AMBIT_SPATIAL_VECTORS
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>

#undef AMBIT_NATIVE_COMPRESS
#define AMBIT_NATIVE_COMPRESS (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3)

HWY_BEFORE_NAMESPACE();
namespace ambit::spatial {
namespace HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, AMBIT_NATIVE_COMPRESS ? 16 : 8>;
using Words = hn::RebindToUnsigned<Floats>;
using Vector = hn::Vec<Floats>;
using WordVector = hn::Vec<Words>;
using Mask = hn::Mask<Floats>;
inline constexpr Floats floats;
inline constexpr Words words;

HWY_INLINE Vector all(float value) {
    return hn::Set(floats, value);
}

HWY_INLINE std::uint32_t bits_of(Mask mask) {
    std::uint8_t bytes[8] = {};
    hn::StoreMaskBits(floats, mask, bytes);
    return bytes[0] | (std::uint32_t{bytes[1]} << 8);
}

/// The lanes that hold elements, in the vector that starts at element `first` of `count`.
HWY_INLINE Mask used_lanes(std::size_t first, std::size_t count) {
    return hn::FirstN(floats, std::min(count - first, hn::Lanes(floats)));
}

/// The lanes that have any of the bits.
HWY_INLINE Mask has_any(WordVector values, std::uint32_t bits) {
    return hn::RebindMask(floats, hn::Ne(hn::And(values, hn::Set(words, bits)), hn::Zero(words)));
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

/// Stores the chosen lanes together. It may overwrite a whole vector's room.
HWY_INLINE void store_chosen(Vector values, Mask chosen, float* out) {
    hn::StoreU(packed(values, chosen), floats, out);
}

HWY_INLINE void store_chosen(WordVector values, Mask chosen, std::uint32_t* out) {
    hn::StoreU(hn::BitCast(words, packed(hn::BitCast(floats, values), chosen)), words, out);
}

/// The lanes of the vector that starts at `first` that are among the first `count`, if any are.
HWY_INLINE auto lanes_below(std::size_t first, std::uint32_t count) {
    const hn::RebindToSigned<Floats> integers;
    return hn::RebindMask(
        words, hn::Lt(hn::Iota(integers, 0), hn::Set(integers, static_cast<int>(count - first))));
}

/// Lists the numbers below `size` whose lanes `wanted(first)` chooses, and returns how many.
template <class Wanted>
HWY_INLINE std::size_t list_rows(std::size_t size, std::uint32_t* out, Wanted wanted) {
    WordVector rows = hn::Iota(words, 0);
    std::size_t count = 0;
    for (std::size_t at = 0; at < size; at += hn::Lanes(floats)) {
        const Mask chosen = hn::And(used_lanes(at, size), wanted(at));
        store_chosen(rows, chosen, out + count);
        count += hn::CountTrue(floats, chosen);
        rows = hn::Add(rows, hn::Set(words, static_cast<std::uint32_t>(hn::Lanes(floats))));
    }
    return count;
}

}  // namespace HWY_NAMESPACE
}  // namespace ambit::spatial
HWY_AFTER_NAMESPACE();

#endif
