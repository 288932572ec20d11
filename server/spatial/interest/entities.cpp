#include "server/spatial/interest/entities.hpp"

#include "server/spatial/interest/sight.hpp"

namespace ambit::spatial {
namespace {

/// Calls `edit(lists, key)` for each list that an entity with these rules belongs in.
template <class Edit>
void for_lists_of(Entities& entities, const EntityRules& rules, Edit edit) {
    const Audience audience = std::min(rules.always_for, rules.only_for);
    if (rules.parent) {
        edit(entities.children, *rules.parent);
    } else if (audience == Audience::everyone) {
        edit(entities.always_in_space, rules.space);
    } else if (audience != Audience::nobody) {
        if (rules.owner) {
            edit(entities.always_for_owner, *rules.owner);
        }
        if (rules.group && audience == Audience::group) {
            edit(entities.always_in_group, *rules.group);
        }
    }
}

}  // namespace

Status Entities::add(EntityId entity, Vec2 position, const EntityRules& rules) {
    if (roster.find(entity) != no_slot) {
        return Status::duplicate_id;
    }
    const Status status = is_valid(position) ? check(entity, rules) : Status::bad_coordinate;
    if (status != Status::ok) {
        return status;
    }
    const Slot slot = roster.add(entity);
    if (slot == positions.size()) {
        positions.emplace_back();
        touches_.emplace_back();
        rules_of_.emplace_back();
    }
    positions[slot] = position;
    assign_rules(slot, rules);
    return Status::ok;
}

Status Entities::move(std::span<const EntityId> entities, std::span<const Vec2> to,
                      std::span<const float> heights) {
    const std::size_t count = entities.size();
    if (to.size() != count || (heights.size() != count && !heights.empty())) {
        return Status::bad_length;
    }
    last_moved_.resize(std::max(last_moved_.size(), count), no_slot);
    for (std::size_t at = 0; at < count; ++at) {
        if (!roster.names(last_moved_[at], entities[at])) [[unlikely]] {
            last_moved_[at] = roster.find(entities[at]);
            if (last_moved_[at] == no_slot) {
                return Status::unknown_id;
            }
        }
        if (!is_valid(to[at])) {
            return Status::bad_coordinate;
        }
    }
    if (!std::ranges::all_of(heights, is_coordinate)) {
        return Status::bad_coordinate;
    }
    for (std::size_t at = 0; at < count; ++at) {
        move(last_moved_[at], to[at]);
    }
    for (std::size_t at = 0; at < heights.size(); ++at) {
        static_cast<void>(set_height(last_moved_[at], heights[at]));
    }
    return Status::ok;
}

Status Entities::set_rules(Slot slot, const EntityRules& new_rules) {
    if (new_rules == rules(slot)) {
        return Status::ok;
    }
    const Status status = check(roster.id_of(slot), new_rules);
    if (status == Status::ok) {
        assign_rules(slot, new_rules);
        roster.touch(slot);
    }
    return status;
}

Status Entities::set_height(Slot slot, float z) {
    if (!is_coordinate(z)) {
        return Status::bad_coordinate;
    }
    if (z != height(slot)) {
        heights_.resize(positions.size());
        heights_[slot] = z;
        roster.mention(slot);
        touches_[slot] = Touch::touched;
    }
    return Status::ok;
}

void Entities::remove(Slot slot) {
    assign_rules(slot, {});
    static_cast<void>(set_height(slot, 0));
    positions[slot] = nowhere;
    roster.remove(slot);
}

void Entities::end_step() {
    roster.end_step();
    std::ranges::fill(touches_, Touch::untouched);
}

Status Entities::check(EntityId entity, const EntityRules& rules) const {
    if (rules.parent && is_ancestor(entity, *rules.parent)) {
        return Status::bad_parent;
    }
    return are_radii(rules.range.value_or(Radii{})) ? Status::ok : Status::bad_size;
}

// An entity counts as its own ancestor. To be n levels above another it needs n descendants, so the
// walk up ends when a walk down runs out of them. A long chain is then quick to build in any order.
bool Entities::is_ancestor(EntityId entity, EntityId descendant) const {
    std::vector<std::span<const Slot>> below;
    std::span<const Slot> uncounted = children.of(entity);
    for (std::optional<EntityId> above = descendant; above != entity;) {
        while (uncounted.empty() && !below.empty()) {
            uncounted = below.back();
            below.pop_back();
        }
        const Slot slot = above ? roster.find(*above) : no_slot;
        if (slot == no_slot || uncounted.empty()) {
            return false;
        }
        above = rules(slot).parent;
        below.push_back(children.of(roster.id_of(uncounted.front())));
        uncounted = uncounted.subspan(1);
    }
    return true;
}

// Takes the rules by value, since the caller may have them from `entity_rules`.
void Entities::assign_rules(Slot slot, EntityRules new_rules) {
    for_lists_of(*this, rules(slot), [&](SlotLists& lists, auto key) { lists.remove(key, slot); });
    for_lists_of(*this, new_rules, [&](SlotLists& lists, auto key) { lists.add(key, slot); });
    touches_[slot] = Touch::touched;
    std::uint32_t& index = rules_of_[slot];
    if (index != 0) {
        spare_rules_.push_back(std::exchange(index, 0));
    }
    if (new_rules == EntityRules{}) {
        return;
    }
    if (spare_rules_.empty()) {
        spare_rules_.push_back(static_cast<std::uint32_t>(rules_.size()));
        rules_.emplace_back();
    }
    index = spare_rules_.back();
    spare_rules_.pop_back();
    rules_[index] = new_rules;
}

}  // namespace ambit::spatial
