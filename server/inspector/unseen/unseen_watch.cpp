#include "server/inspector/unseen/unseen_watch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ambit::inspector {
namespace {

using journal::Frame;
using journal::RunState;

/// How often the rules are asked about those who are not in the set.
constexpr double look_interval_s = 0.1;
/// Holdups are recorded only at snapshots, so two that are this close are one stretch.
constexpr double holdup_bridge_s = 0.5;
/// The server takes up to this long to notice an outage.
constexpr double outage_lead_s = 1;
/// In an outage, what the client already had is frozen on its screen. It counts as unseen once it
/// is this far from there.
constexpr float frozen_slack_m = 2;
/// A spell goes on across a handoff that takes no longer than this.
constexpr double longest_handoff_s = 1;
/// Any nearer is no worse.
constexpr float closest_m = 2;

}  // namespace

bool UnseenWatch::step(const Frame& frame, bool continuous) {
    const auto found = state_.observers.find(id_);
    if (found == state_.observers.end()) {
        has_walls_ = false;
        return false;
    }
    observer_ = &found->second;
    follow_walls(frame, continuous);
    find_viewpoints();
    const auto outage = std::ranges::find(frame.outages, id_, &Frame::Unreached::observer);
    const bool is_out = outage != frame.outages.end();
    note_deliveries(frame, is_out);
    if (const std::optional<Tick> handed = std::exchange(handed_look_, {});
        handed && frame.tick - *handed <= ticks_in(recording_, longest_handoff_s)) {
        looked_at_ = handed;
    } else if (!continuous || !looked_at_) {
        looked_at_ = frame.tick - std::min<Tick>(frame.tick, 1);
    }
    if (!frame.is_thinned && frame.tick - *looked_at_ >= ticks_in(recording_, look_interval_s)) {
        look(is_out ? std::optional(outage->outage) : std::nullopt);
    }
    note_hits(frame);
    return is_out;
}

void UnseenWatch::follow_walls(const Frame& frame, bool continuous) {
    if (!recording_.info().uses_walls) {
        return;
    }
    if (has_walls_ && continuous) {
        rules_.edit_walls(frame, state_);
    } else {
        rules_.load_walls(state_);
    }
    has_walls_ = true;
}

void UnseenWatch::find_viewpoints() {
    viewpoints_.clear();
    const auto add = [&](std::optional<EntityId> follows, Vec2 fixed, float reach) {
        const auto body = follows ? state_.entities.find(*follows) : state_.entities.end();
        if (!follows || body != state_.entities.end()) {
            viewpoints_.push_back({follows ? body->second.position : fixed, reach});
        }
    };
    const ObserverRules& rules = observer_->rules;
    float widest = 0;
    for (const View& view : rules.views) {
        const float aspect = view.shape == ViewShape::box ? std::max(view.aspect, 1.0F) : 1;
        add(view.follows, view.position, view.radii.enter * aspect);
        widest = std::max(widest, view.radii.enter * aspect);
    }
    if (rules.self) {
        add(rules.self, {}, rules.views.empty() ? recording_.info().radii.enter : widest);
    }
}

std::pair<float, bool> UnseenWatch::range_of(Vec2 position) const {
    float nearest = HUGE_VALF;
    bool is_near = false;
    for (const auto& [viewpoint, reach] : viewpoints_) {
        const float squared = distance_squared(viewpoint, position);
        nearest = std::min(nearest, squared);
        is_near = is_near || squared <= reach * reach;
    }
    return {std::sqrt(nearest), is_near};
}

void UnseenWatch::note_deliveries(const Frame& frame, bool is_out) {
    for (const Change& change : frame.changes) {
        if (change.observer == id_) {
            owed_at_[change.entity] = frame.tick;
        }
    }
    for (const auto& [observer, entity, holdup] : frame.undelivered) {
        if (observer == id_) {
            owed_at_[entity] = frame.tick;
        }
        if (observer == id_ && !is_out && entity != observer_->rules.self) {
            note(entity, holdup == Holdup::budget ? "budget" : "lost_link",
                 ticks_in(recording_, holdup_bridge_s), 1);
        }
    }
    if (!is_out) {
        frozen_.reset();
    } else if (!frozen_) {
        freeze(frame.tick);
    }
}

void UnseenWatch::freeze(Tick tick) {
    const Tick lead = ticks_in(recording_, outage_lead_s);
    std::erase_if(owed_at_, [&](const auto& entry) { return tick - entry.second > lead; });
    frozen_.emplace();
    for (const EntityId entity : observer_->set) {
        const auto body = state_.entities.find(entity);
        if (body != state_.entities.end() && !owed_at_.contains(entity)) {
            frozen_->emplace(entity, body->second.position);
        }
    }
}

