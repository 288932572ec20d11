// Datagrams and tokens from anyone, into both ends of netcode and a real server behind it.

#include "proto/protocol.hpp"
#include "tests/fuzz/host.hpp"
#include "tests/fuzz/script.hpp"
#include "tests/fuzz/target.hpp"

namespace ambit::fuzz {
namespace datagram_script {

using netcode::PacketType;

enum class Action : std::uint8_t {
    /// A byte that picks the route, then a datagram.
    raw,
    /// The route, a byte that counts back through the datagrams so far, then bits to flip.
    replay,
    /// The route, a type, eight bytes of sequence, then a body to seal with the guest's keys.
    sealed,
    /// The guest starts again with this connect token, as `shortened` gives it.
    token,
    /// A byte: how many ticks pass. The guest is silent if its top bit is set.
    ticks,
    goodbye,
    count,
};

enum Route : std::uint8_t { from_stranger, from_honest, from_guest, to_clients, route_count };

constexpr std::uint16_t guest_port = 2;
constexpr std::uint16_t stranger_port = 3;

/// After the version, the protocol, two times and the nonce.
constexpr std::size_t private_part_at = 13 + 8 + 16 + sizeof(netcode::TokenNonce);

/// Without the private part and the padding, on which most mutations would be wasted.
std::string shortened(const netcode::ConnectToken& token) {
    std::string bytes = as_text(netcode::write_connect_token(token));
    bytes.erase(private_part_at, sizeof(netcode::PrivateTokenBytes));
    return bytes.erase(bytes.find_last_not_of('\0') + 1);
}

std::optional<netcode::ConnectToken> read_shortened(std::string bytes) {
    bytes.resize(netcode::connect_token_bytes - sizeof(netcode::PrivateTokenBytes));
    bytes.insert(private_part_at, sizeof(netcode::PrivateTokenBytes), '\0');
    return netcode::read_connect_token(as_bytes(bytes));
}

class Run {
public:
    Run() {
        host_.on_arrival = [this](const core::Datagram& datagram) {
            seen_.push_back(as_text(datagram.bytes));
            stranger_credit_ += datagram.peer == peer_at(stranger_port) ? datagram.bytes.size() : 0;
        };
        host_.on_departure = [this](const core::Datagram& datagram) { hear(datagram); };
    }

    bool play(std::string_view input) {
        for (const Step<Action>& step : read_script<Action>(input)) {
            take(step);
        }
        host_.expect_unharmed();
        return has_connected_;
    }

private:
    void take(const Step<Action>& step) {
        const auto first = step.number<std::uint8_t>();
        const auto route = static_cast<Route>(first % route_count);
        if (step.action == Action::raw) {
            deliver(route, as_bytes(step.after(1)));
        } else if (step.action == Action::replay && !seen_.empty()) {
            std::string bytes = seen_.rbegin()[(step.number<std::uint16_t>() >> 8) % seen_.size()];
            flip(bytes, step.after(2));
            deliver(route, as_bytes(bytes));
        } else if (step.action == Action::sealed && step.data.size() >= 10) {
            seal(route, step);
        } else if (step.action == Action::token) {
            start_guest(step.data);
        } else if (step.action == Action::ticks) {
            for (int left = first % 16; left > 0 && !host_.is_spent(); --left) {
                tick(first < 128);
            }
        } else if (step.action == Action::goodbye && guest_) {
            guest_->close();
        }
    }

    void deliver(Route route, netcode::ByteView datagram) {
        if (route == to_clients) {
            host_.honest().receive(datagram, host_.now());
            give_guest(datagram);
        } else {
            constexpr std::array ports{stranger_port, Host::honest_port, guest_port};
            host_.inject(peer_at(ports.at(route)), datagram);
        }
    }

    void seal(Route route, const Step<Action>& step) {
        const auto type = static_cast<PacketType>(1 + static_cast<std::uint8_t>(step.data[1]) % 6);
        std::string body(step.after(10));
        while (!netcode::body_size_fits(type, body.size())) {
            body.resize(body.size() > sizeof(netcode::ChallengeBody) ? 0 : body.size() + 1);
        }
        const netcode::KeyPair keys = netcode::derive_keys(token_keys_, salt_, server_nonce_);
        netcode::PacketBuffer packet;
        const std::size_t size = netcode::seal_packet(
            {type, *from_bytes<std::uint64_t>(step.data.substr(2, 8)), server_nonce_},
            as_bytes(body), protocol::id,
            route == to_clients ? keys.server_to_client : keys.client_to_server, packet);
        // Whoever holds a token may connect from any address, and displace the client there.
        deliver(route == to_clients ? to_clients : from_guest, {packet.data(), size});
    }

