#include <ambit/client/replica.hpp>

#include "proto/codec/keyframe.hpp"

#include <stdexcept>

namespace ambit {

using codec::Keyframe;

namespace {

/// What is left between two keyframes' lines is spread over this many ticks before the second.
constexpr double blend_ticks = 4;

/// The entity kept to the first line, within the server's tolerance, until shortly before the
/// second keyframe; a straight blend between the two would cut that corner. So change lines where
/// they come closest, which also finds the corner when the keyframe that was sent for it is lost.
Pose between(const Keyframe& from, const Keyframe& to, Moment moment) {
    const auto start = static_cast<Moment>(from.tick);
    const auto end = static_cast<Moment>(to.tick);
    const Vec2 parting = to.velocity() - from.velocity();
    const Vec2 gap_at_end = to.position_at(end) - from.position_at(end);
    const float squared = dot(parting, parting);
    const Moment corner =
        squared > 0 ? std::clamp(end - dot(gap_at_end, parting) / squared, start, end) : end;
    const Vec2 gap = to.position_at(corner) - from.position_at(corner);
    const auto share =
        static_cast<float>(std::max(1 - (end - moment) / std::min(end - start, blend_ticks), 0.0));
    const Vec2 position = moment < corner ? from.position_at(moment) + gap * share
                                          : to.position_at(moment) - gap * (1 - share);
    const auto turn = static_cast<float>(static_cast<std::int8_t>(to.heading - from.heading));
    return {position, from.angle() + turn * (6.2831853F / 256) * share};
}

}  // namespace

Replica::Replica(EntityId id, const Kind& kind)
    : id_(id), kind_(&kind), values_(kind.properties.size()) {}

Replica::~Replica() = default;

const Value& Replica::get(std::string_view property) const {
    const std::optional<std::size_t> index = kind_->index_of(property);
    if (!index) {
        throw std::invalid_argument("kind \"" + kind_->name + "\" has no property \"" +
                                    std::string(property) + "\"");
    }
    return values_[*index];
}

std::optional<Pose> Replica::pose_at(Moment moment) const {
    auto next = keyframes_.end();
    while (next != keyframes_.begin() && static_cast<Moment>(next[-1].tick) > moment) {
        --next;
    }
    if (next == keyframes_.begin() || (left_at_ && moment >= static_cast<Moment>(*left_at_))) {
        return std::nullopt;
    }
    const Keyframe& last = next[-1];
    const Moment horizon = static_cast<Moment>(last.tick) + max_ticks_ahead_;
    if (next == keyframes_.end() || next->jumps != last.jumps) {
        return Pose{last.position_at(std::min(moment, horizon)), last.angle()};
    }
    return between(last, *next, moment);
}

Tick Replica::updated_at() const {
    return keyframes_.back().tick;
}

}  // namespace ambit
