#include "server/spatial/interest/step/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/spatial/interest/step/kernels.cpp"
#include <hwy/foreach_target.h>

#include "server/spatial/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace ambit::spatial {
namespace HWY_NAMESPACE {

/// The bounding boxes of a batch of sights.
struct alignas(64) SightBounds {
    explicit SightBounds(const Reaches& reaches) {
        for (std::size_t at = 0; at < Reaches::capacity; at += hn::Lanes(floats)) {
            const Vector radius = hn::Sqrt(hn::Load(floats, reaches.outer_squared + at));
            const auto span = [&](const float* centres, const float* halves, float* low,
                                  float* high) HWY_ATTR {
                const Vector centre = hn::Load(floats, centres + at);
                const Vector reach = hn::Add(hn::Load(floats, halves + at), radius);
                // Wider by more than rounding, or a square that underflows, can account for.
                const Vector slack = hn::Mul(hn::Add(hn::Abs(centre), reach), all(0x1p-20F));
                const Vector half = hn::Add(hn::Add(reach, slack), all(1e-18F));
                hn::Store(hn::Sub(centre, half), floats, low + at);
                hn::Store(hn::Add(centre, half), floats, high + at);
            };
            span(reaches.x, reaches.half_x, min_x, max_x);
            span(reaches.y, reaches.half_y, min_y, max_y);
        }
    }

    /// A viewpoint that is `nowhere` overlaps nothing.
    [[nodiscard]] HWY_INLINE SightBits overlapping(const Box box) const {
        SightBits bits = 0;
        for (std::size_t at = 0; at < Reaches::capacity; at += hn::Lanes(floats)) {
            const Mask across = hn::And(hn::Le(hn::Load(floats, min_x + at), all(box.max.x)),
                                        hn::Le(all(box.min.x), hn::Load(floats, max_x + at)));
            const Mask along = hn::And(hn::Le(hn::Load(floats, min_y + at), all(box.max.y)),
                                       hn::Le(all(box.min.y), hn::Load(floats, max_y + at)));
            bits |= bits_of(hn::And(across, along)) << at;
        }
        return bits;
    }

