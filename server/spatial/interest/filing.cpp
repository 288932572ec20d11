#include "server/spatial/interest/index.hpp"
#include "server/spatial/interest/judge.hpp"

namespace ambit::spatial {
namespace {

Space& space_of(InterestIndex& index, SpaceId id) {
    return index.spaces.try_emplace(id, index.entity_storage, index.observer_storage).first->second;
}

Entry reach_of(Slot slot, const RuleRecord& record) {
    const Box path = Entry{record.stepped_position, record.previous_position}.bounds();
    const Box reach = widened(path, record.rules.range->leave);
    return {reach.min, reach.max, slot, 1};
}

/// Whether the ring test is enough for the observer: one circle, and no rule that can change its
/// judgement while a pair crosses no ring.
bool is_plain(const ObserverRules& rules) {
    return rules.views.size() == 1 && rules.views[0].shape == ViewShape::circle &&
           !rules.filtered && !rules.sight_margin &&
           (!rules.self || rules.self == rules.views[0].follows);
}

void unfile_observer(Observers& observers, Slot slot) {
    ObserverRecord& record = observers.records[slot];
    if (Space* space = std::exchange(record.filed_in, nullptr)) {
        space->observers.erase(slot);
        space->sum_of_leave_radii -= record.filed_radius;
        observers.anchors[slot] = no_slot;
        observers.unfiled.push_back(slot);
    }
}

/// False if the observer must stay out of the trees.
bool file_observer(InterestIndex& index, Slot slot) {
    Observers& observers = index.observers;
    ObserverRecord& record = observers.records[slot];
    const ObserverRules& rules = record.rules;
    observers.memberships[slot].max_visible = rules.max_visible;
    if (!is_plain(rules)) {
        return false;
    }
    const View& view = rules.views[0];
    const Slot anchor = view.follows ? index.entities.roster.find(*view.follows) : no_slot;
    if (view.follows && anchor == no_slot) {
        return false;
    }
    const auto [enter, leave] = view.radii;
    observers.anchors[slot] = anchor;
    observers.viewpoints[slot] = view.follows ? index.entities.positions[anchor] : view.position;
    observers.rings[slot] = {enter * enter, leave * leave};
    observers.attention[slot] = Attention::every_pair;
    observers.memberships[slot].layers = rules.layers;
    observers.memberships[slot].self = rules.self ? anchor : no_slot;

    Space& space = space_of(index, rules.space);
    record.filed_in = &space;
    record.filed_radius = leave;
    space.sum_of_leave_radii += leave;
    // Observers share a search to advantage while their leaf is about as wide as their radius.
    const double mean_radius = space.sum_of_leave_radii / (space.observers.size() + 1);
    space.observers.set_widest_leaf(static_cast<float>(1.5 * mean_radius));
    space.observers.insert({observers.viewpoints[slot], nowhere, slot});
    return true;
}

void file_entity(InterestIndex& index, Slot slot) {
    Entities& entities = index.entities;
    RuleRecord& record = entities.records[entities.record_of[slot]];
    if (record.rules.parent) {
        return;
    }
    Space& space = space_of(index, record.rules.space);
    if (record.rules.range) {
        record.stepped_position = entities.positions[slot];
        record.previous_position = nowhere;
        entities.filed_in[slot] = &space.ranged;
        space.ranged.insert(reach_of(slot, record));
    } else {
        entities.filed_in[slot] = &space.entities;
        space.entities.insert({entities.positions[slot], nowhere, slot});
    }
}

void unfile_edited(InterestIndex& index) {
    Observers& observers = index.observers;
    for (const Slot slot : index.entities.roster.edited()) {
        if (CellTree* tree = std::exchange(index.entities.filed_in[slot], nullptr)) {
            tree->erase(slot);
        }
    }
    for (const Slot slot : observers.roster.edited()) {
        unfile_observer(observers, slot);
    }
    for (Slot slot = 0; slot < observers.anchors.size(); ++slot) {
        if (observers.anchors[slot] != no_slot) {
            observers.viewpoints[slot] = index.entities.positions[observers.anchors[slot]];
            if (is_nowhere(observers.viewpoints[slot])) {
                unfile_observer(observers, slot);
            }
        }
    }
}

void advance_trees(InterestIndex& index) {
    Entities& entities = index.entities;
    index.jumped_observers.clear();
    for (auto& [id, space] : index.spaces) {
        // A long step stretches its leaf's bounds, and so every search that passes near. Beyond
        // this it is cheaper to judge the jumper's pairs one by one.
        const double observers = std::max(space.observers.size(), 1U);
        const auto longest_step = space.observers.size() == 0
                                      ? infinity
                                      : static_cast<float>(space.sum_of_leave_radii / observers);
        space.entities.advance(entities.positions.data(), longest_step, index.disturbed);
        space.observers.advance(index.observers.viewpoints.data(), longest_step,
                                index.jumped_observers);
    }
    for (const Slot slot : index.jumped_observers) {
        index.observers.attention[slot] = Attention::every_pair;
    }
    for (const Slot slot : entities.ranged) {
        if (CellTree* tree = entities.filed_in[slot]) {
            RuleRecord& record = entities.records[entities.record_of[slot]];
            const bool rested = record.previous_position == record.stepped_position;
            record.previous_position = record.stepped_position;
            record.stepped_position = entities.positions[slot];
            if (!rested || record.previous_position != record.stepped_position) {
                tree->update(reach_of(slot, record));
            }
        }
    }
}

void file_edited(InterestIndex& index) {
    Entities& entities = index.entities;
    for (const Slot slot : entities.roster.edited()) {
        if (entities.roster.is_live(slot)) {
            file_entity(index, slot);
            index.disturbed.push_back(slot);
        }
        const auto children = entities.children.of(entities.roster.id_of(slot));
        index.disturbed.insert(index.disturbed.end(), children.begin(), children.end());
    }
    std::erase_if(index.observers.unfiled, [&](Slot slot) {
        return !index.observers.roster.is_live(slot) || file_observer(index, slot);
    });
    std::erase_if(index.spaces, [](const auto& entry) {
        const Space& space = entry.second;
        return space.entities.size() + space.ranged.size() + space.observers.size() == 0;
    });
}

/// Lists the pairs of a disturbed entity that no ring test would find: those it is in now, and
/// those that it may join from afar.
void recheck_pairs_of(InterestIndex& index, Slot entity) {
    const Entities& entities = index.entities;
    const Observers& observers = index.observers;
    const auto recheck = [&](Slot observer) {
        if (observers.records[observer].filed_in != nullptr) {
            index.rechecks.push_back({observer, entity});
        }
    };
    entities.seen_by[entity].for_each(recheck);
    const EntityRules& rules = entities.rules(entity);
    if (rules.parent) {
        if (const Slot parent = entities.roster.find(*rules.parent); parent != no_slot) {
            entities.seen_by[parent].for_each(recheck);
            for (const Slot observer : observers.with_self.of(*rules.parent)) {
                recheck(observer);
            }
        }
    } else if (rules.always_for == Audience::owner) {
        const Slot owner = rules.owner ? observers.roster.find(*rules.owner) : no_slot;
        if (owner != no_slot) {
            recheck(owner);
        }
    } else if (rules.always_for != Audience::nobody) {
        for (Slot observer = 0; observer < observers.roster.slots(); ++observer) {
            if (is_among(rules.always_for, rules, observers.roster.id_of(observer),
                         observers.records[observer].rules)) {
                recheck(observer);
            }
        }
    }
}

void list_rechecks(InterestIndex& index) {
    index.rechecks.clear();
    for (const Slot entity : index.disturbed) {
        recheck_pairs_of(index, entity);
    }
    std::sort(index.rechecks.begin(), index.rechecks.end(), [](Recheck a, Recheck b) {
        return a.observer != b.observer ? a.observer < b.observer : a.entity < b.entity;
    });
    for (auto at = static_cast<std::uint32_t>(index.rechecks.size()); at-- != 0;) {
        const Slot observer = index.rechecks[at].observer;
        Attention& attention = index.observers.attention[observer];
        attention = std::max(attention, Attention::some_pairs);
        index.observers.memberships[observer].first_recheck = at;
    }
}

}  // namespace

void close_removed(InterestIndex& index, std::vector<Change>& changes) {
    Entities& entities = index.entities;
    Observers& observers = index.observers;
    const auto leave = [&](Slot observer, Slot entity, Reason reason) {
        changes.push_back({observers.roster.id_of(observer), entities.roster.id_of(entity),
                           infinity, false, reason});
    };
    for (const Slot entity : entities.roster.edited()) {
        if (!entities.roster.is_live(entity)) {
            entities.seen_by[entity].for_each([&](Slot observer) {
                leave(observer, entity, Reason::destroyed);
                observers.memberships[observer].set.erase(entity, index.set_pool);
            });
            entities.seen_by[entity].clear(index.set_pool);
        }
    }
    for (const Slot observer : observers.roster.edited()) {
        if (!observers.roster.is_live(observer)) {
            observers.memberships[observer].set.for_each([&](Slot entity) {
                leave(observer, entity, Reason::observer_removed);
                entities.seen_by[entity].erase(observer, index.set_pool);
            });
            observers.memberships[observer].set.clear(index.set_pool);
        }
    }
}

void refile(InterestIndex& index) {
    index.disturbed.clear();
    unfile_edited(index);
    advance_trees(index);
    file_edited(index);
    list_rechecks(index);
}

}  // namespace ambit::spatial
