#include <ambit/spatial/interest.hpp>

#include "server/spatial/interest/step.hpp"

namespace ambit {

using namespace spatial;

namespace {

bool is_valid(Radii radii) {
    return is_size(radii.enter) && is_size(radii.leave) && radii.enter <= radii.leave;
}

Status check_view(const View& view) {
    if (!is_valid(view.position)) {
        return Status::bad_coordinate;
    }
    if (!is_direction(view.facing)) {
        return Status::bad_direction;
    }
    const bool valid = is_valid(view.radii) && is_size(view.aspect) &&
                       is_half_angle(view.enter_angle) && is_half_angle(view.leave_angle) &&
                       view.enter_angle <= view.leave_angle;
    return valid ? Status::ok : Status::bad_size;
}

Status check_observer(const ObserverRules& rules) {
    if (rules.views.size() > ObserverRules::max_views) {
        return Status::too_many;
    }
    for (const View& view : rules.views) {
        if (const Status status = check_view(view); status != Status::ok) {
            return status;
        }
    }
    return is_size(rules.sight_margin.value_or(0)) ? Status::ok : Status::bad_size;
}

Status check_entity(const Entities& entities, EntityId entity, const EntityRules& rules) {
    for (std::optional<EntityId> ancestor = rules.parent; ancestor;) {
        if (*ancestor == entity) {
            return Status::bad_parent;
        }
        const Slot slot = entities.roster.find(*ancestor);
        ancestor = slot != no_slot ? entities.rules(slot).parent : std::nullopt;
    }
    return is_valid(rules.range.value_or(Radii{})) ? Status::ok : Status::bad_size;
}

/// Calls `edit(lists, key)` for each list that an entity with these rules belongs in.
template <class Edit>
void for_lists_of(Entities& entities, const EntityRules& rules, Edit edit) {
    if (rules.parent) {
        edit(entities.children, *rules.parent);
    } else if (rules.always_for == Audience::everyone) {
        edit(entities.always_in_space, rules.space);
    } else if (rules.always_for != Audience::nobody) {
        if (rules.owner) {
            edit(entities.always_for_owner, *rules.owner);
        }
        if (rules.group && rules.always_for == Audience::group) {
            edit(entities.always_in_group, *rules.group);
        }
    }
}

/// Takes the rules by value, since the caller may have them from `entity_rules`.
void assign_rules(Entities& entities, Slot slot, EntityRules rules) {
    const auto is_ranged = [](const EntityRules& of) { return of.range && !of.parent; };
    const EntityRules& old = entities.rules(slot);
    for_lists_of(entities, old, [&](auto& lists, auto key) { lists.remove(key, slot); });
    for_lists_of(entities, rules, [&](auto& lists, auto key) { lists.add(key, slot); });
    if (is_ranged(old) && !is_ranged(rules)) {
        std::erase(entities.ranged, slot);
    } else if (is_ranged(rules) && !is_ranged(old)) {
        entities.ranged.push_back(slot);
    }
    std::uint32_t& record = entities.record_of[slot];
    if (record != 0) {
        entities.spare_records.push_back(std::exchange(record, 0));
    }
    if (rules != EntityRules{}) {
        if (entities.spare_records.empty()) {
            record = static_cast<std::uint32_t>(entities.records.size());
            entities.records.emplace_back();
        } else {
            record = entities.spare_records.back();
            entities.spare_records.pop_back();
        }
        entities.records[record].rules = rules;
    }
    const bool plain = !rules.range && !rules.parent && rules.always_for == Audience::nobody &&
                       rules.only_for == Audience::everyone;
    entities.plain_layers[slot] = plain ? rules.layers : 0;
}

void assign_rules(Observers& observers, Slot slot, const ObserverRules& rules) {
    ObserverRules& held = observers.records[slot].rules;
    if (held.self != rules.self) {
        if (held.self) {
            observers.with_self.remove(*held.self, slot);
        }
        if (rules.self) {
            observers.with_self.add(*rules.self, slot);
        }
    }
    held = rules;
}

void list_ids(const SlotSet& set, const Roster& roster, std::vector<std::uint64_t>& out) {
    set.for_each([&](Slot slot) { out.push_back(roster.id_of(slot)); });
    std::sort(out.begin(), out.end());
}

}  // namespace

struct Interest::State : InterestIndex {
    InterestStep step{*this};
};

Interest::Interest(InterestOptions options) : state_(std::make_unique<State>()) {
    state_->options = std::move(options);
}

Interest::Interest(Interest&&) noexcept = default;
Interest& Interest::operator=(Interest&&) noexcept = default;
Interest::~Interest() = default;

Status Interest::add_entity(EntityId entity, Vec2 position, const EntityRules& rules) {
    Entities& entities = state_->entities;
    if (entities.roster.find(entity) != no_slot) {
        return Status::duplicate_id;
    }
    const Status status =
        is_valid(position) ? check_entity(entities, entity, rules) : Status::bad_coordinate;
    if (status != Status::ok) {
        return status;
    }
    const Slot slot = entities.roster.add(entity);
    if (slot == entities.positions.size()) {
        entities.positions.emplace_back();
        entities.seen_by.emplace_back();
        entities.record_of.emplace_back();
        entities.plain_layers.emplace_back();
        entities.filed_in.emplace_back();
    }
    entities.positions[slot] = position;
    assign_rules(entities, slot, rules);
    return Status::ok;
}

Status Interest::move_entity(EntityId entity, Vec2 position) {
    const Slot slot = state_->entities.roster.find(entity);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    if (!is_valid(position)) {
        return Status::bad_coordinate;
    }
    state_->entities.positions[slot] = position;
    return Status::ok;
}

Status Interest::set_entity_rules(EntityId entity, const EntityRules& rules) {
    Entities& entities = state_->entities;
    const Slot slot = entities.roster.find(entity);
    const Status status =
        slot == no_slot ? Status::unknown_id : check_entity(entities, entity, rules);
    if (status == Status::ok && rules != entities.rules(slot)) {
        assign_rules(entities, slot, rules);
        entities.roster.touch(slot);
    }
    return status;
}

Status Interest::remove_entity(EntityId entity) {
    Entities& entities = state_->entities;
    const Slot slot = entities.roster.find(entity);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    assign_rules(entities, slot, {});
    entities.positions[slot] = nowhere;
    entities.roster.remove(slot);
    return Status::ok;
}

Status Interest::add_observer(ObserverId observer, const ObserverRules& rules) {
    Observers& observers = state_->observers;
    const bool taken = observers.roster.find(observer) != no_slot;
    if (const Status status = taken ? Status::duplicate_id : check_observer(rules);
        status != Status::ok) {
        return status;
    }
    // The rules may be another observer's, in the array that is about to grow.
    const ObserverRules copy = rules;  // NOLINT(performance-unnecessary-copy-initialization)
    const Slot slot = observers.roster.add(observer);
    if (slot == observers.records.size()) {
        observers.anchors.push_back(no_slot);
        observers.viewpoints.emplace_back();
        observers.rings.emplace_back();
        observers.attention.emplace_back();
        observers.memberships.emplace_back();
        observers.records.emplace_back();
    }
    assign_rules(observers, slot, copy);
    observers.unfiled.push_back(slot);
    return Status::ok;
}

Status Interest::set_observer_rules(ObserverId observer, const ObserverRules& rules) {
    Observers& observers = state_->observers;
    const Slot slot = observers.roster.find(observer);
    const Status status = slot == no_slot ? Status::unknown_id : check_observer(rules);
    if (status == Status::ok && rules != observers.records[slot].rules) {
        assign_rules(observers, slot, rules);
        observers.roster.touch(slot);
    }
    return status;
}

Status Interest::move_view(ObserverId observer, std::size_t view, Vec2 position, Vec2 facing) {
    Observers& observers = state_->observers;
    const Slot slot = observers.roster.find(observer);
    if (slot == no_slot || view >= observers.records[slot].rules.views.size()) {
        return Status::unknown_id;
    }
    const Status status = check_view({.position = position, .facing = facing});
    if (status == Status::ok) {
        View& moved = observers.records[slot].rules.views[view];
        moved.position = position;
        moved.facing = facing;
        observers.viewpoints[slot] = position;
        observers.roster.mention(slot);
    }
    return status;
}

Status Interest::remove_observer(ObserverId observer) {
    Observers& observers = state_->observers;
    const Slot slot = observers.roster.find(observer);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    assign_rules(observers, slot, {});
    observers.roster.remove(slot);
    return Status::ok;
}

std::span<const Change> Interest::step() {
    OneWorker worker;
    return step(worker);
}

std::span<const Change> Interest::step(Workers& workers) {
    state_->step.run(workers);
    return changes();
}

std::span<const Change> Interest::changes() const {
    return state_->step.changes();
}

Edits Interest::edits() const {
    const Roster& entities = state_->entities.roster;
    const Roster& observers = state_->observers.roster;
    return {entities.removed_ids(), entities.changed_ids(), observers.removed_ids(),
            observers.changed_ids()};
}

bool Interest::sees(ObserverId observer, EntityId entity) const {
    const Slot observer_slot = state_->observers.roster.find_stepped(observer);
    const Slot entity_slot = state_->entities.roster.find_stepped(entity);
    return observer_slot != no_slot && entity_slot != no_slot &&
           state_->observers.memberships[observer_slot].set.contains(entity_slot);
}

std::size_t Interest::set_size(ObserverId observer) const {
    const Slot slot = state_->observers.roster.find_stepped(observer);
    return slot == no_slot ? 0 : state_->observers.memberships[slot].set.size();
}

Status Interest::set_of(ObserverId observer, std::vector<EntityId>& out) const {
    out.clear();
    const Slot slot = state_->observers.roster.find_stepped(observer);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    list_ids(state_->observers.memberships[slot].set, state_->entities.roster, out);
    return Status::ok;
}

Status Interest::observers_of(EntityId entity, std::vector<ObserverId>& out) const {
    out.clear();
    const Slot slot = state_->entities.roster.find_stepped(entity);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    list_ids(state_->entities.seen_by[slot], state_->observers.roster, out);
    return Status::ok;
}

bool Interest::sees_place(ObserverId observer, SpaceId space, Vec2 place) const {
    const Slot slot = state_->observers.roster.find(observer);
    return slot != no_slot && state_->observers.records[slot].rules.space == space &&
           Judge(*state_, slot).judge_place(place).visible;
}

std::optional<Explanation> Interest::explain(ObserverId observer, EntityId entity) const {
    const Slot observer_slot = state_->observers.roster.find(observer);
    const Slot entity_slot = state_->entities.roster.find(entity);
    if (observer_slot == no_slot || entity_slot == no_slot) {
        return std::nullopt;
    }
    const ObserverRules& rules = state_->observers.records[observer_slot].rules;
    const SlotSet& set = state_->observers.memberships[observer_slot].set;
    const bool member = set.contains(entity_slot);
    Judgement judgement = Judge(*state_, observer_slot).judge(entity_slot, member);
    if (judgement.reason == Reason::with_parent) {
        const auto parent = explain(observer, *state_->entities.rules(entity_slot).parent);
        judgement.visible = parent && (parent->visible || parent->reason == Reason::self);
    } else if (judgement.is_ranked() && !member && set.size() >= rules.max_visible) {
        judgement.visible = false;
        judgement.reason = Reason::crowded_out;
    }
    return Explanation{judgement.visible, judgement.reason, std::sqrt(judgement.distance_squared),
                       judgement.radius};
}

std::optional<Vec2> Interest::position_of(EntityId entity) const {
    const Slot slot = state_->entities.roster.find(entity);
    return slot == no_slot ? std::nullopt : std::optional(state_->entities.positions[slot]);
}

const EntityRules* Interest::entity_rules(EntityId entity) const {
    const Slot slot = state_->entities.roster.find(entity);
    return slot == no_slot ? nullptr : &state_->entities.rules(slot);
}

const ObserverRules* Interest::observer_rules(ObserverId observer) const {
    const Slot slot = state_->observers.roster.find(observer);
    return slot == no_slot ? nullptr : &state_->observers.records[slot].rules;
}

const InterestOptions& Interest::options() const {
    return state_->options;
}

void Interest::entities(std::vector<Placement>& out) const {
    const Entities& entities = state_->entities;
    out.resize(entities.roster.slots());
    std::size_t count = 0;
    for (Slot slot = 0; slot < entities.roster.slots(); ++slot) {
        out[count] = {entities.roster.id_of(slot), entities.positions[slot]};
        count += is_nowhere(entities.positions[slot]) ? 0 : 1;
    }
    out.resize(count);
}

void Interest::observers(std::vector<ObserverId>& out) const {
    const Roster& roster = state_->observers.roster;
    out.clear();
    for (Slot slot = 0; slot < roster.slots(); ++slot) {
        if (roster.is_live(slot)) {
            out.push_back(roster.id_of(slot));
        }
    }
}

}  // namespace ambit
