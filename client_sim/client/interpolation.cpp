#include "client_sim/client/interpolation.hpp"

namespace ambit::client {

using codec::Keyframe;

namespace {

/// What is left between two keyframes' lines is spread over this many ticks before the second.
constexpr double blend_ticks = 4;

/// The entity kept to the first line, within the server's tolerance, until shortly before the
/// second keyframe; a straight blend between the two would cut that corner. So change lines where
/// they come closest, which also finds the corner when the keyframe that was sent for it is lost.
Vec2 position_between(const Keyframe& from, const Keyframe& to, Moment moment, float share) {
    const auto start = static_cast<Moment>(from.tick);
    const auto end = static_cast<Moment>(to.tick);
    const Vec2 parting = to.velocity() - from.velocity();
    const Vec2 gap_at_end = to.position_at(end) - from.position_at(end);
    const float squared = dot(parting, parting);
    const Moment corner =
        squared > 0 ? std::clamp(end - dot(gap_at_end, parting) / squared, start, end) : end;
    const Vec2 gap = to.position_at(corner) - from.position_at(corner);
    return moment < corner ? from.position_at(moment) + gap * share
                           : to.position_at(moment) - gap * (1 - share);
}

/// A stair lifts a body within one tick, so heights are not spread over several. Where the two
/// curves cross, the entity took off or landed, and the keyframe that said so may have been lost.
float height_between(const codec::Lift& from, const codec::Lift& to, double span, double ticks) {
    const auto gap_at = [&](double tick) { return to.z_after(tick - span) - from.z_after(tick); };
    const float last_gap = gap_at(span);
    const bool curves_cross = gap_at(0) * last_gap < 0;
    const auto height_at = [&](double tick) {
        const bool has_changed = tick >= span || (curves_cross && gap_at(tick) * last_gap > 0);
        return has_changed ? to.z_after(tick - span) : from.z_after(tick);
    };
    const double tick = std::floor(ticks);
    return std::lerp(height_at(tick), height_at(tick + 1), static_cast<float>(ticks - tick));
}

}  // namespace

Figure figure_after(const Keyframe& last, Moment moment) {
    return {{last.position_at(moment), last.lift.z_after(moment - static_cast<Moment>(last.tick))},
            last.lift.angles(last.angle_at(moment)),
            last.lift.posture};
}

Figure figure_between(const Keyframe& from, const Keyframe& to, Moment moment, bool tumbles) {
    const auto span = static_cast<double>(to.tick - from.tick);
    const double ticks = moment - static_cast<Moment>(from.tick);
    const auto share =
        static_cast<float>(std::max(1 - (span - ticks) / std::min(span, blend_ticks), 0.0));
    const auto turned = [&](float first, float second) {
        return first + turn_between(first, second) * share;
    };
    const Angles first = from.lift.angles(from.angle_at(moment));
    const Angles second = to.lift.angles(to.angle_at(moment));
    Figure figure{{position_between(from, to, moment, share), 0},
                  {turned(first.heading, second.heading)},
                  from.lift.posture};
    if (from.lift != codec::Lift() || to.lift != codec::Lift()) {
        figure.position.z = height_between(from.lift, to.lift, span, ticks);
        figure.angles = tumbles ? slerp(Quat::of(first), Quat::of(second), share).angles()
                                : Angles{figure.angles.heading, turned(first.pitch, second.pitch)};
    }
    return figure;
}

}  // namespace ambit::client
