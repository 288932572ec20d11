#pragma once

#include "server/replication/tracks.hpp"

namespace ambit::replication {

using Handle = std::uint32_t;
inline constexpr Handle no_handle = ~Handle{0};

/// What one client has been sent about one entity, from its enter until its leave is acknowledged.
struct Pair {
    enum class Phase : std::uint8_t { free, entering, live, leaving };

    EntityId entity = 0;
    /// Packets before this sequence spoke of an earlier phase or occupant.
    std::uint64_t since = 0;
    /// Keyframe numbers, and property revisions.
    std::uint32_t sent_keyframe = 0;
    std::uint32_t acked_keyframe = 0;
    std::uint32_t sent_revision = 0;
    std::uint32_t acked_revision = 0;
    std::uint32_t sent_drift = 0;
    /// Grows while the budget holds the pair's news back.
    float priority = 0;
    std::uint16_t ticks_waiting = 0;
    Phase phase = Phase::free;
    /// The narrowest audience of the entity that the client is in.
    Audience access = Audience::everyone;
    /// The enter, leave or keyframe must be sent, or sent again.
    bool owed : 1 = false;
    /// An enter, leave or property was lost. It goes twice, as each loss costs a round trip.
    bool owed_twice : 1 = false;
    /// Some enter has been sent, so the client may hold the entity.
    bool announced = false;
    /// Some enter has been acknowledged, so it does.
    bool delivered = false;
    bool destroyed = false;
};

/// What a packet said of a pair, kept until the packet is acknowledged or lost.
struct SentItem {
    Handle handle = 0;
    std::uint32_t keyframe = 0;
    std::uint32_t revision = 0;
    bool has_keyframe = false;
    bool has_properties = false;
};

/// One client's pairs, by handle.
class Pairs {
public:
    /// How far the client has got with an entity. It is all that a tick reads of a pair whose
    /// entity has not changed.
    struct Cursor {
        Slot slot = no_slot;
        /// The entity's stamp when the client was last up to date, or 0 if it needs attention.
        std::uint32_t stamp = 1;
    };

    /// `sequence` is that of the next packet. An entity that is still leaving keeps its handle.
    void enter(EntityId entity, Slot slot, std::uint64_t sequence);
    void leave(Slot slot, bool destroyed, std::uint64_t sequence);
    /// Sends the pair whole again, as when the client's access to its properties has changed.
    void reenter(Handle handle, std::uint64_t sequence);

    void acknowledge(const SentItem& item, std::uint64_t sequence);
    void lose(const SentItem& item, std::uint64_t sequence);

    [[nodiscard]] Handle find(Slot slot) const;
    [[nodiscard]] Handle find_leaving(EntityId entity) const;
    [[nodiscard]] std::size_t leaving() const { return leaving_.size(); }

    /// Those that are entering or live.
    [[nodiscard]] std::size_t size() const { return pairs.size() - free_.size() - leaving_.size(); }

    /// Calls `visit(entity)` for each whose enter was lost, and has not arrived since.
    template <class Visit>
    void for_lost_enters(Visit visit) {
        std::erase_if(lost_enters_, [&](Handle handle) {
            return pairs[handle].phase != Pair::Phase::entering || pairs[handle].delivered;
        });
        for (const Handle handle : lost_enters_) {
            visit(pairs[handle].entity);
        }
    }

    std::vector<Cursor> cursors;
    std::vector<Pair> pairs;

private:
    void release(Handle handle);

    /// A heap with the lowest on top, which keeps handles small and close together.
    std::vector<Handle> free_;
    std::vector<Handle> leaving_;
    std::vector<Handle> lost_enters_;
};

}  // namespace ambit::replication
