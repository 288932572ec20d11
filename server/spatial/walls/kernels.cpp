#include "server/spatial/walls/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/spatial/walls/kernels.cpp"
#include <hwy/foreach_target.h>

#include "server/spatial/vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace ambit::spatial {
namespace HWY_NAMESPACE {

/// Nearer than this, squares underflow and a line of sight has no direction.
constexpr float shortest_sight = 1e-6F;

// Over a length of n margins, `SightLines::half_width` is n / sqrt(n² - 4) margins. It has none for
// an n of 2.2 or less, and then only a single edge can hide a target.
constexpr float surely_too_short = 2.19F;
constexpr float widest_corridor = 2.41F;
constexpr float long_corridor = 6;
constexpr float widest_long_corridor = 1.07F;

/// Rounding errors are far less than this share of the numbers involved.
constexpr float rounding = 2e-6F;

/// How far apart zero and the span from a to b are; negative if it holds zero.
HWY_INLINE Vector gap_from_zero(Vector a, Vector b) {
    return hn::Max(hn::Min(a, b), hn::Neg(hn::Max(a, b)));
}

/// How far a point is to the left of a line from the origin, and how far along it.
HWY_INLINE Vector left_of(Vector x, Vector y, Vector along_x, Vector along_y) {
    return hn::NegMulAdd(x, along_y, hn::Mul(y, along_x));
}

HWY_INLINE Vector ahead_on(Vector x, Vector y, Vector along_x, Vector along_y) {
    return hn::MulAdd(x, along_x, hn::Mul(y, along_y));
}

HWY_INLINE Vector beyond(const SeenEdges& edges, std::size_t edge, Vector x, Vector y) {
    return hn::MulAdd(x, all(edges.normal_x[edge]),
                      hn::MulSub(y, all(edges.normal_y[edge]), all(edges.offset[edge])));
}

HWY_INLINE void store_findings(Mask clear, Mask hidden, Vector length, std::uint32_t* out) {
    const auto choose = [](Mask where, Finding finding, WordVector otherwise) HWY_ATTR {
        return hn::IfThenElse(hn::RebindMask(words, where), hn::Set(words, finding), otherwise);
    };
    const WordVector found =
        choose(hidden, found_hidden, choose(clear, found_clear, hn::Set(words, found_doubtful)));
    hn::StoreU(choose(hn::Lt(length, all(shortest_sight)), found_doubtful, found), words, out);
}

void see_edges(std::span<const Edge> edges, Vec2 viewpoint, float radius, float reach,
               SeenEdges& out) {
    const auto size_of = [](Vector x, Vector y)
                             HWY_ATTR { return hn::Add(hn::Abs(x), hn::Abs(y)); };
    out.resize(edges.size());
    Vector largest_slack = all(0);
    std::size_t count = 0;
    for (std::size_t at = 0; at < edges.size(); at += hn::Lanes(floats)) {
        Vector ax, ay, bx, by;
        hn::LoadInterleaved4(floats, reinterpret_cast<const float*>(edges.data() + at), ax, ay, bx,
                             by);
        const Vector along_x = hn::Sub(bx, ax);
        const Vector along_y = hn::Sub(by, ay);
        ax = hn::Sub(ax, all(viewpoint.x));
        ay = hn::Sub(ay, all(viewpoint.y));
        bx = hn::Sub(bx, all(viewpoint.x));
        by = hn::Sub(by, all(viewpoint.y));
        const Vector gap = length_squared(hn::Max(gap_from_zero(ax, bx), all(0)),
                                          hn::Max(gap_from_zero(ay, by), all(0)));
        const Mask near = hn::And(used_lanes(at, edges.size()), hn::Le(gap, all(radius * radius)));

        if (hn::AllFalse(floats, near)) {
            continue;
        }
        const Vector scale = hn::Div(all(1), hn::Max(size_of(along_x, along_y), all(1e-30F)));
        const Vector unit_x = hn::Mul(along_x, scale);
        const Vector unit_y = hn::Mul(along_y, scale);
        const Vector offset = left_of(unit_x, unit_y, ax, ay);
        const Vector size = hn::Add(size_of(ax, ay), size_of(bx, by));
        const Vector slack = hn::Mul(hn::Add(size, all(2 * reach)), all(rounding));
        const Mask clockwise = hn::Lt(offset, all(0));
        const Mask end_on = hn::Le(hn::Abs(offset), slack);
        const Vector sign = hn::IfThenZeroElse(end_on, hn::IfThenElse(clockwise, all(-1), all(1)));
        // An edge that is seen end on may be the wrong way round. That matters more the nearer it
        // is, and if the viewpoint is on it, the slack leaves every target in doubt.
        const Vector nearness =
            hn::Div(hn::Mul(size, size), hn::Max(ahead_on(ax, ay, bx, by), all(1e-30F)));
        const Vector doubt = hn::Mul(hn::Min(hn::Add(nearness, all(1)), all(1 / rounding)), all(4));
        const Vector its_slack = hn::IfThenElse(end_on, hn::Mul(slack, doubt), slack);
        largest_slack = hn::Max(largest_slack, hn::IfThenElseZero(near, its_slack));
        const auto keep = [&](Vector values, Column<float>& column)
                              HWY_ATTR { store_chosen(values, near, column.data() + count); };
        keep(hn::IfThenElse(clockwise, bx, ax), out.first_x);
        keep(hn::IfThenElse(clockwise, by, ay), out.first_y);
        keep(hn::IfThenElse(clockwise, ax, bx), out.second_x);
        keep(hn::IfThenElse(clockwise, ay, by), out.second_y);
        keep(hn::Mul(unit_y, sign), out.normal_x);
        keep(hn::Mul(hn::Neg(unit_x), sign), out.normal_y);
        keep(hn::Mul(offset, sign), out.offset);
        store_chosen(hn::Add(hn::Iota(words, 0), hn::Set(words, static_cast<std::uint32_t>(at))),
                     near, out.source.data() + count);
        count += hn::CountTrue(floats, near);
    }
    out.resize(count);
    out.slack = hn::GetLane(hn::MaxOfLanes(floats, largest_slack));
}

// A set of conditions is kept as the least of their margins, which is positive if they all hold.
// That is quicker than comparing each.
void glance(const SeenEdges& edges, Targets targets, float margin, std::uint32_t* out) {
    for (std::size_t at = 0; at < targets.count; at += hn::Lanes(floats)) {
        const Vector x = hn::LoadU(floats, targets.x + at);
        const Vector y = hn::LoadU(floats, targets.y + at);
        const Vector length = hn::Sqrt(length_squared(x, y));
        const Vector along_x = hn::Div(x, hn::Max(length, all(shortest_sight)));
        const Vector along_y = hn::Div(y, hn::Max(length, all(shortest_sight)));
        Vector covered = all(-infinity);
        Vector crossed = covered;
        for (std::size_t edge = 0; edge < edges.source.size(); ++edge) {
            const Vector overhang = hn::Min(
                left_of(along_x, along_y, all(edges.first_x[edge]), all(edges.first_y[edge])),
                left_of(all(edges.second_x[edge]), all(edges.second_y[edge]), along_x, along_y));
            const Vector past = beyond(edges, edge, x, y);
            covered = hn::Max(covered, hn::Min(hn::Sub(overhang, all(margin)), past));
            crossed = hn::Max(crossed, hn::Min(overhang, past));
        }
        store_findings(hn::Lt(crossed, all(-edges.slack)), hn::Gt(covered, all(edges.slack)),
                       length, out + at);
    }
}

// `SightLines` finds a target hidden only if what no edge blocks is a mere seam. So it is enough to
// find one bundle of lines, a little wider than a seam, that every edge leaves alone. One is tried
// along each side of the corridor.
void peer(const SeenEdges& edges, Targets targets, float margin, std::uint32_t* out) {
    const Vector slack = all(edges.slack);
    // The bundle lies just inside the margin, and is five times as wide as the widest seam.
    const Vector bundle_offset = all(0.985F * margin);
    const Vector bundle_radius = all(0.01F * margin + edges.slack);
    for (std::size_t at = 0; at < targets.count; at += hn::Lanes(floats)) {
        const Vector x = hn::LoadU(floats, targets.x + at);
        const Vector y = hn::LoadU(floats, targets.y + at);
        const Vector length = hn::Sqrt(length_squared(x, y));
        const Vector inverse = hn::Div(all(1), hn::Max(length, all(shortest_sight)));
        const Vector along_x = hn::Mul(x, inverse);
        const Vector along_y = hn::Mul(y, inverse);
        const Vector middle = hn::Mul(length, all(0.5F));
        const Vector half_width =
            hn::IfThenElse(hn::Gt(length, all(long_corridor * margin)),
                           all(widest_long_corridor * margin), all(widest_corridor * margin));
        // Within the two margins, an edge counts only if its line parts the viewpoint and target.
        const Vector between = hn::Add(hn::Sub(middle, all(margin)), slack);
        const Vector throughout = hn::Add(hn::Add(middle, half_width), slack);
        // The squared gap that the ends of a crossing edge leave around the line, at most.
        Vector sure_cover = all(-1);
        Vector possible_cover = all(-1);
        Vector left = all(1);
        Vector right = left;
        for (std::size_t edge = 0; edge < edges.source.size(); ++edge) {
            // The ends, in a frame with the line's middle at the origin and its length along x.
            const Vector ay =
                left_of(all(edges.first_x[edge]), all(edges.first_y[edge]), along_x, along_y);
            const Vector by =
                left_of(all(edges.second_x[edge]), all(edges.second_y[edge]), along_x, along_y);
            const Vector ax = hn::MulAdd(all(edges.first_x[edge]), along_x,
                                         hn::MulSub(all(edges.first_y[edge]), along_y, middle));
            const Vector bx = hn::MulAdd(all(edges.second_x[edge]), along_x,
                                         hn::MulSub(all(edges.second_y[edge]), along_y, middle));
            const Vector past = beyond(edges, edge, x, y);

            const auto clearance = [&](Vector end_x, Vector end_y) HWY_ATTR {
                const Vector over = hn::Max(hn::Sub(hn::Abs(end_x), middle), all(0));
                return hn::MulAdd(over, over, hn::Mul(end_y, end_y));
            };
            const Vector cover = hn::Min(clearance(ax, ay), clearance(bx, by));
            const Vector crossing = hn::Min(hn::Min(hn::Neg(ay), by), past);
            sure_cover =
                hn::IfThenElse(hn::Gt(crossing, slack), hn::Max(sure_cover, cover), sure_cover);
            possible_cover = hn::IfThenElse(hn::Ge(crossing, hn::Neg(slack)),
                                            hn::Max(possible_cover, cover), possible_cover);

            const Mask counts =
                hn::Le(gap_from_zero(ax, bx),
                       hn::IfThenElse(hn::Ge(past, hn::Neg(slack)), throughout, between));
            // A bundle fans out beyond the viewpoint and the target.
            const Vector furthest = hn::Max(hn::Max(hn::Abs(ax), hn::Abs(bx)), middle);
            const Vector room =
                hn::Mul(hn::Mul(bundle_radius, hn::Add(inverse, inverse)), furthest);
            const Vector low = hn::Sub(hn::Min(ay, by), room);
            const Vector high = hn::Add(hn::Max(ay, by), room);
            left = hn::IfThenElse(
                counts,
                hn::Min(left, hn::Max(hn::Sub(low, bundle_offset), hn::Sub(bundle_offset, high))),
                left);
            right = hn::IfThenElse(counts,
                                   hn::Min(right, hn::Max(hn::Add(low, bundle_offset),
                                                          hn::Neg(hn::Add(high, bundle_offset)))),
                                   right);
        }
        const float more = margin + 2 * edges.slack;
        const float less = std::max(margin - 2 * edges.slack, 0.0F);
        const Mask passes = hn::Or(hn::Gt(hn::Max(left, right), all(0)),
                                   hn::Lt(length, all(surely_too_short * margin)));
        store_findings(hn::And(passes, hn::Lt(possible_cover, all(less * less))),
                       hn::Gt(sure_cover, all(more * more)), length, out + at);
    }
}

std::size_t edges_along(const SeenEdges& edges, Vec2 target, float half_width, std::uint32_t* out) {
    const Vec2 along = normalised(target);
    const Vector middle = all(length(target) / 2);
    std::size_t count = 0;
    for (std::size_t at = 0; at < edges.source.size(); at += hn::Lanes(floats)) {
        const Vector first_x = hn::LoadU(floats, edges.first_x.data() + at);
        const Vector first_y = hn::LoadU(floats, edges.first_y.data() + at);
        const Vector second_x = hn::LoadU(floats, edges.second_x.data() + at);
        const Vector second_y = hn::LoadU(floats, edges.second_y.data() + at);
        const Vector ax = hn::Sub(ahead_on(first_x, first_y, all(along.x), all(along.y)), middle);
        const Vector bx = hn::Sub(ahead_on(second_x, second_y, all(along.x), all(along.y)), middle);
        const Vector ay = left_of(first_x, first_y, all(along.x), all(along.y));
        const Vector by = left_of(second_x, second_y, all(along.x), all(along.y));
        const Vector gap_x = gap_from_zero(ax, bx);
        const Vector gap_y = gap_from_zero(ay, by);
        const Mask near =
            hn::And(used_lanes(at, edges.source.size()),
                    hn::Le(hn::Max(hn::Sub(gap_x, middle), gap_y), all(half_width + edges.slack)));
        store_chosen(hn::LoadU(words, edges.source.data() + at), near, out + count);
        count += hn::CountTrue(floats, near);
    }
    return count;
}

}  // namespace HWY_NAMESPACE
}  // namespace ambit::spatial
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ambit::spatial {

HWY_EXPORT(see_edges);
HWY_EXPORT(glance);
HWY_EXPORT(peer);
HWY_EXPORT(edges_along);

void see_edges(std::span<const Edge> edges, Vec2 viewpoint, float radius, float reach,
               SeenEdges& out) {
    HWY_DYNAMIC_DISPATCH(see_edges)(edges, viewpoint, radius, reach, out);
}

void glance(const SeenEdges& edges, Targets targets, float margin, std::uint32_t* out) {
    HWY_DYNAMIC_DISPATCH(glance)(edges, targets, margin, out);
}

void peer(const SeenEdges& edges, Targets targets, float margin, std::uint32_t* out) {
    HWY_DYNAMIC_DISPATCH(peer)(edges, targets, margin, out);
}

std::size_t edges_along(const SeenEdges& edges, Vec2 target, float half_width, std::uint32_t* out) {
    return HWY_DYNAMIC_DISPATCH(edges_along)(edges, target, half_width, out);
}

}  // namespace ambit::spatial
#endif
