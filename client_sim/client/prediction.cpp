#include "client_sim/client/prediction.hpp"

namespace ambit::client {
namespace {

Vec3 position_of(const Motion& motion) {
    return {motion.position, motion.z};
}

Quat rotation_of(const Motion& motion) {
    return Quat::of(motion.figure().angles);
}

}  // namespace

void Prediction::add(Tick number, const Blob& input, Moment moment, const Surroundings& around) {
    if (last_) {
        const std::optional<Motion> taken = moved(number, input, moment, around);
        const Motion next = taken.value_or(motion_);
        refused_inputs_ += taken ? 0 : 1;
        step_ = position_of(next) - position_of(motion_);
        turn_ = last_->vehicle ? turn_between(motion_.heading, next.heading) : 0;
        if (mover().kind != nullptr && mover().kind->tumbles) {
            tumble_back_ = rotation_of(motion_) * rotation_of(next).inverse();
        }
        motion_ = next;
        own_motion_ = own_motion_with(motion_, moment);
    }
    if (pending_.size() == max_pending) {
        pending_.erase(pending_.begin());
    }
    pending_.push_back({number, input, moment, motion_});
}

void Prediction::correct(const Correction& correction, const Frame& frame,
                         const Surroundings& around) {
    const Exact& next = correction.vehicle ? *correction.vehicle : correction.body;
    const bool is_same = last_ && mover().entity == next.entity && mover().jumps == next.jumps &&
                         mover().carrier == next.carrier;
    const auto unconfirmed = std::ranges::find_if(
        pending_, [&](const PendingInput& each) { return each.number > correction.done; });
    const bool was_right =
        is_same && mover().passable == next.passable &&
        (unconfirmed != pending_.begin() ? unconfirmed[-1].result : mover().motion) == next.motion;
    pending_.erase(pending_.begin(), unconfirmed);
    if (is_same) {
        last_ = correction;
        if (!was_right) {
            const Vec3 shown = position_of(motion_) + error_;
            replay(around);
            error_ = shown - position_of(motion_);
        }
    } else {
        // Boarding, getting off, and taking or leaving a helm all go on from what was on the
        // screen.
        const bool has_jumped =
            !last_ || last_->body.entity != correction.body.entity ||
            last_->own.space != correction.own.space ||
            (mover().entity == next.entity
                 ? mover().jumps != next.jumps
                 : next.entity == last_->body.entity && last_->body.jumps != next.jumps);
        const std::optional<Figure> shown = has_jumped ? std::nullopt : drawn(next.entity, frame);
        const EntityId released =
            !has_jumped && last_->vehicle && mover().entity != next.entity ? mover().entity : 0;
        const Vec3 released_at = released != 0 ? drawn_mover(frame).position : Vec3();
        last_ = correction;
        replay(around);
        step_ = released_error_ = error_ = {};
        turn_ = 0;
        tumble_back_ = {};
        released_ = released;
        if (const std::optional<Placed> now = replicas_.placed_at(released, frame.moment)) {
            released_error_ = released_at - now->figure.position;
        }
        if (shown) {
            const Figure carrier = drawn(next.carrier, frame).value_or(next.carrier_figure);
            error_ = rules::place_on(carrier, *shown) - position_of(motion_);
        }
    }
    own_motion_ = own_motion_with(motion_, frame.moment);
}

void Prediction::replay(const Surroundings& around) {
    motion_ = mover().motion;
    for (PendingInput& each : pending_) {
        each.result = motion_ =
            moved(each.number, each.input, each.moment, around).value_or(motion_);
    }
}

void Prediction::smooth(double seconds) {
    constexpr double time_constant_s = 0.1;
    for (Vec3* error : {&error_, &released_error_}) {
        if (*error != Vec3{}) {
            *error = length(*error) < 1e-4F
                         ? Vec3{}
                         : *error * static_cast<float>(std::exp(-seconds / time_constant_s));
        }
    }
}

float Prediction::solid_radius() const {
    return mover().kind != nullptr && !mover().passable ? mover().kind->solid_radius : 0;
}

template <class Visit>
void Prediction::for_obstacles(Moment moment, float z, Visit visit) const {
    for (const Replica* entity : replicas_.in_view()) {
        const float radius = entity->kind().solid_radius;
        if (radius == 0 || entity->id() == mover().entity) {
            continue;
        }
        const std::optional<Placed> at = is_predicted(entity->id())
                                             ? placed_with(entity->id(), moment, {})
                                             : ReplicaTable::placed_at(*entity, moment);
        if (at && !at->passable && at->carrier == mover().carrier &&
            rules::are_level(*mover().kind, z, entity->kind(), at->figure.position.z)) {
            visit(Circle{at->figure.position.xy(), radius});
        }
    }
}

Pose Prediction::carrier_at(Moment moment) const {
    const auto find = [&](EntityId entity) { return placed_with(entity, moment, {}); };
    return figure_in_world(find(mover().carrier), find).value_or(mover().carrier_figure).pose();
}

std::optional<Motion> Prediction::moved(Tick number, const Blob& input, Moment moment,
                                        const Surroundings& around) const {
    Surroundings with_kind = around;
    with_kind.kind = mover().kind;
    rules::Footing footing{.deck = mover().deck, .solid_radius = solid_radius()};
    if (mover().carrier != 0) {
        footing.carrier = carrier_at(moment);
    }
    if (footing.solid_radius > 0) {
        footing.find_obstacles = [&](const Circle& reach, float z, std::vector<Circle>& out) {
            for (const Moment when : {moment, static_cast<Moment>(number)}) {
                for_obstacles(when, z, [&](const Circle& body) {
                    if (distance(body.centre, reach.centre) <= body.radius + reach.radius) {
                        out.push_back(body);
                    }
                });
            }
        };
    }
    Motion next = motion_;
    return rules::apply_input(rule_, next, input, with_kind, footing) ? std::optional(next)
                                                                      : std::nullopt;
}

Motion Prediction::after(Tick number, const Blob& input, Moment moment,
                         const Surroundings& around) const {
    return last_ ? own_motion_with(moved(number, input, moment, around).value_or(motion_), moment)
                 : own_motion_;
}

Motion Prediction::own_motion_with(const Motion& mover_motion, Moment moment) const {
    if (!last_->vehicle && last_->body.carrier == 0) {
        return mover_motion;
    }
    const auto find = [&](EntityId entity) {
        return placed_with(entity, moment, mover_motion.figure());
    };
    return rules::placed(
        last_->vehicle ? last_->body.motion : mover_motion,
        figure_in_world(find(last_->body.entity), find).value_or(last_->own.motion.figure()));
}

Vec3 Prediction::carried_on(Vec3 point, Tick number, const Blob& input, const Frame& frame,
                            const Surroundings& around) const {
    // A rider's centre keeps to the deck, but its body may overhang.
    constexpr float overhang_m = 1;
    const Kind* const kind = last_ && last_->vehicle ? mover().kind : nullptr;
    const std::optional<Figure> shown =
        kind != nullptr && kind->deck ? drawn(mover().entity, frame) : std::nullopt;
    const Vec3 local = shown ? rules::place_on(*shown, {point}) : Vec3();
    if (!shown || distance(kind->deck->clamp(local.xy()), local.xy()) > overhang_m) {
        return point;
    }
    const Figure next = moved(number, input, frame.moment, around).value_or(motion_).figure();
    const auto find = [&](EntityId entity) { return placed_with(entity, frame.moment, next); };
    return figure_in_world(Placed{{local}, mover().entity}, find).value_or(Figure{point}).position;
}

Vec3 Prediction::eye_of(const Motion& own_motion) const {
    const Kind* const kind = last_ ? last_->body.kind : nullptr;
    return kind != nullptr ? kind->eye_of(own_motion.figure()) : position_of(own_motion);
}

std::optional<Placed> Prediction::placed_with(EntityId entity, Moment moment,
                                              const Figure& mover_figure) const {
    if (is_predicted(entity)) {
        const Exact& exact = entity == mover().entity ? mover() : last_->body;
        return Placed{entity == mover().entity ? mover_figure : exact.motion.figure(),
                      exact.carrier, exact.passable};
    }
    std::optional<Placed> placed = replicas_.placed_at(entity, moment);
    if (placed || !last_ || entity == 0) {
        return placed;
    }
    // What the player stands on is known from the player's own state, even before it has entered.
    for (const Exact* rider : {&mover(), &last_->body}) {
        if (rider->carrier == entity) {
            return Placed{rider->carrier_figure};
        }
    }
    return std::nullopt;
}

Figure Prediction::drawn_mover(const Frame& frame) const {
    const float behind = 1 - frame.progress;
    Figure figure = motion_.figure();
    Vec3& position = figure.position;
    position = position - step_ * behind + error_;
    if (const float radius = solid_radius(); radius > 0) {
        for_obstacles(frame.moment, position.z, [&](const Circle& body) {
            const Vec2 away = position.xy() - body.centre;
            // Two that overlap on the server too, as after a teleport, are drawn where they are.
            const float gap =
                std::min(radius + body.radius, distance(mover().motion.position, body.centre));
            if (dot(away, away) < gap * gap) {
                position = {body.centre + normalised(away) * gap, position.z};
            }
        });
    }
    if (tumble_back_ != Quat()) {
        figure.angles = (slerp(Quat(), tumble_back_, behind) * rotation_of(motion_)).angles();
    } else {
        figure.angles.heading -= turn_ * behind;
    }
    return figure;
}

std::optional<Placed> Prediction::placed(EntityId entity, const Frame& frame) const {
    const bool is_mover = last_ && entity == mover().entity;
    std::optional<Placed> placed =
        placed_with(entity, frame.moment, is_mover ? drawn_mover(frame) : Figure());
    if (placed && entity == released_) {
        placed->figure.position = placed->figure.position + released_error_;
    }
    return placed;
}

std::optional<Figure> Prediction::drawn(EntityId entity, const Frame& frame) const {
    return figure_in_world(placed(entity, frame),
                           [&](EntityId carrier) { return placed(carrier, frame); });
}

std::optional<Figure> Prediction::drawn(const Replica& entity, const Frame& frame) const {
    if (is_predicted(entity.id()) || entity.id() == released_) {
        const Replica* const held = replicas_.find(entity.id());
        // A copy that has left gives way to the one that is held.
        return held == nullptr || held == &entity ? drawn(entity.id(), frame) : std::nullopt;
    }
    return figure_in_world(ReplicaTable::placed_at(entity, frame.moment),
                           [&](EntityId carrier) { return placed(carrier, frame); });
}

}  // namespace ambit::client
