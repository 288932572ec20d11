#pragma once

#include "proto/netcode/acceptor.hpp"
#include "proto/reliable_stream.hpp"
#include "server/core/connection/input_queue.hpp"
#include "server/core/connection/link.hpp"
#include "server/core/connection/rewind_guard.hpp"
#include "server/replication/recipient.hpp"

namespace ambit::core {

using GoodbyeReason = wire::Goodbye::Reason;

/// One connected client. It hands what arrives on its `Link` to the parts that need it, has a
/// `PacketPlanner` send what its `Recipient` lacks, and knows why it has ended.
///
/// `receive` and `transmit` run on a worker, and write only to this and the workspace. Everything
/// else runs on the tick's thread.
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

    Connection(const netcode::Peer& from, netcode::Accepted accepted, const Settings& settings,
               std::uint32_t index, double now);

    /// Reads the datagrams in `inbox`.
    void receive(Workspace& workspace, Tick tick, double now);
    /// Brings the recipient up to date, and sends what the budget allows.
    void transmit(Workspace& workspace, const replication::Scene& scene, bool with_snapshot,
                  double now);

    /// Each starts fetching what that call will need.
    void prefetch_for_receive() const;
    void prefetch_for_transmit(const world::ReadOnlyWorld& world) const;

    /// Queues a reliable message.
    void send(const wire::ServerMessage& message);
    /// Gives the reason for the end; and, later, netcode's own disconnect.
    void say_goodbye(Workspace& workspace, double now);
    void hang_up(Workspace& workspace, double now);
    /// The first cause stands.
    void end(GoodbyeReason reason, std::string_view text);

    void start_playing(const world::ReadOnlyWorld& world);

    [[nodiscard]] std::size_t backlog() const { return stream_.backlog(); }
    [[nodiscard]] double round_trip_s() const { return recipient.sent.round_trip_s(); }

    const ClientId client_id;
    const std::uint64_t token_expiry;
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
    /// While loading: the walls that were there at the welcome, and how many have been sent.
    std::shared_ptr<const std::vector<WallId>> walls_to_send;
    std::size_t walls_sent = 0;

private:
    void read_payload(netcode::ByteView payload, Workspace& workspace, Tick tick, double now);
    void read_stream(const wire::Stream& stream, double now);
    void read_inputs(Workspace& workspace, Tick tick);
    void check_liveness(double now);
    void update_recipient(const replication::Scene& scene);
    void send_packets(Workspace& workspace, const replication::Scene& scene, double now);
    void report_held_back(Workspace& workspace);
    void report(Workspace& workspace, Tick tick);

    const Settings& settings_;
    protocol::ReliableStream stream_;
    std::uint64_t acked_ = 0;
    /// When the client last acknowledged a new packet, and more of the stream.
    double last_progress_;
    double last_delivery_;
    std::uint32_t held_back_this_second_ = 0;
};

}  // namespace ambit::core
