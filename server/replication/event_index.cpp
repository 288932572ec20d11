#include "server/replication/event_index.hpp"

namespace ambit::replication {
namespace {

bool sees(const world::ReadOnlyWorld& world, const world::Seat& seat, const To::Place& place) {
    const float radius = world.settings.interest.enter_radius;
    const auto is_near = [&](Vec2 centre) {
        return distance_squared(centre, place.position) <= radius * radius;
    };
    // A client that was sent off in this tick has no observer left, but has its last viewpoint.
    if (!seat.observing) {
        return seat.space == place.space && !seat.views.empty() && is_near(seat.views[0].position);
    }
    const bool is_far = seat.views.empty() && seat.entity != no_slot &&
                        !is_near(world.entities[seat.entity].motion.position);
    return !is_far && world.interest.sees_place(seat.info.observer, place.space, place.position);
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
        last_about_[slot] = none;
    }
    subjects_.clear();
    to_clients_.clear();
    to_many_.clear();
    events_ = news.events;
    last_about_.resize(world.slots.slots(), none);
    earlier_.resize(events_.size());
    for (std::uint32_t index = 0; index < events_.size(); ++index) {
        const auto& [to, observer, event] = events_[index];
        if (event->about != 0) {
            const Slot slot = subjects_.emplace_back(world.slots.find(event->about));
            earlier_[index] = std::exchange(last_about_[slot], index);
        } else if (observer != 0) {
            to_clients_.emplace_back(observer, index);
        } else {
            to_many_.push_back(index);
        }
        if (!event->reliable) {
            unreliable_.emplace_back(news.tick, event);
        }
    }
    std::sort(to_clients_.begin(), to_clients_.end());
}

void EventIndex::find(const world::ReadOnlyWorld& world, const world::Seat& seat,
                      const Pairs& pairs, std::vector<Found>& out) const {
    out.clear();
    const auto handles = static_cast<Handle>(subjects_.empty() ? 0 : pairs.cursors.size());
    for (Handle handle = 0; handle < handles; ++handle) {
        const Slot slot = pairs.cursors[handle].slot;
        for (std::uint32_t index = slot != no_slot ? last_about_[slot] : none; index != none;
             index = earlier_[index]) {
            out.push_back({index, handle});
        }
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
    std::sort(out.begin(), out.end(), [](Found a, Found b) { return a.index < b.index; });
}

}  // namespace ambit::replication
