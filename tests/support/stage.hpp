#pragma once

#include "proto/messages.pb.h"
#include "proto/protocol.hpp"
#include "tests/support/bare_game.hpp"
#include "tests/support/puppet.hpp"
#include "tests/support/rig.hpp"

namespace ambit::test {

inline constexpr LinkConditions bad_link = LinkConditions::bad();

/// Beyond any sequence that a real end reaches in a test.
inline constexpr std::uint64_t unused_sequence = 1'000'000;

inline std::vector<std::uint8_t> seal(std::string_view payload, std::uint64_t sequence,
                                      const netcode::Key& key) {
    std::vector<std::uint8_t> datagram(netcode::max_packet_bytes);
    datagram.resize(netcode::seal_packet({netcode::PacketType::payload, sequence},
                                         std::vector<std::uint8_t>(payload.begin(), payload.end()),
                                         protocol::id, key, datagram));
    return datagram;
}

/// A short message as a segment of the reliable stream holds it.
template <class Message>
std::string framed(const Message& message) {
    return static_cast<char>(message.ByteSizeLong()) + message.SerializeAsString();
}

/// One puppet's client, its link and its place in the world.
struct Actor {
    Rig::Member& member;
    Puppet& puppet;

    [[nodiscard]] Client& client() const { return member.client(); }
    /// Of the first entity that it was given.
    [[nodiscard]] EntityId entity() const { return client().info().observer; }
    [[nodiscard]] sim::Wiretap& wiretap() const { return member.bot->wiretap(); }

    /// A datagram that either end could have sealed. The handshake must be over.
    [[nodiscard]] std::vector<std::uint8_t> seal_as_client(std::string_view payload,
                                                           std::uint64_t sequence) const {
        return seal(payload, sequence, wiretap().keys().value().client_to_server);
    }
    [[nodiscard]] std::vector<std::uint8_t> seal_as_server(std::string_view payload,
                                                           std::uint64_t sequence) const {
        return seal(payload, sequence, wiretap().keys().value().server_to_client);
    }

    /// Where the latest news puts an entity that it holds.
    [[nodiscard]] Vec2 sees_at(EntityId entity) const {
        const auto latest = static_cast<Moment>(client().newest_tick());
        return client().find(entity)->pose_at(latest).value().position;
    }

    /// Has the hello list only these features. With none, the client is served as a released one.
    void list_features(const std::vector<std::string>& features) const {
        wiretap().on_outgoing = [features](wire::ClientPacket& packet) {
            if (packet.stream().segments_size() == 0 || packet.stream().segments(0).index() != 0) {
                return;
            }
            std::string& data = *packet.mutable_stream()->mutable_segments(0)->mutable_data();
            wire::ClientMessage message;
            if (message.ParseFromString(data.substr((data[0] & 0x80) != 0 ? 2 : 1))) {
                message.mutable_hello()->mutable_features()->Assign(features.begin(),
                                                                    features.end());
                data = framed(message);
            }
        };
    }

    /// As when a phone leaves its Wi-Fi. What is sent to the old address is lost.
    void change_address() const { ++member.peer.address.bytes[3]; }

    /// Loses the next datagrams from the server.
    void lose_next(int count) const {
        member.loses_down = [count]() mutable { return count-- > 0; };
    }
    void cut_link(bool up, bool down) const {
        member.loses_up = [up] { return up; };
        member.loses_down = [down] { return down; };
    }
};

template <class GameType>
struct WithGame {
    GameType game;
};

/// A rig with a game of its own, for puppets to play on.
template <class GameType = BareGame>
class Stage : public WithGame<GameType>, public Rig {
public:
    explicit Stage(const RigOptions& options = {}) : Rig(this->game, options) {}

    /// Returns before the client is in play.
    Actor invite(std::optional<ClientId> id = {}, std::optional<netcode::Peer> peer = {}) {
        auto puppet = std::make_unique<Puppet>();
        Puppet& kept = *puppet;
        return {add_bot(std::move(puppet), id, peer), kept};
    }

    /// Returns once its clocks have settled.
    Actor add(std::optional<ClientId> id = {}, std::optional<netcode::Peer> peer = {}) {
        const Actor actor = invite(id, peer);
        settle();
        run(30);
        return actor;
    }

    Actor add_at(Vec2 position) {
        const Actor actor = add();
        world().teleport(actor.entity(), position);
        run(15);
        return actor;
    }

    /// The largest value that `measure` gives in any frame of so many ticks.
    float worst_in(Tick ticks, const std::function<float()>& measure) {
        float worst = -HUGE_VALF;
        on_frame([&] { worst = std::max(worst, measure()); });
        run(ticks);
        on_frame({});
        return worst;
    }

    [[nodiscard]] std::uint64_t count(core::Counter counter) {
        return server().counters()[counter];
    }
};

}  // namespace ambit::test
