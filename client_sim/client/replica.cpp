#include <ambit/client/replica.hpp>

#include "client_sim/client/interpolation.hpp"
#include "client_sim/client/replica_table.hpp"
#include "server/rules/schema.hpp"

namespace ambit {

using codec::Keyframe;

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
    return client::pose_of(figure_at(moment));
}

std::optional<Figure> Replica::figure_at(Moment moment) const {
    return client::figure_in_world(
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
    const Figure figure = next == keyframes_.end() || next->jumps != last.jumps
                              ? client::figure_after(last, limited)
                              : client::figure_between(last, *next, moment, kind_->tumbles);
    return client::Placed{figure, last.carrier, last.passable};
}

Tick Replica::updated_at() const {
    return keyframes_.empty() ? 0 : keyframes_.back().tick;
}

}  // namespace ambit
