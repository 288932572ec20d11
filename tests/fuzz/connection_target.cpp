// What a client with a good token can say to a real server, sealed so that it passes the cipher.

#include "proto/acks.hpp"
#include "proto/messages.pb.h"
#include "proto/protocol.hpp"
#include "proto/reliable_stream.hpp"
#include "tests/fuzz/host.hpp"
#include "tests/fuzz/script.hpp"
#include "tests/fuzz/target.hpp"

#include <ambit/rules/arena.hpp>

namespace ambit::fuzz {
namespace connection_script {

enum class Action : std::uint8_t {
    /// A payload, just as it is.
    payload,
    /// A ClientPacket whose `ack` counts back from the true one, and whose `first_input` counts on
    /// from the server's tick. A tick then passes.
    packet,
    /// A ClientMessage for the reliable stream.
    message,
    /// A byte: how many ticks pass, with acknowledgements and the stream kept up.
    ticks,
    /// A byte: how many ticks pass without a word.
    silence,
    /// A byte: how many more times the last payload is sent.
    repeat,
    /// A byte: its two low bits pick an account, and the next a port.
    connect,
    goodbye,
    count,
};

struct Guest {
    ClientId id;
    netcode::Peer peer;
    netcode::Connector connector;
    protocol::ReliableStream stream;
    protocol::Acks acks;
};

class Run {
public:
    Run() {
        host_.on_departure = [this](const core::Datagram& datagram) { hear(datagram); };
        connect(0);
    }

    bool play(std::string_view input) {
        for (const Step<Action>& step : read_script<Action>(input)) {
            if (!host_.is_spent()) {
                take(step);
            }
        }
        host_.expect_unharmed();
        return has_played_;
    }

private:
    void take(const Step<Action>& step) {
        const auto byte = step.number<std::uint8_t>();
        wire::ClientPacket packet;
        if (step.action == Action::payload) {
            send(step.data);
        } else if (step.action == Action::packet && packet.ParseFromString(step.data)) {
            packet.set_first_input(host_.server().world().tick() + packet.first_input());
            speak(packet);
        } else if (step.action == Action::message) {
            static_cast<void>(guest_->stream.send(step.data));
        } else if (step.action == Action::ticks || step.action == Action::silence) {
            for (int left = byte % 16; left > 0; --left) {
                step.action == Action::ticks ? speak({}) : tick();
            }
        } else if (step.action == Action::repeat) {
            for (int left = byte; left > 0 && repeats_left_ > 0; --left, --repeats_left_) {
                send(last_payload_);
            }
        } else if (step.action == Action::connect) {
            connect(byte);
        } else if (step.action == Action::goodbye) {
            guest_->connector.close();
            poll();
        }
    }

    void connect(std::uint8_t choice) {
        const ClientId id = Host::honest_id + 1 + choice % 4;
        guest_.emplace(Guest{id, peer_at(Host::honest_port + 1 + choice / 4 % 2),
                             netcode::Connector(host_.token_for(id), host_.now())});
        for (int leg = 0; leg < 2; ++leg) {
            poll();
            tick();
        }
    }

    void poll() {
        netcode::PacketBuffer packet;
        while (const std::size_t size = guest_->connector.poll(host_.now(), packet)) {
            host_.inject(guest_->peer, {packet.data(), size});
        }
    }

    void send(const std::string& payload) {
        if (netcode::body_size_fits(netcode::PacketType::payload, payload.size())) {
            netcode::PacketBuffer packet;
            const std::size_t size = guest_->connector.send(as_bytes(payload), host_.now(), packet);
            host_.inject(guest_->peer, {packet.data(), size});
            last_payload_ = payload;
        }
    }

    void speak(wire::ClientPacket packet) {
        packet.set_ack(guest_->acks.next - packet.ack());
        if (!packet.has_stream()) {
            guest_->stream.write(*packet.mutable_stream(), 900, host_.now(), 0.1);
        }
        send(packet.SerializeAsString());
        tick();
    }

    void tick() {
        host_.tick();
        const World& world = host_.server().world();
        if (world.find_client(guest_->id) == nullptr) {
            return;
        }
        if (const std::optional<EntityId> entity = world.entity_of(guest_->id)) {
            const Motion motion = world.motion_of(*entity);
            expect(world.bounds().clamp(motion.position) == motion.position &&
                       std::isfinite(motion.heading),
                   "a player stays in the world");
        }
    }

    void hear(const core::Datagram& datagram) {
        if (datagram.peer != guest_->peer) {
            return;
        }
        netcode::PacketBuffer plain;
        const netcode::Opened opened =
            guest_->connector.receive(datagram.bytes, host_.now(), plain);
        if (!opened || opened.type != netcode::PacketType::payload) {
            return;
        }
        wire::ServerPacket packet;
        expect(packet.ParseFromString(as_text(opened.body)), "the server sends ServerPackets");
        has_played_ = has_played_ || (packet.has_own() && packet.has_input_lead());
        guest_->acks.add(opened.sequence);
        // This fails only once the script has sent segments of its own.
        if (guest_->stream.read(packet.stream())) {
            while (const std::optional<std::string> message = guest_->stream.receive()) {
                expect(wire::ServerMessage().ParseFromString(*message),
                       "the server sends ServerMessages");
            }
        }
    }

    Host host_;
    std::optional<Guest> guest_;
    std::string last_payload_;
    int repeats_left_ = 1100;
    bool has_played_ = false;
};

using Steps = std::vector<Step<Action>>;

Steps joining() {
    wire::ClientMessage message;
    wire::Hello& hello = *message.mutable_hello();
    hello.set_protocol(protocol::version);
    hello.set_game(arena::rules().name);
    hello.set_game_version(arena::rules().version);
    hello.set_name("guest");
    Steps steps{{Action::message, message.SerializeAsString()}, {Action::ticks, {3}}};
    for (Tick number = 1; number < 4; ++number) {
        wire::ClientPacket packet;
        packet.set_first_input(1);
        for (const Tick each : {number, number + 1}) {
            wire::Input& input = *packet.add_inputs();
            input.set_data(std::string(stock_input(each).bytes()));
            input.set_view_lag(150);
        }
        steps.push_back({Action::packet, packet.SerializeAsString()});
    }
    return steps;
}

std::vector<std::string> seeds() {
    wire::ClientMessage event;
    event.mutable_event()->set_type(1);
    event.mutable_event()->set_data("hello");
    wire::ClientPacket early;
    wire::Stream::Segment& segment = *early.mutable_stream()->add_segments();
    segment.set_index(2);
    segment.set_data(static_cast<char>(event.ByteSizeLong()) + event.SerializeAsString());

    const Step<Action> ticks{Action::ticks, {2}};
    std::vector<std::string> scripts;
    for (const Steps& ending :
         {Steps{}, Steps{{Action::goodbye}, ticks}, Steps{{Action::repeat, {'\xC8'}}, ticks},
          Steps{{Action::payload, early.SerializeAsString()},
                {Action::message, event.SerializeAsString()},
                ticks},
          Steps{{Action::connect, {4}}, joining()[0], ticks, ticks},
          Steps{{Action::silence, {12}}, {Action::connect, {0}}, joining()[0], ticks, ticks}}) {
        Steps steps = joining();
        steps.insert(steps.end(), ending.begin(), ending.end());
        scripts.push_back(write_script(steps));
    }
    return scripts;
}

}  // namespace connection_script

const Target connection_target{
    "connection", [](std::string_view input) { return connection_script::Run().play(input); },
    connection_script::seeds};

}  // namespace ambit::fuzz
