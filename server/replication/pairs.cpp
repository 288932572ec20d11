#include "server/replication/pairs.hpp"

#include "server/base/assert.hpp"

namespace ambit::replication {

using Phase = Pair::Phase;

void Pairs::enter(EntityId entity, Slot slot, std::uint64_t sequence) {
    AMBIT_ASSERT(slot != no_slot);
    Handle handle = find(entity);
    if (handle == no_handle) {
        handle = allocate(entity);
    } else if (pairs[handle].is_in_set()) {
        AMBIT_ASSERT(!pairs[handle].entered_twice);
        pairs[handle].entered_twice = true;
        return;
    }
    if (pairs[handle].phase == Phase::leaving && pairs[handle].has_debts) {
        debts_of(handle).entries.start_again();
    }
    ++size_;
    pairs[handle].delivered = false;
    cursors[handle].slot = slot;
    reenter(handle, sequence);
    if (pairs[handle].has_debts) {
        debts_of(handle).farewell.reset();
        try_to_leave(release_parent(handle));
    }
}

void Pairs::reenter(Handle handle, std::uint64_t sequence) {
    AMBIT_ASSERT(cursors[handle].slot != no_slot);
    Pair& pair = pairs[handle];
    pair.phase = Phase::entering;
    pair.since = sequence;
    pair.owed = true;
    cursors[handle].stamp = 0;
    cursors[handle].is_live = false;
}

void Pairs::part(Handle handle, bool destroyed, std::uint64_t sequence) {
    Pair& pair = pairs[handle];
    AMBIT_ASSERT(pair.is_in_set());
    --size_;
    pair.phase = Phase::parting;
    pair.since = sequence;
    pair.owed = true;
    pair.destroyed = destroyed;
    cursors[handle] = {no_slot, 0};
}

void Pairs::hold_parent(Handle child, Handle parent) {
    if (pairs[parent].phase == Phase::leaving) {
        return;
    }
    // A game may swap a parent and its child, and then neither may wait for the other.
    const Debts* const own = find_debts(child);
    for (Handle above = parent; own != nullptr && own->children != 0 && above != no_handle;) {
        if (above == child) {
            return;
        }
        const Debts* const debts = find_debts(above);
        above = debts != nullptr ? debts->parent : no_handle;
    }
    if (parent != child) {
        debts_of(child).parent = parent;
        ++debts_of(parent).children;
    }
}

void Pairs::try_to_leave(Handle handle) {
    while (handle != no_handle && pairs[handle].phase == Phase::parting) {
        Pair& pair = pairs[handle];
        const Debts* const debts = find_debts(handle);
        if (debts != nullptr && debts->events + debts->children != 0) {
            return;
        }
        if (!pair.announced) {
            handle = release(handle);
            continue;
        }
        if (debts == nullptr || !debts->owes_farewell() || !pair.destroyed || sends_final_state) {
            pair.phase = Phase::leaving;
            pair.owed = true;
            cursors[handle].stamp = 0;
        }
        return;
    }
}

void Pairs::acknowledge_more(const SentItem& item, std::uint64_t sequence) {
    Pair& pair = pairs[item.handle];
    if (sequence < pair.since) {
        return;
    }
    if (pair.is_in_set()) {
        // Packets are settled in order, so each says more than the last. While a pair is entering,
        // every packet that speaks of it carries all of it.
        if (pair.phase == Phase::entering || has_reached(item.revision, pair.acked_revision)) {
            pair.acked_revision = item.revision;
        }
        Cursor& cursor = cursors[item.handle];
        cursor.acked_keyframe = item.has_keyframe ? item.keyframe : cursor.acked_keyframe;
        cursor.is_live = true;
        pair.phase = Phase::live;
        pair.delivered = true;
    } else if (pair.phase == Phase::parting) {
        pair.delivered = true;
        debts_of(item.handle).farewell->is_acknowledged = true;
        try_to_leave(item.handle);
    } else if (pair.phase == Phase::leaving && item.is_leave) {
        try_to_leave(release(item.handle));
    }
}

void Pairs::lose(const SentItem& item, std::uint64_t sequence) {
    Pair& pair = pairs[item.handle];
    if (sequence < pair.since || pair.phase == Phase::free) {
        return;
    }
    // Nothing need be done about what a later packet has already replaced.
    Cursor& cursor = cursors[item.handle];
    const bool was_latest = item.has_keyframe && item.keyframe == cursor.sent_keyframe;
    if (pair.phase == Phase::live) {
        pair.owed = pair.owed || (was_latest && item.keyframe != cursor.acked_keyframe);
        if (item.has_properties && item.revision == pair.sent_revision) {
            pair.sent_revision = pair.acked_revision;
            pair.owed_twice = true;
        }
    } else {
        pair.owed = pair.owed || was_latest || pair.phase != Phase::entering;
        pair.owed_twice = pair.owed;
        lost_enters_.push_back(item.handle);
    }
    cursor.stamp = 0;
}

void Pairs::owe_event(Handle handle, std::uint32_t revision) {
    Debts& debts = debts_of(handle);
    ++debts.events;
    debts.revision = revision;
}

void Pairs::note_event_delivered(Handle handle) {
    AMBIT_ASSERT(debts_of(handle).events != 0);
    --debts_of(handle).events;
    try_to_leave(handle);
}

bool Pairs::has_delivered(Handle handle, std::uint32_t revision) const {
    const Pair& pair = pairs[handle];
    if (pair.phase == Phase::parting) {
        return !debts_.at(handle).owes_farewell();
    }
    return pair.phase == Phase::live && has_reached(pair.acked_revision, revision);
}

Debts& Pairs::debts_of(Handle handle) {
    pairs[handle].has_debts = true;
    return debts_[handle];
}

std::size_t Pairs::bucket_of(EntityId entity) const {
    return ((entity * 0x9E3779B97F4A7C15ULL) >> 32) & (buckets_.size() - 1);
}

Handle Pairs::find(EntityId entity) const {
    Handle handle = buckets_[bucket_of(entity)];
    while (handle != no_handle && pairs[handle].entity != entity) {
        handle = pairs[handle].next;
    }
    return handle;
}

Handle Pairs::allocate(EntityId entity) {
    const auto link = [&](Handle handle) {
        pairs[handle].next = std::exchange(buckets_[bucket_of(pairs[handle].entity)], handle);
    };
    auto handle = static_cast<Handle>(pairs.size());
    if (free_.empty()) {
        if (pairs.size() >= buckets_.size()) {
            buckets_.assign(2 * buckets_.size(), no_handle);
            for (Handle each = 0; each < handle; ++each) {
                link(each);
            }
        }
        pairs.emplace_back();
        cursors.emplace_back();
    } else {
        std::pop_heap(free_.begin(), free_.end(), std::greater());
        handle = free_.back();
        free_.pop_back();
    }
    pairs[handle].entity = entity;
    link(handle);
    return handle;
}

Handle Pairs::release_parent(Handle handle) {
    const Handle parent = std::exchange(debts_of(handle).parent, no_handle);
    if (parent != no_handle) {
        --debts_of(parent).children;
    }
    return parent;
}

Handle Pairs::release(Handle handle) {
    AMBIT_ASSERT(pairs[handle].phase != Phase::free);
    Handle parent = no_handle;
    if (pairs[handle].has_debts) {
        parent = release_parent(handle);
        debts_.erase(handle);
    }
    Handle* link = &buckets_[bucket_of(pairs[handle].entity)];
    while (*link != handle) {
        link = &pairs[*link].next;
    }
    *link = pairs[handle].next;
    pairs[handle] = {};
    cursors[handle] = {};
    free_.push_back(handle);
    std::push_heap(free_.begin(), free_.end(), std::greater());
    return parent;
}

}  // namespace ambit::replication
