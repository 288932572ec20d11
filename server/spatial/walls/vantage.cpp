#include "server/spatial/walls/vantage.hpp"

#include "server/spatial/walls/searches.hpp"

namespace ambit::spatial {
namespace {

/// Among more edges than these, a walk down the tree for each target is quicker.
constexpr std::size_t most_edges = 10'000;
constexpr std::size_t most_edges_per_target = 400;

/// Among more than these, it pays to try the nearest first.
constexpr std::size_t many_edges = 128;

/// `peer` costs about as much for this many edges as it is likely to save on one target.
constexpr std::size_t edges_worth_a_target = 16;

}  // namespace

void Vantage::begin(const Walls& walls, SpaceId space) {
    walls_ = &walls;
    if (std::exchange(space_, space) != space) {
        forget();
    }
    in_space_ = walls.state_->spaces.walls_in(space);
}

std::span<const std::uint32_t> Vantage::find_hidden(Vec2 viewpoint, float margin,
                                                    std::span<const Vec2> targets) {
    const std::size_t count = targets.size();
    hidden_.resize(count);
    if (in_space_.empty() || count == 0) {
        std::fill_n(hidden_.data(), count, 0);
        return hidden_.all();
    }
    const std::optional<float> reach = look_around(viewpoint, margin, targets);
    if (!reach) {
        for (std::size_t at = 0; at < count; ++at) {
            hidden_[at] = walls_->hides(viewpoint, targets[at], margin, space_) ? 1 : 0;
        }
        return hidden_.all();
    }
    const auto pending = [&] { return Targets{x_.data(), y_.data(), pending_.size()}; };
    if (seen_.source.size() > many_edges) {
        // The few edges nearby then hide most of what is hidden.
        see_edges(edges_.all(), viewpoint, *reach / 3, *reach, nearby_);
        glance(nearby_, pending(), margin, findings_.data());
        keep_pending([](std::uint32_t finding) { return finding != found_hidden; });
    }
    const auto is_doubtful = [](std::uint32_t finding) { return finding == found_doubtful; };
    glance(seen_, pending(), margin, findings_.data());
    keep_pending(is_doubtful);
    if (seen_.source.size() <= edges_worth_a_target * pending_.size()) {
        peer(seen_, pending(), margin, findings_.data());
        keep_pending(is_doubtful);
    }
    for (const std::uint32_t at : pending_.all()) {
        const bool has_direction = distance(viewpoint, targets[at]) > 1e-5F;
        hidden_[at] = has_direction ? hides_exactly(viewpoint, targets[at], margin)
                                    : walls_->hides(viewpoint, targets[at], margin, space_);
    }
    return hidden_.all();
}

// Sides cannot hide a target whose line no edge crosses in the plane, whatever their heights.
std::span<const std::uint32_t> Vantage::find_hidden3(Vec3 eye, float stature, float margin,
                                                     std::span<const Vec2> targets,
                                                     std::span<const float> heights) {
    hidden_.resize(targets.size());
    const bool has_findings = !targets.empty() && look_around(eye.xy(), margin, targets);
    if (has_findings) {
        glance(seen_, {x_.data(), y_.data(), targets.size()}, margin, findings_.data());
    }
    for (std::size_t at = 0; at < targets.size(); ++at) {
        const bool is_clear = has_findings && findings_[at] == found_clear &&
                              !may_be_parted_by_a_floor(eye.z, heights[at], stature, margin);
        hidden_[at] =
            !is_clear && walls_->hides3(eye, {targets[at], heights[at]}, stature, margin, space_);
    }
    return hidden_.all();
}

std::optional<float> Vantage::look_around(Vec2 viewpoint, float margin,
                                          std::span<const Vec2> targets) {
    const std::size_t count = targets.size();
    for (Column<std::uint32_t>* column : {&pending_, &findings_}) {
        column->resize(count);
    }
    x_.resize(count);
    y_.resize(count);
    float furthest_squared = 0;
    for (std::size_t at = 0; at < count; ++at) {
        const Vec2 offset = targets[at] - viewpoint;
        pending_[at] = static_cast<std::uint32_t>(at);
        x_[at] = offset.x;
        y_[at] = offset.y;
        furthest_squared = std::max(furthest_squared, dot(offset, offset));
    }
    // A corridor's far corners are within 1.2 margins beyond its target. That fails only for a
    // short one, which is wider, but lies wholly within ten margins.
    const float reach = 1.001F * std::max(std::sqrt(furthest_squared) + 1.2F * margin, 10 * margin);
    if (!gather(widened({viewpoint, viewpoint}, reach),
                std::min(most_edges, most_edges_per_target * count))) {
        return std::nullopt;
    }
    see_edges(edges_.all(), viewpoint, reach, reach, seen_);
    return reach;
}

bool Vantage::gather(const Box& needed, std::size_t most) {
    if (gathered_.contains(needed)) {
        return true;
    }
    // The next viewpoints are likely to be near this one, so it gathers for them too if it can.
    const bool is_dense = too_dense_.contains(needed);
    const Box wanted = needed.grown(is_dense ? 0 : (needed.max.x - needed.min.x) / 2);
    bool too_many = false;
    edges_.resize(0);
    in_space_.for_touched({wanted}, too_many, [&](const Edge& edge, Slot) {
        *edges_.extend(1) = edge;
        too_many = edges_.size() > most;
    });
    gathered_ = too_many ? empty_box : wanted;
    if (too_many && !is_dense) {
        too_dense_ = wanted;
        return gather(needed, most);
    }
    return !too_many;
}

template <class Unsettled>
void Vantage::keep_pending(Unsettled is_unsettled) {
    std::size_t count = 0;
    for (std::size_t at = 0; at < pending_.size(); ++at) {
        const std::uint32_t finding = findings_[at];
        hidden_[pending_[at]] = finding;
        pending_[count] = pending_[at];
        x_[count] = x_[at];
        y_[count] = y_[at];
        count += is_unsettled(finding) ? 1 : 0;
    }
    pending_.resize(count);
}

bool Vantage::hides_exactly(Vec2 viewpoint, Vec2 target, float margin) {
    SightLines lines(viewpoint, target, margin);
    near_.resize(edges_.size());
    near_.resize(edges_along(seen_, target - viewpoint, 1.001F * lines.half_width(), near_.data()));
    bool all_blocked = false;
    if (lines.are_far_enough_apart()) {
        for (const std::uint32_t at : near_.all()) {
            lines.add_edge(edges_[at].from, edges_[at].to);
        }
        all_blocked = lines.is_spanned_by_corner() || lines.are_all_blocked();
    }
    const auto needed = all_blocked ? SightLines::Cover::centre : SightLines::Cover::all;
    return std::ranges::any_of(near_.all(), [&](std::uint32_t at) {
        return lines.cover_of(edges_[at].from, edges_[at].to) >= needed;
    });
}

}  // namespace ambit::spatial
