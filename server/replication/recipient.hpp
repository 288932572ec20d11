#pragma once

#include "server/replication/outbox.hpp"
#include "server/replication/snapshot.hpp"

namespace ambit::replication {

/// One client's replication state: what it should hold, what it has been sent, and what it has
/// acknowledged. `sequence` is always that of the next packet.
class Recipient {
public:
    /// Starts with whatever the seat's set already holds.
    void start(const world::ReadOnlyWorld& world, const world::Seat& seat, std::uint64_t sequence);

    /// Takes this client's part of the tick's enters and leaves, for the next `update`.
    void add_changes(std::span<const Change> changes) { changes_.push_back(changes); }
    /// Brings the pairs up to date with those changes, and with the seat's entity and groups.
    void update(const Scene& scene, const world::Seat& seat, std::uint64_t sequence);

    /// Whether the client owes so many acknowledgements that it must be dropped.
    [[nodiscard]] bool is_too_far_behind() const;

    /// The entity that the client controlled at the last `update`, or `no_slot`.
    [[nodiscard]] Slot own() const { return own_; }
    [[nodiscard]] std::size_t set_size() const { return pairs.size() - (own_ != no_slot ? 1 : 0); }

    /// Starts fetching what `update` and a snapshot will need.
    void prefetch(const world::ReadOnlyWorld& world, std::uint64_t sequence) const;

    Pairs pairs;
    SentLog sent;
    Outbox outbox;

private:
    std::vector<std::span<const Change>> changes_;
    Slot own_ = no_slot;
    std::uint32_t seat_revision_ = 0;
};

}  // namespace ambit::replication
