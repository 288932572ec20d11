#pragma once

#include "server/arena/weapons.hpp"

#include <ambit/world/game.hpp>

namespace ambit::arena {

/// The stock game: teams that walk about and shoot each other.
class ArenaGame : public Game {
public:
    ArenaGame() = default;
    explicit ArenaGame(const ArenaSettings& settings) : settings_(settings) {}

    void add_settings(SettingTable& table) override { settings_.bind(table); }
    [[nodiscard]] GameRules rules() const override;
    void on_fill(World& world, const Box& region) override;
    void on_ready(World& world, const ClientInfo& client) override;
    void on_quit(World& world, const ClientInfo& client) override;
    void on_input(World& world, const Input& input) override;
    void on_tick(World& world) override;
    void on_tell(World& world, EntityId entity, std::uint32_t type, std::string_view data) override;
    std::string on_pack(const World& world, const Traveller& traveller) override;
    void on_arrive(World& world, const Arrival& arrival) override;
    void on_depart(World& world, const Traveller& traveller) override;

private:
    void walk(World& world, EntityId npc, float& turn_rate) const;
    void drop_the_silent(World& world) const;
    /// Moves a body by the players' rule with height, and leaves it facing as it was.
    void stride(World& world, EntityId fighter, Vec2 move) const;

    ArenaSettings settings_;
    MovementRule movement_ = arena::rules().movement;
    Fighters fighters_{settings_};
    Weapons weapons_{settings_, fighters_};
    /// The NPCs that walk, and how fast each is turning.
    std::map<EntityId, float> walkers_;
    /// The tick of each client's latest input. Empty in a flat game.
    std::map<ClientId, Tick> last_inputs_;
};

}  // namespace ambit::arena
