#pragma once

#include "client_sim/client/connection.hpp"
#include "client_sim/client/input_clock.hpp"
#include "client_sim/client/prediction.hpp"
#include "client_sim/client/projectiles.hpp"
#include "client_sim/client/requests.hpp"
#include "client_sim/client/view_clock.hpp"
#include "proto/messages.pb.h"

namespace ambit::client {

/// All that a welcome starts afresh.
struct PlayState {
    PlayState(ServerInfo server, const MovementRule& rule)
        : info(std::move(server)),
          view(info.tick_rate, info.snapshot_ticks()),
          input(info.tick_rate),
          prediction(rule, replicas),
          space{0, info.map, info.bounds} {}

    /// While an input is being made, the last one's step is over and its own has not begun.
    [[nodiscard]] Prediction::Frame frame() const {
        return {view.moment(), is_making_input ? 1 : input.progress()};
    }
    [[nodiscard]] Tick next_input() const { return input.last() + (is_making_input ? 0 : 1); }
    [[nodiscard]] Surroundings surroundings() const {
        return {
            walls,   info.constants, space.bounds, space.id, 1 / static_cast<float>(info.tick_rate),
            nullptr, info.has_height};
    }

    ServerInfo info;
    Walls walls;
    ReplicaTable replicas;
    ViewClock view;
    InputClock input;
    Prediction prediction;
    Projectiles projectiles;
    SpaceInfo space;
    /// The last few spaces that the server has introduced, the latest last.
    std::vector<SpaceInfo> introduced;
    bool takes_requests = false;
    bool is_making_input = false;
    /// Snapshots in packets before this sequence belong to an earlier welcome.
    std::uint64_t first_sequence = 0;
    Tick own_tick = 0;
    /// The highest input number that the server is known to have, and that has been in a packet.
    Tick input_acked = 0;
    Tick input_sent = 0;
    bool is_short_of_budget = false;
    bool has_custom_views = false;
};

struct State {
    static constexpr double down_after_s = 1;

    State(Client& owner, const GameRules& rules, Player& game_player, netcode::ConnectToken token,
          std::string_view name, double now);

    [[nodiscard]] bool is_playing() const {
        return link->is_open() && link->is_welcomed && play->input.is_running();
    }
    [[nodiscard]] bool makes_inputs() const { return is_playing() && !leaves_by; }
    [[nodiscard]] Projectiles::Sky sky() const {
        return {play->info,    play->walls,         play->replicas, play->prediction,
                play->frame(), play->view.newest(), round_trip_s};
    }
    void end(std::string reason, std::string text);

    // In lifeline.cpp.
    void say_hello();
    void receive(netcode::ByteView bytes, double now);
    netcode::ByteView next_datagram(double now);
    void note_end(double now);
    void start_leaving();

    // In resuming.cpp.
    [[nodiscard]] bool may_resume() const;
    /// When the link will count as down, if nothing more is heard.
    [[nodiscard]] double silent_at() const;
    /// From when the client should be trying to resume at this address.
    [[nodiscard]] double attempt_due(const netcode::Address& address) const;
    [[nodiscard]] bool is_attempting(const netcode::Address& address) const;
    [[nodiscard]] double next_link_check() const;
    /// Also calls the player.
    void watch_link(double now);
    void receive_attempts(netcode::ByteView bytes, double now);
    void resume_with(std::vector<NodeLink>::iterator attempt, double now);
    void note_link_up(LinkChange change);

    // In handoff.cpp.
    /// Starts a handshake with the ticket.
    [[nodiscard]] NodeLink dial(const Node& node, double now) const;
    bool read_handoff(const wire::Handoff& in, double now);
    void read_nodes(const wire::Nodes& in);
    /// Gives a datagram to the connection's links. True if it counts as hearing from the server.
    netcode::Opened open(netcode::ByteView bytes, double now, netcode::PacketBuffer& plain);
    void watch_handoff();
    /// Replaces the connection, if it has been told to start again.
    void follow_redirect(double now);

    // In incoming.cpp.
    void read_payload(netcode::ByteView payload, std::uint64_t sequence, double now);
    void read_goodbye(const wire::Goodbye& goodbye, double now);
    bool read_message(const std::string& bytes, bool may_be_part, double now);
    bool welcome(const wire::Welcome& in);
    bool read_space(const wire::Space& in);
    bool read_snapshot(const wire::ServerPacket& incoming, std::uint64_t sequence, double now);
    void read_own(const wire::ServerPacket& incoming);
    void tell_notifications();
    void tell_event(const wire::Event& event);

    // In outgoing.cpp.
    [[nodiscard]] double next_packet_due() const;
    void write_inputs(wire::ClientPacket& outgoing, double spare_bytes);
    /// False if it cannot be queued.
    bool send_event(std::uint32_t type, std::string_view data, std::uint64_t request);
    std::size_t write_packet(double now);

    Client& client;
    Player& player;
    MovementRule rule;
    wire::Hello hello;
    /// Never null.
    std::unique_ptr<Connection> link;
    std::unique_ptr<PlayState> play;
    std::string end_reason;
    std::string end_text;
    double round_trip_s = 0.2;
    double last_update;

    double last_packet = -HUGE_VAL;
    bool has_new_input = false;
    /// The server's limit, and what may still be sent under it, as of the last packet.
    double upload_bytes_per_second;
    double allowance = 0;

    /// In base64.
    std::string ticket;
    /// Empty unless the game has chosen.
    std::optional<bool> resumes;
    bool has_played = false;
    bool is_link_down = false;
    /// Whether the connection has been replaced since the link went down.
    bool is_resuming = false;
    double last_heard;
    /// Handshakes with the ticket, beside a connection that is silent or paused. One to a node.
    std::vector<NodeLink> attempts;
    /// When any of them was last answered.
    double challenged_at = -HUGE_VAL;
    /// While the last messages are delivered: when to give up.
    std::optional<double> leaves_by;

    std::vector<Node> fallbacks;
    /// Since the last welcome.
    int redirects = 0;
    std::uint64_t handoffs = 0;

    Requests requests;
    std::vector<ReplicaTable::Notification> notifications;
    netcode::PacketBuffer datagram{};
    Node destination;
};

/// Throws std::invalid_argument unless the text is a connect token.
netcode::ConnectToken read_token(std::string_view base64);

}  // namespace ambit::client
