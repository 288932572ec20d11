#pragma once

#include "proto/netcode/session.hpp"
#include "server/core/connection/workspace.hpp"
#include "server/replication/pacing/budget.hpp"

namespace ambit::core {

/// The encrypted link to one client, and the limits on what crosses it each way. It knows nothing
/// of what a payload means.
class Link {
public:
    struct Received {
        enum class Type : std::uint8_t {
            /// A keep-alive, or a datagram that the client did not seal.
            nothing,
            payload,
            disconnect,
            /// Ignored, since the client is over its limits; or over them by a whole second's
            /// worth.
            over_limit,
            flood,
        };

        Type type = Type::nothing;
        /// Within the workspace, until its next use.
        netcode::ByteView payload;
    };

    Link(const netcode::Peer& peer, netcode::Session session, const Settings& settings,
         std::uint32_t index, double now);

    /// Call once in each tick: the first before `open`, and the second before sending. A client
    /// that `is_waiting` is sent to at the loading rate.
    void refill_allowance(double now);
    void refill_budget(double now, const replication::Congestion& congestion, bool is_waiting);

    Received open(netcode::ByteView datagram, Workspace& workspace, double now);

    /// Sends the workspace's `outgoing` and `tail`, and returns the datagram's size. Throws
    /// std::logic_error if it does not fit a datagram.
    std::size_t send_payload(Workspace& workspace, double now);
    void send_keep_alive(Workspace& workspace, double now);
    void send_disconnect(Workspace& workspace, double now);

    [[nodiscard]] const netcode::Peer& peer() const { return peer_; }
    /// Counts the server's connections. It spreads occasional work over the ticks.
    [[nodiscard]] std::uint32_t index() const { return index_; }
    [[nodiscard]] std::uint64_t next_sequence() const { return session_.next_sequence(); }
    void skip_to(std::uint64_t sequence) { session_.skip_to(sequence); }
    /// Whether the client has shown that it knows it is connected.
    [[nodiscard]] bool is_confirmed() const { return confirmed_; }
    [[nodiscard]] double last_heard() const { return last_heard_; }
    /// Whether something must be sent to keep the client from timing out.
    [[nodiscard]] bool is_idle(double now) const {
        return now - last_sent_ >= netcode::resend_interval_s;
    }
    [[nodiscard]] replication::Budget& budget() { return budget_; }
    /// Since the last call.
    std::uint32_t take_bytes_sent() { return std::exchange(bytes_sent_, 0); }

private:
    /// What the client may still send. It holds up to a second's worth.
    struct Allowance {
        double packets = 0;
        double bytes = 0;
    };

    [[nodiscard]] Allowance limits() const;
    std::size_t seal_and_send(Workspace& workspace, netcode::PacketType type,
                              netcode::ByteView body, double now);

    const Settings& settings_;
    netcode::Peer peer_;
    std::uint32_t index_;
    std::uint32_t bytes_sent_ = 0;
    bool confirmed_ = false;
    double last_heard_;
    double last_sent_ = 0;
    double last_refill_;
    Allowance allowance_;
    replication::Budget budget_;
    netcode::Session session_;
};

}  // namespace ambit::core
