#pragma once

#include "proto/messages.pb.h"
#include "proto/netcode/acceptor.hpp"
#include "proto/reliable_stream.hpp"
#include "server/core/connection/input_queue.hpp"
#include "server/core/connection/rewind_guard.hpp"
#include "server/core/counters.hpp"
#include "server/core/transport.hpp"
#include "server/replication/budget.hpp"
#include "server/replication/outbox.hpp"
#include "server/replication/snapshot.hpp"

#include <ambit/journal/records.hpp>

namespace ambit::core {

using GoodbyeReason = wire::Goodbye::Reason;

struct Undelivered {
    ObserverId observer = 0;
    EntityId entity = 0;
    Holdup holdup = Holdup::budget;
};

/// One worker's buffers, and what it has to report when its part is done.
struct alignas(64) Workspace {
    std::size_t part = 0;
    Transport* transport = nullptr;
    Counters counters;
    std::vector<Undelivered> undelivered;
    std::vector<LinkRecord> links;

    replication::Snapshot snapshot;
    wire::ClientPacket incoming;
    wire::ServerPacket outgoing;
    netcode::PacketBuffer plain{};
    netcode::PacketBuffer sealed{};
};

/// One client's link. `receive` and `transmit` run on a worker, and touch only this, the workspace,
/// and what is read-only for the time; everything else runs on the tick's thread.
class Connection {
public:
    enum class Phase : std::uint8_t {
        /// Waiting for the hello, for the game's answer, and for the welcome and walls to arrive.
        greeting,
        deciding,
        loading,
        playing,
    };

    struct Ending {
        /// Empty if it was the client that said goodbye.
        std::optional<GoodbyeReason> reason;
        std::string text;
    };

    Connection(const netcode::Peer& from, netcode::Connection accepted, const Settings& settings,
               std::uint32_t index, double now);

    /// Opens the datagrams in `inbox`.
    void receive(Workspace& workspace, Tick tick, double now);
    /// Applies `changes`, and sends what the budget allows.
    void transmit(Workspace& workspace, const replication::Scene& scene, bool with_snapshot,
                  double now);

    /// Each starts fetching what that call will need.
    void prefetch_for_receive() const;
    void prefetch_for_transmit(const world::State& world) const;

    void send(const wire::ServerMessage& message);
    void send_keep_alive(Workspace& workspace, double now);
    /// Gives the reason for the end; and, later, netcode's own disconnect.
    void say_goodbye(Workspace& workspace);
    void hang_up(Workspace& workspace);
    /// The first cause stands.
    void end(GoodbyeReason reason, std::string_view text);

    /// Starts snapshots, with whatever the seat's set already holds.
    void start_playing(const world::State& world);

    [[nodiscard]] std::size_t backlog() const { return stream_.backlog(); }
    [[nodiscard]] double round_trip_s() const { return sent_.round_trip_s(); }

    const netcode::Peer peer;
    const ClientId client_id;
    const std::uint64_t token_expiry;
    const double connected_at;
    Phase phase = Phase::greeting;
    std::optional<Ending> ending;
    /// Null until the hello.
    world::Seat* seat = nullptr;

    // Filled for the workers.
    std::vector<netcode::ByteView> inbox;
    std::vector<std::span<const Change>> changes;
    replication::Outbox outbox;

    // Filled by them.
    std::vector<wire::ClientMessage> messages;
    InputQueue inputs;
    RewindGuard rewind;

    /// Until the hello has been passed on.
    std::string user_data;
    /// While loading: the walls that were there at the welcome, and how many have been sent.
    std::shared_ptr<const std::vector<WallId>> walls_to_send;
    std::size_t walls_sent = 0;

private:
    /// A sender's allowance, which holds up to a second's worth.
    struct Allowance {
        double packets = 0;
        double bytes = 0;
    };

    void read_packet(Workspace& workspace, Tick tick, double now);
    void read_inputs(Workspace& workspace, Tick tick);
    void check_liveness(double now);
    void update_pairs(const replication::Scene& scene);
    void write_header(const replication::Scene& scene, bool first,
                      wire::ServerPacket& packet) const;
    void send_packets(Workspace& workspace, const replication::Scene& scene, double now);
    void report(Workspace& workspace, const replication::Scene& scene);
    void seal_and_send(Workspace& workspace, netcode::PacketType type, netcode::ByteView body);
    void send_payload(Workspace& workspace);

    const Settings& settings_;
    std::uint32_t index_;
    netcode::Session session_;
    /// Whether the client has shown that it knows it is connected.
    bool confirmed_ = false;
    double last_heard_;
    /// When the client last acknowledged a new packet, and more of the stream.
    double last_progress_;
    double last_delivery_;
    double last_sent_ = 0;
    double last_refill_;
    Allowance allowance_;
    std::uint64_t acked_ = 0;

    protocol::ReliableStream stream_;
    replication::Budget budget_;
    replication::Pairs pairs_;
    replication::SentLog sent_;
    replication::Slot own_ = replication::no_slot;
    std::uint32_t seat_revision_ = 0;
    std::uint32_t bytes_this_second_ = 0;
    std::uint32_t held_back_this_second_ = 0;
};

}  // namespace ambit::core
