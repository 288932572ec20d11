#include "server/spatial/walls/vantage.hpp"

#include "server/spatial/walls/sight_lines.hpp"
#include "server/spatial/walls/walls_state.hpp"

namespace ambit::spatial {

void Vantage::move_to(const Walls& walls, SpaceId space, Vec2 viewpoint, float reach,
                      float margin) {
    walls_ = &walls;
    space_ = space;
    viewpoint_ = viewpoint;
    reach_ = reach;
    margin_ = margin;
    gathered_ = false;
}

void Vantage::gather() {
    gathered_ = true;
    leaves_.clear();
    const Walls::State& state = *walls_->state_;
    const Walls::State::Trees* trees = state.trees_of(space_);
    if (trees == nullptr) {
        return;
    }
    const float radius = reach_ + 2 * SightLines::most_margins * margin_;
    const Probe probe = Probe::around(viewpoint_, 1.001F * radius);
    Box all{viewpoint_, viewpoint_};
    std::size_t edges = Chunk::lanes;
    trees->edges.for_leaves(
        [&](const Box& box) { return leaves_.size() <= max_leaves && probe.touches(box); },
        [&](Leaf leaf, const Box& box) {
            const auto index = static_cast<std::uint32_t>(leaves_.size());
            if (index == bounds_.size() * Chunk::lanes) {
                bounds_.resize(2 * bounds_.size() + 8);
                leaves_.reserve(bounds_.size() * Chunk::lanes);
            }
            Leaf{bounds_.data()}.set(index, {box.min, box.max, index, 1});
            leaves_.push_back(leaf);
            all = all.joined(box);
            edges += leaf.count;
        });
    if (found_.size() < edges) {
        found_.resize(2 * edges);
    }
    extent_ = radius + distance(all.min, all.max);
}

bool Vantage::hides(Vec2 target) {
    if (!gathered_) {
        gather();
    }
    // Closer than this, squares underflow and the scan would have no direction.
    constexpr float shortest = 1e-6F;
    const float range = distance(viewpoint_, target);
    if (leaves_.size() > max_leaves || range > reach_ || range < shortest) {
        return walls_->hides(viewpoint_, target, margin_, space_);
    }
    SightLines lines(viewpoint_, target, margin_);
    const Corridor corridor{
        viewpoint_, (target - viewpoint_) * (1 / range), range, margin_, lines.half_width(),
        extent_};
    const Leaf bounds{bounds_.data(), static_cast<std::uint32_t>(leaves_.size())};
    const Survey survey = survey_edges(leaves_, bounds, corridor, found_.data());
    if (survey.across == no_slot || (!survey.covers && !lines.are_far_enough_apart())) {
        return false;
    }
    const std::vector<Edge>& edges = walls_->state_->edges;
    const auto cover = lines.cover_of(edges[survey.across].from, edges[survey.across].to);
    if (cover == SightLines::Cover::all) {
        return true;
    }
    // The scan errs on the generous side, and this time it was wrong.
    if (survey.covers || cover == SightLines::Cover::none) {
        return walls_->hides(viewpoint_, target, margin_, space_);
    }
    for (const Slot slot : std::span(found_.data(), survey.count)) {
        lines.add_edge(edges[slot].from, edges[slot].to);
    }
    return lines.are_all_blocked();
}

}  // namespace ambit::spatial
