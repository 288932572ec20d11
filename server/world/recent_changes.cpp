#include "server/world/recent_changes.hpp"

namespace ambit::world {

void RecentChanges::add_observer(ObserverId observer) {
    const Slot slot = observers_.insert(observer);
    newest_.resize(observers_.slots());
    newest_[slot] = 0;
}

void RecentChanges::remove_observer(ObserverId observer) {
    observers_.erase(observers_.find(observer));
}

void RecentChanges::inherit(ObserverId observer, std::span<const EntityId> members, Tick tick) {
    // What leaves now was held before, whatever the next step says of it.
    std::uint64_t& newest = newest_[observers_.find(observer)];
    for (const EntityId entity : members) {
        log_.push_back({entity, tick, std::exchange(newest, first_ + log_.size()), false});
    }
}

void RecentChanges::record(std::span<const Change> changes, Tick tick, Tick oldest) {
    for (; !log_.empty() && log_.front().tick < oldest; ++first_) {
        log_.pop_front();
    }
    std::uint64_t number = first_ + log_.size();
    for (const Change& change : changes) {
        if (const Slot slot = observers_.find(change.observer); slot != no_slot) {
            log_.push_back(
                {change.entity, tick, std::exchange(newest_[slot], number++), change.entered});
        }
    }
}

std::optional<bool> RecentChanges::held_at(ObserverId observer, EntityId entity,
                                           Moment moment) const {
    std::optional<bool> held;
    const Slot slot = observers_.find(observer);
    for (std::uint64_t number = slot != no_slot ? newest_[slot] : 0; number >= first_;) {
        const Logged& change = log_[number - first_];
        if (static_cast<Moment>(change.tick) <= moment) {
            break;
        }
        if (change.entity == entity) {
            held = !change.entered;
        }
        number = change.previous;
    }
    return held;
}

}  // namespace ambit::world
