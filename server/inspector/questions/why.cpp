#include "server/inspector/questions/why.hpp"

#include "server/inspector/number_text.hpp"
#include "server/inspector/questions/recorded_model.hpp"
#include "server/inspector/questions/subject.hpp"
#include "server/inspector/questions/why_nodes.hpp"

#include <fmt/format.h>

namespace ambit::inspector {
namespace {

using journal::RunState;

constexpr float unknown = std::numeric_limits<float>::infinity();

/// One pair, in a model that holds just what bears on it.
class PairCase {
public:
    PairCase(const journal::RunInfo& info, const RunState& state, const Why& why)
        : why_(why),
          state_(state),
          entity_(state.entities.at(why.entity)),
          observer_(state.observers.at(why.observer)),
          recorded_(info) {
        const auto put = [&](std::optional<EntityId> id) {
            const auto found = id ? state.entities.find(*id) : state.entities.end();
            if (found == state.entities.end() || recorded_.model.entities.contains(*id)) {
                return std::optional<EntityId>();
            }
            recorded_.put_entity(*id, found->second.position, found->second.z, found->second.rules);
            return found->second.rules.parent;
        };
        for (std::optional<EntityId> next = why.entity; next;) {
            next = put(next);
        }
        recorded_.check_ancestors(why.entity);
        for (View view : observer_.rules.views) {
            put(view.follows);
            if (view.follows && !state.entities.contains(*view.follows)) {
                continue;
            }
            if (view.follows) {
                view.position = state.entities.at(*view.follows).position;
                view.z += state.entities.at(*view.follows).z;
            }
            views_.push_back(view);
        }
        // Their rules say which members count against the cap.
        for (const EntityId member : observer_.set) {
            put(member);
        }
        const auto nearest = std::ranges::min_element(views_, {}, [&](const View& view) {
            const float rise = view.measure == ViewMeasure::sphere ? entity_.z - view.z : 0;
            return distance_squared(view.position, entity_.position) + rise * rise;
        });
        std::ranges::rotate(views_, nearest);
        recorded_.put_observer(why.observer, observer_);
        if (observer_.rules.sight_margin && info.uses_walls) {
            recorded_.load_walls(state);
        }
    }

    [[nodiscard]] Explanation explain() const {
        return recorded_.model.explain(why_.observer, why_.entity);
    }

    [[nodiscard]] Radii radii() const {
        return views_.empty() ? Radii{unknown, unknown}
                              : entity_.rules.range.value_or(views_.front().radii);
    }

    [[nodiscard]] std::optional<Why::Heights> heights() const {
        if (views_.empty()) {
            return {};
        }
        const View& view = views_.front();
        if (entity_.z == 0 && view.z == 0 && view.measure == ViewMeasure::column) {
            return {};
        }
        return Why::Heights{entity_.z, view.z, view.measure, half_height()};
    }

    /// Between the nearest viewpoint and the entity's middle. A line to its feet could graze the
    /// floor that it stands on.
    [[nodiscard]] std::optional<BlockingWall> wall_between() const {
        const Vec3 eye{views_.front().position, views_.front().z};
        const Vec3 middle{entity_.position, entity_.z + observer_.rules.sight_stature / 2};
        const auto wall = BlockingWall::along({eye, middle - eye, distance(eye, middle)},
                                              recorded_.walls, entity_.rules.space);
        return wall && (wall->has_heights() || heights()) ? wall : std::nullopt;
    }

    [[nodiscard]] bool do_walls_hide() const {
        return std::ranges::all_of(views_, [&](const View& view) {
            return recorded_.walls.hides3({view.position, view.z}, {entity_.position, entity_.z},
                                          observer_.rules.sight_stature,
                                          *observer_.rules.sight_margin, entity_.rules.space);
        });
    }

    /// What follows "because".
    [[nodiscard]] std::string cause(Reason reason) const {
        const EntityRules& rules = entity_.rules;
        switch (reason) {
        case Reason::self:
            return "it is the observer's own entity, which is never in its set";
        case Reason::other_space:
            return fmt::format("it is in space {} and the observer is in space {}", rules.space,
                               observer_.rules.space);
        case Reason::other_layer:
            return fmt::format("its layers ({:#x}) share none with the observer's ({:#x})",
                               rules.layers, observer_.rules.layers);
        case Reason::hidden:
            return "it is shown only to " + audience(rules.only_for);
        case Reason::filtered:
            return "the game's own filter refused the pair; every other rule lets it in";
        case Reason::with_parent:
            return fmt::format("it goes with its parent, {}, which {}",
                               identify(state_, *rules.parent).in_words(),
                               parent_state(*rules.parent));
        case Reason::always:
            return "it is shown at any distance to " + audience(rules.always_for);
        case Reason::out_of_range:
            return outside();
        case Reason::occluded:
            return fmt::format("walls hide it, {} away, even if each moves by the margin of {}",
                               metres(why_.distance), metres(*observer_.rules.sight_margin));
        case Reason::crowded_out:
            return fmt::format(
                "the set is full at max_visible = {} with others that rank nearer "
                "than its {}",
                observer_.rules.max_visible, metres(why_.distance));
        case Reason::in_sight:
            return inside() + sight();
        default:
            return inside();
        }
    }

private:
    [[nodiscard]] std::string audience(Audience audience) const {
        const EntityRules& rules = entity_.rules;
        std::string owner = rules.owner ? "its owner, " + observer_in_words(state_, *rules.owner)
                                        : "its owner, and it has none";
        if (audience == Audience::group && rules.group) {
            return fmt::format("group {}{}", *rules.group, rules.owner ? " and " + owner : "");
        }
        if (audience == Audience::nobody || audience == Audience::everyone) {
            return audience == Audience::nobody ? "nobody" : "everyone";
        }
        return owner;
    }

