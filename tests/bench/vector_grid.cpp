#include "server/spatial/tree/chunk.hpp"
#include "tests/bench/grid.hpp"
#include "tests/bench/slot_set.hpp"

#include <bit>

// The peer to beat: the plain grid with a vector scan of old and new positions, which touches a set
// only when a pair crosses a ring. Its hash sets are fetched ahead of their use, and it
// keeps no list of who sees each entity.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/bench/vector_grid.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ambit::bench {
namespace HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Scans for the observers from `at` on until `out` is a batch long, and says where it got to.
std::uint32_t scan_grid(const Grid& grid, const Scene& scene, std::uint32_t at,
                        std::vector<Suspect>& out) {
    const hn::CappedTag<float, Grid::padding> floats;
    const auto enter = hn::Set(floats, scene.radii.enter * scene.radii.enter);
    const auto leave = hn::Set(floats, scene.radii.leave * scene.radii.leave);
    const float* const x = grid.x.data();
    const float* const y = grid.y.data();
    const float* const old_x = grid.old_x.data();
    const float* const old_y = grid.old_y.data();
    for (; at < scene.size() && out.size() < 1024; ++at) {
        const std::uint32_t observer = grid.entities[at];
        if (!scene.observes(observer)) {
            continue;
        }
        const auto centre_x = hn::Set(floats, x[at]);
        const auto centre_y = hn::Set(floats, y[at]);
        const auto old_centre_x = hn::Set(floats, old_x[at]);
        const auto old_centre_y = hn::Set(floats, old_y[at]);
        for (std::uint32_t which = 0; which < 3; ++which) {
            const auto [first, last] = grid.row(grid.cells[observer], which);
            for (std::size_t i = first; i < last; i += hn::Lanes(floats)) {
                const auto dx = hn::Sub(hn::LoadU(floats, x + i), centre_x);
                const auto dy = hn::Sub(hn::LoadU(floats, y + i), centre_y);
                const auto old_dx = hn::Sub(hn::LoadU(floats, old_x + i), old_centre_x);
                const auto old_dy = hn::Sub(hn::LoadU(floats, old_y + i), old_centre_y);
                const auto now = hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy));
                const auto before = hn::Add(hn::Mul(old_dx, old_dx), hn::Mul(old_dy, old_dy));
                const auto crossed = hn::Or(hn::AndNot(hn::Le(before, enter), hn::Le(now, enter)),
                                            hn::And(hn::Le(before, leave), hn::Gt(now, leave)));
                std::uint8_t bytes[8] = {};
                hn::StoreMaskBits(floats, crossed, bytes);
                for (unsigned bits = bytes[0] | (bytes[1] << 8); bits != 0; bits &= bits - 1) {
                    if (const std::size_t other = i + std::countr_zero(bits);
                        other < last && other != at) {
                        out.push_back({observer, grid.entities[other],
                                       distance_squared({x[other], y[other]}, {x[at], y[at]})});
                    }
                }
            }
        }
    }
    return at;
}

}  // namespace HWY_NAMESPACE
}  // namespace ambit::bench
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ambit::bench {

HWY_EXPORT(scan_grid);

namespace {

class VectorGrid final : public Index {
public:
    explicit VectorGrid(const Scene& scene)
        : before_(scene.size(), spatial::nowhere), sets_(scene.size()) {}

    std::span<const Change> step(const Scene& scene) override {
        changes_.clear();
        // Cells must also reach the pairs that have just gone out.
        grid_.build(scene, scene.radii.leave + 2 * scene.step + 0.01F, &before_);
        before_ = scene.positions;
        for (std::uint32_t at = 0; at < scene.size();) {
            suspects_.clear();
            at = HWY_DYNAMIC_DISPATCH(scan_grid)(grid_, scene, at, suspects_);
            settle(scene.radii.enter * scene.radii.enter);
        }
        return changes_;
    }

private:
    void settle(float enter_squared) {
        for (std::size_t i = 0; i < suspects_.size(); ++i) {
            base::prefetch_line(&sets_[suspects_[std::min(i + 24, suspects_.size() - 1)].observer]);
            const Suspect& coming = suspects_[std::min(i + 12, suspects_.size() - 1)];
            sets_[coming.observer].prefetch(coming.entity);
            const auto [observer, entity, squared] = suspects_[i];
            const bool inside = squared <= enter_squared;
            if (inside ? sets_[observer].insert(entity, pool_)
                       : sets_[observer].erase(entity, pool_)) {
                changes_.push_back({observer, entity, 0, inside});
            }
        }
    }

    Grid grid_;
    std::vector<Vec2> before_;
    SetPool pool_;
    std::vector<SlotSet> sets_;
    std::vector<Suspect> suspects_;
    std::vector<Change> changes_;
};

}  // namespace

std::unique_ptr<Index> make_vector_grid(const Scene& scene) {
    return std::make_unique<VectorGrid>(scene);
}

}  // namespace ambit::bench
#endif
