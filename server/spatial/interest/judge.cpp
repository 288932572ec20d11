#include "server/spatial/interest/judge.hpp"

#include <ambit/spatial/walls.hpp>

namespace ambit::spatial {

bool is_among(Audience audience, const EntityRules& entity, ObserverId id,
              const ObserverRules& observer) {
    if (audience == Audience::nobody || audience == Audience::everyone) {
        return audience == Audience::everyone;
    }
    return entity.owner == id || (audience == Audience::group && entity.group &&
                                  std::find(observer.groups.begin(), observer.groups.end(),
                                            *entity.group) != observer.groups.end());
}

std::optional<Reason> reason_to_exclude(const InterestIndex& index, Slot observer, Slot entity) {
    const ObserverRules& wanted = index.observers.rules[observer];
    const ObserverId observer_id = index.observers.roster.id_of(observer);
    const EntityRules& rules = index.entities.rules(entity);
    const EntityId id = index.entities.roster.id_of(entity);
    if (wanted.self == id) {
        return Reason::self;
    }
    if (rules.space != wanted.space) {
        return Reason::other_space;
    }
    if ((rules.layers & wanted.layers) == 0) {
        return Reason::other_layer;
    }
    if (!is_among(rules.only_for, rules, observer_id, wanted)) {
        return Reason::hidden;
    }
    if (wanted.filtered && index.options.filter && !index.options.filter(observer_id, id)) {
        return Reason::filtered;
    }
    return std::nullopt;
}

Explanation judge(const InterestIndex& index, Slot observer, Slot entity, bool member) {
    const Entities& entities = index.entities;
    const EntityRules& rules = entities.rules(entity);
    Explanation result = look(index, observer, entities.positions[entity], entities.height(entity),
                              rules.range, member);
    if (const auto reason = reason_to_exclude(index, observer, entity)) {
        result.visible = false;
        result.reason = *reason;
    } else if (rules.parent ||
               is_among(rules.always_for, rules, index.observers.roster.id_of(observer),
                        index.observers.rules[observer])) {
        result.visible = true;
        result.reason = rules.parent ? Reason::with_parent : Reason::always;
    }
    return result;
}

Explanation look(const InterestIndex& index, Slot observer, Vec2 place, float z,
                 const std::optional<Radii>& range, bool member) {
    const ObserverRules& rules = index.observers.rules[observer];
    const Walls* const walls = rules.sight_margin ? index.options.walls : nullptr;
    Explanation result;
    float nearest = infinity;
    for (const View& view : rules.views) {
        Sight sight(view);
        if (view.follows) {
            const Slot anchor = index.entities.roster.find(*view.follows);
            if (anchor == no_slot) {
                continue;
            }
            sight.viewpoint = index.entities.positions[anchor];
            sight.z += index.entities.height(anchor);
        }
        if (const float squared = sight.distance_squared_to(place, z); squared < nearest) {
            nearest = squared;
            result.radius = sight.radius_for(range, member);
        }
        if (!result.visible && sight.holds(place, z, range, member)) {
            result.visible = member || walls == nullptr ||
                             !walls->hides3({sight.viewpoint, sight.z}, {place, z},
                                            rules.sight_stature, *rules.sight_margin, rules.space);
            result.reason = Reason::occluded;
        }
    }
    if (result.visible) {
        result.reason = rules.sight_margin ? Reason::in_sight : Reason::in_range;
    }
    result.distance = std::sqrt(nearest);
    return result;
}

}  // namespace ambit::spatial