void UnseenWatch::look(std::optional<Outage> outage) {
    const Tick step = state_.tick - std::exchange(*looked_at_, state_.tick);
    rules_.model.entities.clear();
    const auto matters = [&](const RunState::Entity& body) {
        return body.rules.space == observer_->rules.space && range_of(body.position).second &&
               is_wanted(body);
    };
    for (const auto& [entity, cause, holder] : ghosts_.look(state_, matters)) {
        note(*holder, entity, cause, step, step);
    }
    for (const auto& [entity, body] : state_.entities) {
        if (!matters(body) || entity == observer_->rules.self) {
            continue;
        }
        if (!std::ranges::binary_search(observer_->set, entity)) {
            note(entity, rule_against(entity), step, step);
        } else if (outage == Outage::loading) {
            note(entity, "loading", step, step);
        } else if (outage && !is_frozen_in_place(entity, body.position)) {
            note(entity, "lost_link", ticks_in(recording_, holdup_bridge_s), step);
        }
    }
}

bool UnseenWatch::is_frozen_in_place(EntityId entity, Vec2 position) const {
    const auto shown = frozen_->find(entity);
    return shown != frozen_->end() && distance(shown->second, position) <= frozen_slack_m;
}

bool UnseenWatch::is_wanted(const RunState::Entity& body) const {
    return question_.kinds.empty() ||
           (body.look && std::ranges::count(question_.kinds, body.look->kind) != 0);
}

void UnseenWatch::put_with_ancestors(std::optional<EntityId> next) {
    while (next && !rules_.model.entities.contains(*next) && state_.entities.contains(*next)) {
        const RunState::Entity& body = state_.entities.at(*next);
        rules_.put_entity(*next, body.position, body.z, body.rules);
        next = body.rules.parent;
    }
}

std::string_view UnseenWatch::rule_against(EntityId entity) {
    const ObserverRules& recorded = observer_->rules;
    if (rules_.model.entities.empty()) {
        rules_.model.observers[id_].rules = recorded;
        rules_.model.observers[id_].rules.max_visible = ObserverRules::no_limit;
        for (const View& view : recorded.views) {
            put_with_ancestors(view.follows);
        }
    }
    put_with_ancestors(entity);
    rules_.check_ancestors(entity);
    const Explanation explanation = rules_.model.explain(id_, entity);
    if (!explanation.visible) {
        return name_of(explanation.reason);
    }
    if (observer_->set.size() >= recorded.max_visible) {
        return name_of(Reason::crowded_out);
    }
    return recorded.filtered && recording_.info().uses_filter ? name_of(Reason::filtered)
                                                              : "unexplained";
}

void UnseenWatch::note(const RunState& holder, EntityId entity, std::string_view cause, Tick bridge,
                       Tick step) {
    const auto body = holder.entities.find(entity);
    if (body == holder.entities.end() || !is_wanted(body->second)) {
        return;
    }
    const Tick tick = state_.tick;
    const float range = range_of(body->second.position).first;
    Unseen::Case& each = cases_[{entity, cause}];
    const bool is_new = each.spells == 0;
    const bool goes_on = !is_new && tick - each.last_tick <= bridge;
    const double seconds =
        static_cast<double>(goes_on ? tick - each.last_tick : step) / recording_.info().tick_rate;
    if (is_new) {
        each = {.identity = identify(holder, entity),
                .cause = std::string(cause),
                .first_tick = tick,
                .first_time = state_.time};
    }
    if (is_new || range < each.nearest) {
        each.identity.values = body->second.values;
        each.nearest = range;
        each.nearest_tick = tick;
        each.nearest_time = state_.time;
    }
    each.spells += goes_on ? 0 : 1;
    each.seconds += seconds;
    each.badness += seconds / std::pow(std::max(range, closest_m), 2);
    each.last_tick = tick;
    each.last_time = state_.time;
}

void UnseenWatch::note_hits(const Frame& frame) {
    for (const ShotRecord& shot : frame.shots) {
        if (shot.verdict != "hit" || !shot.target || shot.target != observer_->rules.self) {
            continue;
        }
        for (auto next = cases_.lower_bound({shot.shooter, ""});
             next != cases_.end() && next->first.first == shot.shooter; ++next) {
            next->second.hits += next->second.last_tick >= *looked_at_ ? 1 : 0;
        }
    }
}

}  // namespace ambit::inspector
