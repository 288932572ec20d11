#pragma once

#include "server/replication/pairs.hpp"
#include "server/world/news.hpp"
#include "server/world/read_only_world.hpp"

#include <deque>

namespace ambit::replication {

/// How long an unreliable event may wait for room: a second.
inline Tick unreliable_ticks(const Settings& settings) {
    return settings.server.tick_rate;
}

/// A tick's events, filed so that each client's worker can find that client's own.
class EventIndex {
public:
    struct Found {
        /// The event's place in the tick's news.
        std::uint32_t index = 0;
        /// Of the entity that it is about, if any.
        Handle about = no_handle;
    };

    /// An unreliable event stays valid for `unreliable_ticks` after its own, so that the clients
    /// that are waiting to send it need not count references to it.
    void update(const world::News& news, const world::ReadOnlyWorld& world);

    /// The events for a client that has these pairs, in the order of sending. They are kept in
    /// `out`.
    std::span<const Found> find(const world::ReadOnlyWorld& world, const world::Seat& seat,
                                const Pairs& pairs, std::vector<Found>& out) const;

    /// Calls `visit(handle)` for each of these pairs whose entity's collections have changed.
    template <class Visit>
    void for_changed_collections(const Pairs& pairs, Visit visit) const {
        if (!collections_.empty()) {
            pairs.for_cursors_where(
                [&](const Pairs::Cursor& cursor) { return has_entries_[cursor.slot + 1] != 0; },
                visit);
        }
    }

    [[nodiscard]] const std::shared_ptr<const world::GameEvent>& event(std::uint32_t index) const {
        return events_[index].event;
    }
    [[nodiscard]] const world::News::AddressedEvent& addressed(std::uint32_t index) const {
        return events_[index];
    }
    /// Whether any is from another node, or a repeat.
    [[nodiscard]] bool has_origins() const { return has_origins_; }
    /// An unreliable event as it goes in a packet; empty for a reliable one.
    [[nodiscard]] std::string_view packed(std::uint32_t index) const { return packed_[index]; }

private:
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    std::span<const world::News::AddressedEvent> events_;
    bool has_origins_ = false;
    /// The last event about each slot, at one past the slot so that `no_slot` has a place; and for
    /// each event, the one before it about the same slot.
    std::vector<std::uint32_t> last_about_;
    std::vector<std::uint32_t> earlier_;
    std::vector<Slot> subjects_;
    /// The slots whose collections have changed, and a flag at one past each.
    std::vector<Slot> collections_;
    std::vector<std::uint8_t> has_entries_;
    /// Sorted.
    std::vector<std::pair<ObserverId, std::uint32_t>> to_clients_;
    /// Those to a group, a place or everyone.
    std::vector<std::uint32_t> to_many_;
    std::vector<std::string_view> packed_;
    std::deque<std::pair<Tick, std::string>> unreliable_;
};

}  // namespace ambit::replication
