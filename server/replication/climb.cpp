#include "server/replication/climb.hpp"

namespace ambit::replication {
namespace {

/// Two steps that differ by less are taken for a steady climb.
constexpr float steady_step_m = 0.05F;
constexpr float steady_drop_m = 0.0005F;

/// In 1,024ths of a turn: 8° for where an upright body looks, and 0.7° for one that tumbles.
constexpr int max_look_error = 24;
constexpr int max_tumble_error = 2;

}  // namespace

bool Climb::advance(const world::News::Height& next, bool jumped, float tick_seconds) {
    const world::News::Height before = std::exchange(now_, next);
    const float step = jumped ? 0 : next.z - before.z;
    const float drop = (before.rise - next.rise) * tick_seconds;
    if (next.rise != 0 && (step != 0 || drop != 0)) {
        if (before.rise != 0 && std::abs(drop - last_drop_) < steady_drop_m) {
            usual_drop_ = drop;
        }
        step_ = next.rise * tick_seconds;
        drop_ = usual_drop_;
    } else {
        step_ = before.rise == 0 && std::abs(step - last_step_) < steady_step_m ? step : 0;
        drop_ = 0;
    }
    last_step_ = step;
    last_drop_ = drop;
    return before != next;
}

void Climb::stop(const world::News::Height& last) {
    now_ = last;
    step_ = drop_ = 0;
}

void Climb::complete(codec::Keyframe& keyframe, float heading) const {
    keyframe.lift = codec::Lift::of(
        {{0, 0, now_.z}, {0, now_.pitch, tumbles_ ? now_.roll : 0}, now_.posture}, step_, drop_);
    if (tumbles_) {
        keyframe.refine(heading, 0);
    }
}

bool Climb::has_turned(const codec::Keyframe& last, const codec::Keyframe& next) const {
    const auto apart = [](int from, int to) { return std::abs(((to - from + 512) & 1023) - 512); };
    const auto heading_of = [](const codec::Keyframe& keyframe) {
        return (keyframe.heading * 256 + keyframe.fine_heading) >> 6;
    };
    const int pitch = apart(last.lift.pitch, next.lift.pitch);
    return tumbles_ ? std::max({pitch, apart(last.lift.roll, next.lift.roll),
                                apart(heading_of(last), heading_of(next))}) >= max_tumble_error
                    : pitch >= max_look_error;
}

}  // namespace ambit::replication
