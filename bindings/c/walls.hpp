#pragma once

#include "bindings/c/twins.hpp"

#include <functional>
#include <memory>

struct ambit_walls : ambit::c::Handle<ambit_walls> {
    [[nodiscard]] const ambit::Walls& read() const { return own ? *own : borrow(); }

    /// Shared with the interest indexes that use them, so that handles may go in any order.
    std::shared_ptr<ambit::Walls> own;
    /// For a client's walls, in place of `own`.
    std::function<const ambit::Walls&()> borrow;
};

namespace ambit::c {

/// Refuses a client's walls.
const std::shared_ptr<Walls>& own_walls(ambit_walls* walls);

Wall read_wall(const ambit_wall_def* def);

/// These refuse a move for which `Walls` would quietly leave the body where it is.
void check_slide(const Circle& body, Vec2 step);
void check_walk(const Cylinder& body, Vec3 step, const Gait& gait);

}  // namespace ambit::c
