#pragma once

#include "server/spatial/column.hpp"
#include "server/spatial/walls/kernels.hpp"
#include "server/spatial/walls/spaces.hpp"

#include <ambit/spatial/walls.hpp>

namespace ambit::spatial {

/// Answers `Walls::hides` for many targets from one viewpoint. It gathers the nearby edges once,
/// settles most targets with vector tests, and gives only the doubtful ones the exact test.
class Vantage {
public:
    /// Keeps the edges that it has gathered if the space is the same. So whenever the walls may
    /// have changed, call `forget` first.
    void begin(const Walls& walls, SpaceId space);
    void forget() { gathered_ = too_dense_ = empty_box; }

    /// For each target, 1 if walls hide it and else 0; valid until the next call.
    std::span<const std::uint32_t> find_hidden(Vec2 viewpoint, float margin,
                                               std::span<const Vec2> targets);

    /// Whether any wall of the space has a base or a top. If so, ask `find_hidden3`.
    [[nodiscard]] bool walls_have_height() const { return in_space_.have_height(); }
    /// The same for `Walls::hides3`, with the height of each target in `heights`.
    std::span<const std::uint32_t> find_hidden3(Vec3 eye, float stature, float margin,
                                                std::span<const Vec2> targets,
                                                std::span<const float> heights);

private:
    /// Makes every target pending, fills `seen_` and returns the distance that it reaches. Returns
    /// nothing if there are too many edges for that to pay.
    std::optional<float> look_around(Vec2 viewpoint, float margin, std::span<const Vec2> targets);
    /// Makes sure that `edges_` has all those in the box. False if there are more than `most`.
    bool gather(const Box& needed, std::size_t most);
    /// Takes the findings for the targets in `pending_`, and keeps only the unsettled ones.
    template <class Unsettled>
    void keep_pending(Unsettled is_unsettled);
    bool hides_exactly(Vec2 viewpoint, Vec2 target, float margin);

    const Walls* walls_ = nullptr;
    SpaceId space_ = 0;
    SpaceWalls in_space_;
    Box gathered_ = empty_box;
    /// A box with too many edges to gather at once.
    Box too_dense_ = empty_box;
    Column<Edge> edges_;
    SeenEdges seen_;
    SeenEdges nearby_;
    /// The targets that are not yet settled: their indexes, and their offsets from the viewpoint.
    Column<std::uint32_t> pending_;
    Column<float> x_;
    Column<float> y_;
    Column<std::uint32_t> findings_;
    Column<std::uint32_t> near_;
    Column<std::uint32_t> hidden_;
};

}  // namespace ambit::spatial
