#pragma once

#include "bindings/c/twins.hpp"

#include <functional>
#include <memory>
#include <mutex>
#include <set>

namespace ambit::c {

/// The walls and the shares that have changed since a journal last looked.
struct WallEdits {
    std::set<WallId> walls;
    std::set<SpaceId> spaces;
};

/// Shared with the interest indexes that use them, so that handles may be destroyed in any order.
class OwnWalls {
public:
    /// From now on, and for as long as it lives, `edits` gathers every change.
    void tell(const std::shared_ptr<WallEdits>& edits);
    /// Call after each change, with the wall or the space that it was made to.
    template <class Id>
    void note(std::set<Id> WallEdits::* list, Id id) {
        ++edit_count;
        std::erase_if(readers_, [](const auto& reader) { return reader.expired(); });
        for (const std::weak_ptr<WallEdits>& reader : readers_) {
            if (const std::shared_ptr<WallEdits> edits = reader.lock()) {
                (*edits.*list).insert(id);
            }
        }
    }

    Walls walls;
    std::uint64_t edit_count = 0;

private:
    /// Indexes that share these walls may end their first ticks on different threads.
    std::mutex telling_;
    std::vector<std::weak_ptr<WallEdits>> readers_;
};

}  // namespace ambit::c

struct ambit_walls : ambit::c::Handle<ambit_walls> {
    [[nodiscard]] const ambit::Walls& read() const { return own ? own->walls : borrow(); }

    std::shared_ptr<ambit::c::OwnWalls> own;
    /// For a client's walls, in place of `own`.
    std::function<const ambit::Walls&()> borrow;
};

namespace ambit::c {

/// Refuses a client's walls.
const std::shared_ptr<OwnWalls>& own_walls(ambit_walls* walls);

/// These refuse a move for which `Walls` would quietly leave the body where it is.
void check_slide(const Circle& body, Vec2 step);
void check_walk(const Cylinder& body, Vec3 step, const Gait& gait);

}  // namespace ambit::c
