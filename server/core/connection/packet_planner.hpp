#pragma once

#include "proto/reliable_stream.hpp"
#include "server/core/connection/input_queue.hpp"
#include "server/core/connection/link.hpp"
#include "server/replication/snapshot.hpp"

namespace ambit::core {

/// What a snapshot's header says now and then.
struct LinkStatus {
    double round_trip_s = 0;
    bool is_short_of_budget = false;
    bool has_custom_views = false;

    [[nodiscard]] bool differs_from(const LinkStatus& told) const {
        return std::abs(round_trip_s - told.round_trip_s) > 0.02 + told.round_trip_s / 4 ||
               is_short_of_budget != told.is_short_of_budget ||
               has_custom_views != told.has_custom_views;
    }
};

/// Shares one tick's byte budget for one client between its messages (the reliable stream and
/// unreliable events) and its snapshot, and cuts the result into packets.
///
/// Messages go first, in as many packets as their share allows. The snapshot starts in the last of
/// those, and fills the packets after it.
class PacketPlanner {
public:
    struct Parts {
        Link& link;
        protocol::ReliableStream& stream;
        replication::Recipient& recipient;
        const InputQueue& inputs;
        /// Null while the client is loading, when it is sent only the stream.
        const world::Seat* seat = nullptr;
        std::span<const replication::Handle> changed;
        /// Null in most snapshots.
        const LinkStatus* status = nullptr;
    };

    PacketPlanner(const Parts& parts, const replication::Scene& scene, Workspace& workspace,
                  double now)
        : parts_(parts), scene_(scene), workspace_(workspace), now_(now) {}

    /// Call once. Afterwards, the workspace's snapshot says what was held back.
    void send();

private:
    /// False if the budget or the tick has no room for another packet.
    bool open_packet();
    void write_header();
    void write_own_state();
    void close_packet();

    [[nodiscard]] const replication::Congestion& congestion() const {
        return parts_.recipient.sent.congestion();
    }

    /// Returns the bytes used.
    std::size_t write_messages();
    [[nodiscard]] bool stream_waits() const;
    [[nodiscard]] bool stream_gets_another_packet() const;

    /// What the open packet and the ones that may follow it can take of the snapshot.
    [[nodiscard]] std::size_t snapshot_bytes() const;
    void send_snapshot();

    Parts parts_;
    const replication::Scene& scene_;
    Workspace& workspace_;
    double now_;

    std::size_t packets_sent_ = 0;
    /// What messages may still take in this tick.
    std::size_t message_bytes_ = 0;
    /// Of the open packet: the most that it may take, what its header takes, and what is free.
    std::size_t limit_ = 0;
    std::size_t overhead_ = 0;
    std::size_t room_ = 0;
};

}  // namespace ambit::core
