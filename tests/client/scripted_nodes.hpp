#pragma once

#include "proto/messages.pb.h"
#include "proto/netcode/acceptor.hpp"
#include "proto/protocol.hpp"
#include "proto/reliable_stream.hpp"
#include "tests/support/puppet.hpp"

#include <ambit/rules/arena.hpp>

#include <map>
#include <utility>

namespace ambit::test {

/// One client, and nodes numbered 1 to 3 that do only what a test tells them. They pass one
/// connection between them, with no world behind it. A datagram's round trip takes one tick.
class ScriptedNodes {
public:
    struct Node {
        /// A node that is down neither hears nor sends.
        bool is_up = true;
        bool answers_requests = true;
        /// If not 0, the node to which it sends a client that says hello.
        std::uint32_t redirects_to = 0;

        int requests = 0;
        int handshakes = 0;
        int disconnects = 0;
        std::vector<wire::ClientPacket> packets;
        std::string last_url;

        /// One for each handshake, so that an ordinary token serves again and again as a ticket.
        std::map<netcode::Salt, netcode::Acceptor> acceptors;
        std::optional<netcode::Session> session;
        bool is_fresh = false;
    };

    explicit ScriptedNodes(std::uint32_t token_lifetime_s = 60)
        : client(arena::rules(), puppet, netcode::to_base64(mint(token_lifetime_s)), 0) {}

    static wire::Node describe(std::uint32_t number) {
        wire::Node node;
        node.set_number(number);
        node.add_addresses("[::1]:9");
        node.add_addresses(address_of(number).to_string());
        node.set_url("http://node" + std::to_string(number));
        return node;
    }

    Node& operator[](std::uint32_t number) { return nodes_.at(number - 1); }

    void say(const wire::ServerMessage& message) {
        if (!stream_.send(message.SerializeAsString())) {
            throw std::logic_error("the script has filled the stream");
        }
    }
    void say_handoff(const wire::Node& to, std::uint32_t number) {
        wire::ServerMessage message;
        *message.mutable_handoff()->mutable_to() = to;
        message.mutable_handoff()->set_number(number);
        say(message);
    }
    void say_nodes(const std::vector<wire::Node>& fallbacks, bool paused = false) {
        wire::ServerMessage message;
        message.mutable_nodes()->set_own(owner);
        message.mutable_nodes()->set_paused(paused);
        message.mutable_nodes()->mutable_fallbacks()->Assign(fallbacks.begin(), fallbacks.end());
        say(message);
    }

    /// Moves the connection to a node whose link is open.
    void hand_over(std::uint32_t to) {
        const std::uint64_t used = (*this)[owner].session.value().next_sequence();
        netcode::Session& session = (*this)[to].session.value();
        for (netcode::PacketBuffer unsent; session.next_sequence() < used;) {
            session.seal(netcode::PacketType::keep_alive, netcode::KeepAliveBody{}, unsent);
        }
        (*this)[std::exchange(owner, to)].session.reset();
    }

    void run(int ticks) {
        for (; ticks > 0; --ticks) {
            now_ = static_cast<double>(++tick_) / 30;
            for (const std::vector<std::uint8_t>& datagram : std::exchange(to_client_, {})) {
                client.receive(datagram, now_);
            }
            client.update(now_);
            for (auto out = client.next_datagram(now_); !out.empty();
                 out = client.next_datagram(now_)) {
                receive(client.destination(), out);
            }
            for (std::uint32_t number = 1; number <= nodes_.size(); ++number) {
                speak(number);
            }
        }
    }

    Puppet puppet;
    Client client;
    /// The node that has the connection, or 0.
    std::uint32_t owner = 0;
    int hellos = 0;
    std::vector<wire::Event> events;

private:
    static constexpr netcode::Key key{1};
    static constexpr std::uint64_t unix_now = 1'000'000;

    static netcode::Address address_of(std::uint32_t number) {
        return netcode::Address::v4({127, 0, 0, 1}, static_cast<std::uint16_t>(number));
    }

    static netcode::ConnectTokenBytes mint(std::uint32_t lifetime_s) {
        return netcode::write_connect_token(netcode::mint_token(
            {.protocol_id = protocol::id, .addresses = {address_of(1)}, .lifetime_s = lifetime_s},
            key, unix_now));
    }

