#include "server/replication/pairs.hpp"

#include "server/base/assert.hpp"

namespace ambit::replication {

using Phase = Pair::Phase;

void Pairs::enter(EntityId entity, Slot slot, std::uint64_t sequence) {
    AMBIT_ASSERT(slot != no_slot && find(slot) == no_handle);
    Handle handle = find_leaving(entity);
    const bool returning = handle != no_handle;
    if (returning) {
        std::erase(leaving_, handle);
    } else if (free_.empty()) {
        handle = static_cast<Handle>(pairs.size());
        pairs.emplace_back();
        cursors.emplace_back();
    } else {
        std::pop_heap(free_.begin(), free_.end(), std::greater());
        handle = free_.back();
        free_.pop_back();
    }
    pairs[handle] = {.entity = entity, .announced = returning};
    cursors[handle].slot = slot;
    reenter(handle, sequence);
}

void Pairs::reenter(Handle handle, std::uint64_t sequence) {
    AMBIT_ASSERT(cursors[handle].slot != no_slot);
    Pair& pair = pairs[handle];
    pair.phase = Phase::entering;
    pair.since = sequence;
    pair.owed = true;
    cursors[handle].stamp = 0;
}

void Pairs::leave(Slot slot, bool destroyed, std::uint64_t sequence) {
    const Handle handle = find(slot);
    AMBIT_ASSERT(handle != no_handle);
    Pair& pair = pairs[handle];
    if (!pair.announced) {
        release(handle);
        return;
    }
    pair.phase = Phase::leaving;
    pair.since = sequence;
    pair.owed = true;
    pair.destroyed = destroyed;
    cursors[handle] = {no_slot, 0};
    leaving_.push_back(handle);
}

void Pairs::acknowledge(const SentItem& item, std::uint64_t sequence) {
    Pair& pair = pairs[item.handle];
    if (sequence < pair.since || pair.phase == Phase::free) {
        return;
    }
    if (pair.phase == Phase::leaving) {
        std::erase(leaving_, item.handle);
        release(item.handle);
        return;
    }
    // Packets are settled in order, so each says more than the last. While a pair is entering,
    // every packet that speaks of it carries all of it.
    pair.phase = Phase::live;
    pair.delivered = true;
    pair.acked_keyframe = item.has_keyframe ? item.keyframe : pair.acked_keyframe;
    pair.acked_revision = item.has_properties ? item.revision : pair.acked_revision;
}

void Pairs::lose(const SentItem& item, std::uint64_t sequence) {
    Pair& pair = pairs[item.handle];
    if (sequence < pair.since || pair.phase == Phase::free) {
        return;
    }
    // Nothing need be done about what a later packet has already replaced.
    const bool was_latest = item.has_keyframe && item.keyframe == pair.sent_keyframe;
    if (pair.phase == Phase::live) {
        pair.owed = pair.owed || (was_latest && item.keyframe != pair.acked_keyframe);
        if (item.has_properties && item.revision == pair.sent_revision) {
            pair.sent_revision = pair.acked_revision;
            pair.owed_twice = true;
        }
    } else {
        pair.owed = pair.owed || was_latest || pair.phase == Phase::leaving;
        pair.owed_twice = pair.owed;
        if (std::find(lost_enters_.begin(), lost_enters_.end(), item.handle) ==
            lost_enters_.end()) {
            lost_enters_.push_back(item.handle);
        }
    }
    cursors[item.handle].stamp = 0;
}

Handle Pairs::find(Slot slot) const {
    const auto found = std::find_if(cursors.begin(), cursors.end(),
                                    [&](const Cursor& cursor) { return cursor.slot == slot; });
    return found == cursors.end() ? no_handle : static_cast<Handle>(found - cursors.begin());
}

Handle Pairs::find_leaving(EntityId entity) const {
    const auto found = std::find_if(leaving_.begin(), leaving_.end(),
                                    [&](Handle handle) { return pairs[handle].entity == entity; });
    return found == leaving_.end() ? no_handle : *found;
}

void Pairs::release(Handle handle) {
    AMBIT_ASSERT(pairs[handle].phase != Phase::free);
    pairs[handle] = {};
    cursors[handle] = {};
    free_.push_back(handle);
    std::push_heap(free_.begin(), free_.end(), std::greater());
}

}  // namespace ambit::replication
