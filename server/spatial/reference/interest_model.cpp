#include "server/spatial/reference/interest_model.hpp"

#include <ambit/spatial/walls.hpp>

#include <tuple>
#include <utility>

namespace ambit::reference {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

struct Judgement {
    bool visible = false;
    Reason reason = Reason::out_of_range;
    float distance_squared = infinity;
    float radius = 0;
    bool behind_walls = false;

    [[nodiscard]] bool is_ranked() const {
        return reason == Reason::in_range || reason == Reason::in_sight;
    }
};

/// The rules for one observer, written straight from their table.
class Eyes {
public:
    Eyes(const InterestModel& model, ObserverId id)
        : model_(model), id_(id), rules_(model.observers.at(id).rules) {
        for (View view : rules_.views) {
            if (view.follows) {
                const auto followed = model.entities.find(*view.follows);
                if (followed == model.entities.end()) {
                    continue;
                }
                view.position = followed->second.position;
                view.z += followed->second.z;
            }
            views_.push_back(view);
        }
    }

    /// Whether the entity would take one of the places that `max_visible` allows.
    [[nodiscard]] bool counts_against_cap(const EntityRules& rules) const {
        return !rules.parent && !is_always_in(rules);
    }

    /// All but the parent's part, the linger and the cut.
    [[nodiscard]] Judgement judge(EntityId id, const InterestModel::Entity& entity,
                                  bool member) const {
        Judgement result;
        for (const View& view : views_) {
            if (squared_distance(view, entity) < result.distance_squared) {
                result.distance_squared = squared_distance(view, entity);
                result.radius = radius_of(view, entity, member);
            }
        }
        result.reason = reason_for(id, entity, member);
        if (result.reason == Reason::occluded && member) {
            result.behind_walls = true;
            result.reason = Reason::in_sight;
        }
        result.visible = result.is_ranked() || result.reason == Reason::always ||
                         result.reason == Reason::with_parent;
        return result;
    }

private:
    [[nodiscard]] Reason reason_for(EntityId id, const InterestModel::Entity& entity,
                                    bool member) const {
        const EntityRules& rules = entity.rules;
        if (rules_.self == id) {
            return Reason::self;
        }
        if (rules.space != rules_.space) {
            return Reason::other_space;
        }
        if ((rules.layers & rules_.layers) == 0) {
            return Reason::other_layer;
        }
        if (rules.only_for != Audience::everyone && rules.only_for < closeness(rules)) {
            return Reason::hidden;
        }
        if (rules_.filtered && model_.options.filter && !model_.options.filter(id_, id)) {
            return Reason::filtered;
        }
        if (rules.parent) {
            return Reason::with_parent;
        }
        if (is_always_in(rules)) {
            return Reason::always;
        }
        Reason reason = Reason::out_of_range;
        for (const View& view : views_) {
            if (!holds(view, entity, member)) {
                continue;
            }
            if (!rules_.sight_margin) {
                return Reason::in_range;
            }
            const Walls* walls = model_.options.walls;
            if (walls == nullptr ||
                !walls->hides3({view.position, view.z}, {entity.position, entity.z},
                               rules_.sight_stature, *rules_.sight_margin, rules.space)) {
                return Reason::in_sight;
            }
            reason = Reason::occluded;
        }
        return reason;
    }

    [[nodiscard]] bool is_always_in(const EntityRules& rules) const {
        return rules.always_for != Audience::nobody && rules.always_for >= closeness(rules);
    }

    /// The narrowest audience of the entity that the observer is in.
    [[nodiscard]] Audience closeness(const EntityRules& rules) const {
        if (rules.owner == id_) {
            return Audience::owner;
        }
        const bool in_group =
            std::count(rules_.groups.begin(), rules_.groups.end(), rules.group) > 0;
        return in_group ? Audience::group : Audience::everyone;
    }

    static float radius_of(const View& view, const InterestModel::Entity& entity, bool member) {
        const Radii radii = entity.rules.range.value_or(view.radii);
        return member ? radii.leave : radii.enter;
    }

    static float squared_distance(const View& view, const InterestModel::Entity& entity) {
        const float rise = view.measure == ViewMeasure::sphere ? entity.z - view.z : 0;
        return distance_squared(entity.position, view.position) + rise * rise;
    }

    [[nodiscard]] bool holds(const View& view, const InterestModel::Entity& entity,
                             bool member) const {
        const Vec2 offset = entity.position - view.position;
        const float radius = radius_of(view, entity, member);
        const float half_height = member ? view.half_height.leave : view.half_height.enter;
        if (view.measure == ViewMeasure::cylinder && std::abs(entity.z - view.z) > half_height) {
            return false;
        }
        if (view.shape == ViewShape::box && !entity.rules.range) {
            return std::abs(offset.x) <= radius && std::abs(offset.y) <= radius * view.aspect &&
                   (view.measure != ViewMeasure::sphere || std::abs(entity.z - view.z) <= radius);
        }
        if (squared_distance(view, entity) > radius * radius) {
            return false;
        }
        if (view.shape != ViewShape::cone) {
            return true;
        }
        const float cosine = model_.cosine(member ? view.leave_angle : view.enter_angle);
        return cosine <= -1 || dot(offset, normalised(view.facing)) >= length(offset) * cosine;
    }

