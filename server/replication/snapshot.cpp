#include "server/replication/snapshot.hpp"

#include "proto/codec/row.hpp"
#include "server/base/assert.hpp"
#include "server/replication/properties.hpp"

// Listing and encoding, which must agree on each item's form. Choosing is in priority.cpp.

namespace ambit::replication {

using Phase = Pair::Phase;
using Form = Snapshot::Item::Form;

namespace {

/// Leads from the keyframe that the client has to the latest. Null if there is none.
const codec::PackedDelta* delta_for(const Track& track, const Pairs::Cursor& cursor, Tick now) {
    const auto back = static_cast<KeyframeNumber>(track.number - cursor.acked_keyframe - 1);
    const bool exists = back < Track::baselines && track.deltas[back].ticks != 0;
    return exists && now - track.tick <= codec::Row::max_age ? &track.deltas[back] : nullptr;
}

std::uint32_t age_of(const Track& track, Tick now) {
    return static_cast<std::uint32_t>(now - track.tick);
}

inline void add_row(const Tracks& tracks, const Pairs::Cursor& cursor, Handle handle, Tick now,
                    codec::PacketTail& tail) {
    const Track& track = tracks.track(cursor.slot);
    const codec::PackedDelta& delta = *delta_for(track, cursor, now);
    if (const codec::PackedDelta3* raised = tracks.with_height(cursor.slot, delta)) [[unlikely]] {
        tail.add_row(handle, age_of(track, now), *raised);
    } else {
        tail.add_row(handle, age_of(track, now), delta);
    }
}

codec::EntityOutline outline_of(const Scene& scene, const Snapshot::Item& item, Slot slot) {
    const world::Entity& entity = scene.world.entities[slot];
    const bool is_enter = item.form == Form::enter;
    return {item.sent.handle, is_enter ? entity.id : 0, is_enter ? entity.kind : 0,
            item.sent.has_keyframe ? &scene.tracks.keyframe(slot) : nullptr};
}

codec::EntityOutline outline_of(const Farewell& farewell, const Snapshot::Item& item,
                                const Pair& pair) {
    const bool is_enter = farewell.is_enter && item.form == Form::farewell;
    return {item.sent.handle,
            is_enter ? pair.entity : 0,
            is_enter ? farewell.kind : 0,
            farewell.keyframe ? &*farewell.keyframe : nullptr,
            farewell.properties.ByteSizeLong(),
            item.form == Form::final_state};
}

/// The parent that must enter before this pair, and that the client may not hold; or `no_handle`.
Handle awaited_by(const Scene& scene, const Pairs& pairs, Handle handle) {
    Handle parent = no_handle;
    if (const Slot slot = pairs.cursors[handle].slot; slot == no_slot) {
        parent = pairs.find_debts(handle)->parent;
    } else if (const std::optional<EntityId> id = scene.world.entities[slot].parent) {
        parent = pairs.find(*id);
        // The client's own entity stays when its parent has left the set.
        parent = parent != no_handle && pairs.pairs[parent].is_in_set() ? parent : no_handle;
    }
    const bool is_held = parent == no_handle || pairs.pairs[parent].delivered;
    return pairs.pairs[handle].delivered || is_held ? no_handle : parent;
}

/// On a link that loses packets, a sharp turn is sent twice rather than waited on.
bool is_sharp_turn(const Scene& scene, const Track& track, const Pairs::Cursor& cursor) {
    return track.urgent && cursor.sent_keyframe != track.number &&
           scene.world.tick() - track.tick <
               scene.world.settings.snapshot_ticks() + (track.is_ghost ? 1 : 0);
}

void encode_departure(const Snapshot::Item& item, Pairs& pairs, Tick now,
                      wire::ServerPacket& packet) {
    const Handle handle = item.sent.handle;
    Pair& pair = pairs.pairs[handle];
    if (item.form == Form::leave) {
        codec::write_leave(handle, pair.destroyed, packet);
    } else {
        const Farewell& farewell = *pairs.find_debts(handle)->farewell;
        outline_of(farewell, item, pair).write(packet, now).MergeFrom(farewell.properties);
    }
    pair.owed = pair.owed_twice;
    pairs.cursors[handle].stamp = pair.owed ? 0 : 1;
}

}  // namespace

void Changed::find(const Tracks& tracks, const Pairs& pairs) {
    handles_.clear();
    pairs.for_cursors_where(
        [&](const Pairs::Cursor& cursor) { return cursor.stamp != tracks.stamp(cursor.slot); },
        [&](Handle handle) {
            handles_.push_back(handle);
            const Pairs::Cursor& cursor = pairs.cursors[handle];
            base::prefetch_line(cursor.slot != no_slot ? &tracks.track(cursor.slot) : nullptr);
            if (cursor.stamp == 0) {
                base::prefetch(&pairs.pairs[handle]);
            }
        });
}

void Snapshot::list(const Scene& scene, const world::Seat* seat, std::span<const Handle> changed,
                    Pairs& pairs, std::uint64_t sequence) {
    seat_ = seat;
    items_.clear();
    held_back_.clear();
    next_ = 0;
    bytes_wanted_ = 0;
    const Tick now = scene.world.tick();
    for (const Handle handle : changed) {
        const Pairs::Cursor& cursor = pairs.cursors[handle];
        if (cursor.slot == no_slot) {
            list_departure(scene, pairs, handle);
        } else if (!cursor.is_live ||
                   !differ_in_keyframes_alone(cursor.stamp, scene.tracks.stamp(cursor.slot)) ||
                   !list_row(scene.tracks, cursor, handle, now, Form::plain_row)) {
            list_update(scene, pairs, handle, sequence);
        }
    }
}

void Snapshot::add(const Item& item) {
    items_.push_back(item);
    bytes_wanted_ += item.bytes;
}

inline bool Snapshot::list_row(const Tracks& tracks, const Pairs::Cursor& cursor, Handle handle,
                               Tick now, Form form) {
    const Track& track = tracks.track(cursor.slot);
    const codec::PackedDelta* const delta = delta_for(track, cursor, now);
    if (delta == nullptr) {
        return false;
    }
    // It is filled in place, since copying what has just been written field by field stalls.
    Item& item = items_.emplace_back();
    item.sent.handle = handle;
    item.sent.keyframe = track.number;
    item.sent.has_keyframe = true;
    item.form = form;
    const codec::PackedDelta3* const raised = tracks.with_height(cursor.slot, *delta);
    const std::uint32_t age = age_of(track, now);
    item.bytes = static_cast<std::uint16_t>(raised != nullptr ? raised->most_row_bytes(handle, age)
                                                              : delta->most_row_bytes(handle, age));
    bytes_wanted_ += item.bytes;
    return true;
}

void Snapshot::list_update(const Scene& scene, Pairs& pairs, Handle handle,
                           std::uint64_t sequence) {
    Pair& pair = pairs.pairs[handle];
    const Slot slot = pairs.cursors[handle].slot;
    AMBIT_ASSERT(pair.is_in_set() && scene.world.entities[slot].id == pair.entity);
    const Track& track = scene.tracks.track(slot);
    const Tick now = scene.world.tick();
    Item item{{handle, track.revision, track.number,
               pair.owed || pairs.cursors[handle].sent_keyframe != track.number,
               pair.sent_revision != track.revision}};
    if (item.sent.has_properties || pair.phase == Phase::entering) {
        const Audience access = access_to(scene.world.entities[slot], *seat_);
        if (std::exchange(pair.access, access) != access) {
            pairs.reenter(handle, sequence);
            item.sent.has_keyframe = true;
        }
    }
    std::size_t property_bytes = 0;
    if (pair.phase == Phase::entering) {
        item.form = Form::enter;
        item.sent.has_keyframe = item.sent.has_properties =
            item.sent.has_keyframe || item.sent.has_properties;
        item.follows = awaited_by(scene, pairs, handle);
        property_bytes = OwedProperties(scene.world, slot, pair, true).bytes();
    } else if (item.sent.has_properties) {
        property_bytes = OwedProperties(scene.world, slot, pair, false).bytes();
        // Not even the fact that something changed reaches a client that may not see it.
        if (property_bytes == 0) {
            pair.sent_revision = pair.acked_revision = track.revision;
            item.sent.has_properties = false;
        }
    }
    if (!item.sent.has_keyframe && !item.sent.has_properties) {
        pairs.cursors[handle].stamp = scene.tracks.stamp(slot);
        return;
    }
    if (!item.sent.has_properties &&
        list_row(scene.tracks, pairs.cursors[handle], handle, now, Form::row)) {
        return;
    }
    item.form = item.form == Form::enter ? Form::enter : Form::whole;
    codec::EntityOutline outline = outline_of(scene, item, slot);
    outline.property_bytes = property_bytes;
    item.bytes = static_cast<std::uint16_t>(outline.bytes(now));
    add(item);
}

void Snapshot::list_departure(const Scene& scene, Pairs& pairs, Handle handle) {
    const Pair& pair = pairs.pairs[handle];
    const Debts* const debts = pairs.find_debts(handle);
    const bool is_leave = pair.phase == Phase::leaving;
    const bool is_due = is_leave ? seat_->observing : debts != nullptr && debts->owes_farewell();
    if (!pair.owed || !is_due) {
        pairs.cursors[handle].stamp = 1;
        return;
    }
    Item item{{.handle = handle, .is_leave = is_leave}, is_leave ? Form::leave : Form::farewell};
    if (is_leave &&
        !(pair.destroyed && pairs.sends_final_state && debts != nullptr && debts->farewell)) {
        item.bytes = static_cast<std::uint16_t>(codec::leave_bytes(handle));
    } else {
        item.form = is_leave ? Form::final_state : Form::farewell;
        item.follows = is_leave ? no_handle : awaited_by(scene, pairs, handle);
        item.bytes = static_cast<std::uint16_t>(
            outline_of(*debts->farewell, item, pair).bytes(scene.world.tick()));
    }
    add(item);
}

void Snapshot::encode(const Scene& scene, Recipient& recipient, std::size_t room,
                      wire::ServerPacket& packet, codec::PacketTail& tail) {
    const Tick now = scene.world.tick();
    const bool is_lossy = recipient.sent.congestion().loss() > 0.002;
    Pairs& pairs = recipient.pairs;
    entered_.clear();
    std::size_t next = next_;
    for (const Item& item : std::span(items_).subspan(next)) {
        if (item.bytes > room) {
            break;
        }
        ++next;
        const Handle handle = item.sent.handle;
        if (item.form == Form::plain_row) {
            Pairs::Cursor& cursor = pairs.cursors[handle];
            const Track& track = scene.tracks.track(cursor.slot);
            const bool repeats = is_lossy && is_sharp_turn(scene, track, cursor);
            cursor.stamp = repeats ? 0 : scene.tracks.stamp(cursor.slot);
            cursor.note_sent(track);
            if (repeats) {
                pairs.pairs[handle].owed = true;
            }
            add_row(scene.tracks, cursor, handle, now, tail);
        } else if (item.follows == no_handle || std::ranges::count(entered_, item.follows) != 0) {
            encode_other(scene, item, is_lossy, pairs, packet, tail);
        } else {
            continue;
        }
        room -= item.bytes;
        recipient.sent.note(item.sent);
    }
    next_ = next;
}

void Snapshot::encode_other(const Scene& scene, const Item& item, bool is_lossy, Pairs& pairs,
                            wire::ServerPacket& packet, codec::PacketTail& tail) {
    const Tick now = scene.world.tick();
    const Handle handle = item.sent.handle;
    Pair& pair = pairs.pairs[handle];
    Pairs::Cursor& cursor = pairs.cursors[handle];
    if (item.form == Form::enter || item.form == Form::farewell) {
        entered_.push_back(handle);
    }
    if (cursor.slot == no_slot) {
        encode_departure(item, pairs, now, packet);
        cursor.times_held = 0;
    } else {
        const Track& track = scene.tracks.track(cursor.slot);
        if (item.form == Form::row) {
            add_row(scene.tracks, cursor, handle, now, tail);
        } else if (wire::Entity& out = outline_of(scene, item, cursor.slot).write(packet, now);
                   item.sent.has_properties) {
            OwedProperties(scene.world, cursor.slot, pair, item.form == Form::enter).write(out);
        }
        // The enter of one who is about to come round a corner is as urgent as a sharp turn.
        const bool is_urgent = pair.announced ? is_sharp_turn(scene, track, cursor)
                                              : scene.world.settings.interest.line_of_sight;
        pair.owed = pair.owed_twice || (is_urgent && is_lossy);
        pair.sent_revision = pair.owed_twice ? pair.sent_revision : track.revision;
        cursor.stamp = pair.owed ? 0 : scene.tracks.stamp(cursor.slot);
        cursor.note_sent(track);
    }
    pair.owed_twice = false;
    pair.announced = true;
}

}  // namespace ambit::replication