    float min_x[Reaches::capacity];
    float min_y[Reaches::capacity];
    float max_x[Reaches::capacity];
    float max_y[Reaches::capacity];
};

/// Sorts the sights whose bounding boxes overlap a leaf's by how much of it they can hold.
HWY_INLINE Tile tile_for(const Reaches& reaches, SightBits overlapping, Leaf leaf, const Box box) {
    SightBits some = 0;
    SightBits whole = 0;
    for (std::size_t at = 0; at < Reaches::capacity; at += hn::Lanes(floats)) {
        const Vector left = hn::Sub(all(box.min.x), hn::Load(floats, reaches.x + at));
        const Vector right = hn::Sub(hn::Load(floats, reaches.x + at), all(box.max.x));
        const Vector below = hn::Sub(all(box.min.y), hn::Load(floats, reaches.y + at));
        const Vector above = hn::Sub(hn::Load(floats, reaches.y + at), all(box.max.y));
        const Vector gap_x = hn::Sub(hn::Max(left, right), hn::Load(floats, reaches.half_x + at));
        const Vector gap_y = hn::Sub(hn::Max(below, above), hn::Load(floats, reaches.half_y + at));
        const Vector nearest = length_squared(hn::Max(gap_x, all(0)), hn::Max(gap_y, all(0)));
        const Vector furthest = length_squared(hn::Min(left, right), hn::Min(below, above));
        some |= bits_of(hn::Le(nearest, hn::Load(floats, reaches.outer_squared + at))) << at;
        whole |= bits_of(hn::Le(furthest, hn::Load(floats, reaches.inner_squared + at))) << at;
    }
    return {leaf, overlapping & whole, overlapping & some & ~whole};
}

std::size_t find_tiles(const CellTree& tree, const Reaches& reaches, SightBits sights,
                       ReachedNode* queue, Tile* out) {
    const SightBounds bounds(reaches);
    // Inner nodes queue up from the front and leaves from the back, with no branch to mispredict.
    ReachedNode* const end = queue + tree.nodes() + 2;
    ReachedNode* inner = queue;
    ReachedNode* leaves = end;
    const auto push = [&](std::uint32_t node, std::uint32_t children, SightBits bits) {
        *inner = leaves[-1] = {node, children, bits};
        inner += static_cast<int>(bits != 0) & static_cast<int>(children != 0);
        leaves -= static_cast<int>(bits != 0) & static_cast<int>(children == 0);
    };
    push(0, tree.children_of(0), sights & bounds.overlapping(tree.bounds_of(0)));
    for (const ReachedNode* next = queue; next != inner; ++next) {
        const std::uint32_t first = next->children;
        // All four are read before any is pushed, so that no load waits on those stores.
        std::array<ReachedNode, 4> four;
        for (std::uint32_t child = 0; child < 4; ++child) {
            four[child] = {first + child, tree.children_of(first + child),
                           sights & bounds.overlapping(tree.bounds_of(first + child))};
        }
        for (const auto [node, children, bits] : four) {
            push(node, children, bits);
        }
    }
    std::size_t count = 0;
    for (const ReachedNode& reached : std::span(leaves, end)) {
        const Tile tile = tile_for(reaches, reached.sights, tree.leaf_of(reached.node),
                                   tree.bounds_of(reached.node));
        out[count] = tile;
        out[count].node = reached.node;
        count += (tile.whole | tile.partial) != 0 ? 1 : 0;
    }
    return count;
}

/// The lanes of the vector that starts at `first` that are among the first `count`, if any are.
HWY_INLINE auto lanes_below(std::size_t first, std::uint32_t count) {
    const hn::RebindToSigned<Floats> integers;
    return hn::RebindMask(
        words, hn::Lt(hn::Iota(integers, 0), hn::Set(integers, static_cast<int>(count - first))));
}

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

HWY_INLINE WordVector with_bits(WordVector bits, Mask where, ObserverBits more) {
    return hn::Or(bits, hn::IfThenElseZero(hn::RebindMask(words, where), hn::Set(words, more)));
}

/// `Sight::holds`, for the vector of rows that starts at `row`.
template <bool with_heights, bool with_ranges, ViewShape shape>
HWY_INLINE Mask holds(const Sight& sight, const TestedRows& rows, std::size_t row, Vector x,
                      Vector y) {
    const WordVector was = hn::Load(words, rows.was + row);
    const Mask member = hn::RebindMask(floats, hn::TestBit(was, hn::Set(words, sight.observer)));
    const auto ring = [&](float enter, float leave)
                          HWY_ATTR { return hn::IfThenElse(member, all(leave), all(enter)); };
    const Vector dx = hn::Sub(x, all(sight.viewpoint.x));
    const Vector dy = hn::Sub(y, all(sight.viewpoint.y));
    Vector rise = all(0);
    if constexpr (with_heights) {
        rise = hn::Abs(hn::Sub(hn::Load(floats, rows.z + row), all(sight.z)));
    }
    const bool is_sphere = with_heights && sight.measure == ViewMeasure::sphere;
    Mask inside;
    if constexpr (shape == ViewShape::box && !with_ranges) {
        const Vector across = is_sphere ? hn::Max(hn::Abs(dx), rise) : hn::Abs(dx);
        inside = hn::And(hn::Le(across, ring(sight.radii.enter, sight.radii.leave)),
                         hn::Le(hn::Abs(dy), ring(sight.limits.enter, sight.limits.leave)));
    } else {
        const Vector flat = length_squared(dx, dy);
        const Vector squared = is_sphere ? hn::Add(flat, hn::Mul(rise, rise)) : flat;
        if constexpr (with_ranges) {
            inside =
                hn::Le(squared, hn::IfThenElse(member, hn::Load(floats, rows.leave_squared + row),
                                               hn::Load(floats, rows.enter_squared + row)));
        } else {
            inside = hn::Le(squared, ring(sight.limits.enter, sight.limits.leave));
        }
        if constexpr (shape == ViewShape::cone) {
            const Vector ahead =
                hn::Add(hn::Mul(dx, all(sight.facing.x)), hn::Mul(dy, all(sight.facing.y)));
            const Vector cosine = ring(sight.enter_cosine, sight.leave_cosine);
            inside = hn::And(inside, hn::Or(hn::Le(cosine, all(-1)),
                                            hn::Ge(ahead, hn::Mul(hn::Sqrt(flat), cosine))));
        }
    }
    if (with_heights && sight.measure == ViewMeasure::cylinder) {
        inside =
            hn::And(inside, hn::Le(rise, ring(sight.half_height.enter, sight.half_height.leave)));
    }
    return inside;
}

/// Tests up to four vectors of a tile's rows at once, so that each sight is read only once for
/// them.
template <bool with_heights, bool with_ranges, ViewShape shape, std::size_t vectors>
HWY_INLINE void test_block(const Tile& tile, const Sight* sights, const TestedRows& rows,
                           SightBits tested, ObserverBits whole, std::size_t first) {
    const Chunk* const chunks = tile.leaf.chunks + first / Chunk::lanes;
    const std::size_t first_lane = 4 * hn::Lanes(floats) < Chunk::lanes ? first % Chunk::lanes : 0;
    const std::size_t first_row = tile.first_row + first;
    // Some CPUs' vectors cannot be kept in an array.
    WordVector a = hn::Set(words, whole);
    WordVector b = a;
    WordVector c = a;
    WordVector d = a;
    const auto for_vectors = [&](auto visit) HWY_ATTR {
        visit(a, 0);
        if constexpr (vectors > 1) {
            visit(b, hn::Lanes(floats));
        }
        if constexpr (vectors > 2) {
            visit(c, 2 * hn::Lanes(floats));
        }
        if constexpr (vectors > 3) {
            visit(d, 3 * hn::Lanes(floats));
        }
    };
    for (SightBits bits = tested; bits != 0; bits &= bits - 1) {
        const Sight& sight = sights[std::countr_zero(bits)];
        for_vectors([&](WordVector& now, std::size_t at) HWY_ATTR {
            const Chunk& chunk = chunks[at / Chunk::lanes];
            const std::size_t lane = first_lane + at % Chunk::lanes;
            const Mask inside = holds<with_heights, with_ranges, shape>(
                sight, rows, first_row + at, hn::Load(floats, chunk.anchor_x + lane),
                hn::Load(floats, chunk.anchor_y + lane));
            now = with_bits(now, inside, sight.observer);
        });
    }
    for_vectors([&](WordVector& now, std::size_t at) HWY_ATTR {
        ObserverBits* const to = rows.now + first_row + at;
        const WordVector used = hn::IfThenElseZero(lanes_below(first + at, tile.leaf.count), now);
        hn::Store(hn::Or(hn::Load(words, to), used), words, to);
    });
}

template <bool with_heights, bool with_ranges, ViewShape shape>
void test_shape(std::span<const Tile> tiles, const Sight* sights, SightBits of_shape,
                const TestedRows& given) {
    const TestedRows rows = given;
    const std::size_t lanes = hn::Lanes(floats);
    for (const Tile tile : tiles) {
        if (((tile.whole | tile.partial) & of_shape) == 0) {
            continue;
        }
        ObserverBits whole = 0;
        for (SightBits bits = tile.whole & of_shape; bits != 0; bits &= bits - 1) {
            whole |= sights[std::countr_zero(bits)].observer;
        }
        const SightBits tested = tile.partial & of_shape;
        std::size_t first = 0;
        for (; first + 3 * lanes < tile.leaf.count; first += 4 * lanes) {
            test_block<with_heights, with_ranges, shape, 4>(tile, sights, rows, tested, whole,
                                                            first);
        }
        if (first + 2 * lanes < tile.leaf.count) {
            test_block<with_heights, with_ranges, shape, 3>(tile, sights, rows, tested, whole,
                                                            first);
        } else if (first + lanes < tile.leaf.count) {
            test_block<with_heights, with_ranges, shape, 2>(tile, sights, rows, tested, whole,
                                                            first);
        } else if (first < tile.leaf.count) {
            test_block<with_heights, with_ranges, shape, 1>(tile, sights, rows, tested, whole,
                                                            first);
        }
    }
}

template <ViewShape shape>
void test_any_rows(std::span<const Tile> tiles, const SightBatch& batch, const TestedRows& rows) {
    const bool ranged = rows.enter_squared != nullptr;
    const auto flat = ranged ? test_shape<false, true, shape> : test_shape<false, false, shape>;
    const auto raised = ranged ? test_shape<true, true, shape> : test_shape<true, false, shape>;
    if (const SightBits of_shape = batch.by_shape[static_cast<std::size_t>(shape)]) {
        (rows.z == nullptr ? flat : raised)(tiles, batch.sights, of_shape, rows);
    }
}

void test_tiles(std::span<const Tile> tiles, const SightBatch& batch, const TestedRows& rows) {
    test_any_rows<ViewShape::circle>(tiles, batch, rows);
    test_any_rows<ViewShape::box>(tiles, batch, rows);
    test_any_rows<ViewShape::cone>(tiles, batch, rows);
}

void clear_other_layers(std::span<const ChunkRows> chunks, Layers wanted, ObserverBits observers,
                        ObserverBits* now) {
    for (const ChunkRows rows : chunks) {
        for (std::size_t i = 0; i < Chunk::lanes; i += hn::Lanes(words), now += hn::Lanes(words)) {
            const Mask shares = has_any(hn::Load(words, rows.chunk->layers + i), wanted);
            const WordVector kept = with_bits(hn::Set(words, ~observers), shares, observers);
            hn::Store(hn::And(hn::Load(words, now), kept), words, now);
        }
    }
}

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

HWY_EXPORT(find_tiles);
HWY_EXPORT(open_rows);
HWY_EXPORT(recall_rows);
HWY_EXPORT(test_tiles);
HWY_EXPORT(clear_other_layers);
HWY_EXPORT(rows_with);
HWY_EXPORT(rows_that_differ);
HWY_EXPORT(find_row);
HWY_EXPORT(list_ranks);
HWY_EXPORT(limit_for_members);
HWY_EXPORT(find_cutoff);
HWY_EXPORT(zero_below);

std::size_t find_tiles(const CellTree& tree, const Reaches& reaches, SightBits sights,
                       ReachedNode* queue, Tile* out) {
    return HWY_DYNAMIC_DISPATCH(find_tiles)(tree, reaches, sights, queue, out);
}

void open_rows(std::span<const ChunkRows> chunks, Slot* entity, ObserverBits* was,
               ObserverBits* now) {
    HWY_DYNAMIC_DISPATCH(open_rows)(chunks, entity, was, now);
}

std::span<std::uint32_t> recall_rows(const Recalled& from, const Recalling& to,
                                     std::uint32_t* out) {
    return {out, HWY_DYNAMIC_DISPATCH(recall_rows)(from, to, out)};
}

void test_tiles(std::span<const Tile> tiles, const SightBatch& batch, const TestedRows& rows) {
    HWY_DYNAMIC_DISPATCH(test_tiles)(tiles, batch, rows);
}

void clear_other_layers(std::span<const ChunkRows> chunks, Layers wanted, ObserverBits observers,
                        ObserverBits* now) {
    HWY_DYNAMIC_DISPATCH(clear_other_layers)(chunks, wanted, observers, now);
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
