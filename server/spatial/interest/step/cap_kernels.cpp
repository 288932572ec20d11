#include "server/spatial/interest/step/cap_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/spatial/interest/step/cap_kernels.cpp"
#include <hwy/foreach_target.h>

#include "server/spatial/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace ambit::spatial {
namespace HWY_NAMESPACE {

std::size_t list_ranks(std::span<const ChunkRows> chunks, std::span<const Sight> sights,
                       const TestedRows& rows, const RankColumns& out) {
    // At the cut, a member counts as a tenth nearer than it is.
    constexpr float member_advantage = 0.9F * 0.9F;
    const ObserverBits bit = sights[0].observer;
    std::size_t count = 0;
    return list_rows(chunks.size() * Chunk::lanes, out.row, [&](std::size_t at) HWY_ATTR {
        const Chunk& chunk = *chunks[at / Chunk::lanes].chunk;
        const Vector x = hn::Load(floats, chunk.anchor_x + at % Chunk::lanes);
        const Vector y = hn::Load(floats, chunk.anchor_y + at % Chunk::lanes);
        Vector nearest = all(infinity);
        for (const Sight& sight : sights) {
            if (is_nowhere(sight.viewpoint)) {
                continue;
            }
            Vector squared = length_squared(hn::Sub(x, all(sight.viewpoint.x)),
                                            hn::Sub(y, all(sight.viewpoint.y)));
            if (sight.measure == ViewMeasure::sphere) {
                const Vector rise = hn::Sub(hn::LoadU(floats, rows.z + at), all(sight.z));
                squared = hn::Add(squared, hn::Mul(rise, rise));
            }
            nearest = hn::Min(nearest, squared);
        }
        const Vector weighted = hn::IfThenElse(has_any(hn::LoadU(words, rows.was + at), bit),
                                               hn::Mul(nearest, all(member_advantage)), nearest);
        const Mask chosen = has_any(hn::LoadU(words, rows.now + at), bit);
        store_chosen(hn::BitCast(words, nearest), chosen, out.key + count);
        store_chosen(hn::Add(hn::BitCast(words, weighted), hn::Set(words, 1)), chosen,
                     out.weighted_key + count);
        count += hn::CountTrue(floats, chosen);
        return chosen;
    });
}

/// Keys are below 2^31, and a signed comparison is one instruction on every CPU.
HWY_INLINE Mask is_less(WordVector a, WordVector b) {
    const hn::RebindToSigned<Floats> integers;
    return hn::RebindMask(floats, hn::Lt(hn::BitCast(integers, a), hn::BitCast(integers, b)));
}

std::uint32_t limit_for_members(std::span<const std::uint32_t> keys,
                                const std::uint32_t* weighted_keys, std::size_t places,
                                std::size_t sure_places) {
    const auto bits = [](const std::uint32_t* from) HWY_ATTR {
        return hn::BitCast(hn::RebindToSigned<Floats>(), hn::LoadU(words, from));
    };
    const hn::RebindToSigned<Floats> integers;
    auto last_member = hn::Zero(integers);
    auto first_other = hn::Set(integers, std::numeric_limits<std::int32_t>::max());
    std::size_t members = 0;
    for (std::size_t at = 0; at < keys.size(); at += hn::Lanes(words)) {
        const auto used = hn::RebindMask(integers, used_lanes(at, keys.size()));
        const auto key = bits(keys.data() + at);
        const auto weighted = bits(weighted_keys + at);
        // A member with no advantage to speak of passes for a newcomer, which only fails the test.
        const auto is_other = hn::Gt(weighted, key);
        const auto is_member = hn::AndNot(is_other, used);
        last_member = hn::Max(last_member, hn::IfThenElseZero(is_member, weighted));
        first_other =
            hn::IfThenElse(hn::And(used, is_other), hn::Min(first_other, key), first_other);
        members += hn::CountTrue(integers, is_member);
    }
    const std::int32_t limit = hn::GetLane(hn::MaxOfLanes(integers, last_member));
    first_other = hn::MinOfLanes(integers, first_other);
    std::size_t nearer = 0;
    for (std::size_t at = 0; at < keys.size(); at += hn::Lanes(words)) {
        const auto used = hn::RebindMask(integers, used_lanes(at, keys.size()));
        nearer +=
            hn::CountTrue(integers, hn::And(used, hn::Lt(bits(keys.data() + at), first_other)));
    }
    const bool stands =
        members == places && limit <= hn::GetLane(first_other) && nearer >= sure_places;
    return stands ? static_cast<std::uint32_t>(limit) + 1 : 0;
}

// Quickselect. Each round splits the keys around one of them, and goes on with one side.
Cutoff find_cutoff(std::span<const std::uint32_t> keys, std::size_t place, std::uint32_t* scratch,
                   std::uint32_t* more_scratch) {
    const std::uint32_t* from = keys.data();
    std::size_t size = keys.size();
    std::size_t passed = 0;
    // Rows come in spatial order, so a pivot from a fixed place could be the worst each time.
    for (std::uint32_t dice = 1;;) {
        dice = dice * 0x9E3779B1U + 0x7F4A7C15U;
        const std::uint32_t pivot = from[std::uint64_t{dice} * size >> 32];
        std::size_t smaller = 0;
        std::size_t larger = 0;
        for (std::size_t at = 0; at < size; at += hn::Lanes(floats)) {
            const WordVector some = hn::LoadU(words, from + at);
            const Mask used = used_lanes(at, size);
            const Mask below = hn::And(used, is_less(some, hn::Set(words, pivot)));
            const Mask above = hn::And(used, is_less(hn::Set(words, pivot), some));
            store_chosen(some, below, scratch + smaller);
            store_chosen(some, above, more_scratch + larger);
            smaller += hn::CountTrue(floats, below);
            larger += hn::CountTrue(floats, above);
        }
        const bool is_below = place < passed + smaller;
        if (!is_below && place < passed + size - larger) {
            return {pivot, passed + smaller, size - smaller - larger};
        }
        from = is_below ? scratch : more_scratch;
        passed += is_below ? 0 : size - larger;
        size = is_below ? smaller : larger;
    }
}

void zero_below(std::span<const std::uint32_t> keys, std::uint32_t limit, std::uint32_t* marks) {
    for (std::size_t at = 0; at < keys.size(); at += hn::Lanes(floats)) {
        const Mask below = is_less(hn::LoadU(words, keys.data() + at), hn::Set(words, limit));
        hn::StoreU(hn::IfThenZeroElse(hn::RebindMask(words, below), hn::LoadU(words, marks + at)),
                   words, marks + at);
    }
}

}  // namespace HWY_NAMESPACE
}  // namespace ambit::spatial
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ambit::spatial {

HWY_EXPORT(list_ranks);
HWY_EXPORT(limit_for_members);
HWY_EXPORT(find_cutoff);
HWY_EXPORT(zero_below);

std::size_t list_ranks(std::span<const ChunkRows> chunks, std::span<const Sight> sights,
                       const TestedRows& rows, const RankColumns& out) {
    return HWY_DYNAMIC_DISPATCH(list_ranks)(chunks, sights, rows, out);
}

std::uint32_t limit_for_members(std::span<const std::uint32_t> keys,
                                const std::uint32_t* weighted_keys, std::size_t places,
                                std::size_t sure_places) {
    return HWY_DYNAMIC_DISPATCH(limit_for_members)(keys, weighted_keys, places, sure_places);
}

Cutoff find_cutoff(std::span<const std::uint32_t> keys, std::size_t place, std::uint32_t* scratch,
                   std::uint32_t* more_scratch) {
    return HWY_DYNAMIC_DISPATCH(find_cutoff)(keys, place, scratch, more_scratch);
}

void zero_below(std::span<const std::uint32_t> keys, std::uint32_t limit, std::uint32_t* marks) {
    HWY_DYNAMIC_DISPATCH(zero_below)(keys, limit, marks);
}

}  // namespace ambit::spatial
#endif
