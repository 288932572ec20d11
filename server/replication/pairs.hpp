#pragma once

#include "proto/messages.pb.h"
#include "server/base/prefetch.hpp"
#include "server/replication/events/entry_feed.hpp"
#include "server/replication/tracks.hpp"
#include "server/world/read_only_world.hpp"

#include <bit>
#include <unordered_map>

namespace ambit::mesh {
class Connection;
}

namespace ambit::replication {

using Handle = std::uint32_t;
inline constexpr Handle no_handle = ~Handle{0};

/// Whether a count that may wrap has reached another.
constexpr bool has_reached(std::uint32_t count, std::uint32_t other) {
    return static_cast<std::int32_t>(count - other) >= 0;
}

/// What one client has been sent about one entity, from its enter until its leave is acknowledged.
struct alignas(32) Pair {
    /// A `parting` entity is out of the set, but its leave must wait for its `Debts`.
    enum class Phase : std::uint8_t { free, entering, live, parting, leaving };

    EntityId entity = 0;
    /// Packets before this sequence spoke of an earlier phase or occupant.
    std::uint64_t since = 0;
    std::uint32_t sent_revision = 0;
    std::uint32_t acked_revision = 0;
    /// The next pair in its bucket of the index by entity.
    Handle next = no_handle;
    Phase phase = Phase::free;
    /// The narrowest audience of the entity that the client is in.
    Audience access = Audience::everyone;
    /// The enter, leave, farewell or keyframe must be sent, or sent again.
    bool owed : 1 = false;
    /// An enter, leave or property was lost. It goes twice, as each loss costs a round trip.
    bool owed_twice : 1 = false;
    /// Some enter has been sent, so the client may hold the entity.
    bool announced : 1 = false;
    /// Some enter has been acknowledged, so it does.
    bool delivered : 1 = false;
    bool destroyed : 1 = false;
    /// For a moment, an entity can be both the client's own and in its set.
    bool entered_twice : 1 = false;
    bool has_debts : 1 = false;

    [[nodiscard]] bool is_in_set() const {
        return phase == Phase::entering || phase == Phase::live;
    }
};

/// The last state of an entity that has left the set, for a client that still lacks it.
struct Farewell {
    /// Whether the client may not hold the entity.
    bool is_enter = false;
    std::uint32_t kind = 0;
    std::optional<codec::Keyframe> keyframe;
    /// Holds only the properties.
    wire::Entity properties;
    bool is_acknowledged = false;
};

/// What a client must have before an entity's leave. Few pairs have any.
struct Debts {
    /// Reliable events about the entity that are not delivered, and its revision at the latest.
    /// Each turn of `entries` counts as an event.
    std::uint32_t events = 0;
    std::uint32_t revision = 0;
    /// Children whose leaves are not acknowledged; and the pair that counts this one so.
    std::uint32_t children = 0;
    Handle parent = no_handle;
    std::optional<Farewell> farewell;
    EntryFeed entries;

    [[nodiscard]] bool owes_farewell() const { return farewell && !farewell->is_acknowledged; }
};

/// What a packet said of a pair, kept until the packet is acknowledged or lost.
struct SentItem {
    Handle handle = 0;
    std::uint32_t revision = 0;
    KeyframeNumber keyframe = 0;
    /// Neither is set for a farewell or a leave.
    bool has_keyframe : 1 = false;
    bool has_properties : 1 = false;
    bool is_leave : 1 = false;
};

/// One client's pairs, by handle.
class Pairs {
public:
    /// How far the client has got with an entity. It is all that a tick touches of a pair whose
    /// entity has done nothing but move.
    struct Cursor {
        Slot slot = no_slot;
        /// The entity's stamp when the client was last up to date, or 0 if it needs attention.
        Stamp stamp = 1;
        KeyframeNumber sent_keyframe = 0;
        KeyframeNumber acked_keyframe = 0;
        std::uint16_t sent_drift = 0;
        /// Counts the snapshots in which the budget has held the pair's news back.
        std::uint16_t times_held : 15 = 0;
        /// A copy of whether the pair's phase is `live`.
        bool is_live : 1 = false;

        void note_sent(const Track& track) {
            sent_keyframe = track.number;
            sent_drift = track.drift;
            times_held = 0;
        }
    };

