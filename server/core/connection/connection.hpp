#pragma once

#include "proto/netcode/acceptor.hpp"
#include "proto/reliable_stream.hpp"
#include "server/core/connection/due_inputs.hpp"
#include "server/core/connection/input_queue.hpp"
#include "server/core/connection/packet_planner.hpp"
#include "server/core/connection/rewind_guard.hpp"
#include "server/replication/recipient.hpp"

namespace ambit::core {

using GoodbyeReason = wire::Goodbye::Reason;

/// One connected client. It hands what arrives on its `Link` to the parts that need it, has a
/// `PacketPlanner` send what its `Recipient` lacks, and knows why it has ended.
///
/// `receive`, `take_inputs`, `prepare` and `transmit` run on a worker, and write only to this and
/// the workspace. Everything else runs on the tick's thread.
class Connection {
public:
    enum class Phase : std::uint8_t {
        /// Waiting for the hello. In a cluster, it may in place of that wait for its client's
        /// handoff.
        greeting,
        /// In a cluster: waiting to hear if another node has its client, and then sent on to that.
        seeking,
        redirected,
        /// Waiting for the game's answer, and for the welcome and walls to arrive.
        deciding,
        loading,
        playing,
        /// Sent off, but given a moment to receive its last reliable events.
        draining,
        /// It has had its goodbye.
        closed,
    };

    struct Ending {
        /// Empty if it was the client that said goodbye.
        std::optional<GoodbyeReason> reason;
        std::string text;
    };

    Connection(const netcode::Peer& from, netcode::Accepted accepted, const Settings& settings,
               std::uint32_t index, double now);

    /// Reads the datagrams in `inbox`.
    void receive(Workspace& workspace, Tick tick, double now);
    /// Takes the inputs whose tick has come, and decides how far back each may be judged.
    void take_inputs(const world::ReadOnlyWorld& world, Counters& counters, DueInputs& due);
    /// Whether the lobby has nothing to do for it in this tick.
    [[nodiscard]] bool is_quiet() const {
        return phase == Phase::playing && !ending && messages.empty();
    }

    /// The first brings the recipient up to date. The second then sends what the budget allows.
    void prepare(Workspace& workspace, const replication::Scene& scene, double now,
                 replication::Changed& changed);
    void transmit(Workspace& workspace, const replication::Scene& scene, double now,
                  const replication::Changed& changed);

    /// Each starts fetching what that call will need.
    void prefetch_for_receive() const;
    void prefetch_for_prepare(const world::ReadOnlyWorld& world) const;

    /// Queues a reliable message.
    void send(const wire::ServerMessage& message);
    /// Gives the reason for the end; and, later, netcode's own disconnect.
    void say_goodbye(Workspace& workspace, double now);
    void hang_up(Workspace& workspace, double now);
    /// The first cause stands.
    void end(GoodbyeReason reason, std::string_view text);

    /// Whether the client has acknowledged its welcome, its walls and the `Ready` after them.
    [[nodiscard]] bool has_loaded() const {
        return ready_at_ != 0 && stream_.delivered() >= ready_at_;
    }
    void start_playing(const world::ReadOnlyWorld& world);

    /// In connection_handoff.cpp. Reading puts a connection that has only stood by into play, and
    /// throws std::invalid_argument if what the other node wrote is not valid.
    void write(const replication::Tracks& tracks, mesh::Connection& out) const;
    void read(const mesh::Connection& in, const world::ReadOnlyWorld& world, double now);

    /// Call before the seat is given up. This tick's events still reach the client.
    void start_draining(const world::ReadOnlyWorld& world, const world::Seat& given_up, double now);
    /// Whether a draining client has all that it was sent, or has had its time.
    [[nodiscard]] bool has_drained(Tick tick, double now) const;

    /// Whether the client came back with a ticket, and so with walls of this very run.
    [[nodiscard]] bool has_ticket() const { return token_expiry == netcode::ticket_expiry; }
    [[nodiscard]] bool keeps_walls() const {
        return has_ticket() && recipient.features.has(protocol::Feature::wall_batches);
    }
    [[nodiscard]] double round_trip_s() const { return recipient.sent.congestion().round_trip_s(); }

    const ClientId client_id;
    std::uint64_t token_expiry;
    const double connected_at;
    Phase phase = Phase::greeting;
    std::optional<Ending> ending;
    /// Null until the hello.
    const world::Seat* seat = nullptr;

    Link link;
    replication::Recipient recipient;

    /// Filled for `receive`.
    std::vector<netcode::ByteView> inbox;
    // Filled by it.
    std::vector<wire::ClientMessage> messages;
    InputQueue inputs;
    RewindGuard rewind;

    /// Until the hello has been passed on.
    std::string user_data;
    /// Until it has been sent, after the walls.
    std::string ticket;

    // The rest is for a cluster.
    const std::string token_tag;
    /// While it is `seeking`.
    std::unique_ptr<wire::Hello> hello;
    /// The numbers of the handoff that it stands by for, and of the last that it was sent.
    std::uint32_t standby = 0;
    std::uint32_t offer = 0;

private:
    struct Drain {
        /// Stands in for the seat, which is gone. It does not observe.
        world::Seat seat;
        Tick began = 0;
        double deadline = 0;
    };

    void read_payload(netcode::ByteView payload, Workspace& workspace, Tick tick, double now);
    void read_stream(const wire::Stream& stream, double now);
    void read_inputs(Workspace& workspace, Tick tick);
    void check_liveness(double now);
    void update_recipient(Workspace& workspace, const replication::Scene& scene);
    void send_stream(Workspace& workspace, const replication::Scene& scene, double now);
    void finish_welcome();
    [[nodiscard]] bool is_snapshot_due(const replication::Scene& scene) const;
    void send_snapshot(Workspace& workspace, const replication::Scene& scene, double now,
                       const replication::Changed& changed);
    void report_held_back(Workspace& workspace, Tick tick);
    void report_outage(Workspace& workspace, bool is_loading, double now) const;
    void report(Workspace& workspace, Tick tick);

    const Settings& settings_;
    protocol::ReliableStream stream_;
    std::uint64_t acked_ = 0;
    /// When the client last acknowledged a new packet, and more of the stream.
    double last_progress_;
    double last_delivery_;
    std::uint32_t held_back_this_second_ = 0;
    Tick short_of_budget_until_ = 0;
    /// What the client was last told, and in how many more snapshots it will be.
    LinkStatus told_;
    std::uint32_t tellings_left_ = 0;
    std::uint32_t snapshots_ = 0;
    /// Where `Ready` ends in the stream; 0 until it is queued.
    std::uint64_t ready_at_ = 0;
    /// The client is loading more walls than one tick's ordinary budget carries.
    bool has_many_walls_ = false;
    /// The client sent `Leave`, and waits to hear that it arrived.
    bool has_left_ = false;
    std::unique_ptr<Drain> drain_;
};

}  // namespace ambit::core
