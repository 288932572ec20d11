#pragma once

#include "server/cluster/node.hpp"
#include "server/core/client_row.hpp"
#include "server/core/connection/rounds.hpp"
#include "server/core/guard.hpp"

#include <ambit/world/game.hpp>

#include <deque>
#include <map>

namespace ambit {
class Journal;
}

namespace ambit::world {
class Seating;
}

namespace ambit::core {

/// The clients, and each one's way from a handshake through the hello, the game's answer and
/// loading into play, and out again by a goodbye or the end of its grace.
class Lobby final : public cluster::Host {
public:
    /// How long a game may leave a client unanswered.
    static constexpr double max_deciding_s = 30;

    struct Parts {
        const world::ReadOnlyWorld& world;
        world::Seating& seating;
        Guard& game;
        /// May be null.
        Journal* journal;
        Notices& notices;
        Counters& counters;
        /// For what is sent from the tick's thread.
        Workspace& workspace;
        const replication::Tracks& tracks;
    };

    Lobby(const Parts& parts, netcode::AcceptorOptions options);

    /// Call once, before the first tick, if the server is a node of a cluster. Then call
    /// `follow_cluster` in each tick, once the node has begun it.
    void join_cluster(cluster::Node& node) { node_ = &node; }
    void follow_cluster(double now);
    void set_time(double now) { now_ = now; }

    /// Answers the handshakes, and puts each other datagram in its connection's inbox.
    void route(std::span<const Datagram> datagrams, Workers& workers, double now,
               std::uint64_t unix_now);

    /// Moves the connections with these indices on as far as they can go, and hands their messages
    /// to the game. All others must be quiet.
    void advance(std::span<const std::uint32_t> eventful, double now, bool refuses_joins);

    /// Carries out the game's kicks, ends graces, and takes out the connections that have ended.
    void dismiss(double now);

    /// From now on it takes no new players, but still lets those that it has resume.
    void refuse_newcomers() { refuses_newcomers_ = true; }
    /// Says goodbye to everyone, has them quit, and takes no more.
    void close(double now);
    /// Whether a client that has been sent off has yet to get its goodbye, or the disconnect after.
    [[nodiscard]] bool is_parting() const { return draining_ != 0 || !parting_.empty(); }

    void change_key(const netcode::Key& key, double now) { acceptor_.change_key(key, now); }
    /// Tells the clients of the present settings.
    void send_terms();
    /// Tells the journal whose clients are away.
    void record_absences() const;
    /// In order of id.
    [[nodiscard]] std::vector<ClientRow> rows() const;

    /// Gives each client its share of a tick's enters and leaves, for its worker to send.
    void hand_out(std::span<const Change> changes);

    /// In order of arrival.
    [[nodiscard]] std::span<const std::unique_ptr<Connection>> connections() const {
        return connections_;
    }
    [[nodiscard]] std::size_t playing() const { return observers_.size() - draining_; }

private:
    [[nodiscard]] netcode::Room room_for(const netcode::Applicant& applicant) const;
    void shake_hands(const Datagram& datagram, double now, std::uint64_t unix_now);
    void connect(const netcode::Peer& peer, netcode::Accepted accepted, double now);
    void greet(Connection& connection, const wire::Hello& hello, bool refuses_joins);
    /// Gives a client that has said hello its old seat, or a new one.
    void seat(Connection& connection, const wire::Hello& hello, bool refuses_joins);
    void pass_on(const Connection& connection, const wire::Event& event);
    /// Ends the connections that lack a feature which the game has begun to use.
    void check_features();
    void lead_into_play(Connection& connection, double now);
    void welcome(Connection& connection);
    void start_playing(Connection& connection);
    void list_as_playing(Connection& connection);
    /// The first parts a connection that has ended from its seat. The second says goodbye.
    void detach(Connection& connection, double now);
    void say_goodbye(Connection& connection, double now);
    void remove_ended(double now);
    void quit(ClientId client, std::string_view reason);
    [[nodiscard]] bool is_heard(ClientId client) const override;

    // In lobby_cluster.cpp.
    [[nodiscard]] bool is_paused() const { return node_ != nullptr && node_->is_paused(); }
    netcode::Stranger meet_stranger(ClientId client);
    /// Seats the client here, or redirects it, once that can be known.
    void seek(Connection& connection, bool refuses_joins);
    void redirect(Connection& connection, const wire::Node& to);
    void send_nodes(Connection& connection) const;
    [[nodiscard]] Connection* find(ClientId client) const;
    void call_game(const char* name, const std::function<void(Game&, World&)>& call) override;
    void notify(const std::string& topic, const std::string& line) override;
    [[nodiscard]] Standing standing_of(ClientId client) const override;
    [[nodiscard]] std::string ticket_of(ClientId client) const override;
    void offer(ClientId client, const wire::Handoff& handoff) override;
    [[nodiscard]] std::uint32_t offer_to(ClientId client) const override;
    void release(ClientId client, cluster::NodeNumber to, bool is_linked, mesh::Seat& out) override;
    void expect(ClientId client, std::string_view ticket) override;
    [[nodiscard]] std::uint32_t standby_of(ClientId client) const override;
    bool adopt(const world::Seat& seat, const mesh::Seat& copy, cluster::NodeNumber from) override;

    Parts parts_;
    netcode::Acceptor acceptor_;
    bool closed_ = false;
    bool refuses_newcomers_ = false;
    protocol::Features checked_features_;
    /// Whether any connection may have ended, or be draining.
    bool has_endings_ = false;
    std::uint32_t next_index_ = 0;
    std::size_t draining_ = 0;
    /// Of the tick, for the acceptor's questions.
    double now_ = 0;
    std::vector<std::unique_ptr<Connection>> connections_;
    PeerTable by_peer_;
    /// Scratch: the connection at each datagram's address.
    std::vector<Connection*> senders_;
    std::map<ClientId, Connection*> by_client_;
    /// The clients that are in play or draining.
    IdTable observers_;
    std::vector<Connection*> by_observer_;
    /// Connections that have been told why they ended, and when to hang up on each.
    std::deque<std::pair<double, std::unique_ptr<Connection>>> parting_;
    /// When each seat whose client is away will be given up.
    std::map<ClientId, double> grace_ends_;

    /// Null on a lone server.
    cluster::Node* node_ = nullptr;
    std::uint64_t roster_version_ = 0;
    /// What the clients have been told of the other nodes.
    wire::ServerMessage nodes_;
    /// Those that have arrived without their connections, of which the game has yet to be told.
    std::vector<ClientId> newly_away_;
};

}  // namespace ambit::core
