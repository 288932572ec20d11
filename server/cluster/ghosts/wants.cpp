#include "server/cluster/ghosts/wants.hpp"

#include "server/world/tenancy/copies.hpp"

namespace ambit::cluster {
namespace {

constexpr int numbers_per_area = 5;

template <class Ids>
void sort_once_each(Ids& ids) {
    std::ranges::sort(ids);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
}

}  // namespace

Slot root_of(const world::ReadOnlyWorld& world, Slot slot) {
    for (Slot parent = 0; world.entities[slot].parent &&
                          (parent = world.find_alive(*world.entities[slot].parent)) != no_slot;) {
        slot = parent;
    }
    return slot;
}

void Wants::add(const world::ReadOnlyWorld& world, const world::Seat& seat) {
    for_viewpoints(world, seat, [&](const Area& area, float aspect) {
        areas.push_back(area);
        stretch = std::max(stretch, aspect);
    });
    groups.insert(groups.end(), seat.groups.begin(), seat.groups.end());
    owners.push_back(seat.info.observer);
    for (const View& view : seat.views) {
        if (view.follows &&
            (seat.entity == no_slot || world.entities[seat.entity].id != *view.follows)) {
            pinned.push_back(*view.follows);
        }
    }
}

void Wants::add(const Wants& other) {
    areas.insert(areas.end(), other.areas.begin(), other.areas.end());
    stretch = std::max(stretch, other.stretch);
    groups.insert(groups.end(), other.groups.begin(), other.groups.end());
    owners.insert(owners.end(), other.owners.begin(), other.owners.end());
    pinned.insert(pinned.end(), other.pinned.begin(), other.pinned.end());
}

void Wants::sort() {
    std::ranges::sort(areas, {}, &Area::space);
    sort_once_each(groups);
    sort_once_each(owners);
    sort_once_each(pinned);
    sort_once_each(absent_owners);
}

void Wants::read(const mesh::Wants& in) {
    world::expect(in.areas_size() == numbers_per_area * in.spaces_size() &&
                      std::ranges::is_sorted(in.spaces()) && std::ranges::is_sorted(in.groups()) &&
                      std::ranges::is_sorted(in.owners()) && std::ranges::is_sorted(in.pinned()) &&
                      std::ranges::is_sorted(in.absent_owners()),
                  "a node's wants are not valid");
    areas.clear();
    const float* numbers = in.areas().data();
    for (const SpaceId space : in.spaces()) {
        areas.push_back({space, {{numbers[0], numbers[1]}, {numbers[2], numbers[3]}}, numbers[4]});
        numbers += numbers_per_area;
    }
    stretch = std::max(1.0F, in.stretch());
    groups.assign(in.groups().begin(), in.groups().end());
    owners.assign(in.owners().begin(), in.owners().end());
    pinned.assign(in.pinned().begin(), in.pinned().end());
    absent_owners.assign(in.absent_owners().begin(), in.absent_owners().end());
}

void Wants::write(mesh::Wants& out) const {
    for (const auto& [space, box, reach] : areas) {
        out.add_spaces(space);
        for (const float number : {box.min.x, box.min.y, box.max.x, box.max.y, reach}) {
            out.add_areas(number);
        }
    }
    out.set_stretch(stretch);
    out.mutable_groups()->Add(groups.begin(), groups.end());
    out.mutable_owners()->Add(owners.begin(), owners.end());
    out.mutable_pinned()->Add(pinned.begin(), pinned.end());
    out.mutable_absent_owners()->Add(absent_owners.begin(), absent_owners.end());
}

std::span<const Wants::Area> Wants::areas_in(SpaceId space) const {
    return std::ranges::equal_range(areas, space, {}, &Area::space);
}

bool Wants::includes(const world::ReadOnlyWorld& world, Slot slot, float slack) const {
    const world::Entity& entity = world.entities[slot];
    const std::span<const Area> in_space = areas_in(entity.space);
    const auto is_in_reach = [&](Vec2 position, float range, float margin) {
        return std::ranges::any_of(in_space, [&](const Area& area) {
            return area.is_near(position, std::max(area.reach, range) + margin);
        });
    };
    const auto is_wall_wanted = [&](WallId wall) {
        return !areas_in(world.walls.find(wall)->space).empty();
    };
    if (is_in_reach(entity.motion.position, 0, slack) ||
        std::ranges::binary_search(pinned, entity.id) ||
        std::ranges::any_of(world.tenures[slot].walls, is_wall_wanted)) {
        return true;
    }
    const Slot root = entity.alive ? root_of(world, slot) : slot;
    const EntityRules* const rules = world.interest.entity_rules(world.entities[root].id);
    if (in_space.empty() || rules == nullptr) {
        return false;
    }
    const auto lists = [](const auto& ids, const auto& id) {
        return id && std::ranges::binary_search(ids, *id);
    };
    return rules->always_for == Audience::everyone ||
           (rules->always_for >= Audience::group && lists(groups, rules->group)) ||
           (rules->always_for >= Audience::owner && lists(owners, rules->owner)) ||
           ((rules->range || entity.parent || entity.has_path) &&
            is_in_reach(world.entities[root].motion.position,
                        rules->range ? rules->range->leave * stretch : 0,
                        slack + world.stances[root].reach));
}

}  // namespace ambit::cluster
