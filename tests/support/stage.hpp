#pragma once

#include "client_sim/client/state.hpp"
#include "tests/support/bare_game.hpp"
#include "tests/support/puppet.hpp"
#include "tests/support/rig.hpp"

namespace ambit::test {

inline constexpr sim::LinkConditions bad_link{0.15, 0.02, 0.05};

/// One puppet's client, its link and its place in the world.
struct Actor {
    Rig::Member& member;
    Puppet& puppet;

    [[nodiscard]] Client& client() const { return member.client(); }
    /// Of the first entity that it was given.
    [[nodiscard]] EntityId entity() const { return client().info().observer; }
    [[nodiscard]] client::State& insides() const { return client::State::of(client()); }

    /// Where the latest news puts an entity that it holds.
    [[nodiscard]] Vec2 sees_at(EntityId entity) const {
        const auto latest = static_cast<Moment>(client().newest_tick());
        return client().find(entity)->pose_at(latest).value().position;
    }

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
    explicit Stage(RigOptions options = {}) : Rig(this->game, std::move(options)) {}

    /// Returns before the client is in play.
    Actor invite(std::optional<ClientId> id = {}, std::optional<netcode::Peer> peer = {}) {
        auto puppet = std::make_unique<Puppet>();
        Puppet& kept = *puppet;
        return {join(std::move(puppet), id, peer), kept};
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

    [[nodiscard]] std::uint64_t count(core::Counter counter) {
        return server().counters()[counter];
    }
};

}  // namespace ambit::test
