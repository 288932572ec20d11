#include "server/replication/events/event_index.hpp"

namespace ambit::replication {
namespace {

bool sees(const world::ReadOnlyWorld& world, const world::Seat& seat, const To::Place& place) {
    const float radius = place.radius.value_or(world.settings.interest.enter_radius);
    const auto is_near = [&](Vec2 centre) {
        return distance_squared(centre, place.position) <= radius * radius;
    };
    // A client that was sent off in this tick has no observer left, but has its last viewpoint.
    if (!seat.observing) {
        return seat.space == place.space && !seat.views.empty() && is_near(seat.views[0].position);
    }
    if (place.radius) {
        return seat.space == place.space && seat.entity != no_slot &&
               is_near(world.entities[seat.entity].motion.position);
    }
    const bool is_far = seat.views.empty() && seat.entity != no_slot &&
                        !is_near(world.entities[seat.entity].motion.position);
    return !is_far &&
           world.interest.sees_place(seat.info.observer, place.space, place.position, place.z);
}

bool is_addressed(const world::ReadOnlyWorld& world, const world::Seat& seat, const To::Any& to) {
    if (const auto* place = std::get_if<To::Place>(&to)) {
        return sees(world, seat, *place);
    }
    const auto* group = std::get_if<To::Group>(&to);
    return group == nullptr || std::ranges::find(seat.groups, group->id) != seat.groups.end();
}

}  // namespace

void EventIndex::update(const world::News& news, const world::ReadOnlyWorld& world) {
    while (!unreliable_.empty() &&
           news.tick - unreliable_.front().first > unreliable_ticks(world.settings)) {
        unreliable_.pop_front();
    }
    for (const Slot slot : subjects_) {
        last_about_[slot + 1] = none;
    }
    for (const Slot slot : collections_) {
        has_entries_[slot + 1] = 0;
    }
    collections_ = news.collections;
    has_entries_.resize(world.slots.slots() + 1);
    for (const Slot slot : collections_) {
        has_entries_[slot + 1] = 1;
    }
    subjects_.clear();
    to_clients_.clear();
    to_many_.clear();
    events_ = news.events;
    has_origins_ = false;
    last_about_.resize(world.slots.slots() + 1, none);
    earlier_.resize(events_.size());
    packed_.assign(events_.size(), {});
    for (std::uint32_t index = 0; index < events_.size(); ++index) {
        const auto& [to, observer, event, origin, repeated_for] = events_[index];
        has_origins_ = has_origins_ || (origin != nullptr && event->reliable);
        if (event->about != 0) {
            const Slot slot = subjects_.emplace_back(world.slots.find(event->about));
            earlier_[index] = std::exchange(last_about_[slot + 1], index);
        } else if (observer != 0) {
            to_clients_.emplace_back(observer, index);
        } else {
            to_many_.push_back(index);
        }
        if (!event->reliable) {
            packed_[index] = unreliable_
                                 .emplace_back(news.tick, codec::packed_event(
                                                              event->type, event->data,
                                                              event->about, world.rules.has_height))
                                 .second;
        }
    }
    std::sort(to_clients_.begin(), to_clients_.end());
}

std::span<const EventIndex::Found> EventIndex::find(const world::ReadOnlyWorld& world,
                                                    const world::Seat& seat, const Pairs& pairs,
                                                    std::vector<Found>& out) const {
    out.clear();
    if (!subjects_.empty()) {
        pairs.for_cursors_where(
            [&](const Pairs::Cursor& cursor) { return last_about_[cursor.slot + 1] != none; },
            [&](Handle handle) {
                for (std::uint32_t index = last_about_[pairs.cursors[handle].slot + 1];
                     index != none; index = earlier_[index]) {
                    out.push_back({index, handle});
                }
            });
    }
    const ObserverId observer = seat.info.observer;
    for (auto next =
             std::lower_bound(to_clients_.begin(), to_clients_.end(), std::pair(observer, 0U));
         next != to_clients_.end() && next->first == observer; ++next) {
        out.push_back({next->second});
    }
    for (const std::uint32_t index : to_many_) {
        if (is_addressed(world, seat, events_[index].to)) {
            out.push_back({index});
        }
    }
    std::ranges::sort(out, {}, &Found::index);
    return out;
}

}  // namespace ambit::replication
