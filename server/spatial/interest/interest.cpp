#include <ambit/spatial/interest.hpp>

#include "server/spatial/interest/judge.hpp"
#include "server/spatial/interest/step/step.hpp"

namespace ambit {

using namespace spatial;

struct Interest::State : InterestIndex {
    template <class Edit>
    Status edit_view(ObserverId observer, std::size_t which, Edit edit) {
        const Slot slot = observers.roster.find(observer);
        if (slot == no_slot || which >= observers.rules[slot].views.size()) {
            return Status::unknown_id;
        }
        View view = observers.rules[slot].views[which];
        edit(view);
        const Status status = observers.set_view(slot, which, view);
        if (status == Status::ok) {
            cohorts.move_sight(slot, which, view);
        }
        return status;
    }

    /// Whether as many members count against the observer's cap as it allows.
    [[nodiscard]] bool is_full(Slot observer) const {
        const ObserverRules& rules = observers.rules[observer];
        const bool may_be = step.set_size(observer) >= rules.max_visible;
        if (!may_be || (!entities.are_any_exempt() && entities.roster.edited().empty())) {
            return may_be;
        }
        std::size_t counted = 0;
        step.for_members_of(observer, [&](Slot member) {
            const EntityRules& its = entities.rules(member);
            const bool is_exempt = its.parent || is_among(its.always_for, its,
                                                          observers.roster.id_of(observer), rules);
            counted += is_exempt || !entities.roster.is_live(member) ? 0 : 1;
        });
        return counted >= rules.max_visible;
    }

    /// `explain`, but for a child it leaves the parent out of account.
    [[nodiscard]] Explanation explain_alone(Slot observer, Slot entity) const {
        const bool member = step.sees(observer, entity);
        const Explanation result = judge(*this, observer, entity, member);
        const bool is_ranked =
            result.reason == Reason::in_range || result.reason == Reason::in_sight;
        return is_ranked && !member && is_full(observer)
                   ? Explanation{false, Reason::crowded_out, result.distance, result.radius}
                   : result;
    }

    InterestStep step{*this};
};

Interest::Interest(InterestOptions options) : state_(std::make_unique<State>()) {
    state_->options = std::move(options);
}

Interest::Interest(Interest&&) noexcept = default;
Interest& Interest::operator=(Interest&&) noexcept = default;
Interest::~Interest() = default;

Status Interest::add_entity(EntityId entity, Vec2 position, const EntityRules& rules) {
    return state_->entities.add(entity, position, rules);
}

Status Interest::move_entity(EntityId entity, Vec2 position) {
    const Slot slot = state_->entities.roster.find(entity);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    if (!is_valid(position)) {
        return Status::bad_coordinate;
    }
    state_->entities.move(slot, position);
    return Status::ok;
}

Status Interest::move_entities(std::span<const EntityId> entities, std::span<const Vec2> positions,
                               std::span<const float> heights) {
    return state_->entities.move(entities, positions, heights);
}

Status Interest::set_height(EntityId entity, float z) {
    const Slot slot = state_->entities.roster.find(entity);
    return slot == no_slot ? Status::unknown_id : state_->entities.set_height(slot, z);
}

Status Interest::set_entity_rules(EntityId entity, const EntityRules& rules) {
    const Slot slot = state_->entities.roster.find(entity);
    return slot == no_slot ? Status::unknown_id : state_->entities.set_rules(slot, rules);
}

Status Interest::remove_entity(EntityId entity) {
    const Slot slot = state_->entities.roster.find(entity);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    state_->entities.remove(slot);
    return Status::ok;
}

Status Interest::add_observer(ObserverId observer, const ObserverRules& rules) {
    return state_->observers.add(observer, rules);
}

Status Interest::inherit(ObserverId observer, std::span<const EntityId> members) {
    const Slot slot = state_->observers.roster.find(observer);
    if (slot == no_slot || state_->cohorts.cohort_of(slot) != nullptr) {
        return Status::unknown_id;
    }
    state_->heirs.add(slot, members);
    return Status::ok;
}

Status Interest::set_observer_rules(ObserverId observer, const ObserverRules& rules) {
    const Slot slot = state_->observers.roster.find(observer);
    return slot == no_slot ? Status::unknown_id : state_->observers.set_rules(slot, rules);
}

Status Interest::move_view(ObserverId observer, std::size_t view, Vec2 position, Vec2 facing) {
    return state_->edit_view(observer, view, [&](View& edited) {
        edited.position = position;
        edited.facing = facing;
    });
}

Status Interest::set_view_height(ObserverId observer, std::size_t view, float z) {
    return state_->edit_view(observer, view, [&](View& edited) { edited.z = z; });
}

Status Interest::remove_observer(ObserverId observer) {
    const Slot slot = state_->observers.roster.find(observer);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    state_->observers.remove(slot);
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
            observers.changed_ids(), state_->heirs.applied()};
}