    /// `sequence` is that of the next packet. An entity that has not quite left keeps its handle.
    void enter(EntityId entity, Slot slot, std::uint64_t sequence);
    /// Sends the pair whole again, as when the client's access to its properties has changed.
    void reenter(Handle handle, std::uint64_t sequence);

    /// Makes the pair `parting`. Add its debts, and then call `try_to_leave`.
    void part(Handle handle, bool destroyed, std::uint64_t sequence);
    /// Has the parent's leave wait for the child's.
    void hold_parent(Handle child, Handle parent);
    /// Lets the leave of a parting pair go, unless it has debts.
    void try_to_leave(Handle handle);

    void acknowledge(const SentItem& item, std::uint64_t sequence) {
        // If the handle has changed hands since, the enter that is acknowledged later mends this.
        if (item.has_keyframe && !item.has_properties) {
            cursors[item.handle].acked_keyframe = item.keyframe;
        } else {
            acknowledge_more(item, sequence);
        }
    }
    void lose(const SentItem& item, std::uint64_t sequence);

    void owe_event(Handle handle, std::uint32_t revision);
    void note_event_delivered(Handle handle);
    /// Whether the client has the entity, with its properties as of that revision.
    [[nodiscard]] bool has_delivered(Handle handle, std::uint32_t revision) const;

    [[nodiscard]] Handle find(EntityId entity) const;
    /// The first makes them if need be, and the second gives null.
    Debts& debts_of(Handle handle);
    [[nodiscard]] const Debts* find_debts(Handle handle) const {
        return pairs[handle].has_debts ? &debts_.at(handle) : nullptr;
    }

    void prefetch_index() const {
        base::prefetch(buckets_);
        base::prefetch_line(free_.data());
    }

    /// Those that are entering or live.
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Calls `visit(handle)` for each cursor that passes the test. Few do, in no pattern, so they
    /// are found 64 at a time without a branch.
    template <class Test, class Visit>
    void for_cursors_where(Test test, Visit visit) const {
        const std::span<const Cursor> all = cursors;
        for (std::size_t first = 0; first < all.size(); first += 64) {
            std::uint64_t passed = 0;
            for (std::size_t at = std::min(first + 64, all.size()); at != first; --at) {
                passed = 2 * passed + (test(all[at - 1]) ? 1 : 0);
            }
            for (; passed != 0; passed &= passed - 1) {
                visit(static_cast<Handle>(first + std::countr_zero(passed)));
            }
        }
    }

    /// Calls `visit(entity)` for each whose enter was lost, and has not arrived since.
    template <class Visit>
    void for_lost_enters(Visit visit) {
        std::erase_if(lost_enters_, [&](Handle handle) {
            return pairs[handle].phase != Pair::Phase::entering || pairs[handle].delivered;
        });
        std::sort(lost_enters_.begin(), lost_enters_.end());
        lost_enters_.erase(std::unique(lost_enters_.begin(), lost_enters_.end()),
                           lost_enters_.end());
        for (const Handle handle : lost_enters_) {
            visit(pairs[handle].entity);
        }
    }

    /// In handoff.cpp. A pair that is in the set, but whose entity this node lacks, is read as
    /// parting. The cursors of the rest are complete only after `Recipient::settle_in`.
    void write(const Tracks& tracks, mesh::Connection& out) const;
    void read(const mesh::Connection& in, const world::ReadOnlyWorld& world,
              std::uint64_t sequence);

    std::vector<Cursor> cursors;
    std::vector<Pair> pairs;
    /// Whether the client takes a farewell and a destroy as one change.
    bool sends_final_state = false;

private:
    void acknowledge_more(const SentItem& item, std::uint64_t sequence);
    Handle allocate(EntityId entity);
    /// Each gives the parent that was waiting for the pair, or `no_handle`.
    Handle release(Handle handle);
    Handle release_parent(Handle handle);
    [[nodiscard]] std::size_t bucket_of(EntityId entity) const;

    std::size_t size_ = 0;
    /// The index by entity: the first pair of each bucket.
    std::vector<Handle> buckets_ = std::vector<Handle>(8, no_handle);
    /// A heap with the lowest on top, which keeps handles small and close together.
    std::vector<Handle> free_;
    std::vector<Handle> lost_enters_;
    std::unordered_map<Handle, Debts> debts_;
};

}  // namespace ambit::replication
