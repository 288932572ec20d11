#pragma once

#include "server/spatial/tree/kernels.hpp"

#include <ambit/spatial/walls.hpp>

namespace ambit::spatial {

/// The leaves of walls around one viewpoint. An observer asks about a hundred entities in a step,
/// and a vector scan of these costs far less than a walk down the tree for each.
class Vantage {
public:
    /// Forgets the last viewpoint. Leaves are gathered at the first question.
    void move_to(const Walls& walls, SpaceId space, Vec2 viewpoint, float reach, float margin);

    /// Always the answer of `Walls::hides`, which it falls back on beyond its reach.
    [[nodiscard]] bool hides(Vec2 target);

private:
    /// Among more than these, the tree is quicker.
    static constexpr std::uint32_t max_leaves = 1024;

    void gather();

    const Walls* walls_ = nullptr;
    SpaceId space_ = 0;
    Vec2 viewpoint_;
    float reach_ = 0;
    float margin_ = 0;
    bool gathered_ = false;
    float extent_ = 0;
    std::vector<Leaf> leaves_;
    /// Of `leaves_`, as entries.
    std::vector<Chunk> bounds_;
    std::vector<Slot> found_;
};

}  // namespace ambit::spatial