    [[nodiscard]] std::string parent_state(EntityId parent) const {
        if (!recorded_.model.entities.contains(parent)) {
            return "does not exist";
        }
        if (observer_.rules.self == parent) {
            return "is the observer's own";
        }
        return why_.visible ? "is in the set" : "is not in the set";
    }

    [[nodiscard]] bool is_plain_circle() const {
        return views_.size() == 1 && views_.front().shape == ViewShape::circle &&
               views_.front().measure == ViewMeasure::column;
    }

    [[nodiscard]] std::string inside() const {
        const std::string away = "it is " + metres(why_.distance) + " away";
        if (!is_plain_circle()) {
            return away + " and inside a view; " + nearest_view() + height();
        }
        if (why_.distance <= radii().enter) {
            return away + ", within the enter radius of " + metres(radii().enter);
        }
        return away + ", and having entered it stays until beyond the leave radius of " +
               metres(radii().leave);
    }

    [[nodiscard]] std::string outside() const {
        if (views_.empty()) {
            return "the observer has no view, or its views follow entities that do not exist";
        }
        const std::string away = "it is " + metres(why_.distance) + " away";
        if (!is_plain_circle()) {
            return away + " and outside every view; " + nearest_view() + height();
        }
        return away + ", beyond the enter radius of " + metres(radii().enter) +
               (why_.distance <= radii().leave
                    ? "; the leave radius of " + metres(radii().leave) + " holds only those inside"
                    : "");
    }

    [[nodiscard]] std::string nearest_view() const {
        const View& view = views_.front();
        const Vec2 offset = entity_.position - view.position;
        if (view.shape == ViewShape::box && !entity_.rules.range) {
            return fmt::format(
                "the nearest is a box that reaches {} along x and {} along y, and "
                "the entity is at {} and {}",
                metres(why_.radius), metres(why_.radius * view.aspect), metres(std::abs(offset.x)),
                metres(std::abs(offset.y)));
        }
        if (view.shape == ViewShape::cone) {
            constexpr float degrees = 57.29578F;
            const float turn = std::abs(turn_between(angle_of(view.facing), angle_of(offset)));
            return fmt::format(
                "the nearest is a cone of {} and {:.1f}° each way, and the entity "
                "is {:.1f}° from its middle",
                metres(why_.radius), (why_.visible ? view.leave_angle : view.enter_angle) * degrees,
                turn * degrees);
        }
        return "the nearest is a circle of " + metres(why_.radius);
    }

    [[nodiscard]] float half_height() const {
        const Radii reach = views_.front().half_height;
        return why_.visible ? reach.leave : reach.enter;
    }

    [[nodiscard]] std::string height() const {
        const View& view = views_.front();
        const std::string rise =
            fmt::format("the entity is {} {} the viewpoint", metres(std::abs(entity_.z - view.z)),
                        entity_.z < view.z ? "below" : "above");
        if (view.measure == ViewMeasure::cylinder) {
            return fmt::format("; it reaches {} up and down, and {}", metres(half_height()), rise);
        }
        return view.measure == ViewMeasure::sphere ? "; its distances include height, and " + rise
                                                   : "";
    }

    [[nodiscard]] std::string sight() const {
        return why_.lingering
                   ? fmt::format("; walls now hide it, but it lingers for up to {} ticks",
                                 recorded_.model.options.linger_steps)
                   : ", and walls do not hide it";
    }

