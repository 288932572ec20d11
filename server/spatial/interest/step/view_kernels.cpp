#include "server/spatial/interest/step/view_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/spatial/interest/step/view_kernels.cpp"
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

}  // namespace HWY_NAMESPACE
}  // namespace ambit::spatial
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ambit::spatial {

HWY_EXPORT(find_tiles);
HWY_EXPORT(test_tiles);
HWY_EXPORT(clear_other_layers);

std::size_t find_tiles(const CellTree& tree, const Reaches& reaches, SightBits sights,
                       ReachedNode* queue, Tile* out) {
    return HWY_DYNAMIC_DISPATCH(find_tiles)(tree, reaches, sights, queue, out);
}

void test_tiles(std::span<const Tile> tiles, const SightBatch& batch, const TestedRows& rows) {
    HWY_DYNAMIC_DISPATCH(test_tiles)(tiles, batch, rows);
}

void clear_other_layers(std::span<const ChunkRows> chunks, Layers wanted, ObserverBits observers,
                        ObserverBits* now) {
    HWY_DYNAMIC_DISPATCH(clear_other_layers)(chunks, wanted, observers, now);
}

}  // namespace ambit::spatial
#endif
