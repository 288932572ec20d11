#pragma once

#include "server/things.hpp"

#include <ambit/world/game.hpp>

namespace island {

/// The game. It hands each of the server's calls to the thing that it concerns.
class Island final : public Game {
public:
    explicit Island(Saves& saves) : saves_(saves), scene_(saves) {}

    void add_settings(SettingTable& table) override;
    [[nodiscard]] GameRules rules() const override;
    void on_start(World& world) override;
    void on_fill(World& world, const Box& region) override;
    void on_join(World& world, const ClientInfo& client) override;
    void on_ready(World& world, const ClientInfo& client) override;
    void on_quit(World& world, const ClientInfo& client) override;
    void on_input(World& world, const Input& input) override;
    void on_impact(World& world, EntityId arrow, const Shot& shot) override;
    void on_message(World& world, ClientId client, std::uint32_t type,
                    std::string_view data) override;
    void on_request(World& world, const Request& request) override;
    void on_tell(World& world, EntityId entity, std::uint32_t type, std::string_view data) override;
    void on_tick(World& world) override;
    std::string on_pack(const World& world, const Traveller& traveller) override;
    void on_arrive(World& world, const Arrival& arrival) override;
    void on_depart(World& world, const Traveller& traveller) override;
    void add_commands(CommandTable& commands) override;
    void on_drain(World& world, double seconds) override;
    void on_metrics(World& world, GameMetrics& metrics) override;

    [[nodiscard]] const Totals& totals() const { return scene_.totals; }

private:
    Hero& hero(EntityId player) { return std::get<Hero>(scene_.things.at(player)); }
    void reject(World& world, const RequestId& request, const char* why);

    Saves& saves_;
    std::string start_;
    double monster_share_ = 1;
    Scene scene_;
};

}  // namespace island