    /// The backend is taken to have signed whatever the token says.
    void start_guest(const std::string& bytes) {
        std::optional<netcode::ConnectToken> token = read_shortened(bytes);
        if (!token) {
            return;
        }
        expect(read_shortened(shortened(*token)) == token, "a token is read as it was written");
        const netcode::SealedToken& sealed = token->sealed;
        token->sealed =
            netcode::seal_private_token({Host::honest_id + 1 + sealed.nonce[0] % 4, token->route},
                                        sealed.protocol_id, sealed.expiry, sealed.nonce, Host::key);
        token_keys_ = token->route.keys;
        guest_.emplace(std::move(*token), host_.now());
    }

    void tick(bool guest_speaks) {
        netcode::PacketBuffer packet;
        for (std::size_t size = 0; guest_ && (size = guest_->poll(host_.now(), packet)) != 0;) {
            if (netcode::Request request;
                netcode::read_request({packet.data(), size}, request) == netcode::Refusal::none) {
                salt_ = request.client_salt;
            }
            if (guest_speaks) {
                deliver(from_guest, {packet.data(), size});
            }
        }
        expect(!guest_ || guest_->next_deadline() > host_.now(),
               "a connector lets its caller rest");
        host_.tick();
    }

    void hear(const core::Datagram& datagram) {
        seen_.push_back(as_text(datagram.bytes));
        if (datagram.peer == peer_at(stranger_port)) {
            expect(netcode::is_handshake(datagram.bytes), "a stranger never connects");
            expect(datagram.bytes.size() < stranger_credit_, "a stranger gets less than it sends");
            stranger_credit_ -= datagram.bytes.size();
        } else if (datagram.peer == peer_at(guest_port)) {
            const auto packet = netcode::split_packet(datagram.bytes);
            expect(packet.has_value(), "the server sends packets");
            if (packet->header.type == PacketType::challenge) {
                server_nonce_ = packet->header.server_nonce;
            }
            give_guest(datagram.bytes);
        }
    }

    void give_guest(netcode::ByteView datagram) {
        if (netcode::PacketBuffer plain; guest_) {
            guest_->receive(datagram, host_.now(), plain);
            has_connected_ = has_connected_ || guest_->connected();
        }
    }

    Host host_;
    std::vector<std::string> seen_;
    std::size_t stranger_credit_ = 0;
    std::optional<netcode::Connector> guest_;
    netcode::KeyPair token_keys_;
    netcode::Salt salt_{};
    netcode::Salt server_nonce_{};
    bool has_connected_ = false;
};

Step<Action> token_step(std::uint8_t number) {
    const netcode::Route route{
        1, {peer_at(Host::server_port).address, netcode::Address::v6({1}, 1)}, {{2}, {3}}};
    return {
        Action::token,
        shortened({Host::started_unix, {protocol::id, Host::started_unix + 60, {number}}, route})};
}

Step<Action> sealed_step(Route route, PacketType type, std::uint64_t sequence) {
    std::string data{static_cast<char>(route), static_cast<char>(static_cast<int>(type) - 1)};
    return {Action::sealed, data.append(bytes_of(sequence)).append("\x08\x01")};
}

std::vector<std::string> seeds() {
    const Step<Action> ticks{Action::ticks, {3}};
    netcode::PacketBuffer request{};
    const std::size_t size = netcode::write_request({{protocol::id, UINT64_MAX}}, request);
    std::vector<std::string> scripts{
        write_script<Action>({token_step(1), ticks, {Action::goodbye}, ticks}),
        write_script<Action>(
            {token_step(1), ticks, token_step(5), ticks, {Action::ticks, {'\x8F'}}, ticks})};
    for (const Route route : {from_stranger, from_honest, from_guest, to_clients}) {
        const std::string way{static_cast<char>(route)};
        scripts.push_back(
            write_script<Action>({token_step(1),
                                  {Action::ticks, {1}},
                                  {Action::replay, way + '\3'},
                                  ticks,
                                  {Action::replay, way + '\1' + '\0' + '\1'},
                                  {Action::raw, way + as_text({request.data(), size})},
                                  sealed_step(route, PacketType::payload, 300),
                                  sealed_step(route, PacketType::disconnect, 299),
                                  ticks}));
    }
    return scripts;
}

}  // namespace datagram_script

const Target datagram_target{
    "datagram", [](std::string_view input) { return datagram_script::Run().play(input); },
    datagram_script::seeds};

}  // namespace ambit::fuzz
