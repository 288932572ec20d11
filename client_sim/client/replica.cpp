#include <ambit/client/replica.hpp>

#include "client_sim/client/replica_table.hpp"
#include "proto/codec/keyframe.hpp"
#include "server/rules/schema.hpp"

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
    const float angle = from.angle_at(moment);
    return {position, angle + turn_between(angle, to.angle_at(moment)) * share};
}

}  // namespace

Replica::Replica(EntityId id, const Kind& kind)
    : id_(id), kind_(&kind), values_(kind.properties.size()) {
    if (std::ranges::any_of(kind.properties, &Property::max_entries)) {
        entries_.resize(values_.size());
    }
}

Replica::~Replica() = default;

const Value& Replica::get(std::string_view property) const {
    return values_[rules::index_of_property(*kind_, kind_index_, property, false)];
}

const Value& Replica::get(PropertyId property) const {
    return values_[rules::index_of_property(*kind_, kind_index_, property, false)];
}

const Entries& Replica::entries(PropertyRef collection) const {
    return entries_[rules::index_of_property(*kind_, kind_index_, collection, true)];
}

std::optional<Pose> Replica::pose_at(Moment moment) const {
    return client::pose_in_world(
        placed_at(moment), [&](EntityId carrier) { return table_->placed_at(carrier, moment); });
}

std::optional<EntityId> Replica::carrier() const {
    const EntityId carrier = keyframes_.empty() ? 0 : EntityId{keyframes_.back().carrier};
    return carrier != 0 ? std::optional(carrier) : std::nullopt;
}

std::optional<EntityId> Replica::launched_as() const {
    return launched_as_ != 0 ? std::optional(launched_as_) : std::nullopt;
}

std::optional<client::Placed> Replica::placed_at(Moment moment) const {
    auto next = keyframes_.end();
    while (next != keyframes_.begin() && static_cast<Moment>(next[-1].tick) > moment) {
        --next;
    }
    if (next == keyframes_.begin() || (left_at_ && moment >= static_cast<Moment>(*left_at_))) {
        return std::nullopt;
    }
    const Keyframe& last = next[-1];
    const Moment limited = std::min(moment, static_cast<Moment>(last.tick) + max_ticks_ahead_);
    const Pose pose = next == keyframes_.end() || next->jumps != last.jumps
                          ? Pose{last.position_at(limited), last.angle_at(limited)}
                          : between(last, *next, moment);
    return client::Placed{pose, last.carrier, last.passable};
}

Tick Replica::updated_at() const {
    return keyframes_.empty() ? 0 : keyframes_.back().tick;
}

}  // namespace ambit
