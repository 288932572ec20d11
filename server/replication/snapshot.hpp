#pragma once

#include "server/replication/recipient.hpp"

#include <span>

namespace ambit::replication {

/// The pairs of one client that need attention. They are found a while before the client's snapshot
/// is made, so that they are in the cache by then.
class Changed {
public:
    void find(const Tracks& tracks, const Pairs& pairs);
    [[nodiscard]] std::span<const Handle> handles() const { return handles_; }

private:
    std::vector<Handle> handles_;
};

/// One client's snapshot, in three steps: list what it lacks, choose what the budget allows, and
/// encode that into packets. A worker uses one for client after client.
class Snapshot {
public:
    struct Item {
        /// A `plain_row` needs nothing of its pair but the cursor. A `final_state` is a farewell
        /// and a destroy in one.
        enum class Form : std::uint8_t {
            plain_row,
            row,
            whole,
            enter,
            farewell,
            final_state,
            leave
        };

        SentItem sent;
        Form form = Form::row;
        /// No less than it takes in a packet.
        std::uint16_t bytes = 0;
        std::uint16_t urgency = 0;
        /// A parent that the client may not hold, and whose enter must be in the same packet.
        Handle follows = no_handle;
    };

    /// `sequence` is that of the next packet. With no seat, nothing may have changed. A seat that
    /// does not observe is sent no leaves, since its client is about to get a goodbye.
    void list(const Scene& scene, const world::Seat* seat, std::span<const Handle> changed,
              Pairs& pairs, std::uint64_t sequence);
    [[nodiscard]] std::size_t bytes_wanted() const { return bytes_wanted_; }

    /// Keeps the most pressing items that fit.
    void choose(const Scene& scene, Recipient& recipient, std::size_t bytes);
    [[nodiscard]] std::span<const Item> held_back() const { return held_back_; }

    /// Writes chosen items until `room` is used, and notes them as sent.
    void encode(const Scene& scene, Recipient& recipient, std::size_t room,
                wire::ServerPacket& packet, codec::PacketTail& tail);
    [[nodiscard]] bool is_done() const { return next_ == items_.size(); }

private:
    /// False if the client has no baseline for the entity's keyframe.
    bool list_row(const Tracks& tracks, const Pairs::Cursor& cursor, Handle handle, Tick now,
                  Item::Form form);
    void list_update(const Scene& scene, Pairs& pairs, Handle handle, std::uint64_t sequence);
    void list_departure(const Scene& scene, Pairs& pairs, Handle handle);
    void add(const Item& item);
    /// Any item but a plain row.
    void encode_other(const Scene& scene, const Item& item, bool is_lossy, Pairs& pairs,
                      wire::ServerPacket& packet, codec::PacketTail& tail);

    const world::Seat* seat_ = nullptr;
    std::vector<Item> items_;
    std::vector<Item> held_back_;
    /// The enters in the packet that is being written.
    std::vector<Handle> entered_;
    std::size_t bytes_wanted_ = 0;
    std::size_t next_ = 0;
};

}  // namespace ambit::replication