    void receive(const Destination& to, netcode::ByteView datagram) {
        Node& node = (*this)[to.port];
        node.last_url = to.url;
        netcode::PacketBuffer plain;
        if (netcode::is_handshake(datagram)) {
            shake_hands(node, datagram);
        } else if (const netcode::Opened opened = node.is_up && node.session
                                                      ? node.session->open(datagram, plain)
                                                      : netcode::Opened{netcode::Refusal::forged}) {
            node.disconnects += opened.type == netcode::PacketType::disconnect ? 1 : 0;
            if (opened.type == netcode::PacketType::payload) {
                node.packets.emplace_back().ParseFromArray(opened.body.data(),
                                                           static_cast<int>(opened.body.size()));
                read(to.port, node.packets.back());
            }
        }
    }

    void shake_hands(Node& node, netcode::ByteView datagram) {
        netcode::Request request;
        const bool is_request = netcode::read_request(datagram, request) == netcode::Refusal::none;
        node.requests += is_request ? 1 : 0;
        if (!node.is_up || !node.answers_requests) {
            return;
        }
        if (is_request) {
            node.acceptors.try_emplace(
                request.client_salt, netcode::AcceptorOptions{protocol::id, key, {address_of(1)}});
        }
        for (auto& [salt, acceptor] : node.acceptors) {
            if (is_request && salt != request.client_salt) {
                continue;
            }
            netcode::Outcome outcome = acceptor.receive({}, datagram, now_, unix_now);
            if (!outcome.reply.empty()) {
                to_client_.emplace_back(outcome.reply.begin(), outcome.reply.end());
            }
            if (outcome.connection) {
                node.session = std::move(outcome.connection->session);
                node.is_fresh = true;
                ++node.handshakes;
            }
        }
    }

    void read(std::uint32_t number, const wire::ClientPacket& packet) {
        if (std::exchange((*this)[number].is_fresh, false) && packet.handoff() == 0) {
            owner = number;
            stream_ = {};
            is_ready_ = false;
        }
        if (number != owner || !packet.has_stream() || !stream_.read(packet.stream())) {
            return;
        }
        while (const std::optional<std::string> bytes = stream_.receive()) {
            wire::ClientMessage message;
            message.ParseFromString(*bytes);
            if (message.has_hello()) {
                greet();
            } else if (message.has_event()) {
                events.push_back(message.event());
            }
        }
    }

    void greet() {
        ++hellos;
        if (const std::uint32_t elsewhere = (*this)[owner].redirects_to; elsewhere != 0) {
            say_handoff(describe(elsewhere), 0);
            return;
        }
        wire::ServerMessage message;
        wire::Welcome& welcome = *message.mutable_welcome();
        welcome.set_tick_rate(30);
        welcome.set_timeout_s(5);
        welcome.set_grace_s(5);
        welcome.add_features("requests");
        for (const float edge : {0.0F, 0.0F, 100.0F, 100.0F}) {
            welcome.add_bounds(edge);
        }
        say(message);
        const netcode::ConnectTokenBytes ticket = mint(3600);
        message.set_ticket(std::string(ticket.begin(), ticket.end()));
        say(message);
        say_nodes({});
        is_ready_ = true;
    }

    void speak(std::uint32_t number) {
        Node& node = (*this)[number];
        if (!node.is_up || !node.session) {
            return;
        }
        const auto send = [&](netcode::PacketType type, netcode::ByteView body) {
            std::vector<std::uint8_t>& out = to_client_.emplace_back(netcode::max_packet_bytes);
            out.resize(node.session->seal(type, body, out));
        };
        send(netcode::PacketType::keep_alive, netcode::KeepAliveBody{});
        if (number == owner && !node.is_fresh) {
            wire::ServerPacket packet;
            packet.set_tick(is_ready_ && stream_.backlog() == 0 ? tick_ : 0);
            stream_.write(*packet.mutable_stream(), 1100, now_, 0.03);
            const std::string bytes = packet.SerializeAsString();
            send(netcode::PacketType::payload,
                 std::vector<std::uint8_t>(bytes.begin(), bytes.end()));
        }
    }

    std::array<Node, 3> nodes_;
    protocol::ReliableStream stream_;
    std::vector<std::vector<std::uint8_t>> to_client_;
    bool is_ready_ = false;
    Tick tick_ = 0;
    double now_ = 0;
};

}  // namespace ambit::test
