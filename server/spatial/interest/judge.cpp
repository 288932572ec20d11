#include "server/spatial/interest/judge.hpp"

namespace ambit::spatial {
namespace {

float radius_for(const View& view, const std::optional<Radii>& range, bool member) {
    const Radii& radii = range ? *range : view.radii;
    return member ? radii.leave : radii.enter;
}

}  // namespace

bool is_among(Audience audience, const EntityRules& entity, ObserverId id,
              const ObserverRules& observer) {
    if (audience == Audience::nobody || audience == Audience::everyone) {
        return audience == Audience::everyone;
    }
    return entity.owner == id || (audience == Audience::group && entity.group &&
                                  std::find(observer.groups.begin(), observer.groups.end(),
                                            *entity.group) != observer.groups.end());
}

bool Judge::Sight::holds(Vec2 point, const std::optional<Radii>& range, bool member) const {
    const Vec2 offset = point - viewpoint;
    const float radius = radius_for(*view, range, member);
    if (view->shape == ViewShape::box && !range) {
        return std::abs(offset.x) <= radius && std::abs(offset.y) <= radius * view->aspect;
    }
    return dot(offset, offset) <= radius * radius &&
           (view->shape != ViewShape::cone ||
            within_angle(offset, facing, member ? leave_cosine : enter_cosine));
}

float Judge::Sight::reach() const {
    const float corner = view->shape == ViewShape::box ? length({1, view->aspect}) : 1;
    return view->radii.leave * corner * 1.0001F;
}

Judge::Judge(const InterestIndex& index, Slot observer, Vantage* vantage)
    : index_(index),
      rules_(index.observers.records[observer].rules),
      id_(index.observers.roster.id_of(observer)) {
    for (const View& view : rules_.views) {
        Sight sight{&view, view.position, {}, 0, 0};
        if (view.follows) {
            const Slot anchor = index.entities.roster.find(*view.follows);
            if (anchor == no_slot) {
                continue;
            }
            sight.viewpoint = index.entities.positions[anchor];
        }
        if (view.shape == ViewShape::cone) {
            sight.facing = normalised(view.facing);
            sight.enter_cosine = std::cos(view.enter_angle);
            sight.leave_cosine = std::cos(view.leave_angle);
        }
        storage_.sights[count_++] = sight;
    }
    if (vantage != nullptr && count_ == 1 && rules_.sight_margin &&
        index.options.walls != nullptr) {
        vantage_ = vantage;
        const Sight& sight = sights()[0];
        vantage->move_to(*index.options.walls, rules_.space, sight.viewpoint, sight.reach(),
                         *rules_.sight_margin);
    }
}

Judgement Judge::judge(Slot entity, bool member) const {
    const EntityRules& rules = index_.entities.rules(entity);
    const Vec2 position = index_.entities.positions[entity];
    Judgement judgement;
    measure(position, rules.range, member, judgement);
    if (const auto reason = reason_to_exclude(entity)) {
        judgement.reason = *reason;
    } else if (rules.parent || is_among(rules.always_for, rules, id_, rules_)) {
        judgement.visible = true;
        judgement.reason = rules.parent ? Reason::with_parent : Reason::always;
    } else {
        look(position, rules.range, member, judgement);
    }
    return judgement;
}

Judgement Judge::judge_place(Vec2 place) const {
    Judgement judgement;
    look(place, std::nullopt, false, judgement);
    return judgement;
}

void Judge::measure(Vec2 position, const std::optional<Radii>& range, bool member,
                    Judgement& judgement) const {
    for (const Sight& sight : sights()) {
        const float squared = distance_squared(position, sight.viewpoint);
        if (squared < judgement.distance_squared) {
            judgement.distance_squared = squared;
            judgement.radius = radius_for(*sight.view, range, member);
        }
    }
}

void Judge::look(Vec2 position, const std::optional<Radii>& range, bool member,
                 Judgement& judgement) const {
    for (const Sight& sight : sights()) {
        if (!sight.holds(position, range, member)) {
            continue;
        }
        if (!is_behind_walls(sight, position)) {
            judgement.visible = true;
            judgement.reason = rules_.sight_margin ? Reason::in_sight : Reason::in_range;
            judgement.behind_walls = false;
            return;
        }
        judgement.visible = member;
        judgement.reason = member ? Reason::in_sight : Reason::occluded;
        judgement.behind_walls = member;
    }
}

bool Judge::is_behind_walls(const Sight& sight, Vec2 position) const {
    if (vantage_ != nullptr) {
        return vantage_->hides(position);
    }
    const Walls* const walls = index_.options.walls;
    return rules_.sight_margin && walls != nullptr &&
           walls->hides(sight.viewpoint, position, *rules_.sight_margin, rules_.space);
}

std::optional<Reason> Judge::reason_to_exclude(Slot entity) const {
    const EntityRules& rules = index_.entities.rules(entity);
    const EntityId id = index_.entities.roster.id_of(entity);
    if (rules_.self == id) {
        return Reason::self;
    }
    if (rules.space != rules_.space) {
        return Reason::other_space;
    }
    if ((rules.layers & rules_.layers) == 0) {
        return Reason::other_layer;
    }
    if (!is_among(rules.only_for, rules, id_, rules_)) {
        return Reason::hidden;
    }
    if (rules_.filtered && index_.options.filter && !index_.options.filter(id_, id)) {
        return Reason::filtered;
    }
    return std::nullopt;
}

}  // namespace ambit::spatial