    const Why& why_;
    const RunState& state_;
    const RunState::Entity& entity_;
    const RunState::Observer& observer_;
    RecordedModel recorded_;
    /// Those that have a viewpoint, with the nearest in front.
    std::vector<View> views_;
};

/// Fills in the rule and its numbers, and gives the cause in words.
std::string decide(const journal::RunInfo& info, const RunState& state, Why& why) {
    const PairCase pair(info, state, why);
    Explanation explanation = pair.explain();
    why.distance = explanation.distance;
    why.radii = pair.radii();
    why.radius = why.visible ? why.radii.leave : why.radii.enter;
    why.heights = pair.heights();
    // The filter cannot be asked again, but it is the only rule left that could keep the pair out.
    if (explanation.visible && !why.visible && info.uses_filter &&
        state.observers.at(why.observer).rules.filtered) {
        explanation = {false, Reason::filtered};
    }
    if (explanation.visible != why.visible && state.sampled_tick != state.tick) {
        // The positions are a little old, but the set and its last change are exact.
        const bool has_change = why.history.change && why.history.tick > state.sampled_tick;
        why.reason = has_change ? name_of(why.history.change->reason) : "thinned";
        return has_change ? "of the rule " + why.reason : "of something that thinning has left out";
    }
    if (explanation.visible != why.visible) {
        why.reason = "unexplained";
        return fmt::format(
            "of something that the recording does not explain: by the rule {} it "
            "should be {}; run `verify`",
            name_of(explanation.reason), explanation.visible ? "in" : "out");
    }
    why.reason = name_of(explanation.reason);
    why.lingering = explanation.reason == Reason::in_sight && pair.do_walls_hide();
    if (explanation.reason == Reason::occluded) {
        why.wall = pair.wall_between();
    }
    return pair.cause(explanation.reason);
}

/// Whole sentences, each with a space after it.
std::string heights_and_wall(const Why& why) {
    std::string text;
    if (why.heights) {
        text += fmt::format("It is at a height of {}, and the viewpoint at {}. ",
                            metres(why.heights->entity), metres(why.heights->viewpoint));
    }
    if (why.wall) {
        text += fmt::format("The line to it meets {}. ", why.wall->in_words());
    }
    return text;
}

std::string last_change(const Why& why, const journal::Recording& recording) {
    const journal::PairHistory& history = why.history;
    if (!history.change) {
        return fmt::format(
            "It has neither entered nor left since at least {}.",
            tick_in_words(history.known_since, recording.time_at(history.known_since)));
    }
    const Change& change = *history.change;
    const double seconds =
        static_cast<double>(why.tick - history.tick) / recording.info().tick_rate;
    return fmt::format("It {} at {}, {:.1f} s before ({}{}).", change.entered ? "entered" : "left",
                       tick_in_words(history.tick, history.time), seconds, name_of(change.reason),
                       std::isfinite(change.distance) ? ", at " + metres(change.distance) : "");
}

}  // namespace

std::string_view outage_name(Outage outage) {
    return std::array{"silent", "disconnected", "loading"}.at(static_cast<std::size_t>(outage));
}

Why ask_why(const journal::Recording& recording, const journal::Replay& replay, ObserverId observer,
            EntityId entity, Why::OtherNodes others) {
    const RunState& state = replay.state();
    Why why{.tick = state.tick,
            .time = state.time,
            .observer = observer_of({observer}, state, &recording),
            .entity = entity,
            .client_id = state.client_id_of(observer),
            .visible = state.sees(observer, entity),
            .reason = "no_such_entity",
            .distance = unknown,
            .radius = unknown,
            .radii = {unknown, unknown},
            .history = recording.history_of(observer, entity, state.tick),
            .link = state.link_of(observer),
            .sampled_tick = state.sampled_tick,
            .subject = identify(state, entity),
            .events = events_up_to(recording, state.tick, observer, {entity}),
            .node = own_node(state),
            .others = std::move(others)};
    settle_arrival(recording, state, why);
    if (why.others.elsewhere) {
        why.subject = why.others.elsewhere->identity;
    }
    const std::string cause = state.entities.contains(entity) ? decide(recording.info(), state, why)
                              : why.node                      ? "its node has no such entity"
                                                              : "no such entity exists";
    why.sentence = fmt::format(
        "At {} {} is {} the set of {} because {}. {}{}{}{}", tick_in_words(why.tick, why.time),
        why.subject.in_words(), why.visible ? "in" : "not in", observer_in_words(state, observer),
        cause, thinning_in_words(state), heights_and_wall(why), nodes_in_words(why, state),
        why.others.arrival ? arrival_in_words(why, recording) : last_change(why, recording));

    for (const journal::Frame::Undelivered& pair : replay.frame().undelivered) {
        if (pair.observer == observer && pair.entity == entity) {
            why.undelivered = pair.holdup;
        }
    }
    if (why.undelivered) {
        why.sentence +=
            why.undelivered == Holdup::budget
                ? " It has not been delivered: the client's bandwidth budget held it back."
                : " It has not been delivered: the client has not acknowledged its enter.";
    }
    for (const auto& [unreached, outage] : replay.frame().outages) {
        if (unreached == observer) {
            why.outage = outage;
            why.sentence += outage == Outage::loading
                                ? " It may not be on the screen: the client is loading."
                                : " It may not be on the screen: the client's link is down.";
        }
    }
    return why;
}

}  // namespace ambit::inspector
