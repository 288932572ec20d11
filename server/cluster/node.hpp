#pragma once

#include "server/cluster/figures.hpp"
#include "server/cluster/host.hpp"
#include "server/replication/tracks.hpp"
#include "server/world/read_only_world.hpp"

#include <ambit/journal/records.hpp>

namespace ambit::world {
class Tenancy;
}

namespace ambit::cluster {

struct Life;
struct Peer;

/// One server's part in a cluster. Like the core, it has no socket, clock or thread.
///
/// Each tick calls `begin`, then `publish` once the tick's news has its keyframes, and `end` once
/// the world's tick has ended. Each throws std::runtime_error, naming the cause, if the node is
/// refused or can no longer go on; it must then change nothing more.
class Node {
public:
    struct Parts {
        const world::ReadOnlyWorld& world;
        world::Tenancy& tenancy;
        const replication::Tracks& tracks;
        Host& host;
        Bus& bus;
    };

    /// Where a client is, when it has no seat here.
    struct Whereabouts {
        /// Null if it has none anywhere.
        const wire::Node* node = nullptr;
        /// Its connection there is working.
        bool is_heard = false;
    };

    /// `self` has the node's addresses, name and key. Construct it after `Game::on_start`.
    Node(const Parts& parts, mesh::Roster::Member self);
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;
    ~Node();

    /// `unix_s` is when the tick was due. It skips the world to that tick, and applies what other
    /// nodes have sent. False while the node has yet to join, and then there is no tick.
    bool begin(double now, double unix_s);
    /// For `Tracks::begin`.
    [[nodiscard]] std::vector<replication::Echo> take_echoes();
    void publish(const world::News& news);
    void end();

    /// 0 until it has joined.
    [[nodiscard]] NodeNumber number() const;
    /// Its lease has run out, so the game must not be called, nor the world changed.
    [[nodiscard]] bool is_paused() const { return figures_.is_paused; }
    [[nodiscard]] const mesh::Roster& roster() const;
    [[nodiscard]] ClusterRecord record() const;
    /// Where this node's clients should try if it dies.
    [[nodiscard]] wire::Nodes fallbacks() const;

    /// Empty until every node has answered, so ask again. If a claim finds nobody, seat the client
    /// in this tick and call `note_seated`.
    [[nodiscard]] std::optional<Whereabouts> find(ClientId client, bool is_claim);
    void note_seated(ClientId client);
    void note_quit(const world::Seat& seat);
    /// For an entity or a client that is not this node's.
    void send(world::Letter letter);
    /// Where a newcomer should go while this node is leaving; null if there is no such node.
    [[nodiscard]] const wire::Node* refuge() const;

    void note_load(double busy_share) { busy_ += (busy_share - busy_) / 30; }
    void change_key(std::string digest) { self_.set_key(std::move(digest)); }

    /// Begins to hand everything over.
    void leave() { is_leaving_ = true; }
    /// Whether that is done, or no node is left to hand anything to. The server may then stop.
    [[nodiscard]] bool may_stop() const;
    /// The server has stopped. True once the node is off the roster.
    bool resign();

    [[nodiscard]] const Figures& figures() const { return figures_; }
    [[nodiscard]] std::vector<NodeRow> rows() const;

private:
    void receive(const std::string& message, double unix_s);
    void apply_frames();
    [[nodiscard]] bool has_room_for(const mesh::Frame& frame) const;
    [[nodiscard]] bool is_ready(Peer& peer);
    void apply(Peer& peer, NodeNumber from);
    void send_status();
    void send_frames();
    void send_packet(NodeNumber to, mesh::Packet& packet);

    // In node_roster.cpp.
    void follow_roster();
    [[nodiscard]] bool has_amendments() const;
    bool amend(mesh::Roster& roster);
    bool amend_self(mesh::Roster& roster);
    bool amend_regions(mesh::Roster& roster);
    /// Whether every other node has seen this one's state, and all that it sent before has come.
    [[nodiscard]] bool is_state_known() const;
    [[nodiscard]] mesh::Roster::Member::State next_state(mesh::Roster::Member::State state);
    [[nodiscard]] bool owns_nothing() const;
    /// The least of the others' `Status.settled`, the dead included.
    [[nodiscard]] Tick others_settled() const;

    struct Joining;

    Parts parts_;
    mesh::Roster::Member self_;
    double now_ = 0;
    double busy_ = 0;
    bool is_leaving_ = false;
    bool is_resigning_ = false;
    Figures figures_;
    std::unique_ptr<Joining> joining_;
    /// Null until it has joined.
    std::unique_ptr<Life> life_;
};

}  // namespace ambit::cluster
