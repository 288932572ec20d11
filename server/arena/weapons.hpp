#pragma once

#include "server/arena/fighters.hpp"

#include <ambit/rules/arena.hpp>

#include <unordered_map>

namespace ambit::arena {

struct Rocket {
    EntityId shooter = 0;
    Tick input = 0;
    std::uint64_t launch_shot = 0;
    GroupId team = 0;
    float heading = 0;
    float pitch = 0;
    float range_left = 0;
};

/// A client only says which weapon and which way. The muzzle, range and rate of fire are ours.
class Weapons {
public:
    Weapons(const ArenaSettings& settings, Fighters& fighters)
        : settings_(settings), fighters_(fighters) {}

    void fire(World& world, const Input& input, Weapon weapon);
    void fly_rockets(World& world);
    /// Tells a shooter's client, on whichever node that now is.
    void send_verdict(World& world, EntityId shooter, Verdict3 verdict) const;

    /// The first input with which a fighter may fire again.
    [[nodiscard]] Tick ready_at(EntityId fighter) const;
    void set_ready_at(EntityId fighter, Tick input) { ready_at_[fighter] = input; }
    /// Null if the entity is not a rocket.
    [[nodiscard]] const Rocket* find_rocket(EntityId entity) const;
    void add_rocket(EntityId entity, const Rocket& rocket) { rockets_[entity] = rocket; }
    void forget(EntityId entity);

private:
    [[nodiscard]] Shot aim(const World& world, const Input& input, Weapon weapon) const;
    [[nodiscard]] Shot judge_now(const World& world, EntityId shooter, const ShotShape3& shape,
                                 std::size_t max_hits) const;
    [[nodiscard]] double interval_of(Weapon weapon) const;
    /// The bytes of an event, less its ending in a flat game.
    template <class Event>
    [[nodiscard]] std::string_view bytes_for(const Event& event) const {
        return settings_.height ? bytes_of(event) : bytes_of(event.flat);
    }
    void send_tracer(World& world, const Input& input, const Shot& shot, float range) const;
    /// Hurts those that the shot hit, by less towards `fade` metres if that is above 0.
    void land(World& world, Shot& shot, GroupId team, float damage, float fade = 0);
    /// False once it has exploded.
    bool fly(World& world, EntityId entity, Rocket& rocket);

    const ArenaSettings& settings_;
    Fighters& fighters_;
    std::unordered_map<EntityId, Tick> ready_at_;
    std::map<EntityId, Rocket> rockets_;
};

}  // namespace ambit::arena
