#pragma once

#include "client_sim/client/input_clock.hpp"
#include "client_sim/client/prediction.hpp"
#include "client_sim/client/replica_table.hpp"
#include "client_sim/client/view_clock.hpp"
#include "proto/acks.hpp"
#include "proto/messages.pb.h"
#include "proto/netcode/connector.hpp"
#include "proto/reliable_stream.hpp"

namespace ambit::client {

/// All that a welcome starts afresh.
struct PlayState {
    PlayState(ServerInfo server, const MovementRule& rule)
        : info(std::move(server)), view(info.tick_rate), input(info.tick_rate), prediction(rule) {}

    ServerInfo info;
    Walls walls;
    ReplicaTable replicas;
    ViewClock view;
    InputClock input;
    Prediction prediction;
    /// Snapshots in packets before this sequence belong to an earlier welcome.
    std::uint64_t first_sequence = 0;
    Tick own_tick = 0;
    /// The highest input number that the server is known to have.
    Tick input_acked = 0;
};

struct State {
    State(Client& owner, const GameRules& rules, Player& game_player, netcode::ConnectToken token,
          double now);

    void read_payload(netcode::ByteView payload, std::uint64_t sequence, double now);
    bool read_message(const std::string& bytes);
    bool welcome(const wire::Welcome& in);
    bool read_snapshot(const wire::ServerPacket& incoming, std::uint64_t sequence, double now);
    void read_own(const wire::ServerPacket& incoming);
    void tell_notifications();
    void tell_event(const wire::Event& event);
    void write_inputs(wire::ClientPacket& outgoing) const;
    std::size_t write_packet(double now);
    void end(std::string reason, std::string text);
    void note_connector_end();

    Client& client;
    Player& player;
    MovementRule rule;
    netcode::Connector connector;
    protocol::ReliableStream stream;
    protocol::Acks acks;
    std::uint64_t highest_sequence = 0;
    std::unique_ptr<PlayState> play;
    std::string end_reason;
    std::string end_text;
    double round_trip_s = 0.2;
    double last_update;
    double last_packet = -HUGE_VAL;
    bool has_new_input = false;
    /// What the reliable stream may still send, in bytes.
    double stream_allowance = 0;

    std::vector<ReplicaTable::Notification> notifications;
    netcode::PacketBuffer datagram{};
};

}  // namespace ambit::client
