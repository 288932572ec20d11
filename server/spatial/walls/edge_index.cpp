#include "server/spatial/walls/edge_index.hpp"

namespace ambit::spatial {
namespace {

/// An edge is a long diagonal if its box is larger than this both ways.
constexpr float longest_boxed = 32;

// A shallow line is y = slope * x + intercept, and a steep one is x = slope * y + intercept, so
// every slope is within ±1. In the tree, a slope is scaled to weigh about as much as an intercept
// does, and shifted to the negative side for a shallow line and the positive for a steep one.
constexpr float slope_scale = 1024;
constexpr float slope_shift = 2 * slope_scale;

Vec2 transposed(Vec2 v) {
    return {v.y, v.x};
}

bool is_long_diagonal(const Edge& edge) {
    const Vec2 along = edge.to - edge.from;
    return std::min(std::abs(along.x), std::abs(along.y)) > longest_boxed;
}

/// An edge belongs to the square that holds its middle, in a grid of squares as large as it is.
struct Bundle {
    explicit Bundle(const Edge& edge) {
        const Box bounds = Entry{edge.from, edge.to}.bounds();
        const Vec2 size = bounds.max - bounds.min;
        const int level = std::ilogb(std::max(size.x, size.y)) + 1;
        const float width = std::ldexp(1.0F, level);
        const Vec2 square{std::floor(bounds.centre().x / width),
                          std::floor(bounds.centre().y / width)};
        const auto bits = [](float place) { return static_cast<std::uint64_t>(place + 0x1p20F); };
        key = bits(square.x) << 32 | bits(square.y) << 8 | static_cast<unsigned>(level);
        box = widened({square * width, square * width + Vec2{width, width}}, width / 2);
    }

    std::uint64_t key;
    Box box;
};

}  // namespace

void EdgeIndex::insert(Slot slot) {
    const Edge& edge = edges_[slot];
    if (!is_long_diagonal(edge)) {
        const Box box = Entry{edge.from, edge.to}.bounds();
        const bool rightward = edge.from.x < edge.to.x;
        const Layers diagonal = rightward == (edge.from.y < edge.to.y) ? rising : falling;
        boxes_.insert({box.min, box.max, slot, diagonal | (rightward ? 0 : leftward)});
        return;
    }
    const bool is_steep = std::abs(edge.to.y - edge.from.y) > std::abs(edge.to.x - edge.from.x);
    const Vec2 from = is_steep ? transposed(edge.from) : edge.from;
    const Vec2 to = is_steep ? transposed(edge.to) : edge.to;
    const double slope = (double{to.y} - from.y) / (double{to.x} - from.x);
    const Vec2 line{static_cast<float>(slope * slope_scale + (is_steep ? 1 : -1) * slope_shift),
                    static_cast<float>(from.y - slope * from.x)};
    line_slack_ = std::max(line_slack_, rounding_slack(Entry{from, to}.bounds()));
    const Bundle bundle(edge);
    Slot found = bundle_keys_.find(bundle.key);
    if (found == no_slot) {
        found = bundle_keys_.insert(bundle.key);
        bundles_.resize(bundle_keys_.slots());
        bundles_[found] = std::make_unique<CellTree>(storage_, QuadtreeOptions{.leaf_size = 8});
        bundle_boxes_.insert({bundle.box.min, bundle.box.max, found, 1});
    }
    bundles_[found]->insert({line, nowhere, slot});
}

void EdgeIndex::erase(Slot slot) {
    if (!is_long_diagonal(edges_[slot])) {
        boxes_.erase(slot);
        return;
    }
    const Slot found = bundle_keys_.find(Bundle(edges_[slot]).key);
    bundles_[found]->erase(slot);
    if (bundles_[found]->size() == 0) {
        bundles_[found].reset();
        bundle_boxes_.erase(found);
        bundle_keys_.erase(found);
    }
}

bool EdgeIndex::may_pass_through(const Box& lines, const Probe& probe) const {
    const bool is_steep = lines.min.x > 0;
    if (is_steep != (lines.max.x > 0)) {
        return CellTree::is_occupied(lines);
    }
    const Box box =
        is_steep ? Box{transposed(probe.box.min), transposed(probe.box.max)} : probe.box;
    const float shift = is_steep ? slope_shift : -slope_shift;
    const float least = (lines.min.x - shift) / slope_scale;
    const float most = (lines.max.x - shift) / slope_scale;
    const auto [low, high] =
        std::minmax({least * box.min.x, least * box.max.x, most * box.min.x, most * box.max.x});
    const float slack = 4 * (rounding_slack(box) + line_slack_);
    return low + lines.min.y <= box.max.y + slack && high + lines.max.y >= box.min.y - slack;
}

}  // namespace ambit::spatial