bool Interest::sees(ObserverId observer, EntityId entity) const {
    if (state_->heirs.are_any() && state_->entities.roster.find(entity) != no_slot &&
        state_->heirs.inherits(state_->observers.roster.find(observer), entity)) {
        return true;
    }
    const Slot observer_slot = state_->observers.roster.find_stepped(observer);
    const Slot entity_slot = state_->entities.roster.find_stepped(entity);
    return observer_slot != no_slot && entity_slot != no_slot &&
           state_->step.sees(observer_slot, entity_slot);
}

std::size_t Interest::set_size(ObserverId observer) const {
    const Slot slot = state_->observers.roster.find_stepped(observer);
    return slot == no_slot ? 0 : state_->step.set_size(slot);
}

Status Interest::set_of(ObserverId observer, std::vector<EntityId>& out) const {
    out.clear();
    const Slot slot = state_->observers.roster.find_stepped(observer);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    state_->step.for_members_of(
        slot, [&](Slot entity) { out.push_back(state_->entities.roster.id_of(entity)); });
    std::sort(out.begin(), out.end());
    return Status::ok;
}

Status Interest::observers_of(EntityId entity, std::vector<ObserverId>& out) const {
    out.clear();
    const Slot slot = state_->entities.roster.find_stepped(entity);
    if (slot == no_slot) {
        return Status::unknown_id;
    }
    state_->step.for_observers_of(
        slot, [&](Slot observer) { out.push_back(state_->observers.roster.id_of(observer)); });
    std::sort(out.begin(), out.end());
    return Status::ok;
}

bool Interest::sees_place(ObserverId observer, SpaceId space, Vec2 place) const {
    return sees_place(observer, space, place, 0);
}

bool Interest::sees_place(ObserverId observer, SpaceId space, Vec2 place, float z) const {
    const Slot slot = state_->observers.roster.find(observer);
    return slot != no_slot && state_->observers.rules[slot].space == space &&
           look(*state_, slot, place, z, std::nullopt, false).visible;
}

std::optional<Explanation> Interest::explain(ObserverId observer, EntityId entity) const {
    const Entities& entities = state_->entities;
    const Slot observer_slot = state_->observers.roster.find(observer);
    Slot slot = entities.roster.find(entity);
    if (observer_slot == no_slot || slot == no_slot) {
        return std::nullopt;
    }
    Explanation result = state_->explain_alone(observer_slot, slot);
    while (result.visible && entities.rules(slot).parent) {
        slot = entities.roster.find(*entities.rules(slot).parent);
        if (slot == no_slot) {
            result.visible = false;
        } else if (const auto reason = reason_to_exclude(*state_, observer_slot, slot)) {
            result.visible = reason == Reason::self;
            break;
        } else if (!entities.rules(slot).parent) {
            result.visible = state_->explain_alone(observer_slot, slot).visible;
        }
    }
    return result;
}

std::optional<Vec2> Interest::position_of(EntityId entity) const {
    const Slot slot = state_->entities.roster.find(entity);
    return slot == no_slot ? std::nullopt : std::optional(state_->entities.positions[slot]);
}

std::optional<float> Interest::height_of(EntityId entity) const {
    const Slot slot = state_->entities.roster.find(entity);
    return slot == no_slot ? std::nullopt : std::optional(state_->entities.height(slot));
}

const EntityRules* Interest::entity_rules(EntityId entity) const {
    const Slot slot = state_->entities.roster.find(entity);
    return slot == no_slot ? nullptr : &state_->entities.rules(slot);
}

const ObserverRules* Interest::observer_rules(ObserverId observer) const {
    const Slot slot = state_->observers.roster.find(observer);
    return slot == no_slot ? nullptr : &state_->observers.rules[slot];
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
