// What a server with the right keys can say to a real client.

#include "tests/fuzz/client_target.hpp"

#include "proto/messages.pb.h"
#include "proto/protocol.hpp"
#include "proto/reliable_stream.hpp"
#include "tests/fuzz/host.hpp"
#include "tests/fuzz/script.hpp"
#include "tests/fuzz/target.hpp"

#include <ambit/rules/arena.hpp>

#include <set>

namespace ambit::fuzz {
namespace client_script {

using Action = ServerAction;
using netcode::PacketType;

bool is_finite(const Figure& figure) {
    const auto& [at, angles, posture] = figure;
    return std::ranges::all_of(
        std::array{at.x, at.y, at.z, angles.heading, angles.pitch, angles.roll},
        [](float number) { return std::isfinite(number); });
}

class Run final : private Player {
public:
    Run()
        : token_(
              netcode::mint_token({.protocol_id = protocol::id, .addresses = {peer_at(1).address}},
                                  Host::key, Host::started_unix)),
          client_(arena::rules(), *this, netcode::to_base64(netcode::write_connect_token(token_)),
                  now_) {
        netcode::Request request;
        netcode::read_request(client_.next_datagram(now_), request);
        key_ = netcode::derive_keys(token_.route.keys, request.client_salt, {}).server_to_client;
        send(PacketType::challenge, netcode::ChallengeBody{});
        send(PacketType::keep_alive, netcode::KeepAliveBody{});
        frame();
        expect(client_.phase() == Client::Phase::loading, "the client connects");
    }

    bool play(std::string_view input) {
        for (const Step<Action>& step : read_script<Action>(input)) {
            take(step);
            frame();
        }
        return client_.phase() == Client::Phase::playing && drawn_.size() > 1;
    }

private:
    void take(const Step<Action>& step) {
        if (step.action == Action::payload) {
            send(PacketType::payload, as_bytes(step.data));
            now_ += 0.1;
        } else if (step.action == Action::message && stream_.send(step.data)) {
            send_segments();
        } else if (step.action == Action::skip) {
            sequence_ +=
                step.data.size() == 1 ? step.number<std::int8_t>() : step.number<std::int64_t>();
        } else if (step.action == Action::wait) {
            now_ += step.number<std::uint16_t>() / 1000.0;
        } else if (step.action == Action::client_event) {
            static_cast<void>(client_.send(1, step.data));
        }
    }

    void send(PacketType type, netcode::ByteView body) {
        if (netcode::body_size_fits(type, body.size())) {
            netcode::PacketBuffer packet;
            const std::size_t size =
                netcode::seal_packet({type, sequence_++}, body, protocol::id, key_, packet);
            client_.receive({packet.data(), size}, now_);
        }
    }

    void send_segments() {
        while (stream_.backlog() != 0) {
            wire::ServerPacket packet;
            stream_.write(*packet.mutable_stream(), netcode::safe_payload_bytes, now_, 0);
            send(PacketType::payload, as_bytes(packet.SerializeAsString()));
            wire::Stream arrived;
            arrived.set_received(packet.stream().segments().rbegin()->index() + 1);
            expect(stream_.read(arrived), "segments can be acknowledged");
        }
    }

    void frame() {
        inputs_in_frame_ = 0;
        client_.update(now_);
        int count = 0;
        for (netcode::ByteView datagram; !(datagram = client_.next_datagram(now_)).empty();) {
            expect(datagram.size() <= max_datagram_bytes, "the client's datagrams fit the path");
            expect(++count <= netcode::goodbye_count, "a frame sends few datagrams");
        }
        expect(!std::isnan(client_.next_deadline()), "the client has a deadline");
        expect(client_.entities().size() == entered_.size(), "the player hears of every entity");
        for (const Replica* entity : client_.entities()) {
            expect(client_.find(entity->id()) == entity, "an entity in view can be found");
        }
        client_.draw3(drawn_);
        for (const auto& [entity, figure] : drawn_) {
            expect(is_finite(figure), "what is drawn has a place");
            read(*entity);
        }
    }

    static void read(const Replica& entity) {
        expect(entity.values().size() == entity.kind().properties.size(),
               "an entity has a value for each property");
    }

    Blob input(Client& client) override {
        expect(++inputs_in_frame_ <= client.info().tick_rate + 1, "a frame asks for few inputs");
        return stock_input(client.input_number());
    }

    void on_enter(Client& /*client*/, const Replica& entity) override {
        expect(entered_.insert(entity.id()).second, "an entity enters once");
        read(entity);
    }

    void on_change(Client& /*client*/, const Replica& entity) override {
        expect(entered_.contains(entity.id()), "only an entity in view changes");
        read(entity);
    }

    void on_leave(Client& /*client*/, const Replica& entity, bool /*destroyed*/) override {
        expect(entered_.erase(entity.id()) == 1, "only an entity in view leaves");
        read(entity);
    }

    double now_ = 0;
    netcode::ConnectToken token_;
    Client client_;
    netcode::Key key_{};
    std::uint64_t sequence_ = 0;
    protocol::ReliableStream stream_;
    std::set<EntityId> entered_;
    std::vector<Drawn3> drawn_;
    std::uint32_t inputs_in_frame_ = 0;
};

/// What a real server says to a client in this many ticks.
std::vector<wire::ServerPacket> overhear(int ticks, bool has_height) {
    std::vector<wire::ServerPacket> packets;
    Host host(has_height);
    host.honest_wiretap().on_incoming = [&](const wire::ServerPacket& packet) {
        packets.push_back(packet);
    };
    for (; ticks > 0; --ticks) {
        host.tick();
    }
    return packets;
}

std::vector<std::string> seeds() {
    std::vector<std::string> scripts;
    for (const int ticks : {16, 24, 40}) {
        std::vector<Step<Action>> verbatim;
        std::vector<Step<Action>> unframed;
        protocol::ReliableStream stream;
        for (wire::ServerPacket& packet : overhear(ticks, ticks == 24)) {
            verbatim.push_back({Action::payload, packet.SerializeAsString()});
            packet.mutable_stream()->clear_received();
            expect(stream.read(packet.stream()), "the server's stream is valid");
            while (const std::optional<std::string> message = stream.receive()) {
                unframed.push_back({Action::message, *message});
            }
            packet.clear_stream();
            unframed.push_back({Action::payload, packet.SerializeAsString()});
        }
        verbatim.insert(verbatim.end() - 2, {{Action::skip, {3}}, {Action::wait, {'\x64'}}});
        unframed.push_back({Action::client_event, "hello"});
        scripts.push_back(write_script(verbatim));
        scripts.push_back(write_script(unframed));
    }
    return scripts;
}

}  // namespace client_script

const Target client_target{"client",
                           [](std::string_view input) { return client_script::Run().play(input); },
                           client_script::seeds};

}  // namespace ambit::fuzz
