#pragma once

#include "tests/support/dice.hpp"
#include "tests/support/stage.hpp"

namespace ambit::test {

/// The real core and real clients in a world where anything may happen. One seed chooses the
/// settings, the link and every event.
class Simulation {
public:
    /// Once the link heals and the world is left alone, every replica is right within this. Most of
    /// it is for a small budget that has backed off to recover.
    static constexpr Tick ticks_to_converge = 150;

    explicit Simulation(std::uint64_t seed, Workers* workers = nullptr,
                        std::optional<sim::LinkConditions> link = {});

    /// Changes the world, and loses, repeats, reorders and blacks out datagrams.
    void storm(Tick ticks);
    void heal();

    /// The first way in which a client differs from the server, or empty.
    [[nodiscard]] std::string difference();
    /// Of every entity and every set.
    [[nodiscard]] std::string describe_world();

    [[nodiscard]] std::span<const Actor> actors() const { return actors_; }

private:
    void change_a_thing();
    void change_a_client();
    void admit(std::optional<ClientId> id);
    [[nodiscard]] std::string difference_in(const Actor& actor, const Replica& copy);
    [[nodiscard]] Vec2 anywhere() { return Vec2{60, 60} + dice_.point(60); }

    Dice dice_;
    Stage<> stage_;
    World& world_ = stage_.world();
    std::vector<Actor> actors_;
    std::vector<EntityId> things_;
    std::vector<WallId> walls_;
    /// By client: when its present or last blackout ends.
    std::map<ClientId, double> dark_until_;
    std::map<ClientId, std::vector<GroupId>> groups_;
    /// Reliable events to everyone are numbered from 1.
    std::uint32_t announcements_ = 0;
};

}  // namespace ambit::test
