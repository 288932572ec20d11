#pragma once

#include "tests/simulation/witness.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/stage.hpp"

#include <list>

namespace ambit::test {

/// With `simulation.rich`, its things have what a released client cannot be sent. With
/// `simulation.height`, they tumble through the air.
class SimulatedGame : public BareGame {
public:
    bool is_rich = false;
    bool has_height = false;

    void add_settings(SettingTable& table) override;
    [[nodiscard]] GameRules rules() const override;
};

/// The real core and real clients in a world where anything may happen. One seed chooses the
/// settings, the links and every event. Each check gives the first fault that it finds, or nothing.
class Simulation {
public:
    /// Once the link heals and the world is left alone, every replica is right within this. Most of
    /// it is for a small budget that has backed off to recover, and to work off a burst.
    static constexpr Tick ticks_to_converge = 900;

    struct Options {
        Workers* workers = nullptr;
        /// A link that never changes.
        std::optional<LinkConditions> link;
        /// Called for each new client, to plant a fault in it. No client then poses as a released
        /// one, or resumes.
        std::function<void(const Actor&)> tamper;
        /// Adds collections, references, riders and instances. No client then poses as a released
        /// one.
        bool is_rich = false;
        /// The same for heights, rotations and postures.
        bool has_height = false;
    };

    Simulation(std::uint64_t seed, Options options);

    /// Changes the world and the links, and loses, repeats, reorders and blacks out datagrams.
    void storm(Tick ticks);
    /// Heals the links, and runs until the clients agree with the server. Checks guarantees 1 to 4.
    [[nodiscard]] std::string heal();

    /// Guarantees 6, 7 and 5, on healed links. The last ends the run.
    [[nodiscard]] std::string probe_priority();
    [[nodiscard]] std::string probe_bulk();
    [[nodiscard]] std::string probe_goodbyes();

    /// Of every entity and every set.
    [[nodiscard]] std::string describe_world();

private:
    static constexpr SpaceId spaces = 6;

    struct Guest {
        Actor actor;
        Witness witness;
        bool is_released = false;
        bool resumes = false;
        SpaceId space = 0;
        /// When its present or last blackout ends.
        double dark_until = 0;
    };

    // In simulation.cpp: the workload.
    void admit(std::optional<ClientId> id);
    void change_a_thing();
    void change_rules(EntityId thing);
    void change_a_client();
    void change_a_wall();
    void burst();
    void live_briefly();
    EntityId spawn(Vec2 position, EntityRules rules = {});
    void despawn(EntityId thing);
    WallId add_wall(Wall wall, SpaceId space);
    /// Each sends a numbered event, and has those who must get it expect it.
    void speak_of(EntityId thing);
    void announce(std::size_t bytes);
    [[nodiscard]] Vec2 anywhere() { return Vec2{60, 60} + dice_.point(60); }
    [[nodiscard]] Guest& any_guest() {
        return *std::next(guests_.begin(), dice_.below(guests_.size()));
    }
    [[nodiscard]] SpaceId space_of(const Guest& guest) const;
    [[nodiscard]] EntityId any_thing() { return things_[dice_.below(things_.size())]; }
    [[nodiscard]] SpaceId any_space();
    /// Call after whatever may have taken children or riders along.
    void note_jumps();

    // In rich_workload.cpp.
    void change_entries();
    void change_a_rider();
    void change_an_instance();
    void change_heights();

    // In convergence.cpp.
    [[nodiscard]] std::string difference();
    [[nodiscard]] std::string difference_in(const Guest& guest);
    [[nodiscard]] std::string difference_in(const Actor& actor, const Replica& copy);
    [[nodiscard]] bool has_right_walls(const Client& client, SpaceId space) const;
    /// How far from the truth rounding may put an entity, with that of its carriers.
    [[nodiscard]] float tolerance_for(EntityId entity) const;

    Options options_;
    Dice dice_;
    Stage<SimulatedGame> stage_;
    World& world_ = stage_.world();
    Ledger ledger_;
    std::list<Guest> guests_;
    std::vector<EntityId> things_;
    /// Those of a burst, which go together too.
    std::vector<EntityId> crowd_;
    std::vector<SpaceId> instances_;
    std::shared_ptr<const Map> cave_;
    std::map<ClientId, std::vector<GroupId>> groups_;
    /// Of clients that have been replaced.
    std::string earlier_complaint_;
    std::uint32_t events_ = 0;
};

}  // namespace ambit::test
