#include "client_sim/client/prediction.hpp"

#include "server/rules/movement.hpp"

namespace ambit::client {

void Prediction::add(Tick number, const Blob& input, Moment moment, const Surroundings& around) {
    const Motion next = after(input, around);
    step_ = next.position - motion_.position;
    motion_ = next;
    if (pending_.size() == max_pending) {
        pending_.erase(pending_.begin());
    }
    pending_.push_back({number, input, moment, motion_});
}

void Prediction::correct(const OwnState& own, Tick done, const Surroundings& around) {
    const bool continues = own_ && own_->entity == own.entity && own_->jumps == own.jumps;
    const auto unconfirmed =
        std::find_if(pending_.begin(), pending_.end(),
                     [&](const PendingInput& each) { return each.number > done; });
    const bool was_right =
        continues &&
        (unconfirmed != pending_.begin() ? unconfirmed[-1].result : own_->motion) == own.motion;
    pending_.erase(pending_.begin(), unconfirmed);
    own_ = own;
    if (was_right) {
        return;
    }
    const Vec2 shown = motion_.position + error_;
    motion_ = own.motion;
    for (PendingInput& each : pending_) {
        each.result = motion_ = after(each.input, around);
    }
    error_ = continues ? shown - motion_.position : Vec2{};
    step_ = continues ? step_ : Vec2{};
}

void Prediction::smooth(double seconds) {
    constexpr double time_constant_s = 0.1;
    if (error_ != Vec2{}) {
        error_ = length(error_) < 1e-4F
                     ? Vec2{}
                     : error_ * static_cast<float>(std::exp(-seconds / time_constant_s));
    }
}

Motion Prediction::after(const Blob& input, const Surroundings& around) const {
    Motion next = motion_;
    if (own_) {
        rules::apply_input(rule_, next, input, around);
    }
    return next;
}

Pose Prediction::drawn(float progress) const {
    return {motion_.position - step_ * (1 - progress) + error_, motion_.heading};
}

}  // namespace ambit::client
