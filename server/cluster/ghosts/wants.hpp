#pragma once

#include "proto/cluster.pb.h"
#include "server/world/read_only_world.hpp"

#include <span>

namespace ambit::cluster {

/// Which entities a node needs ghosts of: all that its clients could be shown, and all that its
/// entities could shoot or find. `mesh::Wants` describes the members.
struct Wants {
    struct Area {
        SpaceId space = 0;
        Box box;
        float reach = 0;

        /// Whether a point is within `radius` of the box along each axis, as a box view needs.
        [[nodiscard]] bool is_near(Vec2 point, float radius) const {
            return box.grown(radius).contains(point);
        }
    };

    /// Adds what a client's views and groups need.
    void add(const world::ReadOnlyWorld& world, const world::Seat& seat);
    void add(const Wants& other);
    /// Call once all is added.
    void sort();

    /// Throws std::invalid_argument if they are not valid.
    void read(const mesh::Wants& in);
    void write(mesh::Wants& out) const;

    [[nodiscard]] std::span<const Area> areas_in(SpaceId space) const;
    /// Whether the node could be shown the entity or could reach it, if they came `slack` nearer.
    [[nodiscard]] bool includes(const world::ReadOnlyWorld& world, Slot slot, float slack) const;

    /// In order of space.
    std::vector<Area> areas;
    float stretch = 1;
    std::vector<GroupId> groups;
    std::vector<ObserverId> owners;
    std::vector<EntityId> pinned;
    std::vector<ObserverId> absent_owners;
};

/// The ancestor whose rules decide who sees an entity, or the entity itself.
Slot root_of(const world::ReadOnlyWorld& world, Slot slot);

/// Calls `visit(area)` for each of a client's viewpoints.
template <class Visit>
void for_viewpoints(const world::ReadOnlyWorld& world, const world::Seat& seat, Visit visit) {
    for (const View& view : seat.views) {
        const Slot followed = view.follows ? world.find_alive(*view.follows) : no_slot;
        if (!view.follows || followed != no_slot) {
            const Vec2 at = view.follows ? world.entities[followed].motion.position : view.position;
            const float aspect = view.shape == ViewShape::box ? std::max(view.aspect, 1.0F) : 1;
            visit(Wants::Area{seat.space, {at, at}, view.radii.leave * aspect}, aspect);
        }
    }
    if (seat.entity != no_slot) {
        const Vec2 at = world.entities[seat.entity].motion.position;
        const float radius = seat.views.empty() ? *world.settings.interest.leave_radius : 0;
        visit(Wants::Area{seat.space, {at, at}, std::max(radius, *world.settings.cluster.reach_m)},
              1.0F);
    }
}

}  // namespace ambit::cluster
