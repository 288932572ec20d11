#pragma once

#include "server/world/read_only_world.hpp"

namespace ambit::world {

/// A driver is shown their vehicle as it is now, and its riders on it as they stood in the past. So
/// a driver's shot is taken back to where the vehicle was, to be judged against those riders.
class Helm {
public:
    /// Empty unless the shooter steers.
    static std::optional<Helm> of(const ReadOnlyWorld& world, const Shot& shot);

    [[nodiscard]] bool carries(const ReadOnlyWorld& world, EntityId entity) const;

    /// From beside the vehicle as it was to beside it as it is.
    [[nodiscard]] Pose brought_forward(const Pose& pose) const;
    [[nodiscard]] Pose3 brought_forward(const Pose3& pose) const { return shift_.to_world(pose); }
    void bring_forward(Hit& hit) const;
    [[nodiscard]] ShotShape taken_back(ShotShape shape) const;
    [[nodiscard]] ShotShape3 taken_back(ShotShape3 shape) const;

private:
    /// Moves a point back, and gives a direction turned back.
    Vec3 take_back(Vec3& point, Vec3 direction) const;

    Slot vehicle_ = no_slot;
    /// The rigid motion from then to now.
    Pose3 shift_;
};

}  // namespace ambit::world