    const InterestModel& model_;
    ObserverId id_;
    const ObserverRules& rules_;
    std::vector<View> views_;
};

struct Pair {
    EntityId entity = 0;
    bool member = false;
    Judgement judgement;
};

void cut_to_nearest(std::vector<Pair>& pairs, std::size_t max_visible) {
    std::vector<Pair*> ranked;
    for (Pair& pair : pairs) {
        if (pair.judgement.is_ranked()) {
            ranked.push_back(&pair);
        }
    }
    if (ranked.size() <= max_visible) {
        return;
    }
    const auto sort_from = [&](std::size_t first, float member_scale) {
        const auto key = [&](const Pair* pair) {
            const float scale = pair->member ? member_scale : 1;
            return std::pair(pair->judgement.distance_squared * scale, pair->entity);
        };
        std::sort(ranked.begin() + first, ranked.end(),
                  [&](const Pair* a, const Pair* b) { return key(a) < key(b); });
    };
    sort_from(0, 1);
    sort_from(max_visible * 3 / 4, 0.9F * 0.9F);
    for (std::size_t rank = max_visible; rank < ranked.size(); ++rank) {
        ranked[rank]->judgement.visible = false;
        ranked[rank]->judgement.reason = Reason::crowded_out;
    }
}

/// Whether every ancestor is in the set, up to the top or to the observer's own entity.
bool ancestors_are_in(const InterestModel& model, const ObserverRules& rules,
                      const std::vector<Pair>& pairs, EntityId entity) {
    const std::optional<EntityId> parent = model.entities.at(entity).rules.parent;
    if (!parent || (parent == rules.self && model.entities.contains(*parent))) {
        return true;
    }
    const auto pair = std::partition_point(pairs.begin(), pairs.end(),
                                           [&](const Pair& each) { return each.entity < *parent; });
    return pair != pairs.end() && pair->entity == *parent && pair->judgement.visible &&
           ancestors_are_in(model, rules, pairs, *parent);
}

}  // namespace

void InterestModel::remove_entity(EntityId entity) {
    entities.erase(entity);
    for (auto& [id, observer] : observers) {
        if (observer.set.erase(entity) != 0) {
            pending.push_back({id, entity, infinity, false, Reason::destroyed});
        }
    }
    // When both of a pair go in one step, the entity's going is the reason.
    for (Change& change : pending) {
        if (change.entity == entity) {
            change.reason = Reason::destroyed;
        }
    }
}

void InterestModel::remove_observer(ObserverId observer) {
    if (const auto removed = observers.extract(observer)) {
        for (const auto& [entity, hidden_steps] : removed.mapped().set) {
            pending.push_back({observer, entity, infinity, false, Reason::observer_removed});
        }
    }
}

std::vector<Change> InterestModel::step() {
    std::vector<Change> changes;
    changes.swap(pending);
    const std::vector<std::pair<EntityId, Entity>> all(entities.begin(), entities.end());
    std::vector<Pair> pairs;
    for (auto& [id, observer] : observers) {
        const Eyes eyes(*this, id);
        pairs.clear();
        const std::set<EntityId> inherited = std::exchange(observer.inherited, {});
        for (const EntityId entity : inherited) {
            if (entities.contains(entity)) {
                observer.set[entity] = 0;
            }
        }
        auto next_member = observer.set.begin();
        for (const auto& [entity_id, entity] : all) {
            while (next_member != observer.set.end() && next_member->first < entity_id) {
                ++next_member;
            }
            const bool member =
                next_member != observer.set.end() && next_member->first == entity_id;
            Judgement judgement = eyes.judge(entity_id, entity, member);
            const std::uint32_t hidden_steps = judgement.behind_walls ? next_member->second + 1 : 0;
            if (hidden_steps > options.linger_steps) {
                judgement.visible = false;
                judgement.reason = Reason::occluded;
            }
            if (member) {
                next_member->second = hidden_steps;
            }
            if (member || judgement.visible) {
                pairs.push_back({entity_id, member, judgement});
            }
        }
        cut_to_nearest(pairs, observer.rules.max_visible);
        for (const auto& [entity, member, judgement] : pairs) {
            const bool visible =
                judgement.visible && (judgement.reason != Reason::with_parent ||
                                      ancestors_are_in(*this, observer.rules, pairs, entity));
            if (visible != (member && !inherited.contains(entity))) {
                changes.push_back(
                    {id, entity, std::sqrt(judgement.distance_squared), visible, judgement.reason});
            }
            if (visible) {
                observer.set.try_emplace(entity, 0);
            } else {
                observer.set.erase(entity);
            }
        }
    }
    sort_changes(changes);
    return changes;
}

Explanation InterestModel::explain(ObserverId observer, EntityId entity) const {
    const Observer& held = observers.at(observer);
    const bool member = held.set.contains(entity);
    const Eyes eyes(*this, observer);
    const std::size_t places_taken = std::ranges::count_if(held.set, [&](const auto& each) {
        const auto found = entities.find(each.first);
        return found != entities.end() && eyes.counts_against_cap(found->second.rules);
    });
    Judgement judgement = eyes.judge(entity, entities.at(entity), member);
    if (judgement.reason == Reason::with_parent) {
        const EntityId parent = *entities.at(entity).rules.parent;
        judgement.visible = entities.contains(parent) &&
                            (held.rules.self == parent || explain(observer, parent).visible);
    } else if (judgement.is_ranked() && !member && places_taken >= held.rules.max_visible) {
        judgement.visible = false;
        judgement.reason = Reason::crowded_out;
    }
    return {judgement.visible, judgement.reason, std::sqrt(judgement.distance_squared),
            judgement.radius};
}

void sort_changes(std::vector<Change>& changes) {
    std::sort(changes.begin(), changes.end(), [](const Change& a, const Change& b) {
        return std::tie(a.observer, a.entity, a.entered) <
               std::tie(b.observer, b.entity, b.entered);
    });
}

}  // namespace ambit::reference
